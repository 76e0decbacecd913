//! What each agent event and each git hook does, composed from the layers below.

pub mod commit;
pub mod git_hook;
mod promises;
mod push;
mod rewrites;
mod tracking;
mod turn_end;

use std::path::{Path, PathBuf};

use crate::agent::{Agent, Event, EventKind, Reply, ToolCall};
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::install;
use crate::policy::{self, Action, Objection, Ruling};
use crate::session::{Ledger, News};
pub use turn_end::{Tested, replay_in_background};

/// Whose event this is, and where.
struct Occasion<'a> {
    agent: Agent,
    cwd: PathBuf,
    transcript: Option<PathBuf>,
    has_dialog: bool,
    ledger: Ledger,
    env: &'a Env,
}

pub fn on_event(agent: Agent, event: Event, env: &Env) -> Result<Reply> {
    let Event { session, cwd, transcript, has_dialog, kind } = event;
    let at =
        &Occasion { agent, cwd, transcript, has_dialog, ledger: Ledger::of(&session, env), env };
    // Installed in the middle of a session, we never saw it start.
    let is_new = kind == EventKind::SessionStart || !at.ledger.exists();
    let started = if is_new { tracking::begin_session(at) } else { Ok(()) };
    match kind {
        EventKind::BeforeTool(call) => return Ok(before_tool(&call, at)),
        EventKind::SessionStart => {
            started?;
            let trouble =
                watched(&at.cwd, env).map(|repo| install::why_not_recorded(&repo)).transpose()?;
            return Ok(trouble
                .flatten()
                .map_or(Reply::Silent, |why| Reply::Notice(format!("git-vow: {why}"))));
        }
        EventKind::SessionEnd => return tracking::end_session(at).map(|()| Reply::Silent),
        EventKind::TurnEnd { message, continued } => {
            tracking::end_turn(at)?;
            return turn_end::check_claims(message, continued, &at.cwd, &at.ledger, env);
        }
        EventKind::Prompt(prompt) => tracking::begin_turn(&prompt, at)?,
        EventKind::AfterTool { call, ending } => {
            tracking::end_call(&call, ending, at)?;
            if let Some(advice) = promises::behind_edit(&call, at)? {
                return Ok(Reply::Inform(advice));
            }
        }
    }
    Ok(match at.ledger.take_news() {
        Some(News { line, for_agent: true }) => Reply::Inform(line),
        Some(News { line, .. }) => Reply::Notice(line),
        None => Reply::Silent,
    })
}

/// The checkout that holds a folder, unless there is none or we are switched off in it.
fn watched(folder: &Path, env: &Env) -> Option<Repo> {
    let repo = Repo::containing(folder, env).ok()?;
    (repo.work_tree().is_ok() && repo.is_enabled().ok()?).then_some(repo)
}

fn before_tool(call: &ToolCall, at: &Occasion) -> Reply {
    let Ruling { objections, script } = policy::judge(call, &at.cwd, at.env);
    let objection = objections.into_iter().find(|it| it.action >= Action::Ask);
    let is_denied = objection.as_ref().is_some_and(|it| it.action == Action::Deny);
    let noted = if is_denied { Ok(()) } else { tracking::begin_call(call, &script, at) };
    match (objection, noted) {
        (Some(objection), _) => refusal(objection),
        (None, Err(error)) => Reply::Notice(format!("git-vow: {error}")),
        (None, Ok(())) => Reply::Silent,
    }
}

fn refusal(Objection { action, rule, reason, safer, .. }: Objection) -> Reply {
    let safer = safer.map(|command| format!(" A safer way: {command}")).unwrap_or_default();
    match action {
        Action::Deny => Reply::Deny(format!("git-vow denied this ({rule}): {reason}.{safer}")),
        _ => {
            Reply::Ask(format!("git-vow wants a person to confirm this ({rule}): {reason}.{safer}"))
        }
    }
}
