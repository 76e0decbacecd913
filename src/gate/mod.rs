//! What each agent event and each git hook does, composed from the layers below.

pub mod commit;
mod turn_end;

use std::collections::BTreeSet;
use std::path::Path;

use crate::agent::{Agent, CallEnding, Event, EventKind, Reply, ToolAction, ToolCall};
use crate::claim::TestRun;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::policy::{Action, Objection, Policy};
use crate::record::Store;
use crate::session::{self, Entry, Ledger, News};
use crate::shell::{Invocation, Script};
use crate::{config, environment, install};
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
        EventKind::SessionStart => {
            started?;
            let trouble =
                watched(&cwd, env).map(|repo| install::why_not_recorded(&repo)).transpose()?;
            return Ok(trouble
                .flatten()
                .map_or(Reply::Silent, |why| Reply::Notice(format!("git-vow: {why}"))));
        }
        EventKind::SessionEnd => return ledger.append(&Entry::TurnEnd).map(|()| Reply::Silent),
        EventKind::TurnEnd { message, continued } => {
            ledger.append(&Entry::TurnEnd)?;
            return turn_end::check_claims(message, continued, &cwd, &ledger, env);
        }
        EventKind::Prompt(prompt) => begin_turn(&prompt, &cwd, &ledger, env)?,
        EventKind::AfterTool { call, command, ending } => {
            let still_running = ending == CallEnding::StillRunning;
            ledger.append(&Entry::Done { id: call, still_running })?;
            if let Some(command) = command.filter(|_| !still_running) {
                note_test_run(&command, ending, &cwd, &ledger, env)?;
            }
        }
    }
    Ok(match ledger.take_news() {
        Some(News { line, for_agent: true }) => Reply::Inform(line),
        Some(News { line, .. }) => Reply::Notice(line),
        None => Reply::Silent,
    })
}

fn note_test_run(
    command: &str,
    ending: CallEnding,
    cwd: &Path,
    ledger: &Ledger,
    env: &Env,
) -> Result<()> {
    let Some(run) = TestRun::in_command(command, cwd, env) else { return Ok(()) };
    let Some(repo) = watched(cwd, env) else { return Ok(()) };
    let checkout = repo.snapshot()?;
    let passed = ending == CallEnding::Succeeded && run.is_conclusive();
    ledger.append(&Entry::Tested(session::Tested { tree: checkout.tree, passed }))?;
    let redactor = config::redactor(env, Some(repo.work_tree()?))?;
    environment::capture(Store { repo: &repo, redactor: &redactor }, &checkout).map(drop)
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
    let mut commits_in = None;
    match call.action {
        ToolAction::Shell(command) => {
            let script = Script::read(&command, cwd, env);
            objection = Policy::built_in().judge(&script, env);
            let commits = |it: &&Invocation| {
                it.program == "git" && it.args.first().is_some_and(|it| it.as_str() == "commit")
            };
            commits_in = script.invocations.iter().rfind(commits).and_then(|it| it.cwd.clone());
            folders.extend(script.invocations.into_iter().filter_map(|it| it.cwd));
            folders.insert(cwd.to_owned());
        }
        ToolAction::Edit(path) => edited = Some(cwd.join(path)),
        ToolAction::Other => {}
    }
    let mut noted = Ok(());
    if objection.as_ref().is_none_or(|it| it.action != Action::Deny) {
        noted = ledger.append(&Entry::Call {
            id: call.id,
            tool: call.tool,
            folders,
            edited,
            commits_in,
        });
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
