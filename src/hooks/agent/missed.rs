//! What a client has not told a hook of, made up for at its next event.

use super::context::HookContext;
use super::{after_tool, prompt, session_start, turn_end};
use crate::agents::{CallEnding, Missed, TurnEnd};
use crate::base::error::Result;

/// Each only if the ledger shows that no hook has seen it. `ctx` tells nobody anything, so all
/// that is to be said waits for the event itself.
pub fn catch_up(missed: &Missed, ctx: &HookContext) -> Result<()> {
    let session = ctx.ledger.read()?;
    match missed {
        Missed::Prompt(words) if !session.is_in_turn => prompt::run(words, ctx).map(drop),
        Missed::FirstPrompt(words) if session.is_idle() => prompt::run(words, ctx).map(drop),
        Missed::Failure(call) if session.running().any(|it| it.call.id == call.id) => {
            after_tool::run(call, CallEnding::Failed, ctx).map(drop)
        }
        Missed::TurnEnd if session.is_in_turn => {
            // Its message is in the transcript, and it is too late to send it back.
            let end =
                TurnEnd { message: None, continued: true, has_waiter: false, is_unattended: true };
            turn_end::run(&end, ctx).map(drop)
        }
        _ => Ok(()),
    }
}

/// Some clients name the transcript late, and one moves it when the agent enters a worktree.
pub fn follow_transcript(ctx: &HookContext) -> Result<()> {
    let Some(named) = &ctx.transcript else { return Ok(()) };
    let has_moved = match ctx.ledger.read()?.transcript_path {
        Some(known) => known != *named && !known.exists() && named.exists(),
        None => true,
    };
    if has_moved { session_start::note_start(ctx) } else { Ok(()) }
}
