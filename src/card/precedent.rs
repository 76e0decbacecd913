//! What this repository decided before.

use serde::Serialize;

use super::item::Item;
use super::store::CardStore;
use crate::base::error::Result;
use crate::config::Decisions;
use crate::git::{Commit, Oid};
use crate::record::Records;
use crate::record::decision::{self, Answer, Decision, FindingId, FindingText};

const SEARCHED_COMMITS: usize = 3000;

/// A finding as the card shows it.
#[derive(Debug, Serialize)]
pub struct Row {
    pub id: Option<FindingId>,
    #[serde(flatten)]
    pub finding: Item,
    pub last_time: Option<Precedent>,
}

#[derive(Debug, Serialize)]
pub struct Precedent {
    pub commit: Oid,
    #[serde(flatten)]
    pub decision: Decision,
    /// How many answers in a row were the same, once that is enough to suggest a rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<usize>,
}

/// Everything that waits for an answer.
#[derive(Debug, Serialize)]
pub struct Overview {
    pub findings: Vec<Row>,
    /// What commits left open or referred, newest first.
    pub open: Vec<Precedent>,
}

impl Overview {
    pub fn of(store: &CardStore) -> Result<Self> {
        let mut open = Vec::new();
        for (commit, decision) in history(store, None)? {
            if decision.is_open() {
                open.push(Precedent { commit, decision, run: None });
            }
        }
        Ok(Self { findings: Row::all(store.current()?, store)?, open })
    }
}

fn history(store: &CardStore, depth: Option<usize>) -> Result<Vec<(Oid, Decision)>> {
    let Some(repo) = store.repo else { return Ok(Vec::new()) };
    // A commit that was made with git's hooks off has a note and no trailers.
    let noted = Records::open(repo)?.commits()?;
    let may_tell = |it: &Commit| noted.contains(&it.id) || it.message.contains("Gitvow-");
    decision::standing(store.records()?, &repo.recent_commits(depth, may_tell)?)
}

impl Row {
    pub fn all(findings: Vec<Item>, store: &CardStore) -> Result<Vec<Self>> {
        let history =
            if findings.is_empty() { Vec::new() } else { history(store, Some(SEARCHED_COMMITS))? };
        let rules = store.rules();
        let row = |finding: Item| Self {
            id: finding.id(),
            last_time: precedent(&finding, &history, rules),
            finding,
        };
        Ok(findings.into_iter().map(row).collect())
    }
}

/// An answer that was relayed, scoped or not an authority's is shown, but makes no run.
fn precedent(finding: &Item, history: &[(Oid, Decision)], rules: &Decisions) -> Option<Precedent> {
    let mut answers = history.iter().filter(|(_, it)| {
        (it.is_about(&finding.text) || FindingText::is_same_command(&it.finding, &finding.text))
            && matches!(it.answer, Answer::Accepted | Answer::Declined)
    });
    let general = answers.clone().filter(|(_, it)| it.scope.is_none() && it.is_firm());
    let (commit, decision) = answers.next()?.clone();
    let run = general.take_while(|(_, it)| it.answer == decision.answer).count();
    let run = (run >= rules.rule_threshold).then_some(run);
    Some(Precedent { commit, decision, run })
}
