//! What each agent event and each git hook does, composed from the layers below.

pub mod commit;
mod turn_end;

use std::collections::BTreeSet;
use std::path::Path;

use crate::agent::{Agent, Event, EventKind, Reply, ToolAction, ToolCall};
use crate::config;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::policy::{Action, Objection, Policy};
use crate::session::{self, Entry, Ledger};
use crate::shell::Script;
pub use turn_end::{Tested, replay_in_background};

pub fn on_event(agent: Agent, event: Event, env: &Env) -> Result<Reply> {
    let Event { session, cwd, transcript, kind } = event;
    let ledger = Ledger::of(&session, env);
    let start = Entry::Start { agent, cwd: cwd.clone(), transcript };
    // Installed in the middle of a session, we never saw it start.
    let is_new = kind == EventKind::SessionStart || !ledger.exists();
    let started = if is_new { ledger.append(&start) } else { Ok(()) };
    match kind {
        EventKind::BeforeTool(call) => return Ok(before_tool(call, &cwd, &ledger, env)),
        EventKind::SessionStart => {}
        EventKind::Prompt(prompt) => begin_turn(&prompt, &cwd, &ledger, env)?,
        EventKind::AfterTool { call, still_running } => {
            ledger.append(&Entry::Done { id: call, still_running })?
        }
        EventKind::SessionEnd => ledger.append(&Entry::TurnEnd)?,
        EventKind::TurnEnd { message, continued } => {
            ledger.append(&Entry::TurnEnd)?;
            return turn_end::check_claims(message, continued, &cwd, &ledger.read()?, env);
        }
    }
    started.map(|()| Reply::Silent)
}

/// The checkout that holds a folder, unless there is none or we are switched off in it.
fn watched(folder: &Path, env: &Env) -> Option<Repo> {
    let repo = Repo::containing(folder, env).ok()?;
    (repo.work_tree().is_ok() && repo.is_enabled().ok()?).then_some(repo)
}

fn begin_turn(prompt: &str, cwd: &Path, ledger: &Ledger, env: &Env) -> Result<()> {
    let repo = watched(cwd, env);
    let checkout = repo.as_ref().map(Repo::work_tree).transpose()?;
    let redactor = config::redactor(env, checkout);
    let intent = redactor.as_ref().ok().and_then(|redactor| session::intent_of(prompt, redactor));
    ledger.append(&Entry::Prompt { intent })?;
    if let Some((repo, checkout)) = repo.as_ref().zip(checkout) {
        ledger
            .append(&Entry::Base { checkout: checkout.to_owned(), tree: repo.snapshot()?.tree })?;
    }
    redactor.map(drop)
}

/// The hot path: it opens no repository and starts no process.
fn before_tool(call: ToolCall, cwd: &Path, ledger: &Ledger, env: &Env) -> Reply {
    let (mut folders, mut edited, mut objection) = (BTreeSet::new(), None, None);
    match call.action {
        ToolAction::Shell(command) => {
            let script = Script::read(&command, cwd, env);
            objection = Policy::built_in().judge(&script, env);
            folders.extend(script.invocations.into_iter().filter_map(|it| it.cwd));
            folders.insert(cwd.to_owned());
        }
        ToolAction::Edit(path) => edited = Some(cwd.join(path)),
        ToolAction::Other => {}
    }
    let mut noted = Ok(());
    if objection.as_ref().is_none_or(|it| it.action != Action::Deny) {
        noted = ledger.append(&Entry::Call { id: call.id, tool: call.tool, folders, edited });
    }
    match (objection, noted) {
        (Some(objection), _) => refusal(objection),
        (None, Err(error)) => Reply::Notice(format!("git-vow: {error}")),
        (None, Ok(())) => Reply::Silent,
    }
}

fn refusal(Objection { action, rule, reason, safer }: Objection) -> Reply {
    let safer = safer.map(|command| format!(" A safer way: {command}")).unwrap_or_default();
    match action {
        Action::Deny => Reply::Deny(format!("git-vow denied this ({rule}): {reason}.{safer}")),
        Action::Ask => {
            Reply::Ask(format!("git-vow wants a person to confirm this ({rule}): {reason}.{safer}"))
        }
    }
}
