//! A quick suite is replayed before a push is judged, so that work which has been mended does not ask.

use std::time::{Duration, Instant};

use super::branch::{Branch, Open};
use crate::base::error::Result;
use crate::findings;
use crate::git::Repo;
use crate::hooks::agent::context::HookContext;
use crate::verify::claims::Reading;
use crate::verify::{Question, Verification, background};

/// A replay may run the suite several times.
const QUICK: Duration = Duration::from_secs(10);
/// Well within the time after which a client gives up on its hook.
const LIMIT: Duration = Duration::from_secs(45);
const POLL: Duration = Duration::from_millis(50);

/// A replay that fails or takes too long leaves the findings as they were.
pub fn open_on(branch: &Branch, repo: &Repo, ctx: &HookContext) -> Result<Open> {
    let Some(tree) = branch.work else { return branch.open() };
    let deadline = Instant::now() + LIMIT;
    let is_late = || Instant::now() >= deadline;
    if background::is_running(repo)
        && background::question_about(repo, tree).is_some()
        && when_quick(repo, ctx, &is_late, |_, _| Ok(())).unwrap_or(false)
    {
        while background::is_running(repo) && !is_late() {
            std::thread::sleep(POLL);
        }
    }
    let open = branch.open()?;
    let replay = |verification: &Verification, question: &Question| {
        findings::verify(verification, question).map(drop)
    };
    let is_due = open.findings.iter().any(|it| it.unchecked) && !is_late();
    if is_due && when_quick(repo, ctx, &is_late, replay).unwrap_or(false) {
        return branch.open();
    }
    Ok(open)
}

/// Returns whether the suite is known to be quick, and replays are not switched off.
fn when_quick(
    repo: &Repo,
    ctx: &HookContext,
    is_late: &dyn Fn() -> bool,
    action: impl Fn(&Verification, &Question) -> Result<()>,
) -> Result<bool> {
    let config = ctx.config(repo);
    let checkout = repo.snapshot_without(&config.settings.exclusions())?;
    let verification =
        Verification { cancelled: is_late, ..Verification::of_turn(repo, config, &checkout)? };
    let session = ctx.ledger.read()?;
    let reading = Reading::default();
    let question = Question::new(&verification, reading, "a push", Some(&session), None)?
        .redacted(verification.store.redactor);
    let is_quick = verification.suite_time(&question).is_some_and(|time| time <= QUICK);
    if !is_quick || !config.settings.background {
        return Ok(false);
    }
    action(&verification, &question).map(|()| true)
}
