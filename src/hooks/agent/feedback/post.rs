//! What goes into a session's outbox: a verdict, a commit with something open, or a line of news.

use super::due;
use super::outbox::{Entry, Hearer, News, Outbox};
use super::{notify, words};
use crate::agents::Reply;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::state;
use crate::config::Settings;
use crate::findings::{Standing, Verified};
use crate::git::Repo;
use crate::hooks::agent::context::HookContext;
use crate::verify::{Effort, SignalKind, Verification};

pub fn news(session: &str, env: &Env, line: String, for_agent: bool) -> Result<()> {
    let news = News { line, for_agent };
    Outbox::change(session, env, |outbox| {
        if !outbox.news.contains(&news) {
            outbox.news.push(news);
        }
    })
}

/// If it `is_worth_a_line`, the person gets one about it, unless a new finding is that line.
pub fn verdict(
    session: &str,
    verification: &Verification,
    verified: &Verified,
    is_worth_a_line: bool,
) -> Result<()> {
    let Verification { store, settings, effort, .. } = *verification;
    let root = store.repo.work_tree()?;
    let open: Vec<_> = verified.standing.iter().filter(|it| it.is_in_the_way()).collect();
    Outbox::change(session, store.repo.env(), |outbox| {
        // One that is mended or accepted, and then comes back, is new again.
        let stands = |entry: &Entry| {
            verified.standing.iter().any(|it| it.finding.id == entry.id && it.is_open())
        };
        // A replay knows nothing of what later turns have brought.
        let is_judged = |it: &Entry| effort == Effort::Recall || it.tree == verified.verdict.tree;
        let is_gone = |it: &Entry| !it.is_by_a_rule && is_judged(it) && !stands(it);
        outbox
            .findings
            .retain(|it| it.checkout != root || it.branch != verified.branch || !is_gone(it));
        outbox.is_urgent = false;
        for Standing { finding, .. } in &open {
            let is_new = verified.new.contains(&finding.id);
            if !is_new && outbox.entry(root, &finding.id).is_none() {
                continue;
            }
            let is_early = effort == Effort::Glance && finding.kind == SignalKind::Regression;
            let (test, path) = (finding.test.as_deref(), finding.path.as_deref());
            outbox.is_urgent |=
                is_early && is_new && !outbox.admissions.cover(&finding.kind, test, path);
            let entry = outbox.note(root, finding, verified.verdict.tree);
            entry.awaits_replay &= !is_early;
            entry.branch.clone_from(&verified.branch);
            if is_new {
                for hearer in hearers(settings) {
                    entry.address_to(hearer);
                }
            }
        }
        let is_news = |it: &Entry| it.checkout == root && it.is_due_to(Hearer::Person);
        let mut line = None;
        if is_worth_a_line && !outbox.findings.iter().any(is_news) {
            line = words::result(&verified.verdict, &open).map(|it| store.redactor.text(&it));
        }
        outbox.results.insert(root.to_owned(), line);
    })
}

/// An agent's commit has gone through. The card has told the agent what is open, and nobody else.
pub fn commit(repo: &Repo, ctx: &HookContext) -> Result<()> {
    let (root, session) = (repo.work_tree()?, ctx.ledger.id());
    let config = ctx.config(repo);
    let tree = repo.head_tree()?;
    let mut open = due::open_on(repo, tree, ctx)?;
    let has_suite_passed = !open.is_empty() && ctx.ledger.read()?.saw_tests_pass_on(tree);
    open.retain(|it| !it.may_be_mended(has_suite_passed) && !it.finding.is_about_git());
    if open.is_empty() {
        return Ok(());
    }
    let redactor = config.redactor()?;
    Outbox::change(session, ctx.env, |outbox| {
        let mut untold = Vec::new();
        for standing in &open {
            let entry = outbox.note(root, &standing.finding, tree);
            if !entry.is_committed {
                entry.is_committed = true;
                entry.mark_told(Hearer::Person);
                if config.settings.notify.is_some() {
                    entry.address_to(Hearer::Command);
                }
                untold.push(standing);
            }
        }
        let line = words::committed(&untold).map(|it| redactor.text(&it));
        outbox.news.extend(line.map(|line| News { line, for_agent: false }));
    })?;
    notify::start(repo, ctx)
}

/// For a session that starts on a branch where an earlier one left something open.
pub fn inheritance(repo: &Repo, ctx: &HookContext) -> Result<Reply> {
    let root = repo.work_tree()?;
    let config = ctx.config(repo);
    let tree = if state::FINDINGS.path(repo).exists() {
        repo.snapshot_without(&config.settings.exclusions())?.tree
    } else {
        repo.head_tree()?
    };
    let mut open = due::work(repo, tree, ctx)?.with_found(Vec::new())?;
    open.retain(Standing::is_in_the_way);
    if open.is_empty() {
        return Ok(Reply::Silent);
    }
    // A session starts again when it is resumed or compacted.
    Outbox::change(ctx.ledger.id(), ctx.env, |outbox| {
        open.retain(|it| outbox.entry(root, &it.finding.id).is_none());
        for standing in &open {
            let entry = outbox.note(root, &standing.finding, tree);
            for hearer in hearers(&config.settings) {
                entry.mark_told(hearer);
            }
        }
    })?;
    let Some(line) = words::inherited(&Vec::from_iter(&open)) else { return Ok(Reply::Silent) };
    let line = config.redactor()?.text(&line);
    Ok(if config.settings.feedback { Reply::to_both(line) } else { Reply::Notice(line) })
}

fn hearers(settings: &Settings) -> Vec<Hearer> {
    let mut hearers = vec![Hearer::Person];
    hearers.extend(settings.feedback.then_some(Hearer::Agent));
    hearers.extend(settings.notify.as_ref().map(|_| Hearer::Command));
    hearers
}
