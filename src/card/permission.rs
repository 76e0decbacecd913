//! Commands that need a yes, and those that a commit has to tell of.

use super::desk::Desk;
use super::finding::{Finding, Stage};
use super::request::Reply;
use super::signature::Signature;
use crate::error::Result;
use crate::policy::{Action, Objection};
use crate::record::decision::{Answer, Via};
use crate::text;

const MAX_SHOWN_CHARS: usize = 300;

/// One tool call's objections, none of them a denial.
pub struct Permission<'a> {
    desk: &'a Desk<'a>,
    findings: Vec<Finding>,
}

impl<'a> Permission<'a> {
    pub fn new(
        desk: &'a Desk,
        objections: &[Objection],
        session: &str,
        call: &str,
    ) -> Result<Self> {
        let redactor = desk.redactor()?;
        let call = text::head(&text::one_line(&redactor.text(call)), MAX_SHOWN_CHARS);
        let finding = |it: &Objection| {
            let stage = if it.action == Action::Ask { Stage::Waiting } else { Stage::Ran };
            let masked = Objection { finding: redactor.text(&it.finding), ..it.clone() };
            Finding::of_command(&masked, session, &call, stage)
        };
        Ok(Self { desk, findings: objections.iter().map(finding).collect() })
    }

    /// For each objection, whether it still needs a yes.
    pub fn lacking(&self) -> Result<Vec<bool>> {
        let (papers, rules) = (self.desk.read()?, self.desk.rules());
        let is_allowed = |known: &Finding| {
            let lasts = rules.session_scope || known.stage() == Some(Stage::Waiting);
            known.answer() == Answer::Accepted && known.is_settled(rules) && lasts
        };
        let lacks = |it: &Finding| {
            it.stage() == Some(Stage::Waiting) && !papers.find(it).is_some_and(is_allowed)
        };
        Ok(self.findings.iter().map(lacks).collect())
    }

    /// Numbers those that need a yes, for `decide`.
    pub fn refuse(&self) -> Result<Vec<Finding>> {
        let lacking = self.findings.iter().zip(self.lacking()?).filter(|(_, lacks)| *lacks);
        self.desk.change(|papers| {
            let list = |(finding, _): (&Finding, bool)| {
                let listed = papers.list(finding.clone());
                if listed.stage() != Some(Stage::Waiting) {
                    // Its last yes was for one run.
                    *listed = Finding { number: listed.number, ..finding.clone() };
                }
                listed.is_abandoned = false;
                listed.clone()
            };
            lacking.map(list).collect()
        })
    }

    /// The findings to hand to `note_run` if the call goes ahead.
    pub fn into_findings(self) -> Vec<Finding> {
        self.findings
    }
}

/// The call ran. If `confirmed`, that was after the person's click in a dialog.
pub fn note_run(desk: &Desk, findings: Vec<Finding>, confirmed: bool) -> Result<()> {
    let yes = confirmed.then(|| Signature::of(&Reply::yes_for_the_session(), desk)).transpose()?;
    desk.change(|papers| {
        for finding in findings {
            let was_asked = finding.stage() == Some(Stage::Waiting);
            let known = papers.add(finding.clone());
            if let Some(yes) = yes.as_ref().filter(|_| was_asked) {
                known.decision = Some(yes.sign(&known.unanswered(), Via::Dialog));
            } else if known.stage() == Some(Stage::Recorded) && !desk.rules().session_scope {
                // Its last answer was for one run.
                *known = finding;
            }
            known.advance(Stage::Ran);
            known.is_abandoned = false;
            if was_asked {
                papers.spent_number = known.number.take().max(papers.spent_number);
            } else if known.decision.is_none() {
                let unanswered = known.clone();
                papers.list(unanswered);
            }
        }
    })
}

/// What a session was refused can still be answered, for when it is resumed, until the next commit.
pub fn end_session(desk: &Desk, session: &str) -> Result<()> {
    desk.change(|papers| {
        for finding in papers.findings.iter_mut().filter(|it| it.session() == Some(session)) {
            finding.is_abandoned = finding.stage() == Some(Stage::Waiting);
        }
    })
}
