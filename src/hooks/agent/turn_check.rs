//! The check at the end of a turn: a verdict at once from what is known, then a replay in the
//! background. Both go to the session's outbox.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::context::HookContext;
use super::feedback::{Outbox, notify, post};
use super::{claims_around, tracking};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::process::Cancelled;
use crate::config::Config;
use crate::findings;
use crate::git::{Oid, Repo};
use crate::record::{Body, Store};
use crate::session::{self, Journal, Session};
use crate::verify::background::{self, Slot};
use crate::verify::claims::{self, Admissions, Reading};
use crate::verify::{Effort, LeftBranch, Question, Status, Verdict, Verification, portable, turns};

const SOURCE: &str = "the agent's last message";
/// A suite that takes no longer is worth a person's wait.
const QUICK: Duration = Duration::from_secs(5);

/// Links a commit to a tree that was tested in its place.
#[derive(Debug, Serialize, Deserialize)]
struct TestedInstead {
    tested_tree: Oid,
    differing: Vec<String>,
}

impl Body for TestedInstead {
    const KIND: &'static str = "tested";
}

/// Checks each checkout that the turn has `changed`, the one that its claims are about, and the
/// branches that it committed on and left. Returns whether it has started replays, and all are
/// known to be quick.
pub(super) fn run(
    message: Option<&str>,
    mut changed: BTreeSet<PathBuf>,
    ctx: &HookContext,
) -> Result<bool> {
    let session = &ctx.ledger.read()?;
    let message = message.map(String::from).or_else(|| session.transcript().said_this_turn());
    let message = message.unwrap_or_default();
    let mut reading = claims::read(&message);
    let worked_in = session.checkout_worked_in(&ctx.cwd).map(paths::resolve);
    let all_claims = reading.claims.clone();
    let around =
        worked_in.as_ref().and_then(|root| claims_around::take(&mut reading, root, session, ctx));
    let readings: BTreeMap<_, _> =
        worked_in.clone().map(|root| (root, reading)).into_iter().chain(around).collect();
    let claimed = readings.iter().filter(|(_, reading)| !reading.claims.is_empty());
    changed.extend(claimed.map(|(root, _)| root.clone()));
    for root in session.bases.keys().chain(&worked_in) {
        if !changed.contains(root) && has_local_news(root, session, ctx).unwrap_or(false) {
            changed.insert(root.clone());
        }
    }
    let mut left = left_branches(worked_in.as_ref(), session, ctx);
    changed.extend(left.keys().cloned());
    if changed.is_empty() && Outbox::read(&session.id, ctx.env).results.is_empty() {
        return Ok(false);
    }
    let admissions = Admissions::read(&message, &all_claims);
    Outbox::change(&session.id, ctx.env, |outbox| outbox.admissions = admissions)?;

    let mut suite_times = Vec::new();
    for root in &changed {
        let Some(repo) = ctx.watched(root) else { continue };
        let reading = readings.get(root).cloned().unwrap_or_default();
        match check(&repo, reading, left.remove(root).unwrap_or_default(), session, ctx) {
            Ok(times) => suite_times.extend(times),
            // The other checkouts, and the vows, do not depend on it.
            Err(error) => post::news(&session.id, ctx.env, format!("git-vow: {error}"), false)?,
        }
    }
    let total: Option<Duration> = suite_times.iter().copied().sum();
    Ok(!suite_times.is_empty() && total.is_some_and(|time| time <= QUICK))
}

/// Whether something has changed that no tree shows, such as an ignored file.
fn has_local_news(root: &Path, session: &Session, ctx: &HookContext) -> Result<bool> {
    let Some(repo) = &ctx.watched(root) else { return Ok(false) };
    if !portable::may_have_news(repo, session)? {
        return Ok(false);
    }
    let config = ctx.config(repo);
    let checkout = repo.snapshot_without(&config.settings.exclusions())?;
    portable::has_news(Store { repo, redactor: config.redactor()? }, &checkout, &session.id)
}

/// Each repository's, under one of its checkouts, which is `worked_in` if it can be.
fn left_branches(
    worked_in: Option<&PathBuf>,
    session: &Session,
    ctx: &HookContext,
) -> BTreeMap<PathBuf, Vec<LeftBranch>> {
    let mut left = BTreeMap::new();
    let mut repositories = BTreeSet::new();
    let others = session.checkouts().into_iter().map(paths::resolve);
    for root in worked_in.cloned().into_iter().chain(others) {
        if let Some(repo) = ctx.watched(&root)
            && repositories.insert(paths::resolve(repo.common_dir()))
            && let Ok(branches) = LeftBranch::all(&repo, session)
            && !branches.is_empty()
        {
            left.insert(root, branches);
        }
    }
    left
}

/// For each replay that it has started, gives how long the suite is known to take.
fn check(
    repo: &Repo,
    reading: Reading,
    left: Vec<LeftBranch>,
    session: &Session,
    ctx: &HookContext,
) -> Result<Vec<Option<Duration>>> {
    let config = ctx.config(repo);
    let settings = config.checked_settings()?;
    let checkout = repo.snapshot_without(&settings.exclusions())?;
    // Without the look, a person's last save counts as the turn's.
    let _ = tracking::look_at_end(repo, checkout.tree, ctx);
    let verification =
        Verification { effort: Effort::Recall, ..Verification::of_turn(repo, config, &checkout)? };
    let mut question = Question::new(&verification, reading, SOURCE, Some(session), None)?;
    question.base.has_local_news = portable::has_news(verification.store, &checkout, &session.id)?;
    // Without the note, the next turn takes this one for interrupted.
    let _ = turns::note_end(repo, &ctx.ledger, question.tree);
    let mut questions: Vec<_> =
        left.into_iter().map(|it| question.about(it, session, repo)).collect();
    // The claims are about the tree that has the turn's work.
    if let Some(last) = questions.last_mut()
        && !question.has_work_of_the_turn()
    {
        last.reading = std::mem::take(&mut question.reading);
    }
    questions.push(question);
    questions.retain(|it| {
        !it.reading.claims.is_empty() || it.base.tree != Some(it.tree) || it.base.has_local_news
    });
    if questions.is_empty() {
        return Ok(Vec::new());
    }

    let mut suite_times = Vec::new();
    for question in questions {
        let question = question.redacted(verification.store.redactor);
        if question.branch.is_none() {
            link_last_commit(verification.store, session, question.tree)?;
        }
        if ask(&verification, &question, session)? {
            suite_times.push(verification.suite_time(&question));
        }
    }
    notify::start(repo, ctx)?;
    Ok(suite_times)
}

/// Posts what is known at once. Returns whether it has started a replay for the rest.
fn ask(verification: &Verification, question: &Question, session: &Session) -> Result<bool> {
    let repo = verification.store.repo;
    let posed = background::pose(repo, question)?;
    let verified = findings::verify(verification, question)?;
    verification.note_verdict(question, &verified.verdict);
    let is_replay_due = verified.verdict.is_replay_due && verification.settings.background;
    let is_worth_a_line = !is_replay_due && question.calls_for_a_check(repo)?;
    post::verdict(&session.id, verification, &verified, is_worth_a_line)?;
    if is_replay_due {
        background::start(repo, posed)?;
    }
    Ok(is_replay_due)
}

/// The worker that `background::start` starts.
pub fn replay_in_background(env: &Env) -> Result<()> {
    let repo = Repo::containing(&env.cwd, env)?;
    let (question, slot) = background::receive(&repo)?;
    let mut slot = Some(slot);
    let Some(session) = &question.session else { return Ok(()) };
    let is_superseded = || background::is_superseded(&repo, std::io::stdin());
    match replay(&repo, session, &question, &mut slot, &is_superseded) {
        Err(error) if !is_superseded() => post::news(
            session,
            env,
            format!("git-vow could not check the last change: {error}"),
            false,
        ),
        _ => Ok(()),
    }
}

fn replay(
    repo: &Repo,
    session: &str,
    question: &Question,
    slot: &mut Option<Slot>,
    cancelled: Cancelled,
) -> Result<()> {
    let config = Config::of_repo(repo);
    let checkout = repo.snapshot_without(&config.checked_settings()?.exclusions())?;
    let verification =
        Verification { cancelled, ..Verification::of_turn(repo, &config, &checkout)? };
    if let Some(look) = verification.first_look(question)? {
        let verified = findings::verify(&look.verification, &look.question)?;
        post::verdict(session, &look.verification, &verified, false)?;
    }
    let verified = findings::verify(&verification, question)?;
    verification.note_verdict(question, &verified.verdict);
    post::verdict(session, &verification, &verified, true)?;
    // Nobody waits for probes, and the verdict is whole without them.
    let latest = Verdict::latest_id(repo);
    drop(slot.take());
    let _ = probe(verification, question, verified.verdict, latest);
    Ok(())
}

/// Gives way to any other replay, and to a verdict that comes after the `latest`.
fn probe(
    verification: Verification,
    question: &Question,
    mut verdict: Verdict,
    latest: Option<String>,
) -> Result<()> {
    let store = verification.store;
    let is_outdated =
        || Verdict::latest_id(store.repo) != latest || background::is_slot_taken(store.repo.env());
    if verdict.status == Status::ReviewRequired || verdict.probes.is_some() {
        return Ok(());
    }
    Verification { probes: true, cancelled: &is_outdated, ..verification }
        .probe(question, &mut verdict)?;
    if verdict.probes.is_some() && !is_outdated() {
        verdict.keep(store)?;
    }
    Ok(())
}

/// If this turn made the last commit and then went on, the evidence about it is on another tree.
fn link_last_commit(store: Store, session: &Session, tested_tree: Oid) -> Result<()> {
    let Some(head) = store.repo.head()?.filter(|head| head.tree != tested_tree) else {
        return Ok(());
    };
    let steps = Journal::open(store.repo, &session.id)?.steps;
    if steps.iter().any(|step| step.commit == Some(head.id) && step.turns == session.intents.len())
    {
        let differing = session::listed(store.repo.changed_paths(head.tree, tested_tree)?);
        store.add_to_commit(&head, &TestedInstead { tested_tree, differing }, Vec::new())?;
    }
    Ok(())
}
