//! A tool call has run: what its dialog asked was granted, and what it did is recorded.

use super::context::HookContext;
use super::{answers, feedback, permission, promises, tracking, unhooked};
use crate::agents::{CallEnding, Reply, ToolAction, ToolCall};
use crate::base::error::Result;
use crate::card::PendingCall;
use crate::session::{Call, Session};

pub fn run(call: &ToolCall, ending: CallEnding, ctx: &HookContext) -> Result<Reply> {
    // In this order: a commit takes the call's answers, and needs the call to be still running.
    let confirmed = record_confirmed(call, ctx);
    let session = match call.action {
        ToolAction::Shell(_) | ToolAction::Mcp(_) => ctx.ledger.read()?,
        ToolAction::Edit(_) | ToolAction::Other => Session::default(),
    };
    let running = session.running().find(|it| it.call.id == call.id);
    let mut unshown_findings = Ok(Vec::new());
    let mut left_open = Ok(());
    if let Some(running) = running {
        unshown_findings = unhooked::after_call(running, &session, ending, ctx);
        left_open = note_commit(&running.call, ctx);
    }
    tracking::end_call(call, running, ending, ctx)?;
    confirmed?;
    let mut lines = unshown_findings?;
    left_open?;
    lines.extend(promises::behind_edit(call, ctx)?);
    Ok(Reply::to_both(lines.join("\n")).and(feedback::tell::both(ctx)?))
}

/// If the call has made a commit, the person hears what that leaves open.
fn note_commit(call: &Call, ctx: &HookContext) -> Result<()> {
    let Some(repo) = call.commits_in.as_ref().and_then(|folder| ctx.watched(folder)) else {
        return Ok(());
    };
    let head = repo.head()?.map(|head| head.id);
    if call.checkouts.get(repo.work_tree()?).is_some_and(|before| *before != head) {
        feedback::post::commit(&repo, ctx)?;
    }
    Ok(())
}

fn record_confirmed(call: &ToolCall, ctx: &HookContext) -> Result<()> {
    let Some(pending) = PendingCall::take(ctx.ledger.id(), &call.id, ctx.env) else {
        return Ok(());
    };
    answers::record_confirmed(&pending.answers, ctx)?;
    permission::record(&pending.clearance, &pending.folder, ctx)
}
