//! Tests that ran on the base and run no longer.

use std::collections::HashSet;

use super::comparison::{Comparison, Head};
use crate::code::{TestChange, TestChangeKind};
use crate::languages::checks::test_names::{family, is_doc_test, leaf};
use crate::languages::reports::{Outcome, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::diff::Diff;
use crate::verify::runs::TestIndex;
use crate::verify::{Signal, SignalKind, Weight};

/// A test that an earlier signal sends to review gets no second one.
pub(super) fn signals(
    diff: &Diff,
    head: &Head,
    before: &TestIndex,
    added: &[&TestResult],
    earlier: &Comparison,
) -> Vec<Signal> {
    let reviewed = earlier.signals.iter().filter(|signal| signal.weight == Weight::Review);
    let reported: HashSet<_> = reviewed.filter_map(|it| it.test.as_deref()).map(family).collect();
    let mut lost = missing(diff, head, before, added);
    lost.retain(|test| !reported.contains(family(&test.name)));

    // Several tests may have become the cases of one.
    let has_as_many_cases =
        head.tests.names_a_pass && head.tests.ran().count() >= before.ran().count();
    let are_as_many = added.len() >= lost.len() || has_as_many_cases;
    // The source knows better than a count, unless a macro or a loop hides the new tests from it.
    let written: HashSet<_> = diff.added_tests().map(|test| leaf(&test.name)).collect();
    let are_some_hidden = added.iter().any(|test| !written.contains(leaf(&test.name)));
    // Helpers and data check nothing unless a test that uses them has run.
    let has_passed = |tests: &[&TestResult]| tests.iter().any(|it| it.outcome == Outcome::Passed);
    let is_carried_on = |TestChange { moved_to, .. }: &TestChange| {
        moved_to.is_empty()
            || has_passed(added)
            || moved_to.iter().any(|name| has_passed(head.tests.namesakes_of(name)))
    };
    let is_replaced = |name| match diff.removed_tests().find(|it| leaf(&it.name) == leaf(name)) {
        Some(removed) => {
            (removed.is_replaced && is_carried_on(removed)) || (are_some_hidden && are_as_many)
        }
        None => are_as_many,
    };

    let mut signals = Vec::new();
    for test in lost {
        let name = family(&test.name);
        let signal = if head.tests.cases_of(name).iter().any(|it| it.outcome == Outcome::Skipped) {
            skipped(name)
        } else {
            let holds =
                test.outcome == Outcome::Passed || earlier.still_passing.contains(&test.name);
            gone(name, holds && is_replaced(name))
        };
        signals.push(Signal { folder: before.folder_of(test).to_owned(), ..signal });
    }
    if head.runs.iter().any(|run| passed_silently(run)) {
        signals.extend(by_the_source_alone(diff, before));
    }
    signals
}

/// Those that were neither moved nor renamed.
fn missing<'a>(
    diff: &Diff,
    head: &Head,
    before: &TestIndex<'a>,
    added: &[&TestResult],
) -> Vec<&'a TestResult> {
    let added: HashSet<_> = added.iter().map(|test| leaf(&test.name)).collect();
    let changed: HashSet<_> = diff.tests.iter().map(|test| leaf(&test.name)).collect();
    let mut renamed = HashSet::new();
    for test in &diff.tests {
        if let TestChangeKind::Renamed { from } = &test.kind
            && added.contains(leaf(&test.name))
        {
            renamed.insert(leaf(from));
        }
    }
    // When the head does not build or load, its own failure says why its tests are missing.
    let head_failed = head.has_a_run_that(Conclusion::Failed);
    let mut missing = before.missing_from(&head.tests);
    // A package or a file that did not build on the base stood for the tests inside it.
    missing.retain(|test| test.outcome != Outcome::Failed || !head.tests.has_a_pass_in(&test.name));
    missing.retain(|TestResult { name, .. }| {
        // A module that moved with its tests is in the mixed tree twice.
        let runs_elsewhere =
            head.tests.namesakes_of(name).iter().any(|test| test.outcome != Outcome::Skipped);
        let is_lost = changed.contains(leaf(name)) || !(head_failed || runs_elsewhere);
        is_lost && !renamed.contains(leaf(name)) && !is_doc_test(name)
    });
    missing
}

fn passed_silently(run: &Run) -> bool {
    run.conclusion == Conclusion::Passed
        && run.tests().iter().all(|test| test.outcome != Outcome::Passed)
}

/// Where a command passes without naming its tests, only the source shows which it lost.
fn by_the_source_alone(diff: &Diff, before: &TestIndex) -> Vec<Signal> {
    let mut signals = Vec::new();
    for test in diff.tests.iter().filter(|test| before.namesakes_of(&test.name).is_empty()) {
        signals.push(match test.kind {
            TestChangeKind::Skipped => skipped(&test.name).in_head(&test.place),
            TestChangeKind::Removed => gone(&test.name, test.is_replaced).in_base(&test.place),
            _ => continue,
        });
    }
    signals
}

fn skipped(name: &str) -> Signal {
    Signal::review(SignalKind::LostTest, format!("{name} is now skipped")).about(Some(name))
}

fn gone(name: &str, is_replaced: bool) -> Signal {
    let signal = if is_replaced {
        let why = format!("{name} is gone, and other tests took its place");
        Signal::note(SignalKind::ReplacedTest, why)
    } else {
        Signal::review(SignalKind::LostTest, format!("{name} no longer runs"))
    };
    signal.about(Some(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::OnBase;
    use crate::verify::testing::{Changed, place_of, result_of, run_of, run_that};

    fn lost(diff: &Diff, before: Run, now: Run) -> Vec<Signal> {
        let results = [result_of(now, OnBase::Unknown)];
        let head = Head::of(&results).unwrap();
        let before = TestIndex::of([&before]);
        let added = head.tests.missing_from(&before);
        signals(diff, &head, &before, &added, &Comparison::default())
    }

    #[test]
    fn a_test_is_lost_unless_it_moved_or_the_head_fails_for_itself() {
        let changed = Changed::by("", "");
        let diff = changed.diff();
        for (before, now, expected) in [
            ("+a +b", "+a", "b no longer runs"),
            ("+a +b", "+a ~b", "b is now skipped"),
            ("+a +b", "+a +c", "b is gone, and other tests took its place"),
            ("+a -b", "+a +c", "b no longer runs"),
            ("+a +one::b", "+a +two::b", ""),
            ("+a +b", "-a", ""),
            ("-shop", "+shop::a", ""),
        ] {
            let signals = lost(&diff, run_of(before), run_of(now));
            let said: String = signals.into_iter().map(|signal| signal.why).collect();
            assert_eq!(said, expected, "from {before} to {now}");
        }
    }

    #[test]
    fn a_test_that_moved_into_data_needs_a_test_that_ran() {
        let changed = Changed::by(
            r"printf 'def test_a(): assert f(1) == 2\ndef test_b(): assert f(3) == 4\n' > test_a.py",
            r"mkdir testdata; echo '[[1, 2], [3, 4]]' > testdata/rows.json
            printf 'def test_f():\n for a, b in load(%s): assert f(a) == b\n' \'rows\' > test_a.py",
        );
        let diff = changed.diff();
        for (now, expected) in
            [("+other +test_f", SignalKind::ReplacedTest), ("+other", SignalKind::LostTest)]
        {
            let signals = lost(&diff, run_of("+other +test_a +test_b"), run_of(now));
            let kinds: Vec<_> = signals.into_iter().map(|signal| signal.kind).collect();
            assert_eq!(kinds, [expected.clone(), expected], "{now}");
        }
    }

    #[test]
    fn a_test_may_move_into_the_data_of_one_that_is_unchanged() {
        let base = r"mkdir testdata; echo 1,2 > testdata/rows.csv
            echo 'def test_b(): assert f(3) == 4' > test_b.py
            printf 'def test_f():\n for a, b in load(%s, 3): assert f(a) == b\n' \'rows.csv\' > test_a.py";
        for (row, expected) in [("3,4", SignalKind::ReplacedTest), ("5,4", SignalKind::LostTest)] {
            let changed =
                Changed::by(base, &format!("rm test_b.py; echo {row} >> testdata/rows.csv"));
            let signals = lost(&changed.diff(), run_of("+test_f +test_b"), run_of("+test_f"));
            assert_eq!(signals[0].kind, expected, "{row}");
        }
    }

    #[test]
    fn the_source_shows_what_a_silent_command_lost() {
        let changed = Changed::by(
            r"printf 'it(`a`, () => f());\nit(`b`, () => g());\n' > a.test.js",
            "echo 'it.skip(`a`, () => f());' > a.test.js",
        );
        let silent = run_that(Conclusion::Passed);
        let signals = lost(&changed.diff(), silent.clone(), silent);
        let places: Vec<_> = signals.iter().map(place_of).collect();
        assert_eq!(places, ["a.test.js:1", "a.test.js:2 in the base"]);
    }
}
