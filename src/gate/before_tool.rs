//! The gate: say nothing, ask, or deny.
//!
//! This is the hot path. For a call that nothing objects to, it opens no repository and starts no
//! process.

use super::{Occasion, answers, tracking, unhooked};
use crate::agent::{Reply, ToolAction, ToolCall};
use crate::card::permission::{self, Permission};
use crate::card::{Desk, Ticket};
use crate::error::Result;
use crate::git::Repo;
use crate::policy::{self, Action, Objection, Ruling};
use crate::record::decision::Answer;
use crate::text;

pub fn answer(call: &ToolCall, at: &Occasion) -> Result<Reply> {
    let Ruling { objections, script, .. } = policy::judge(call, &at.cwd, at.env);
    if let Some(denial) = objections.iter().find(|it| it.action == Action::Deny) {
        return Ok(Reply::Deny(format!("git-vow denied this {}", explained(denial))));
    }
    let mut ticket = Ticket { call: call.id.clone(), ..Ticket::default() };
    let mut questions = answers::intercept(&script, &mut ticket, at);
    let mut trouble = None;
    if !objections.is_empty() {
        match weigh(objections.clone(), call, &mut ticket, at) {
            Ok(Weighed::Refused(why)) => return Ok(Reply::Deny(why)),
            Ok(Weighed::Asked(asked)) => questions.extend(asked),
            Err(error) => {
                let asked = objections.iter().filter(|it| it.action == Action::Ask);
                questions.extend(asked.map(question));
                trouble = Some(error);
            }
        }
    }
    if let Some(card) = unhooked::before_commit(&script, &mut ticket, at)? {
        return Ok(Reply::Deny(card));
    }
    let noted = tracking::begin_call(call, &script, at).and(ticket.issue(at.ledger.id(), at.env));
    Ok(match trouble.or(noted.err()) {
        _ if !questions.is_empty() => Reply::Ask(questions.join("\n")),
        Some(error) => Reply::Notice(format!("git-vow: {error}")),
        None => Reply::Silent,
    })
}

/// The call has run, so whatever its dialog asked was granted.
pub fn note_confirmed(ticket: &Ticket, at: &Occasion) -> Result<()> {
    if ticket.commands.is_empty() {
        return Ok(());
    }
    let repo = Repo::containing(&ticket.folder, at.env).ok();
    permission::note_run(&Desk::of(repo.as_ref(), at.env), ticket.commands.clone(), true)
}

enum Weighed {
    /// What a dialog has to ask, if anything.
    Asked(Vec<String>),
    Refused(String),
}

fn weigh(
    mut objections: Vec<Objection>,
    call: &ToolCall,
    ticket: &mut Ticket,
    at: &Occasion,
) -> Result<Weighed> {
    let shown = match &call.action {
        ToolAction::Shell(command) => command.clone(),
        action => {
            if matches!(action, ToolAction::Edit(_)) {
                // The card finds an edit in the tree, with the content that is really committed.
                objections.retain(|it| it.action == Action::Ask);
            }
            let input = text::digest(call.input.to_string());
            objections.iter_mut().for_each(|it| it.covers += &input);
            format!("{} {}", call.tool, call.input)
        }
    };
    if objections.is_empty() {
        return Ok(Weighed::Asked(Vec::new()));
    }
    let repo = Repo::containing(&at.cwd, at.env).ok();
    let desk = Desk::of(repo.as_ref(), at.env);
    let permission = Permission::new(&desk, &objections, at.ledger.id(), &shown)?;
    let lacking = objections.iter().zip(permission.lacking()?).filter(|(_, lacks)| *lacks);
    let lacking: Vec<_> = lacking.map(|(objection, _)| objection).collect();
    if lacking.is_empty() {
        permission::note_run(&desk, permission.into_findings(), false)?;
    } else if at.has_dialog {
        (ticket.commands, ticket.folder) = (permission.into_findings(), at.cwd.clone());
    } else {
        return refusal(&lacking, &permission).map(Weighed::Refused);
    }
    Ok(Weighed::Asked(lacking.into_iter().map(question).collect()))
}

/// Where no dialog is certain, a question becomes a finding that `decide` answers.
fn refusal(lacking: &[&Objection], permission: &Permission) -> Result<String> {
    let lines = lacking.iter().zip(permission.refuse()?).map(|(objection, finding)| {
        let number = finding.number.unwrap_or_default();
        let next = match &finding.decision {
            None => format!(
                "Ask the person. If they agree, run `git vow decide {number} accept` and try again."
            ),
            Some(it) if it.answer == Answer::Accepted => format!(
                "It was {it}, which strict mode does not take. An authority has to run \
                 `git vow decide {number} accept` in their own terminal."
            ),
            Some(it) => format!("It was {it}. Do not run it."),
        };
        format!("{}\nThis is finding {number}: {}. {next}", question(objection), finding.text)
    });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

fn question(objection: &Objection) -> String {
    format!("git-vow wants a person to confirm this {}", explained(objection))
}

fn explained(Objection { rule, reason, safer, .. }: &Objection) -> String {
    let safer = safer.as_ref().map(|command| format!(" A safer way: {command}"));
    text::one_line(&format!("({rule}): {reason}.{}", safer.unwrap_or_default()))
}
