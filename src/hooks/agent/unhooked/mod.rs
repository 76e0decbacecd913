//! An agent's commits where git's hooks do not reach us: under another tool's hooks path, in a
//! client that turns them off, or through jj.
//!
//! The agent's own hooks stand in. The one before the command shows the card, and the one after it
//! writes the records. The commit gets no trailers, since it is never amended.

mod card;
mod finished_call;
mod git_commits;
mod jj_command;
mod jj_commits;
mod moves;
mod prediction;
mod pushes;
mod reach;
mod rewrites;
mod script;
mod staging;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::context::HookContext;
use crate::agents::{CallEnding, ToolAction, ToolCall};
use crate::base::error::{Error, Result};
use crate::base::paths::{self, checkout_root};
use crate::base::text;
use crate::git::Repo;
use crate::git::jj::Workspace;
use crate::hooks::card::could_not_check;
use crate::session::{Call, Ledger, RunningCall, Session};
use crate::shell::{Invocation, Script};
use finished_call::FinishedCall;
use moves::ReflogMark;
use prediction::Prediction;
use rewrites::Rewrites;
use script::LocalScript;

/// The card or the refusal, if either stops a commit in this script.
pub fn before_call(call: &ToolCall, script: &Script, ctx: &HookContext) -> Option<String> {
    let places: BTreeSet<_> = script.invocations.iter().filter_map(root_of_interest).collect();
    for root in places {
        let local = LocalScript { script, root: &root };
        match look_ahead(call, local, ctx) {
            Ok(None) => {}
            Ok(refusal) => return refusal,
            Err(error) if surely_commits(local) => return Some(could_not_check(&error)),
            // The look after the command needs none of this, and says what fails.
            Err(_) => {}
        }
    }
    let may_commit = match call.action {
        ToolAction::Shell(_) => !script.only_reads(),
        ToolAction::Mcp(_) => true,
        _ => false,
    };
    if may_commit {
        // Without it, the call is only taken to begin up to a second early.
        let _ = note_start(call, script, ctx);
    }
    None
}

/// Notes where the reflog ends, in each checkout that the call works in.
fn note_start(call: &ToolCall, script: &Script, ctx: &HookContext) -> Result<()> {
    let folders = script.invocations.iter().filter_map(|it| it.cwd.as_deref());
    let folders: BTreeSet<_> = folders.chain([ctx.cwd.as_path()]).collect();
    let roots: BTreeSet<_> = folders.into_iter().filter_map(checkout_behind).collect();
    for repo in roots.iter().filter_map(|root| ctx.watched(root)) {
        if let Some(start) = ReflogMark::now(&repo)? {
            let mut prediction = Prediction::kept(&repo, ctx.ledger.id(), &call.id)?;
            prediction.start = Some(start);
            prediction.keep(&repo, ctx.ledger.id(), &call.id)?;
        }
    }
    Ok(())
}

/// Refuses a commit that would pass for a person's, because its call could not be written down.
pub fn refusal_unless_noted(call: &ToolCall, script: &Script, ctx: &HookContext) -> Option<String> {
    let commits = script.invocations.iter().filter(|it| is_commit(it));
    let places: BTreeSet<_> = commits.filter_map(root_of_interest).collect();
    for repo in places.iter().filter_map(|root| ctx.watched(root)) {
        // As git's hook will find it there.
        let error = match Ledger::of(ctx.ledger.id(), repo.env()).read() {
            Ok(session) if session.running().any(|it| it.call.id == call.id) => continue,
            Ok(_) => Error::new("the session's ledger cannot be written")
                .hint(format!("make room in {}, or let it be written", ctx.env.data_dir.display())),
            Err(error) => error,
        };
        return Some(could_not_check(&error));
    }
    None
}

/// Records what a call has committed. Returns what the agent has to be told.
pub fn after_call(
    running: &RunningCall,
    session: &Session,
    ending: CallEnding,
    ctx: &HookContext,
) -> Result<Vec<String>> {
    let call = &running.call;
    let mut news = Vec::new();
    for repo in repositories_of(running, ctx) {
        let prediction = Prediction::kept(&repo, &session.id, &call.id)?;
        if ending != CallEnding::StillRunning {
            Prediction::discard(&repo, &session.id, &call.id);
        }
        news.extend(look_back(running, &prediction, &repo, session, ctx)?);
    }
    Ok(news)
}

/// The same for the calls that were never seen to end, such as those in the background.
pub fn after_turn(ctx: &HookContext) -> Result<Vec<String>> {
    let session = ctx.ledger.read()?;
    let mut news = Vec::new();
    for running in session.running() {
        let id = &running.call.id;
        for repo in repositories_of(running, ctx) {
            let prediction = Prediction::kept(&repo, &session.id, id)?;
            Prediction::discard(&repo, &session.id, id);
            if session.commands_in(&repo).iter().any(|it| it.call.id == *id) {
                news.extend(look_back(running, &prediction, &repo, &session, ctx)?);
            } else if let Some(finished) = FinishedCall::of(running, None, &repo, &session, ctx) {
                // It was cut short, or the person refused it and may have committed in its place.
                let unnamed = Call { commits_in: None, ..running.call.clone() };
                let unforeseen = Prediction { start: prediction.start, ..Prediction::default() };
                git_commits::record(&finished, &unnamed, &unforeseen)?;
            }
        }
    }
    Ok(news)
}

/// Notes what the script will do in one checkout. Returns the words that stop it, if any.
fn look_ahead(call: &ToolCall, script: LocalScript, ctx: &HookContext) -> Result<Option<String>> {
    let runs_jj = script.commands().any(|command| command.invocation.program == "jj");
    let workspace = if runs_jj { Workspace::around(script.root) } else { None };
    let checkout = match &workspace {
        Some(workspace) => match workspace.checkout() {
            Some(checkout) => checkout,
            None => return Ok(refusal_without_git(workspace, script, ctx)),
        },
        None => script.root,
    };
    let Some(repo) = ctx.watched(checkout) else { return Ok(None) };
    let mut prediction = Prediction::default();
    let mut planned = git_commits::predict(script, &repo, ctx)?;
    prediction.rewrites = Rewrites::predict(script, planned.is_some(), &repo, ctx)?;
    if let Some(workspace) = &workspace {
        let (before, commit) = jj_commits::predict(script, workspace, &repo, ctx)?;
        prediction.jj = Some(before);
        planned = planned.or(commit);
    }
    if let Some(planned) = planned {
        prediction.reviewed = Some(planned.tree);
        if let Some(card) = planned.examine(&repo, ctx)? {
            return Ok(Some(card));
        }
    }
    prediction.pushes = pushes::predict(script, workspace.as_ref(), &repo, ctx)?;
    prediction.keep(&repo, ctx.ledger.id(), &call.id)?;
    Ok(None)
}

/// With no git checkout, there is nowhere to answer a card.
fn refusal_without_git(
    workspace: &Workspace,
    script: LocalScript,
    ctx: &HookContext,
) -> Option<String> {
    let repo = Repo::containing(&workspace.git_dir, ctx.env).ok()?;
    if !surely_commits(script) || !repo.is_enabled().ok()? {
        return None;
    }
    let git_dir = text::shell_word(&workspace.git_dir.to_string_lossy());
    let error = Error::new("this jj repository has no git checkout beside it").hint(format!(
        "ask the person to run `jj git colocation enable`, or to leave it unrecorded with: \
         git -C {git_dir} config vow.enabled false"
    ));
    Some(could_not_check(&error))
}

/// Those in which a call may have committed. It may have made one in one of its folders.
fn repositories_of(running: &RunningCall, ctx: &HookContext) -> Vec<Rc<Repo>> {
    if running.call.only_reads {
        return Vec::new();
    }
    let places = running.call.checkouts.keys().chain(&running.call.folders);
    let roots: BTreeSet<_> = places.filter_map(|it| checkout_behind(it)).collect();
    roots.iter().filter_map(|root| ctx.watched(root)).collect()
}

fn look_back(
    running: &RunningCall,
    prediction: &Prediction,
    repo: &Repo,
    session: &Session,
    ctx: &HookContext,
) -> Result<Vec<String>> {
    let Some(finished) = FinishedCall::of(running, prediction.reviewed, repo, session, ctx) else {
        return Ok(Vec::new());
    };
    let mut news = git_commits::record(&finished, &running.call, prediction)?;
    if let Some(before) = &prediction.jj {
        news.extend(jj_commits::record(&finished, before)?);
    }
    for push in &prediction.pushes {
        push.send_notes(repo, &ctx.configs)?;
    }
    Ok(news)
}

fn surely_commits(script: LocalScript) -> bool {
    script.commands().any(|command| is_commit(command.invocation))
}

fn is_commit(invocation: &Invocation) -> bool {
    git_commits::commits(invocation) || jj_command::surely_commits(invocation)
}

/// Told without opening anything, since every call is asked.
fn root_of_interest(invocation: &Invocation) -> Option<PathBuf> {
    let is_of_interest = invocation.program == "jj"
        || git_commits::commits(invocation)
        || rewrites::may_rewrite(invocation)
        || pushes::is_git_push(invocation);
    if is_of_interest { script::root_of(invocation) } else { None }
}

/// The git checkout whose repository gets the commits that are made in a folder.
fn checkout_behind(folder: &Path) -> Option<PathBuf> {
    match Workspace::around(folder) {
        Some(workspace) => workspace.checkout().map(Path::to_owned),
        None => checkout_root(folder).map(paths::resolve),
    }
}
