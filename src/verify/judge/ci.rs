//! What the forge's CI adds to a replay.

use super::ruling::{Ruling, contradicted, supported};
use crate::git::Oid;
use crate::verify::ci::{CheckRun, Ci, CiState};
use crate::verify::claims::{Claim, ClaimKind, purpose_of};
use crate::verify::wording::some_of;
use crate::verify::{Judgement, Signal, SignalKind};

/// A failing check contradicts a claim about all of its kind. Passing ones settle only what the
/// replay could not.
pub(super) fn overrule(claim: &Claim, (replayed, why): &Ruling, ci: &Ci) -> Option<Ruling> {
    let is_about_passing =
        !matches!(claim.kind, ClaimKind::TestsAdded | ClaimKind::PreexistingFailure);
    let is_general = is_about_passing && claim.subject.is_none() && !claim.partial;
    if !is_general || *replayed == Judgement::Contradicted {
        return None;
    }
    let purpose = purpose_of(claim)?;
    let runs: Vec<_> = ci.runs.iter().filter(|run| run.purposes().contains(&purpose)).collect();
    let failed = runs.iter().filter(|run| run.blames_the_code());
    if let Some(names) = some_of(failed.map(|run| &run.name)) {
        return Some(contradicted(format!("{names} failed in CI")));
    }
    let is_settled = runs.iter().all(|run| matches!(run.state(), CiState::Passed | CiState::None));
    if !is_settled || *replayed != Judgement::Unknown || claim.count.is_some() {
        return None;
    }
    let passed = runs.iter().filter(|run| run.state() == CiState::Passed);
    let names = some_of(passed.map(|run| &run.name))?;
    Some(supported(format!("{names} passed in CI; here, {why}")))
}

/// No verdict is clean unless CI passed, whatever its jobs were for and whichever tree it saw.
pub fn ci_signal(ci: &Ci, tree: Oid) -> Option<Signal> {
    let is_this_tree = ci.tree == Some(tree);
    let why = &ci.why;
    Some(match ci.state {
        CiState::Passed if is_this_tree => return None,
        CiState::Passed => {
            Signal::note(SignalKind::CiStale, "CI saw another tree, so it bears on no claim")
        }
        CiState::Failed if !is_this_tree => {
            Signal::doubt(SignalKind::CiStale, format!("CI saw another tree, and there {why}"))
        }
        CiState::Failed if ci.runs.iter().any(CheckRun::blames_the_code) => {
            Signal::review(SignalKind::CiFailed, format!("in CI, {why}"))
        }
        CiState::Failed => Signal::doubt(SignalKind::CiFailed, format!("in CI, {why}")),
        CiState::Pending => Signal::doubt(
            SignalKind::CiUnknown,
            format!("in CI, {why}; wait for it with --ci-wait SECONDS"),
        ),
        CiState::None | CiState::Unavailable => {
            Signal::doubt(SignalKind::CiUnknown, format!("CI has given no result: {why}"))
        }
    })
}
