//! What each of an agent's events does.

// The events.
mod after_tool;
mod before_tool;
mod prompt;
mod session_end;
mod session_start;
mod turn_end;

// What they are made of.
mod answers;
mod changes;
mod claims_around;
mod context;
mod feedback;
mod missed;
mod objected;
mod permission;
mod promises;
mod tracking;
mod turn_check;
mod unhooked;

use crate::agents::{Agent, Event, EventKind, Reply};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::files;
use crate::card::PendingCall;
use context::HookContext;
pub use turn_check::replay_in_background;

pub fn on_event(agent: Agent, event: Event, env: &Env) -> Result<Reply> {
    let ctx = &HookContext::new(agent, &event, env);
    if let EventKind::Waiter(end) = &event.kind {
        // The hook that runs beside it does all the rest.
        return feedback::waiting::run(end, ctx);
    }
    if event.kind == EventKind::Verdict {
        return turn_end::verdict(ctx);
    }
    // Installed in the middle of a session, we never saw it start.
    let is_new = event.kind == EventKind::SessionStart || !ctx.ledger.exists();
    let started = if is_new { session_start::begin(ctx) } else { Ok(()) };
    PendingCall::end_announcement(&event.session, env);
    // Without these the record is poorer, which is no reason to hold a call or a turn.
    let _ = catch_up(&event, ctx);
    match event.kind {
        EventKind::SessionStart => {
            started?;
            session_start::greet(ctx)
        }
        EventKind::Prompt(text) => prompt::run(&text, ctx),
        EventKind::Notified => prompt::without_the_person(ctx),
        EventKind::Woken => feedback::tell::person(ctx),
        EventKind::BeforeTool(call) => Ok(before_tool::run(&call, ctx)),
        EventKind::AfterTool { call, ending } => after_tool::run(&call, ending, ctx),
        EventKind::TurnEnd(end) => turn_end::run(&end, ctx),
        EventKind::Waiter(_) | EventKind::Verdict => Ok(Reply::Silent),
        EventKind::SessionEnd => session_end::run(ctx),
    }
}

fn catch_up(event: &Event, ctx: &HookContext) -> Result<()> {
    if let Some(path) = &event.transcript {
        event.transcript_lines.iter().try_for_each(|line| files::append_json_line(path, line))?;
    }
    if !matches!(event.kind, EventKind::BeforeTool(_)) {
        missed::follow_transcript(ctx)?;
    }
    event.missed.iter().try_for_each(|it| {
        let mut unheard = HookContext::new(ctx.agent, event, ctx.env);
        unheard.can_tell = false;
        missed::catch_up(it, &unheard)
    })
}

/// The process that gives a session's new findings to the command in `verify.notify`.
pub fn notify(agent: Agent, session: &str, env: &Env) -> Result<()> {
    feedback::notify::run(&HookContext::of_session(agent, session, &env.cwd, env))
}
