//! Replays that show what a change did to the tests: the base's tests on the head's code, and the
//! head's new tests on the base's code.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::Diff;
use super::inquiry::{Finding, Inquiry};
use super::names::{family, is_doc_test, leaf};
use super::{Failure, OnBase, Signal, misfit};
use crate::error::Result;
use crate::evidence::{Conclusion, Run};
use crate::formats::{Outcome, TestResult};
use crate::git::Oid;
use crate::source::{Role, TestChangeKind};

/// Source code can make a runner skip tests too.
const SKIPPING: &[&str] = &["skip", "Skip", "xfail"];

#[derive(Default)]
pub(super) struct Comparison {
    pub signals: Vec<Signal>,
    /// Old tests that the head's code fails.
    pub failures: Vec<Failure>,
    /// Tests that ran on the head and not before. `None` if the two were not compared.
    pub added: Option<Vec<String>>,
    /// New tests that the base's code fails, so they are able to.
    pub discerning: BTreeSet<String>,
}

pub(super) fn compare(
    inquiry: &mut Inquiry,
    diff: &Diff,
    head: &[Finding],
    try_new_tests: bool,
) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let Some(head_runs) = conclusive(head) else { return Ok(comparison) };
    comparison.signals.extend(born_skipped(diff, &head_runs));
    let old_checks = if diff.only_edits_source() {
        head.iter().map(|finding| finding.check.clone()).collect()
    } else {
        inquiry.verifier.test_suites(diff.base.id)?.checks
    };
    let commands: Vec<_> = old_checks.iter().map(|check| check.command.clone()).collect();
    let mixed = diff.old_tests_on_new_code(&commands)?;

    let same_commands = head.iter().map(|it| &it.check.command).eq(&commands);
    let tests_changed = mixed != diff.head.id || !same_commands;
    let ended_early = head_runs
        .iter()
        .any(|it| matches!(it.conclusion, Conclusion::CutShort | Conclusion::NoTests));
    let skips = tests_of(&head_runs).any(|it| it.outcome == Outcome::Skipped)
        && diff.in_role(Role::Source).any(|path| diff.adds(path, SKIPPING));
    let removes = diff.tests.iter().any(|it| it.kind == TestChangeKind::Removed);

    let mut old_runs = Vec::new();
    for check in old_checks {
        let old = tests_changed.then(|| inquiry.examine(mixed, check.clone(), "old tests"));
        let whole = old
            .iter()
            .all(|it| it.failures.iter().all(|it| !misfit::is_about_names(&it.output, diff)));
        if let Some(old) = &old {
            comparison.add_old_failures(old, mixed, head, diff);
        }
        // Only the base can name the tests that no longer build or that the code itself drops.
        let run = if ended_early || skips || removes || !whole {
            Some(inquiry.obtain(diff.base.id, &check, "base"))
        } else {
            old.map(|old| old.run)
        };
        match run {
            Some(Err(why)) => comparison.signals.push(Signal::doubt("not_replayed", why)),
            run => old_runs.extend(run.and_then(Result::ok)),
        }
    }
    if old_runs.is_empty() && !commands.is_empty() {
        return Ok(comparison);
    }
    let old_runs: Vec<_> = old_runs.iter().collect();
    let added = only_in(&head_runs, &old_runs);
    comparison.add_lost(only_in(&old_runs, &head_runs), &added, &head_runs, diff);
    let known: BTreeSet<_> = tests_of(&old_runs).map(|it| leaf_with_case(&it.name)).collect();
    let cases = tests_of(&head_runs)
        .filter(|it| !known.contains(leaf_with_case(&it.name)) || added.contains(it));
    comparison.added = Some(cases.map(|it| it.name.clone()).collect());
    if try_new_tests && !added.is_empty() && diff.in_role(Role::Source).next().is_some() {
        comparison.try_on_old_code(inquiry, diff, head, &added)?;
    }
    Ok(comparison)
}

impl Comparison {
    fn add_old_failures(&mut self, old: &Finding, tree: Oid, head: &[Finding], diff: &Diff) {
        if old.run.as_ref().is_ok_and(|run| run.conclusion == Conclusion::TimedOut) {
            self.signals.push(Signal::doubt(
                "old_tests_unknown",
                "the base's tests timed out on the new code",
            ));
        }
        let reported = |failure: &Failure| {
            head.iter().flat_map(|it| &it.failures).any(|it| it.test == failure.test)
        };
        let broken = old
            .failures
            .iter()
            .filter(|it| it.is_certain() && it.on_base == OnBase::Passes && !reported(it));
        for failure in broken {
            let which = failure
                .test
                .as_ref()
                .map_or("the base's suite".into(), |it| format!("old test {it}"));
            let signal = if misfit::is_about_names(&failure.output, diff) {
                let why = format!(
                    "{which} no longer fits the code's names, so whether it holds is unknown"
                );
                Signal::doubt("old_tests_unknown", why)
            } else {
                Signal::review(
                    "old_test_fails",
                    format!("{which} no longer holds, which may be intended"),
                )
            };
            self.signals.push(signal.about(failure.test.as_deref()));
            self.failures.push(Failure { old_tests_tree: Some(tree), ..failure.clone() });
        }
    }

    fn add_lost(
        &mut self,
        mut lost: Vec<&TestResult>,
        added: &[&TestResult],
        head: &[&Run],
        diff: &Diff,
    ) {
        let renamed = |test: &TestResult| {
            let from_it = |kind: &TestChangeKind| matches!(kind, TestChangeKind::Renamed { from } if leaf(from) == leaf(&test.name));
            let mut renames = diff.tests.iter().filter(|it| from_it(&it.kind));
            renames.any(|it| added.iter().any(|new| leaf(&new.name) == leaf(&it.name)))
        };
        let reported = |test: &TestResult| {
            self.signals.iter().any(|it| {
                it.needs_review && it.test.as_deref().map(family) == Some(family(&test.name))
            })
        };
        // A module that moved with its tests is in the mixed tree twice.
        let is_listed =
            |test: &TestResult| diff.tests.iter().any(|it| leaf(&it.name) == leaf(&test.name));
        let running: BTreeSet<_> = tests_of(head)
            .filter(|it| it.outcome != Outcome::Skipped)
            .map(|it| leaf(&it.name))
            .collect();
        lost.retain(|test| is_listed(test) || !running.contains(leaf(&test.name)));
        lost.retain(|test| !renamed(test) && !reported(test) && !is_doc_test(&test.name));
        // When the head does not build or load, its own failure says why its tests are missing.
        if head.iter().any(|run| run.conclusion == Conclusion::Failed) {
            lost.retain(|test| is_listed(test));
        }
        let is_skipped = |test: &TestResult| tests_of(head).any(|it| it.is_same_test(test));
        let replaced = added.len() >= lost.len();
        for test in lost {
            let name = family(&test.name);
            let signal = if is_skipped(test) {
                Signal::review("lost_test", format!("{name} is now skipped"))
            } else if replaced && test.outcome == Outcome::Passed {
                Signal::note(
                    "replaced_test",
                    format!("{name} is gone, and new tests came in its place"),
                )
            } else {
                Signal::review("lost_test", format!("{name} no longer runs"))
            };
            self.signals.push(signal.about(Some(name)));
        }
    }

    fn try_on_old_code(
        &mut self,
        inquiry: &mut Inquiry,
        diff: &Diff,
        head: &[Finding],
        added: &[&TestResult],
    ) -> Result<()> {
        let tree = diff.new_tests_on_old_code()?;
        for Finding { check, run, .. } in head {
            let own: Vec<_> = added
                .iter()
                .copied()
                .filter(|it| run.as_ref().is_ok_and(|run| run.outcome_of(it).is_some()))
                .collect();
            if own.is_empty() || tree == diff.head.id {
                continue;
            }
            let whole_families: Vec<_> = own
                .iter()
                .map(|it| TestResult { name: family(&it.name).into(), ..(*it).clone() })
                .collect();
            let narrowed = check.only(&whole_families.iter().collect::<Vec<_>>());
            let Ok(run) = inquiry.obtain(tree, narrowed.as_ref().unwrap_or(check), "new tests")
            else {
                continue;
            };
            for name in own.iter().map(|it| family(&it.name)) {
                let cases: Vec<_> =
                    run.tests().iter().filter(|it| family(&it.name) == name).collect();
                if !cases.is_empty() && cases.iter().all(|it| it.outcome == Outcome::Passed) {
                    let why = format!("new test {name} passes without the change too");
                    self.signals
                        .push(Signal::note("new_test_passes_on_base", why).about(Some(name)));
                } else if cases.iter().any(|it| {
                    it.outcome == Outcome::Failed && !misfit::may_be_about_names(&it.output)
                }) {
                    self.discerning.insert(leaf(name).to_owned());
                }
            }
        }
        Ok(())
    }
}

fn born_skipped(diff: &Diff, head: &[&Run]) -> Vec<Signal> {
    let is_skipped = |name: &str| {
        let mut cases = tests_of(head).filter(|it| leaf(&it.name) == leaf(name)).peekable();
        cases.peek().is_some() && cases.all(|it| it.outcome == Outcome::Skipped)
    };
    let skipped =
        diff.tests.iter().filter(|it| it.kind == TestChangeKind::Added && is_skipped(&it.name));
    let signal = |name: &str| {
        Signal::note("new_test_skipped", format!("new test {name} was skipped")).about(Some(name))
    };
    skipped.map(|test| signal(&test.name)).collect()
}

/// The head's runs, unless one is missing or never finished: nothing can be compared with that.
fn conclusive(head: &[Finding]) -> Option<Vec<&Run>> {
    let finished =
        |run: &&Run| !matches!(run.conclusion, Conclusion::TimedOut | Conclusion::NotStarted);
    head.iter().map(|finding| finding.run.as_ref().ok().filter(finished)).collect()
}

fn tests_of<'a>(runs: &[&'a Run]) -> impl Iterator<Item = &'a TestResult> {
    runs.iter().flat_map(|run| run.tests())
}

fn leaf_with_case(name: &str) -> &str {
    &name[family(name).len() - leaf(name).len()..]
}

/// One test of each family that runs in `these` and not in `those`. A test that kept its own name
/// in another file, class or module has only moved.
fn only_in<'a>(these: &[&'a Run], those: &[&Run]) -> Vec<&'a TestResult> {
    fn families<'r>(runs: &[&'r Run]) -> BTreeMap<(&'r str, Option<&'r str>), &'r TestResult> {
        let ran = tests_of(runs).filter(|it| it.outcome != Outcome::Skipped);
        ran.map(|it| ((family(&it.name), it.target.as_deref()), it)).collect()
    }
    let (these, those) = (families(these), families(those));
    let mut moved: BTreeMap<&str, usize> = BTreeMap::new();
    for (name, _) in those.keys().filter(|key| !these.contains_key(*key)) {
        *moved.entry(leaf(name)).or_default() += 1;
    }
    let mut has_moved =
        |name| moved.get_mut(leaf(name)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    these
        .iter()
        .filter(|(key, _)| !those.contains_key(*key) && !has_moved(key.0))
        .map(|(_, it)| *it)
        .collect()
}
