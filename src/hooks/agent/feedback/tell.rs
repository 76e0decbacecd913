//! Passing on what is in the outbox, in the way that each of a client's hooks allows.

use super::due::Due;
use super::outbox::{Hearer, Outbox};
use super::words;
use crate::agents::Reply;
use crate::base::error::Result;
use crate::hooks::agent::context::HookContext;

/// At a prompt or after a tool call, where both the person and the agent can be told.
pub fn both(ctx: &HookContext) -> Result<Reply> {
    if !ctx.can_tell {
        return Ok(Reply::Silent);
    }
    let told = if_anything_to_say(ctx, |outbox| {
        let for_agent = outbox.news.extract_if(.., |it| it.for_agent);
        let news: Vec<_> = for_agent.map(|it| it.line).collect();
        let line = [news.clone(), outbox.take_lines(ctx)].concat().join("\n");
        let findings = words::for_agent(&outbox.take(Hearer::Agent, ctx), &ctx.cwd);
        Reply::telling(line, Vec::from_iter(news.into_iter().chain(findings)).join("\n\n"))
    })?;
    Ok(told.unwrap_or(Reply::Silent))
}

pub fn person(ctx: &HookContext) -> Result<Reply> {
    if !ctx.can_tell {
        return Ok(Reply::Silent);
    }
    let lines = if_anything_to_say(ctx, |outbox| outbox.take_lines(ctx))?;
    Ok(Reply::telling(lines.unwrap_or_default().join("\n"), String::new()))
}

/// The words with which to have the agent go on, if a finding calls for that. What is not sent now
/// stays for the next chance.
pub fn wake(ctx: &HookContext) -> Result<Option<String>> {
    let words = if_anything_to_say(ctx, |outbox| {
        if outbox.has_woken {
            return None;
        }
        let due = outbox.due_to(Hearer::Agent, ctx);
        if !due.iter().any(|it| it.is_current && !outbox.is_owned_up_to(it)) {
            return None;
        }
        outbox.has_woken = true;
        outbox.mark_told(&due, Hearer::Agent);
        words::for_agent(&due, &ctx.cwd)
    })?;
    Ok(words.flatten())
}

/// Most hooks find nothing, and take no lock.
fn if_anything_to_say<T>(
    ctx: &HookContext,
    say: impl FnOnce(&mut Outbox) -> T,
) -> Result<Option<T>> {
    if !Outbox::read(ctx.ledger.id(), ctx.env).has_anything_to_say() {
        return Ok(None);
    }
    Outbox::change(ctx.ledger.id(), ctx.env, say).map(Some)
}

impl Outbox {
    /// Those that are for the person alone.
    fn take_lines(&mut self, ctx: &HookContext) -> Vec<String> {
        let mut lines = Vec::from_iter(words::found(&self.take(Hearer::Person, ctx)));
        lines.extend(self.results.values_mut().filter_map(Option::take));
        lines.extend(self.news.extract_if(.., |it| !it.for_agent).map(|it| it.line));
        lines
    }

    fn is_owned_up_to(&self, due: &Due) -> bool {
        let finding = &due.standing.finding;
        self.admissions.cover(&finding.kind, finding.test.as_deref(), finding.path.as_deref())
    }
}
