//! What a session does, noted as it happens.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Occasion, watched};
use crate::agent::{CallEnding, ToolAction, ToolCall};
use crate::claim::TestRun;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::record::Store;
use crate::session::{self, Entry, Ledger};
use crate::shell::{Invocation, Script};
use crate::{config, environment};

pub fn begin_session(at: &Occasion) -> Result<()> {
    let (agent, cwd, transcript) = (at.agent, at.cwd.clone(), at.transcript.clone());
    let session = at.ledger.id().to_owned();
    at.ledger.append(&Entry::Start { session, agent, cwd, transcript })?;
    session::register_client(agent, &at.ledger, at.env)
}

pub fn begin_turn(prompt: &str, Occasion { cwd, ledger, env, .. }: &Occasion) -> Result<()> {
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

pub fn end_turn(at: &Occasion) -> Result<()> {
    at.ledger.append(&Entry::TurnEnd)
}

pub fn end_session(at: &Occasion) -> Result<()> {
    end_turn(at)
}

/// For a call that the gate did not deny.
pub fn begin_call(call: &ToolCall, script: &Script, at: &Occasion) -> Result<()> {
    let commits = |it: &&Invocation| {
        it.program == "git" && it.args.first().is_some_and(|it| it.as_str() == "commit")
    };
    let commits_in = script.invocations.iter().rfind(commits).and_then(|it| it.cwd.clone());
    let mut folders: BTreeSet<_> =
        script.invocations.iter().filter_map(|it| it.cwd.clone()).collect();
    let mut edited = Vec::new();
    match &call.action {
        ToolAction::Shell(_) => drop(folders.insert(at.cwd.clone())),
        ToolAction::Edit(paths) => edited = paths.iter().map(|path| at.cwd.join(path)).collect(),
        _ => {}
    }
    let (id, tool) = (call.id.clone(), call.tool.clone());
    at.ledger.append(&Entry::Call(session::Call {
        id,
        tool,
        folders,
        edited,
        commits_in,
        ..Default::default()
    }))
}

pub fn end_call(call: &ToolCall, ending: CallEnding, at: &Occasion) -> Result<()> {
    let still_running = ending == CallEnding::StillRunning;
    at.ledger.append(&Entry::Done { id: call.id.clone(), still_running })?;
    match &call.action {
        ToolAction::Shell(command) if !still_running => {
            note_test_run(command, ending, &at.cwd, &at.ledger, at.env)
        }
        _ => Ok(()),
    }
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
