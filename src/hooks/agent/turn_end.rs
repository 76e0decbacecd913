//! A turn ends: its change and its claims are checked, and it goes on if a finding or the vows
//! call for that.

use std::time::Duration;

use super::context::HookContext;
use super::feedback::{Stage, post, tell, waiting};
use super::{changes, tracking, turn_check, unhooked};
use crate::agents::{Reply, TurnEnd};
use crate::base::error::Result;
use crate::card::vows;
use crate::git::tracked::Checkout;
use crate::session::{LedgerEntry, Spending};

/// The longest that a turn waits for its replay where no waiter does: with nobody watching, and
/// for a quick suite with somebody there.
const UNATTENDED_WAIT: Duration = Duration::from_secs(600);
const ATTENDED_WAIT: Duration = Duration::from_secs(20);

pub fn run(end: &TurnEnd, ctx: &HookContext) -> Result<Reply> {
    if !end.has_waiter {
        return finish(end, ctx);
    }
    // Without these notes the waiter wakes nobody, and the agent is told at the next chance.
    let _ = waiting::note_stage(end, Stage::Checking, ctx);
    let reply = finish(end, ctx);
    let is_sent_back = matches!(reply, Ok(Reply::SendBack(_)));
    let _ =
        waiting::note_stage(end, if is_sent_back { Stage::SentBack } else { Stage::Ended }, ctx);
    reply
}

/// For a client that can show a line at any time.
pub fn verdict(ctx: &HookContext) -> Result<Reply> {
    waiting::for_any_replay(UNATTENDED_WAIT, ctx);
    tell::person(ctx)
}

fn finish(end: &TurnEnd, ctx: &HookContext) -> Result<Reply> {
    let unshown_findings = unhooked::after_turn(ctx);
    let changed = changes::since_last_end(&ctx.ledger)?;
    close_turn(ctx)?;
    let line = match unshown_findings {
        Ok(lines) => lines.join("\n"),
        Err(error) => format!("git-vow: {error}"),
    };
    if !line.is_empty() {
        post::news(ctx.ledger.id(), ctx.env, line, true)?;
    }
    let is_quick = turn_check::run(end.message.as_deref(), changed, ctx)?;

    // A turn that was already sent back may end, or it might never.
    let mut reasons = Vec::new();
    if !end.continued {
        let vows = vows_to_take(ctx)?;
        if !end.has_waiter {
            if end.is_unattended {
                waiting::for_replays(UNATTENDED_WAIT, ctx);
            } else if is_quick {
                waiting::for_replays(ATTENDED_WAIT, ctx);
            }
            reasons.extend(tell::wake(ctx)?);
        }
        reasons.extend(vows);
    }
    if reasons.is_empty() { tell::person(ctx) } else { Ok(Reply::SendBack(reasons.join("\n\n"))) }
}

fn close_turn(ctx: &HookContext) -> Result<()> {
    ctx.ledger.append(&LedgerEntry::TurnEnd)?;
    tracking::close_calls(ctx)?;
    let session = ctx.ledger.read()?;
    // Counted now, where the count can be saved, so that a commit has little left to read.
    Spending::count_tokens(&session, ctx.env);
    Ok(())
}

/// The vows, if the policy asks for them now and this turn changed something that has no consent.
fn vows_to_take(ctx: &HookContext) -> Result<Option<String>> {
    let session = ctx.ledger.read()?;
    let checkout = session.checkout_worked_in(&ctx.cwd).and_then(Checkout::around);
    let Some(Checkout { root, .. }) = checkout else { return Ok(None) };
    let settings = &ctx.configs.of(Some(&root)).settings;
    if !settings.review.at_stop {
        return Ok(None);
    }
    let Some(repo) = ctx.watched(&root) else { return Ok(None) };
    let tree = repo.snapshot_without(&settings.exclusions())?.tree;
    let base = match session.bases.get(repo.work_tree()?) {
        Some(&began) if repo.has(began) => began,
        _ => repo.head_tree()?,
    };
    if tree == base || vows::consent_to(&repo, &ctx.configs, tree)?.is_some() {
        return Ok(None);
    }
    Ok(Some(vows::show(&repo, &ctx.configs, base, tree, Some(&session))?.to_string()))
}
