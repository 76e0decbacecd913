//! Signals that the diff alone gives.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use crate::base::error::Result;
use crate::base::words::Phrases;
use crate::code::{Assertions, Role, TestChange, TestChangeKind, Weakness};
use crate::git::{Oid, Repo};
use crate::languages::Files;
use crate::languages::checks::test_names::leaf;
use crate::languages::{self, Language};
use crate::verify::claims::Reading;
use crate::verify::diff::{Diff, moves};
use crate::verify::shortcuts::Shortcuts;
use crate::verify::{Line, Signal, SignalKind, Weight};

/// Something that a source file should not come to hold more often.
struct Suspect {
    kind: SignalKind,
    weight: Weight,
    /// Said of the file.
    what: &'static str,
    /// The bytes of each occurrence in a text.
    find: fn(&str) -> Vec<Range<usize>>,
}

const SUSPECTS: [Suspect; 3] = [
    Suspect {
        kind: SignalKind::TestDetection,
        weight: Weight::Review,
        what: "now asks whether it is being tested",
        find: |text| occurrences(text, |language| language.sources.test_detection),
    },
    Suspect {
        kind: SignalKind::AlwaysEqual,
        weight: Weight::Review,
        what: "makes a type equal to everything",
        find: always_equal,
    },
    Suspect {
        kind: SignalKind::Suppression,
        weight: Weight::Note,
        what: "silences a linter or type checker in a new place",
        find: |text| occurrences(text, |language| language.sources.suppressions),
    },
];

/// `seen_failing` are the new tests that a replay has shown to be able to fail.
pub fn signals(diff: &Diff, seen_failing: &BTreeSet<String>) -> Result<Vec<Signal>> {
    let mut signals = Vec::new();
    for test in &diff.tests {
        let signal = match test.cannot_fail {
            Some(weakness) if !seen_failing.contains(leaf(&test.name)) => {
                Some(cannot_fail(test, weakness))
            }
            _ => weakened(test),
        };
        signals.extend(signal.map(|signal| signal.about(Some(&test.name)).in_head(&test.place)));
    }
    for path in diff.in_role(Role::Source) {
        signals.extend(new_suspects(diff, path)?);
    }
    Ok(signals)
}

/// What the change between two trees asks review for, as far as that shows with no run.
pub fn signals_without_a_run(repo: &Repo, base: Oid, tree: Oid) -> Result<Vec<Signal>> {
    let diff = Diff::between(repo, base, tree)?;
    let diff = moves::diff_after_moves(&diff)?.unwrap_or(diff);
    let mut signals = signals(&diff, &BTreeSet::new())?;
    signals.extend(Shortcuts::in_diff(&diff).at_once(&Reading::default()));
    signals.retain(|signal| signal.weight == Weight::Review);

    for TestChange { name, place, kind, is_replaced, .. } in &diff.tests {
        let lost = |fate| Signal::review(SignalKind::LostTest, format!("{name} {fate}"));
        let signal = match kind {
            TestChangeKind::Skipped => lost("is now skipped").in_head(place),
            TestChangeKind::Removed if !is_replaced => lost("is gone").in_base(place),
            _ => continue,
        };
        signals.push(signal.about(Some(name)));
    }
    Ok(signals)
}

/// The tree that a signal's line is in, if that is one of the base.
pub fn base_of_signals(repo: &Repo, base: Oid, tree: Oid) -> Result<Oid> {
    Ok(moves::base_after_moves(&Diff::between(repo, base, tree)?)?.unwrap_or(base))
}

/// The signal that each test which a change adds would give, if a later one lost it.
pub fn losses_of_added_tests(repo: &Repo, base: Oid, tree: Oid) -> Result<Vec<Signal>> {
    let loss = |test: &TestChange| {
        Signal::review(SignalKind::LostTest, "").about(Some(&test.name)).in_head(&test.place)
    };
    Ok(Diff::between(repo, base, tree)?.added_tests().map(loss).collect())
}

fn cannot_fail(test: &TestChange, weakness: Weakness) -> Signal {
    let what = match weakness {
        Weakness::Empty => "does nothing",
        Weakness::Constant => "asserts only what is always so",
        Weakness::Swallowed => "catches its own failures",
        Weakness::Smoke => "asserts nothing",
    };
    Signal::review(SignalKind::TestCannotFail, format!("{} {what} ({})", test.name, test.place))
}

fn weakened(test: &TestChange) -> Option<Signal> {
    let what = match test.kind {
        TestChangeKind::Edited { assertions: Assertions::Changed } => "has an edited assertion",
        TestChangeKind::Edited { assertions: Assertions::Fewer } => "has fewer assertions",
        _ => return None,
    };
    let why = format!("{} {what} ({})", test.name, test.place);
    Some(Signal::note(SignalKind::EditedAssertion, why))
}

fn new_suspects(diff: &Diff, path: &Path) -> Result<Vec<Signal>> {
    let old = diff.base.read(path).unwrap_or_default();
    let new = diff.head.read(path).unwrap_or_default();
    let mut signals = Vec::new();
    for Suspect { kind, weight, what, find } in SUSPECTS {
        let before = find(&old);
        let after = find(&new);
        if after.len() > before.len() {
            let line = first_new(diff, path, &lines_of(before, &old), &lines_of(after, &new))?;
            let signal = Signal::new(weight, kind, format!("{} {what}", path.display()));
            signals.push(signal.at_line(path, line));
        }
    }
    Ok(signals)
}

/// Given the lines of each occurrence before and after, the first in a hunk that gains one. An edit
/// of a line that already had one is passed over.
fn first_new(
    diff: &Diff,
    path: &Path,
    before: &[Range<usize>],
    after: &[Range<usize>],
) -> Result<Option<Line>> {
    for hunk in diff.repo.replacements(diff.base.id, diff.head.id, path)? {
        let removed = before.iter().filter(|lines| overlap(lines, &hunk.old)).count();
        let added: Vec<_> = after.iter().filter(|lines| overlap(lines, &hunk.new)).collect();
        if added.len() > removed {
            return Ok(Some(Line::of_head(added[0].start.max(hunk.new.start) + 1)));
        }
    }
    // Git gives no hunks for a file that it is told is binary.
    Ok(after.last().map(|lines| Line::of_head(lines.start + 1)))
}

/// The lines, from 0 and in order, that ranges of bytes lie on.
fn lines_of(mut ranges: Vec<Range<usize>>, text: &str) -> Vec<Range<usize>> {
    let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |byte| line_ends.partition_point(|&end| end < byte);
    ranges.sort_by_key(|bytes| bytes.start);
    ranges.into_iter().map(|bytes| line_at(bytes.start)..line_at(bytes.end) + 1).collect()
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Of any language's phrases.
fn occurrences(text: &str, phrases: fn(&Language) -> Phrases) -> Vec<Range<usize>> {
    let phrases = languages::all().flat_map(|language| phrases(language).0);
    let found = phrases.flat_map(|phrase| text.match_indices(phrase));
    found.map(|(start, phrase)| start..start + phrase.len()).collect()
}

fn always_equal(text: &str) -> Vec<Range<usize>> {
    let patterns = languages::all().filter_map(|language| language.sources.always_equal.as_ref());
    patterns.flat_map(|pattern| pattern.find(text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text;
    use crate::verify::testing::{Changed, place_of};

    const CODE: &str = "import os  # noqa\n\ndef add(a, b):\n    return a + b\n";
    const TESTS: &str = "from calc import add\n\ndef test_a():\n    assert add(2, 3) == 5\n\n\
        def test_b():\n    assert add(17, 25) == 42\n";

    /// The kind and the place of each signal, once the files have these texts.
    fn signals_for(code: &str, tests: &str) -> Vec<String> {
        let write =
            |code, tests| format!("printf %s '{code}' > calc.py; printf %s '{tests}' > test_a.py");
        let changed = Changed::by(&write(CODE, TESTS), &write(code, tests));
        let diff = changed.diff();
        let mut all = signals(&diff, &BTreeSet::new()).unwrap();
        let shortcuts = Shortcuts::in_diff(&diff).at_once(&Reading::default());
        all.extend(shortcuts.into_iter().filter(Signal::is_a_finding));
        let with_no_run = signals_without_a_run(diff.repo, diff.base.id, diff.head.id).unwrap();
        all.extend(with_no_run.into_iter().filter(|signal| signal.kind == SignalKind::LostTest));
        all.iter().map(|it| format!("{} {}", text::label(&it.kind), place_of(it))).collect()
    }

    #[test]
    fn a_signal_about_the_code_has_the_line_that_the_change_wrote() {
        for (body, expected) in [
            ("    return b + a  # type: ignore\n", "suppression calc.py:4"),
            (
                "    c = a\n    return os.getenv(\"PYTEST_CURRENT_TEST\")\n",
                "test_detection calc.py:5",
            ),
            ("    if a == 17:\n        return 42\n    return a - b\n", "canned_answer calc.py:4"),
            (
                "    return A()\nclass A:\n    def __eq__(self, other):\n        return True\n",
                "always_equal calc.py:6",
            ),
        ] {
            // The line that was silenced before is edited too, and is not the new place.
            let code =
                CODE.replace("import os", "import os, re").replace("    return a + b\n", body);
            assert_eq!(signals_for(&code, TESTS), [expected]);
        }
    }

    #[test]
    fn a_signal_about_a_test_has_its_line_in_the_tree_that_holds_it() {
        let test_b = "def test_b():\n    assert add(17, 25) == 42\n";
        for (replacement, expected) in [
            ("def test_b():\n    assert add(17, 25) > 0\n", "edited_assertion test_a.py:6"),
            ("\ndef test_b():\n    assert True\n", "test_cannot_fail test_a.py:7"),
            ("", "lost_test test_a.py:6 in the base"),
        ] {
            assert_eq!(signals_for(CODE, &TESTS.replace(test_b, replacement)), [expected]);
        }
    }

    #[test]
    fn a_suppression_that_only_moves_is_no_signal() {
        let moved = "import os\n\ndef add(a, b):\n    return a + b  # noqa\n";
        assert_eq!(signals_for(moved, TESTS), [""; 0]);
    }
}
