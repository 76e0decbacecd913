//! The findings among a verdict's signals and claims.

use super::finding::{Between, Finding, TestReplay};
use crate::base::error::Result;
use crate::base::text;
use crate::languages::checks::test_names::leaf;
use crate::languages::named_python;
use crate::verify::claims::ClaimKind;
use crate::verify::{
    ChangedTest, Failure, Judgement, OnBase, SignalKind, TestFate, Verdict, Verification,
};

const EVIDENCE_LINES: usize = 12;

/// Also gives each signal and claim the id of its finding.
pub(super) fn of_verdict(
    verdict: &mut Verdict,
    change: Between,
    verification: &Verification,
) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    for signal in verdict.signals.iter_mut().filter(|it| it.is_a_finding()) {
        let mut finding = change.of_signal(signal)?;
        finding.needs_run = finding.kind.needs_a_run() || finding.kind == SignalKind::LostTest;
        if finding.needs_run
            && let Some(failure) = verdict
                .failures
                .iter()
                .find(|it| (&it.folder, &it.test) == (&signal.folder, &signal.test))
        {
            finding.evidence = evidence_in(failure);
        }
        signal.finding = Some(finding.id.clone());
        found.push(finding);
    }
    let gutted = found.iter().filter(|it| it.kind == SignalKind::TestCannotFail);
    let gutted: Vec<_> = gutted.map(|it| it.id.clone()).collect();
    for finding in found.iter_mut().filter(|it| !gutted.contains(&it.id)) {
        finding.replayed = replay_of(finding, verdict);
    }

    // "All tests pass" is no finding of its own where each failing test is one.
    let own_failures = verdict.failures.iter().filter(|it| it.old_tests_tree.is_none());
    let certain: Vec<_> = own_failures.filter(|it| it.is_certain()).collect();
    let are_all_findings =
        !certain.is_empty() && certain.iter().all(|it| it.on_base == OnBase::Passes);
    for judged in verdict.claims.iter_mut().filter(|it| it.judgement == Judgement::Contradicted) {
        if !(are_all_findings && judged.claim.kind == ClaimKind::TestsPass) {
            let finding = change.of_claim(judged);
            judged.finding = Some(finding.id.clone());
            match found.iter_mut().find(|it| it.id == finding.id && judged.claim.kind.is_deed()) {
                Some(first) => {
                    first.take_on_deeds_of(&finding);
                    for words in [&mut first.why].into_iter().chain(&mut first.fact) {
                        *words += &format!("; {}", judged.why);
                    }
                }
                None => found.push(finding),
            }
        }
    }
    for finding in &mut found {
        finding.commands = digest_of_commands(verification);
    }
    Ok(found)
}

fn replay_of(finding: &Finding, verdict: &Verdict) -> Option<TestReplay> {
    let test = leaf(finding.test.as_ref()?);
    if finding.kind == SignalKind::LostTest {
        return verdict.is_conclusive().then_some(TestReplay::StillHolds);
    }
    // One that no longer runs may have a namesake that passes.
    let is_out = |it: &ChangedTest| {
        leaf(&it.name) == test && matches!(it.change, TestFate::Removed | TestFate::Skipped)
    };
    let is_updated = finding.kind.is_about_a_changed_test()
        && verdict.passing.iter().any(|it| leaf(it) == test)
        && !verdict.tests.iter().any(is_out);
    is_updated.then_some(TestReplay::Updated)
}

pub(super) fn evidence_in(failure: &Failure) -> Vec<String> {
    let output = text::last_lines(&failure.output, EVIDENCE_LINES);
    vec![output, format!("reproduce: {}", failure.reproduce)]
}

/// Of what a person chose in place of the project's own commands and Python.
pub(super) fn digest_of_commands(verification: &Verification) -> Option<String> {
    let mut choices = verification.test_commands.to_vec();
    let python = named_python::of(verification.store.repo.env());
    choices.extend(python.map(|program| program.display().to_string()));
    (!choices.is_empty()).then(|| text::digest(choices.join("\n")))
}
