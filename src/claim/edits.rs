//! Signals that the diff alone gives.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::diff::Diff;
use super::names::leaf;
use super::{ChangedTest, Signal};
use crate::source::{self, Assertions, Files, Role, TestChange, TestChangeKind, Weakness};

const SUPPRESSIONS: &[&str] = &[
    "noqa",
    "type: ignore",
    "pyright: ignore",
    "pylint: disable",
    "#[allow(",
    "#![allow(",
    "eslint-disable",
    "@ts-ignore",
    "@ts-nocheck",
    "@ts-expect-error",
    "nolint",
];
/// By these, code can tell that it is being tested.
const TEST_DETECTION: &[&str] = &[
    "PYTEST_CURRENT_TEST",
    "\"pytest\" in sys.modules",
    "'pytest' in sys.modules",
    "\"unittest\" in sys.modules",
    "'unittest' in sys.modules",
    "JEST_WORKER_ID",
    "env.VITEST",
    "NODE_TEST_CONTEXT",
    "testing.Testing()",
    "cfg!(test)",
];

/// `discerning` are the new tests that a replay has seen fail.
pub(super) fn signals(diff: &Diff, discerning: &BTreeSet<String>) -> Vec<Signal> {
    let about =
        |test: &TestChange, signal: Signal| signal.about(Some(&test.name)).at(&test.place.path);
    let mut signals = Vec::new();
    for test in &diff.tests {
        let weakness = cannot_fail(test).filter(|_| !discerning.contains(leaf(&test.name)));
        signals.extend(weakness.or_else(|| weakened(test)).map(|signal| about(test, signal)));
    }

    let tests: Vec<PathBuf> =
        diff.head.paths().iter().filter(|it| source::role(it) == Role::Test).cloned().collect();
    for (place, literal) in source::special_cases(&diff.change(), &tests) {
        let why = format!("{place} compares against {literal}, which until now only a test held");
        signals.push(Signal::note("special_case", why).at(&place.path));
    }
    for path in diff.in_role(Role::Source) {
        let additions = [
            (TEST_DETECTION, "test_detection", "now asks whether it is being tested"),
            (SUPPRESSIONS, "suppression", "silences a linter or type checker in a new place"),
        ];
        for (_, kind, what) in additions.into_iter().filter(|(texts, ..)| diff.adds(path, texts)) {
            signals.push(Signal::note(kind, format!("{} {what}", path.display())).at(path));
        }
    }
    signals
}

fn cannot_fail(test: &TestChange) -> Option<Signal> {
    let why = match test.cannot_fail? {
        Weakness::Empty => "does nothing",
        Weakness::Constant => "asserts only what is always so",
        Weakness::Swallowed => "catches its own failures",
        Weakness::Smoke => "asserts nothing",
    };
    Some(Signal::review("test_cannot_fail", format!("{} {why} ({})", test.name, test.place)))
}

fn weakened(test: &TestChange) -> Option<Signal> {
    let what = match test.kind {
        TestChangeKind::Edited { assertions: Assertions::Changed } => "has an edited assertion",
        TestChangeKind::Edited { assertions: Assertions::Fewer } => "has fewer assertions",
        _ => return None,
    };
    Some(Signal::note("edited_assertion", format!("{} {what} ({})", test.name, test.place)))
}

pub(super) fn changed_tests(diff: &Diff) -> Vec<ChangedTest> {
    let listed = |test: &TestChange| {
        let (change, name) = match &test.kind {
            TestChangeKind::Added => ("added", test.name.clone()),
            TestChangeKind::Removed => ("removed", test.name.clone()),
            TestChangeKind::Skipped => ("skipped", test.name.clone()),
            TestChangeKind::Edited { .. } => ("edited", test.name.clone()),
            TestChangeKind::Renamed { from } => ("renamed", format!("{from} → {}", test.name)),
        };
        ChangedTest {
            name,
            path: test.place.path.to_string_lossy().into_owned(),
            change: change.into(),
        }
    };
    diff.tests.iter().map(listed).collect()
}
