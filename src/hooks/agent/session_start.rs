//! A session starts: its ledger is begun, old files go, and the person hears what is wrong.

use super::context::HookContext;
use super::feedback::{self, Outbox};
use crate::agents::Reply;
use crate::base::error::Result;
use crate::gate::Policy;
use crate::install;
use crate::session::authorship::Tracker;
use crate::session::{self, LedgerEntry, snapshots};

pub fn note_start(ctx: &HookContext) -> Result<()> {
    ctx.ledger.append(&LedgerEntry::Start {
        session: ctx.ledger.id().to_owned(),
        agent: ctx.agent,
        cwd: ctx.cwd.clone(),
        transcript: ctx.transcript.clone(),
    })
}

pub fn begin(ctx: &HookContext) -> Result<()> {
    note_start(ctx)?;
    session::register_client(ctx.agent, &ctx.ledger, ctx.env)?;
    session::expire(ctx.env);
    Outbox::expire(ctx.env);
    let Some(repo) = ctx.watched(&ctx.cwd) else { return Ok(()) };
    Tracker::expire(&repo);
    snapshots::expire(&repo, &ctx.config(&repo).settings)
}

pub fn greet(ctx: &HookContext) -> Result<Reply> {
    let mut troubles = Policy::new(&ctx.configs, &ctx.cwd).faults_and_warnings();
    let mut inheritance = Reply::Silent;
    if let Some(repo) = ctx.watched(&ctx.cwd) {
        troubles.extend(install::why_not_recorded(&repo)?);
        // The card and a push show the same findings, and say why if they cannot.
        inheritance = feedback::post::inheritance(&repo, ctx).unwrap_or(Reply::Silent);
    }
    let lines: Vec<_> = troubles.iter().map(|trouble| format!("git-vow: {trouble}")).collect();
    Ok(Reply::Notice(lines.join("\n")).and(inheritance))
}
