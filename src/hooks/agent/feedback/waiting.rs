//! Waiting for a turn's replays: in the hook that ends the turn, or beside it in the waiter, which
//! the client runs in the background and which can wake the agent.

use std::time::{Duration, Instant};

use super::outbox::{Ending, Outbox, Stage};
use super::tell;
use crate::agents::{Reply, TurnEnd};
use crate::base::error::Result;
use crate::base::text;
use crate::hooks::agent::context::HookContext;
use crate::verify::background;

const POLL: Duration = Duration::from_millis(100);
/// How long the waiter looks for the hook that was started with it.
const TO_START: Duration = Duration::from_secs(15);
/// That hook may have been killed.
const TO_CHECK: Duration = Duration::from_secs(660);

pub fn note_stage(end: &TurnEnd, stage: Stage, ctx: &HookContext) -> Result<()> {
    let ending = Some(Ending { key: key_of(end), stage });
    Outbox::change(ctx.ledger.id(), ctx.env, |outbox| outbox.ending = ending)
}

/// A turn begins or the session ends, so the last turn's waiter has nobody to wake.
pub fn call_off(person_spoke: bool, ctx: &HookContext) -> Result<()> {
    let outbox = Outbox::read(ctx.ledger.id(), ctx.env);
    if outbox.ending.is_none() && !outbox.has_woken {
        return Ok(());
    }
    Outbox::change(ctx.ledger.id(), ctx.env, |outbox| {
        outbox.ending = None;
        outbox.has_woken &= !person_spoke;
    })
}

/// Returns once the replays are over, or as soon as they could wake nobody.
pub fn for_replays(limit: Duration, ctx: &HookContext) {
    wait_while(limit, ctx, |outbox| is_worth_waiting(outbox, ctx));
}

/// Returns once the replays are over.
pub fn for_any_replay(limit: Duration, ctx: &HookContext) {
    wait_while(limit, ctx, |outbox| {
        let mut checked = outbox.results.keys().filter_map(|root| ctx.watched(root));
        checked.any(|repo| background::is_running(&repo))
    });
}

/// The waiter.
pub fn run(end: &TurnEnd, ctx: &HookContext) -> Result<Reply> {
    // Where nothing can be written, the other hook cannot say that it has begun.
    Outbox::change(ctx.ledger.id(), ctx.env, |_| ())?;
    let key = key_of(end);
    let is_at = |outbox: &Outbox, stage| outbox.stage_of(&key) == stage;
    wait_while(TO_START, ctx, |outbox| is_at(outbox, None));
    wait_while(TO_CHECK, ctx, |outbox| is_at(outbox, Some(Stage::Checking)));
    let outbox = wait_while(Duration::MAX, ctx, |outbox| {
        is_at(outbox, Some(Stage::Ended)) && is_worth_waiting(outbox, ctx)
    });
    if !is_at(&outbox, Some(Stage::Ended)) {
        return Ok(Reply::Silent);
    }
    Ok(tell::wake(ctx)?.map_or(Reply::Silent, Reply::SendBack))
}

fn is_worth_waiting(outbox: &Outbox, ctx: &HookContext) -> bool {
    let mut checked = outbox.results.keys().filter_map(|root| ctx.watched(root));
    !outbox.has_woken
        && !outbox.is_urgent
        && checked.any(|repo| background::is_running(&repo) && ctx.config(&repo).settings.feedback)
}

fn wait_while(limit: Duration, ctx: &HookContext, holds: impl Fn(&Outbox) -> bool) -> Outbox {
    let started = Instant::now();
    loop {
        let outbox = Outbox::read(ctx.ledger.id(), ctx.env);
        if !holds(&outbox) || started.elapsed() >= limit {
            return outbox;
        }
        std::thread::sleep(POLL);
    }
}

fn key_of(end: &TurnEnd) -> String {
    text::digest(format!("{} {:?}", end.continued, end.message))
}
