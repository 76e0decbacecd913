//! Whose checks a turn speaks of, when it has worked only inside a submodule.

use std::path::{Path, PathBuf};

use super::context::HookContext;
use crate::base::error::Result;
use crate::base::paths::checkout_root;
use crate::git::Repo;
use crate::session::Session;
use crate::verify::Verification;
use crate::verify::claims::{ClaimKind, Reading, purpose_of};

/// Takes the claims about checks out of the `reading`, if those are the checks of a repository
/// around the submodule: the session has last tested that, or the submodule has no tests.
pub(super) fn take(
    reading: &mut Reading,
    worked_in: &Path,
    session: &Session,
    ctx: &HookContext,
) -> Option<(PathBuf, Reading)> {
    let (of_checks, of_work): (Vec<_>, Vec<_>) = reading
        .claims
        .iter()
        .cloned()
        .partition(|it| purpose_of(it).is_some() && it.kind != ClaimKind::TestsAdded);
    if of_checks.is_empty() {
        return None;
    }
    let mut root = worked_in;
    while let Some(outer) = root.parent().and_then(checkout_root)
        && let Some((inner, around)) = ctx.watched(root).zip(ctx.watched(outer))
        && is_tested_from(&around, &inner, session, ctx).unwrap_or(false)
    {
        root = outer;
    }
    if root == worked_in {
        return None;
    }
    reading.claims = of_work;
    let around =
        Reading { claims: of_checks, unexamined: reading.unexamined, ..Reading::default() };
    Some((root.to_owned(), around))
}

fn is_tested_from(
    outer: &Repo,
    inner: &Repo,
    session: &Session,
    ctx: &HookContext,
) -> Result<bool> {
    let Ok(path) = inner.work_tree()?.strip_prefix(outer.work_tree()?) else { return Ok(false) };
    let is_submodule = outer.leaf(outer.head_tree()?, path)?.is_some_and(|it| it.is_submodule());
    if !is_submodule || !session.worked_in(outer) {
        return Ok(false);
    }
    if session.last_tested.as_ref().is_some_and(|run| outer.has(run.tree)) {
        return Ok(true);
    }
    let config = ctx.config(inner);
    let checkout = inner.snapshot_without(&config.settings.exclusions())?;
    let suites = Verification::of_turn(inner, config, &checkout)?.test_suites(checkout.tree)?;
    Ok(suites.checks.is_empty())
}
