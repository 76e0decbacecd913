//! What a session does to its checkouts, noted as it happens.
//!
//! The work tree is scanned at a prompt, and on each side of a command that can write. An edit
//! needs no scan, and a command that only reads needs nothing.

mod by_hand;
mod checkouts;
mod command;
mod edit;
mod own_work;
mod predicted_writes;
mod test_run;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::HookContext;
use crate::agents::{CallEnding, ToolAction, ToolCall};
use crate::base::error::Result;
use crate::git::{Oid, Repo};
use crate::session::authorship::{Tracker, TurnLog};
use crate::session::{Call, LedgerEntry, RunningCall, snapshots};
use crate::shell::Script;

/// `repo` is the checkout in which the prompt was given.
pub fn begin_turn(repo: Option<&Repo>, ctx: &HookContext) -> Result<()> {
    if let Some(repo) = repo {
        let tree = if checkouts::is_home(repo) {
            repo.snapshot_without(&ctx.config(repo).settings.exclusions())?.tree
        } else {
            survey(repo, ctx)?
        };
        ctx.ledger.append(&LedgerEntry::Base { checkout: repo.work_tree()?.to_owned(), tree })?;
    }
    close_calls(ctx)?;
    // Only now, since a turn that is sent back goes on after its end.
    for repo in checkouts::tracked(ctx.ledger.read()?.checkouts(), ctx) {
        TurnLog::close(&repo, ctx.ledger.id());
    }
    Ok(())
}

/// Takes a snapshot, and returns the tree that the turn starts from.
fn survey(repo: &Repo, ctx: &HookContext) -> Result<Oid> {
    let session = ctx.ledger.id();
    let mut tracker = ctx.tracker(repo)?;
    let tree = tracker.survey()?;
    // A turn that the person interrupted has no end of its own.
    let inner = tracker.calls().nested(session);
    tracker.calls().end_turn(session, false);
    snapshots::keep(&mut tracker, session, "at a prompt")?;
    snapshots::hold_base(&tracker, tree)?;
    drop(tracker);
    close_calls_in(inner.iter().map(PathBuf::as_path), false, ctx)?;
    Ok(tree)
}

/// A turn leaves this tree. Whatever is new in it since the last call is a person's doing.
pub fn look_at_end(repo: &Repo, tree: Oid, ctx: &HookContext) -> Result<()> {
    if !Tracker::exists(repo) || checkouts::is_home(repo) {
        return Ok(());
    }
    let mut tracker = ctx.tracker(repo)?;
    if tracker.capture().is_some_and(|seen| seen.tree != tree) {
        tracker.scan()?;
    }
    tracker.save()
}

/// For a call that the gate did not deny.
pub fn begin_call(call: &ToolCall, script: &Script, ctx: &HookContext) -> Result<()> {
    let entry = Call { id: call.id.clone(), tool: call.tool.clone(), ..Call::default() };
    match &call.action {
        ToolAction::Shell(text) => command::begin(entry, text, script, ctx),
        ToolAction::Mcp(name) => {
            command::begin_unreadable(Call { tool: name.clone(), ..entry }, &call.input, ctx)
        }
        ToolAction::Edit(files) => edit::begin(entry, call, files, ctx),
        ToolAction::Other => ctx.ledger.append(&LedgerEntry::Call(entry)),
    }
}

/// `running` is what the session has of a command or an MCP call.
pub fn end_call(
    call: &ToolCall,
    running: Option<&RunningCall>,
    ending: CallEnding,
    ctx: &HookContext,
) -> Result<()> {
    let seen = match &call.action {
        ToolAction::Shell(text) => command::look_back(running, text, ending, ctx)
            .and(test_run::note(text, &call.output, ending, ctx)),
        ToolAction::Mcp(_) => command::look_back(running, "", ending, ctx),
        ToolAction::Edit(files) => edit::end(call, files, ctx),
        ToolAction::Other => Ok(()),
    };
    let still_running = ending == CallEnding::StillRunning;
    ctx.ledger.append(&LedgerEntry::Done { id: call.id.clone(), still_running }).and(seen)
}

/// Settles the calls that were never seen to end, because they were refused or interrupted.
pub fn close_calls(ctx: &HookContext) -> Result<()> {
    close_calls_in(ctx.ledger.read()?.checkouts(), false, ctx)
}

/// The same for a session that is over, with its calls in the background too.
pub fn close_all_calls(ctx: &HookContext) -> Result<()> {
    close_calls_in(ctx.ledger.read()?.checkouts(), true, ctx)
}

fn close_calls_in<'a>(
    roots: impl IntoIterator<Item = &'a Path>,
    is_last: bool,
    ctx: &HookContext,
) -> Result<()> {
    let session = ctx.ledger.id();
    let mut tracked = BTreeSet::new();
    for repo in checkouts::tracked(roots, ctx).filter(|repo| Tracker::exists(repo)) {
        tracked.insert(repo.work_tree()?.to_owned());
    }
    checkouts::track_each(tracked, ctx, |tracker| {
        if !tracker.calls().has_any_to_end(session, is_last) {
            return Ok(());
        }
        tracker.scan()?;
        tracker.nested = BTreeSet::from_iter(tracker.calls().nested(session));
        tracker.calls().end_turn(session, is_last);
        checkouts::keep(tracker, "after a turn", ctx)
    })
}
