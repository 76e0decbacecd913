//! Whether a replay is evidence against a finding.

use super::finding::{Between, Finding, is_named};
use crate::base::error::Result;
use crate::code;
use crate::languages::checks::test_names::leaf;
use crate::verify::claims::Claim;
use crate::verify::{
    Failure, JudgedClaim, Judgement, OnBase, Signal, SignalKind, SuiteRun, Verdict, Weight,
};

/// It takes positive evidence: a test is not mended because its file no longer loads.
pub(super) fn shows_mend(verdict: &Verdict, finding: &Finding) -> bool {
    if finding.claim.is_some() {
        let is_supported = |it: &JudgedClaim| it.judgement == Judgement::Supported;
        let holds =
            |claim: &Claim| verdict.claims.iter().any(|it| it.claim == *claim && is_supported(it));
        return finding.claims().all(holds);
    }
    let has = |kind| verdict.signals.iter().any(|signal| signal.kind == kind);
    match finding.kind {
        SignalKind::BrokenPromise => {
            let is_left_out = |id: &String| is_named(&finding.id, &finding.kind, id);
            verdict.has_checked_promises
                && !has(SignalKind::UncheckedPromise)
                && !verdict.promises_left_out.iter().any(is_left_out)
        }
        // While the diff shows one of these, it is at least a note.
        SignalKind::SpecialCase | SignalKind::HollowBody | SignalKind::CatchAll => {
            !verdict.signals.iter().any(|note| is_about_the_same(note, finding))
        }
        SignalKind::LoweredGate => verdict.has_checked_gates,
        _ if finding.kind.is_about_the_checkout() => does_without(verdict, finding),
        SignalKind::UntestedChange => verdict.is_change_tested,
        // It clears nothing that it did not run.
        _ if verdict.suite == Some(SuiteRun::Related) => {
            verdict.has_ended_every_run()
                && !verdict.doubts_its_runs()
                && finding.test.as_ref().is_some_and(|test| has_passed_in(verdict, test, finding))
        }
        // The source showed these, so it can clear them while the old tests still do not load.
        SignalKind::ExpectationChanged | SignalKind::LostTest
            if passes_with_old_tests_unknown(verdict, finding) =>
        {
            true
        }
        _ => {
            let is_passing = |test: &String| verdict.passing.contains(leaf(test));
            let is_broken = |failure: &Failure| failure.on_base != OnBase::Fails && !failure.flaky;
            verdict.is_conclusive()
                && (finding.test.as_ref().is_some_and(is_passing)
                    || !verdict.failures.iter().any(is_broken))
        }
    }
}

/// That a thing is gone says something only in the worktree that had it. Any other has to see the
/// tests pass.
fn does_without(verdict: &Verdict, finding: &Finding) -> bool {
    let (Some(path), local) = (&finding.path, &verdict.local) else {
        return passes(verdict, finding);
    };
    let is_taken_away = local.once_needed.contains(path) && !local.present.contains(path);
    is_taken_away || (!local.untried.contains(path) && passes(verdict, finding))
}

fn passes(verdict: &Verdict, finding: &Finding) -> bool {
    finding.test.as_ref().is_some_and(|test| verdict.passing.contains(test))
        || (verdict.has_replayed_tests()
            && verdict.failures.iter().all(|it| it.old_tests_tree.is_some()))
}

fn is_about_the_same(note: &Signal, finding: &Finding) -> bool {
    (&note.kind, &note.path) == (&finding.kind, &finding.path)
        && (finding.cause.is_none() || note.cause == finding.cause)
}

fn passes_with_old_tests_unknown(verdict: &Verdict, finding: &Finding) -> bool {
    let mut doubts = verdict.signals.iter().filter(|it| it.weight == Weight::Unknown);
    let is_passing = |test: &String| verdict.passing.contains(leaf(test));
    let is_quietly_green = verdict.passing.is_empty()
        && verdict.failures.iter().all(|failure| failure.old_tests_tree.is_some());
    verdict.has_replayed_tests()
        && doubts.all(|doubt| doubt.kind == SignalKind::OldTestsUnknown)
        && (is_quietly_green || finding.test.as_ref().is_some_and(is_passing))
}

/// A finding names a test as its source does, and a runner adds the file or the module.
fn has_passed_in(verdict: &Verdict, test: &str, finding: &Finding) -> bool {
    let is_in_a_file_that_ran =
        finding.path.as_ref().is_some_and(|it| verdict.related.contains(it));
    let is_named_in_full = finding.path.is_none() && verdict.passing.contains(test);
    is_named_in_full
        || (is_in_a_file_that_ran && verdict.passing.iter().any(|it| leaf(it) == leaf(test)))
}

/// A suite knows nothing of a test file that it leaves out, such as one that only CI runs.
pub(super) fn has_run_the_file_of(
    verdict: &Verdict,
    finding: &Finding,
    change: Between,
) -> Result<bool> {
    let (Some(test), Some(path)) = (&finding.test, &finding.path) else { return Ok(false) };
    let told = verdict.signals.iter().filter(|signal| signal.kind == SignalKind::ReplacedTest);
    if told.filter_map(|signal| signal.test.as_deref()).any(|name| leaf(name) == leaf(test)) {
        return Ok(true);
    }
    for tree in [change.tree, change.base] {
        let source = change.repo.read_file(tree, path.as_ref())?.unwrap_or_default();
        let tests = code::tests_of(path.as_ref(), source);
        if tests.iter().any(|(name, _)| verdict.passing.contains(leaf(name))) {
            return Ok(true);
        }
    }
    Ok(false)
}
