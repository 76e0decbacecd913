//! `verify.notify`: a process of its own gives each new finding to the user's command, so that no
//! hook waits for that.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde::Serialize;

use super::due::Due;
use super::outbox::{Hearer, News, Outbox};
use super::words;
use crate::base::error::{Context, Result};
use crate::base::process::question;
use crate::findings::Standing;
use crate::git::Repo;
use crate::hooks::agent::context::HookContext;
use crate::verify::background;

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Serialize)]
struct Notification<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    summary: String,
    worktree: &'a Path,
    branch: Option<String>,
    session: &'a str,
    agent: &'a str,
    next: String,
}

/// Starts the notifier, if there is a command.
pub fn start(repo: &Repo, ctx: &HookContext) -> Result<()> {
    if ctx.config(repo).settings.notify.is_none() {
        return Ok(());
    }
    let mut notifier = ctx.env.command(&ctx.env.executable);
    notifier.args(["hook", "notify", ctx.agent.name(), ctx.ledger.id()]);
    notifier.current_dir(repo.work_tree()?).process_group(0);
    notifier.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    notifier.spawn().map(drop).trying_to("start the command in verify.notify")
}

/// The notifier. It sends what is known at once, and the rest when the replay is over.
pub fn run(ctx: &HookContext) -> Result<()> {
    let Some(repo) = ctx.watched(&ctx.cwd) else { return Ok(()) };
    let Some(command) = &ctx.config(&repo).settings.notify else { return Ok(()) };
    send_due(command, ctx)?;
    background::wait_for_answers(&repo);
    send_due(command, ctx)
}

fn send_due(command: &str, ctx: &HookContext) -> Result<()> {
    let session = ctx.ledger.id();
    let due = Outbox::change(session, ctx.env, |outbox| outbox.take(Hearer::Command, ctx))?;
    let mut failures = Vec::new();
    for due in &due {
        failures.extend(send(command, due, ctx).err().map(|why| (&due.standing.finding.id, why)));
    }
    let Some((_, why)) = failures.first() else { return Ok(()) };
    let ids = Vec::from_iter(failures.iter().map(|(id, _)| id.to_string())).join(", ");
    let line = format!(
        "git-vow: the command in verify.notify failed for {ids}: {why}. See: git vow inbox"
    );
    Outbox::change(session, ctx.env, |outbox| outbox.news.push(News { line, for_agent: false }))
}

fn send(command: &str, due: &Due, ctx: &HookContext) -> std::io::Result<()> {
    let finding = &due.standing.finding;
    let repo = ctx.watched(&due.checkout);
    let notification = Notification {
        standing: &due.standing,
        summary: finding.summary(),
        worktree: &due.checkout,
        branch: repo.and_then(|repo| repo.checked_out_branch().ok()?),
        session: ctx.ledger.id(),
        agent: ctx.agent.name(),
        next: words::accepting(std::slice::from_ref(due), &ctx.env.home),
    };
    let mut shell = ctx.env.command("sh");
    // Not in the checkout, whose files could stand in for a program that the command names.
    shell.args(["-c", command]).current_dir(&ctx.env.home);
    let json = serde_json::to_string(&notification)? + "\n";
    question::ask(&mut shell, json, TIMEOUT)?.if_successful().map(drop)
}
