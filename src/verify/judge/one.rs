//! Hands one claim to the judge of its kind.

use super::facts::Facts;
use super::ruling::{unchecked, unknown};
use super::{ci, code, extent, passing, suite, tools};
use crate::base::error::Result;
use crate::verify::JudgedClaim;
use crate::verify::claims::{Claim, ClaimKind, purpose_of};

pub(super) fn judge(claim: &Claim, facts: &Facts) -> Result<JudgedClaim> {
    use ClaimKind::{
        Committed, DocsUpdated, FileChanged, NameChanged, Pushed, TreeClean, WorkDone,
    };
    let results = purpose_of(claim).map(|purpose| facts.results_for(purpose)).unwrap_or_default();
    let ruling = match (claim.kind, facts.diff) {
        (ClaimKind::TestsPass, _) => passing::judge(claim, results, facts),
        (ClaimKind::BuildOk | ClaimKind::LintOk | ClaimKind::TypesOk, _) => {
            tools::judge(claim, results)
        }
        (
            FileChanged | NameChanged | DocsUpdated | WorkDone | Committed | Pushed | TreeClean,
            _,
        ) => facts.deeds.map_or(unchecked("the work could not be read"), |it| it.judge(claim)),
        (_, None) => unknown("there is no base to compare with; name one with --base"),
        (ClaimKind::PreexistingFailure, _) => suite::already_failing(claim, results),
        (ClaimKind::TestsAdded, Some(diff)) => suite::added(claim, diff, facts.comparison),
        (ClaimKind::ScopeOnly, Some(diff)) => extent::scope(claim, diff),
        (ClaimKind::NoNewDeps, Some(diff)) => extent::dependencies(diff),
        (ClaimKind::RemovedAll, Some(diff)) => extent::removal(claim, diff)?,
        (ClaimKind::NoApiChange, Some(diff)) => code::interface(claim, diff),
        (ClaimKind::NoDependents, Some(diff)) => code::dependents(claim, diff)?,
    };
    let by_ci = facts.ci.and_then(|ci| ci::overrule(claim, &ruling, ci));
    let (judgement, why) = by_ci.unwrap_or(ruling);
    Ok(JudgedClaim { claim: claim.clone(), judgement, why, finding: None, accepted: false })
}
