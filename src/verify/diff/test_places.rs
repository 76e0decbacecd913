//! Finds where a test is written, given the name by which a runner knows it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Diff;
use crate::code::{self, Place, Role};
use crate::languages::checks::test_names::{identifiers, leaf};
use crate::languages::{self, Files};
use crate::verify::{Line, Signal, SignalKind};

/// Gives a place to each signal that only names its test. It is in the head if the test still is,
/// and else in the base. A test that cannot be told from a namesake gets none.
pub fn locate(signals: &mut [Signal], diff: &Diff) {
    let unplaced: Vec<_> = signals
        .iter_mut()
        .filter(|signal| signal.test.is_some() && signal.path.is_none())
        .collect();
    if unplaced.is_empty() {
        return;
    }
    let names = unplaced.iter().filter_map(|signal| signal.test.as_deref());
    let definitions = Definitions::of(names, diff);
    for signal in unplaced {
        let name = signal.test.as_deref().unwrap_or_default();
        let place = match definitions.best_for(name, &signal.folder) {
            Some(Definition { path, line, .. }) => Some((path.as_path(), Some(*line))),
            None => titled(name, &diff.head, diff.head.paths(), Line::of_head)
                .or_else(|| titled(name, &diff.base, &diff.paths, Line::of_base))
                .or_else(|| spelled_out(name, &signal.kind, diff)),
        };
        if let Some((path, line)) = place {
            signal.path = Some(path.to_string_lossy().into_owned());
            signal.line = line;
        }
    }
}

struct Definition {
    /// With the classes, inline modules or suites around it.
    name: String,
    path: PathBuf,
    line: Line,
}

impl Definition {
    /// How many words of a runner's name for a test also stand in this one's path or name.
    fn likeness(&self, runners_name: &str) -> usize {
        let path = self.path.to_string_lossy();
        let own: HashSet<_> = identifiers(&path).chain(identifiers(&self.name)).collect();
        identifiers(runners_name).filter(|word| own.contains(word)).count()
    }
}

/// By the tests' own names.
struct Definitions(HashMap<String, Vec<Definition>>);

impl Definitions {
    /// At least those that have these names.
    fn of<'a>(names: impl Iterator<Item = &'a str>, diff: &Diff) -> Self {
        let longest_word = |name| identifiers(leaf(name)).max_by_key(|word| word.len());
        let words = &names.filter_map(longest_word).collect();
        let mut definitions = Self(HashMap::new());
        for (name, place) in
            code::tests_in(&Mentioning { files: &diff.head, words }, diff.head.paths())
        {
            definitions.add(name, place, Line::of_head);
        }
        for (name, place) in code::tests_in(&Mentioning { files: &diff.base, words }, &diff.paths) {
            definitions.add(name, place, Line::of_base);
        }
        definitions
    }

    /// Unless the same test is there already.
    fn add(&mut self, name: String, place: Place, line: fn(usize) -> Line) {
        let namesakes = self.0.entry(leaf(&name).to_owned()).or_default();
        if !namesakes.iter().any(|known| known.name == name && known.path == place.path) {
            namesakes.push(Definition { name, path: place.path, line: line(place.line) });
        }
    }

    /// Of namesakes that are as alike, the one nearest to the suite's folder is meant.
    fn best_for(&self, name: &str, folder: &str) -> Option<&Definition> {
        let namesakes = self.0.get(leaf(name))?.iter();
        let fit = |it: &Definition| {
            (it.path.starts_with(folder), it.likeness(name), Reverse(it.path.iter().count()))
        };
        let best = namesakes.clone().map(fit).max()?;
        only(namesakes.filter(|definition| fit(definition) == best))
    }
}

/// In a language that we do not parse: the one line that has `test` and then the title in quotes.
fn titled<'a>(
    name: &str,
    files: &dyn Files,
    paths: &'a [PathBuf],
    line: fn(usize) -> Line,
) -> Option<(&'a Path, Option<Line>)> {
    let is_code = |path: &Path| {
        let extension = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
        languages::of_file(path).is_some()
            || languages::is_listed(extension, |it| it.sources.test_extensions)
    };
    let headings = ['"', '\''].map(|quote| format!("test {quote}{}{quote}", leaf(name)));
    let mut places = Vec::new();
    for path in paths
        .iter()
        .filter(|it| is_code(it) && !code::is_parsed(it) && code::role(it) == Role::Test)
    {
        for (text, number) in files.read(path).unwrap_or_default().lines().zip(1..) {
            if headings.iter().any(|heading| text.contains(heading)) {
                places.push((path.as_path(), Some(line(number))));
            }
        }
    }
    only(places.into_iter())
}

/// A file that fails to load is named by its path, and a doc test as `PATH - ITEM (line N)`.
fn spelled_out<'a>(
    name: &str,
    kind: &SignalKind,
    diff: &'a Diff,
) -> Option<(&'a Path, Option<Line>)> {
    let (file, rest) = name.split_once(" - ").or(name.split_once("::")).unwrap_or((name, ""));
    let path = only(diff.head.paths().iter().filter(|path| path.ends_with(file)))?;
    // These ran on a mix of the two trees, whose lines are those of neither.
    let ran_on_a_mix = matches!(
        kind,
        SignalKind::OldTestFails | SignalKind::OldTestStillFails | SignalKind::OldTestsUnknown
    );
    let line = if ran_on_a_mix { None } else { line_of_doc_test(rest) };
    Some((path, line))
}

fn line_of_doc_test(name: &str) -> Option<Line> {
    let (_, rest) = name.split_once("(line ")?;
    let (number, _) = rest.split_once(')')?;
    number.parse().ok().map(Line::of_head)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    match (items.next(), items.next()) {
        (Some(item), None) => Some(item),
        _ => None,
    }
}

/// Keeps the files that hold none of the words from being parsed.
struct Mentioning<'a> {
    files: &'a dyn Files,
    words: &'a HashSet<&'a str>,
}

impl Files for Mentioning<'_> {
    fn paths(&self) -> &[PathBuf] {
        self.files.paths()
    }

    fn read(&self, path: &Path) -> Option<String> {
        self.files.read(path).filter(|text| identifiers(text).any(|word| self.words.contains(word)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::{Changed, place_of};

    const PROJECT: &str = r"mkdir src tests
        printf 'def test_sum(): assert f()\n\ndef test_gone(): assert g()\n' > tests/test_a.py
        printf 'class TestB:\n    def test_sum(self): assert h()\n' > tests/test_b.py
        printf 'describe(`sums`, () => {\n  it(`adds 2`, () => f());\n});\n' > tests/a.test.js
        printf '\n@test %s {\n}\n' \''gets (a) part'\' > tests/get.bats
        printf 'package calc\n\nfunc TestAdd(t *testing.T) {}\n' > calc_test.go
        printf 'mod tests {\n#[test] fn reads() {}\n}\n' | tee src/lexer.rs > src/parser.rs";
    const CHANGE: &str = r"printf '\n\ndef test_sum(): assert f()\n' > tests/test_a.py";

    #[test]
    fn a_test_is_found_by_each_runners_name_for_it() {
        let changed = Changed::by(PROJECT, CHANGE);
        let cases = [
            ("tests/test_a.py::test_sum[1-2]", "tests/test_a.py:3"),
            ("tests.test_b.TestB.test_sum", "tests/test_b.py:2"),
            ("tests/test_a.py::test_gone", "tests/test_a.py:3 in the base"),
            ("tests/a.test.js::sums > adds 2", "tests/a.test.js:2"),
            ("example.com/calc::TestAdd/negative", "calc_test.go:3"),
            ("parser::tests::reads", "src/parser.rs:2"),
            ("src/lexer.rs - read (line 1)", "src/lexer.rs:1"),
            ("tests/test_b.py", "tests/test_b.py"),
            ("gets (a) part", "tests/get.bats:2"),
            ("tests::reads", ""),
            ("made_by_a_macro", ""),
        ];
        let signal = |name| Signal::review(SignalKind::Regression, "").about(Some(name));
        let mut signals = cases.map(|(name, _)| signal(name));
        locate(&mut signals, &changed.diff());
        for ((name, place), signal) in cases.iter().zip(&signals) {
            assert_eq!(place_of(signal), *place, "{name}");
        }
    }

    #[test]
    fn namesakes_in_two_projects_are_told_apart_by_their_suites() {
        let changed =
            Changed::by("mkdir a b; echo 'def test_x(): f()' | tee a/test_x.py b/test_x.py", "");
        let signal = Signal::review(SignalKind::Regression, "").about(Some("test_x.py::test_x"));
        let mut signals = ["a", "b"].map(|it| Signal { folder: it.into(), ..signal.clone() });
        locate(&mut signals, &changed.diff());
        assert_eq!(signals.each_ref().map(place_of), ["a/test_x.py:1", "b/test_x.py:1"]);
    }
}
