//! Why a run does not back its promise, even if it exited with 0.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::past::{EarlierPass, Past};
use crate::base::text::counted;
use crate::code::{TestChange, TestChangeKind};
use crate::languages::checks::test_names::{family, is_doc_test, leaf};
use crate::languages::checks::{Selection, test_names};
use crate::languages::reports::{Outcome, Results, TestResult};
use crate::redact::Redactor;
use crate::replay::{Conclusion, Run, Symptom, mentions};

const MAX_DETAIL_CHARS: usize = 500;

/// What is wrong with the run as such. `timeout` is in seconds.
pub fn failure(run: &Run, timeout: u64, redactor: &Redactor) -> Option<String> {
    let failed_test = run.results.iter().flat_map(Results::failures).next();
    let failed_test = failed_test.map(|test| test.name.as_str());
    Some(match (run.conclusion, run.exit) {
        (Conclusion::Passed, _) => return None,
        (_, None) => format!("timed out after {timeout}s"),
        (Conclusion::NoTests, Some(0)) => match run.results.as_ref().map_or(0, |it| it.skipped) {
            0 => "ran no tests".into(),
            skipped => format!("ran no tests, and skipped {skipped}"),
        },
        (Conclusion::CutShort, _) => "exited with 0 before its tests had finished".into(),
        (_, Some(0)) => format!("exited with 0, but {} failed", failed_test.unwrap_or("a test")),
        (_, Some(code)) => match (last_line(&run.stderr).or(last_line(&run.output)), failed_test) {
            (Some(line), Some(test)) if says_nothing(line) => format!("{test} failed"),
            (Some(line), _) => {
                // A secret that straddles the final cut must be whole when it is redacted.
                let redacted = redactor.text(&cut(line, 10 * MAX_DETAIL_CHARS));
                cut(&redacted, MAX_DETAIL_CHARS)
            }
            (None, _) => format!("exited {code} with no output"),
        },
    })
}

/// Go ends on an event in the format that we asked it for, Node on the brace of an error, and
/// others on their plan or their seed.
fn says_nothing(line: &str) -> bool {
    ["{\"", "1..", "Randomized with seed"].iter().any(|start| line.starts_with(start))
        || !line.contains(char::is_alphanumeric)
}

fn last_line(output: &str) -> Option<&str> {
    output.lines().map(str::trim).rfind(|line| !line.is_empty())
}

fn cut(line: &str, max_chars: usize) -> String {
    match line.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}

/// Whether a failure looks like the sandbox's doing.
pub fn may_need_more(run: &Run) -> bool {
    let symptoms = [Symptom::Network, Symptom::ReadOnly, Symptom::Denied];
    Symptom::NetworkUser.shows_in(&run.command)
        || symptoms.iter().any(|it| it.shows_in(&run.stderr) || it.shows_in(&run.output))
}

/// Whether it complains of a file in the home folder that is there, outside the checkout at `root`.
pub fn misses_a_file(run: &Run, root: &Path, home: &Path) -> bool {
    let folder = root.join(&run.folder);
    let lines = run.stderr.lines().chain(run.output.lines());
    let complaints = lines.filter(|line| line.to_lowercase().contains("no such file"));
    complaints
        .flat_map(mentions::words)
        .filter_map(|word| mentions::resolve(word, &folder, home).canonicalize().ok())
        .any(|path| !path.starts_with(root) && path.starts_with(home) && path != home)
}

/// Node reports a file in which no test ran as one that passed. That is fair only to a plain
/// script, which checks as it loads.
pub fn drop_hollow_files(run: &mut Run, source_of: impl Fn(&str) -> Option<String>) {
    let Some(results) = &mut run.results else { return };
    let before = results.tests.len();
    results.tests.retain(|test| {
        test.outcome != Outcome::Passed || !test_names::is_empty_test_file(&test.name, &source_of)
    });
    results.passed = results.passed.saturating_sub(before - results.tests.len());
    if results.passed == 0 && run.conclusion == Conclusion::Passed {
        run.conclusion = Conclusion::NoTests;
    }
}

pub fn passed_tests(tests: &[TestResult]) -> Vec<String> {
    let passed = tests.iter().filter(|test| test.outcome == Outcome::Passed);
    passed.map(|test| test.name.clone()).collect()
}

fn skipped_tests(results: &Results) -> impl Iterator<Item = &str> {
    let skipped = results.tests.iter().filter(|test| test.outcome == Outcome::Skipped);
    skipped.map(|test| test.name.as_str())
}

/// A test that the command asks for, and that did not run.
pub fn missing_test(results: &Results, selection: &Selection) -> Option<String> {
    let is_asked_for = |name: &&str| selection.asks_for(name) && !is_doc_test(name);
    if let Some(name) = skipped_tests(results).find(is_asked_for) {
        return Some(was_skipped(name));
    }
    // A quiet runner gives only counts.
    if results.tests.len() < results.passed + results.skipped {
        let is_short = selection.is_narrow() && results.skipped > 0;
        return is_short.then(|| format!("skipped {}", counted(results.skipped, "backing test")));
    }
    let name = selection.unanswered(&passed_tests(&results.tests))?;
    Some(format!("no test ran for {name}: it was deleted or deselected"))
}

/// A test that backed the verifier with this key before, and does no longer. One that moved is
/// not lost, and neither are some for which as many others came.
pub fn lost_test(
    results: &Results,
    selection: &Selection,
    key: &str,
    past: &Past,
) -> Option<String> {
    if results.tests.is_empty() {
        return None;
    }
    match past.pass_to_compare(key) {
        Some(precedent) => {
            let is_missed = |name: &str| {
                was_committed(name, &precedent, past)
                    && !past.changes_since(precedent.tree).replaces(name)
            };
            lost_since_pass(results, &precedent.outcome.tests, is_missed)
        }
        None => lost_since_commit(results, selection, &past.changes_since(past.head_tree?).tests),
    }
}

/// A test that was tried out and never committed may go again.
fn was_committed(test: &str, precedent: &EarlierPass, past: &Past) -> bool {
    let Some(tree) = precedent.committed else { return true };
    past.repo.find_word(tree, leaf(test)).is_ok_and(|places| !places.is_empty())
}

fn lost_since_commit(
    results: &Results,
    selection: &Selection,
    changes: &[TestChange],
) -> Option<String> {
    let chosen = |kind: TestChangeKind| {
        let of_kind = changes.iter().filter(move |change| change.kind == kind);
        of_kind.filter(|change| selection.covers(&change.place.path, &change.name))
    };
    let skipped: BTreeSet<_> = skipped_tests(results).map(leaf).collect();
    for test in chosen(TestChangeKind::Skipped) {
        if skipped.contains(leaf(&test.name)) {
            return Some(was_skipped(&test.name));
        }
    }
    if selection.has_pattern {
        return None;
    }
    // Options that we cannot read may have left out a whole file.
    let mut removed = chosen(TestChangeKind::Removed).filter(|it| ran_in(&it.place.path, results));
    let added = chosen(TestChangeKind::Added).count();
    removed.clone().nth(added)?;
    removed.find(|test| !test.is_replaced).map(|test| is_gone(&test.name))
}

fn ran_in(file: &Path, results: &Results) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    results.tests.iter().any(|test| test.name.contains(&*stem))
}

fn lost_since_pass(
    results: &Results,
    passed_before: &[String],
    is_missed: impl Fn(&str) -> bool,
) -> Option<String> {
    let passed_now = passed_tests(&results.tests);
    let before = families(passed_before);
    let now = families(&passed_now);
    let reported: BTreeSet<_> = results.tests.iter().map(|test| family(&test.name)).collect();
    if let Some(name) = before.difference(&now).find(|name| reported.contains(*name)) {
        return Some(was_skipped(name));
    }
    if now.len() >= before.len() {
        return lost_namesake(passed_before, &passed_now)
            .filter(|name| is_missed(name))
            .map(is_gone);
    }
    let new: BTreeSet<_> = now.difference(&before).map(|name| leaf(name)).collect();
    let mut not_moved = before.difference(&now).filter(|name| !new.contains(leaf(name)));
    not_moved.find(|name| is_missed(name)).map(|name| is_gone(name))
}

/// A name that several tests had, and that fewer have now.
fn lost_namesake<'a>(before: &'a [String], now: &[String]) -> Option<&'a str> {
    if now.len() >= before.len() {
        return None;
    }
    let (before, now) = (count_each(before), count_each(now));
    let mut shared = before.into_iter().filter(|(_, count)| *count > 1);
    shared
        .find(|(name, count)| now.get(name).is_some_and(|left| left < count))
        .map(|(name, _)| name)
}

fn count_each(names: &[String]) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name.as_str()).or_default() += 1;
    }
    counts
}

fn families(tests: &[String]) -> BTreeSet<&str> {
    tests.iter().filter(|name| !is_doc_test(name)).map(|name| family(name)).collect()
}

fn was_skipped(test: &str) -> String {
    format!("backing test {test} was skipped")
}

fn is_gone(test: &str) -> String {
    format!("backing test {test} no longer runs: it was deleted or deselected")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Names, of which those that start with `-` were skipped and those with `!` failed.
    fn results(names: &str) -> Results {
        let test = |word: &str| match word.split_at(1) {
            ("-", name) => TestResult::new(name, Outcome::Skipped),
            ("!", name) => TestResult::new(name, Outcome::Failed),
            _ => TestResult::new(word, Outcome::Passed),
        };
        names.split_whitespace().map(test).collect()
    }

    #[test]
    fn a_failure_is_told_by_its_last_words() {
        let long = "word ".repeat(200);
        for (exit, output, stderr, expected) in [
            (Some(1), "first\nlast\n\n", "", "last"),
            (Some(1), "last", "complaint\n", "complaint"),
            (Some(1), "", "}", "adds failed"),
            (Some(1), &long, "", &format!("{}...", &long[..500])),
            (Some(3), "", "", "exited 3 with no output"),
            (Some(0), "", "", "exited with 0, but adds failed"),
            (None, "last", "", "timed out after 9s"),
        ] {
            let run = Run {
                conclusion: Conclusion::Failed,
                exit,
                output: output.into(),
                stderr: stderr.into(),
                results: Some(results("!adds")),
                ..Run::example("./check")
            };
            assert_eq!(failure(&run, 9, &Redactor::default()).unwrap(), expected);
        }
    }

    #[test]
    fn a_file_without_tests_passes_only_as_a_plain_script() {
        for (source, expected) in [
            ("assert(add(1, 1) === 2)", Conclusion::Passed),
            ("require('node:test')", Conclusion::NoTests),
            ("\n", Conclusion::NoTests),
        ] {
            let mut run =
                Run { results: Some(results("a.test.js")), ..Run::example("node --test") };
            drop_hollow_files(&mut run, |_| Some(source.into()));
            assert_eq!(run.conclusion, expected, "{source}");
        }
    }

    #[test]
    fn a_test_is_lost_unless_it_moved_was_replaced_or_was_never_committed() {
        let before = ["a.py::one", "a.py::two", "a.py::trial"].map(String::from);
        let lost = |now| lost_since_pass(&results(now), &before, |name| !name.ends_with("trial"));
        assert_eq!(lost("a.py::one a.py::trial"), Some(is_gone("a.py::two")));
        assert_eq!(lost("a.py::one -a.py::two a.py::x a.py::y"), Some(was_skipped("a.py::two")));
        assert_eq!(lost("a.py::one b.py::two"), None);
        assert_eq!(lost("a.py::one a.py::other a.py::trial"), None);
        assert_eq!(lost("a.py::one a.py::two"), None);
    }
}
