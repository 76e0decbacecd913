//! The positive evidence that a failure is the code's, where the base cannot show that.

use std::path::PathBuf;

use super::load_error;
use crate::base::files;
use crate::base::words::Phrases;
use crate::code::{self, Role};
use crate::git::Repo;
use crate::languages;
use crate::languages::checks::failure_text;
use crate::languages::reports::{Results, TestResult};
use crate::replay::{Run, Symptom, mentions};
use crate::verify::OnBase;

/// In lower case.
const MALFORMED: Phrases =
    Phrases(&["syntaxerror", "syntax error", "indentationerror", "parse error", "parse failure"]);

/// One failed run, beside the base's.
pub(super) struct Blame<'a> {
    run: &'a Run,
    base: Option<&'a Run>,
    /// The files of code in the run's tree.
    code: Vec<PathBuf>,
    /// Those that the change touched, or all of them where there is no change.
    changed: Vec<PathBuf>,
    pub changes_a_manifest: bool,
}

impl<'a> Blame<'a> {
    pub fn of(repo: &Repo, run: &'a Run, base: Option<&'a Run>) -> Self {
        let is_code = |path: &PathBuf| matches!(code::role(path), Role::Source | Role::Test);
        let files = repo.files(run.tree).unwrap_or_default().into_iter();
        let code: Vec<_> = files.map(|file| file.path).filter(is_code).collect();
        let mut changed = match base {
            Some(base) if base.tree != run.tree => {
                repo.changed_paths(base.tree, run.tree).unwrap_or_default()
            }
            _ => code.clone(),
        };
        let is_manifest =
            |path: &PathBuf| languages::all().any(|it| it.project.is_manifest(files::name(path)));
        let changes_a_manifest = changed.iter().any(is_manifest);
        changed.retain(is_code);
        Self { run, base, code, changed, changes_a_manifest }
    }

    /// A test that only says "not ok" has made its own check. One whose output was dropped, as
    /// those after the first hundred are, has not said so.
    pub fn fails_an_assertion(&self, test: &TestResult) -> bool {
        let mut failures = self.run.results.iter().flat_map(Results::failures);
        failure_text::is_an_assertion(&test.output) || failures.all(|it| it.output.is_empty())
    }

    /// A compiler or a linter that names a file has got as far as reading it.
    pub fn finds_fault_with_a_file(&self, output: &str) -> bool {
        names_one_of(output, &self.code)
    }

    /// Whether the change's code does not build or load, or does not fit the calls to it.
    pub fn does_not_build(&self, output: &str, on_base: OnBase) -> bool {
        let messages = failure_text::messages(output);
        // A call that fails on the base too may be one that this machine's tools get wrong.
        let is_unfit = load_error::does_not_load(output)
            || (on_base != OnBase::Fails && load_error::does_not_fit(output))
            || messages
                .iter()
                .any(|it| MALFORMED.found_in(&it.to_lowercase()) || is_diagnostic(it));
        if !is_unfit {
            return false;
        }
        if on_base == OnBase::Absent && self.base_got_further(output) {
            return true;
        }
        let missing = messages.iter().rfind(|line| Symptom::NotInstalled.shows_in(line));
        names_one_of(output, &self.changed) && missing.is_none_or(|it| self.misses_own_module(it))
    }

    /// Whether the same set-up ran tests on the base, without this complaint.
    fn base_got_further(&self, output: &str) -> bool {
        let Some(results) = self.base.and_then(|base| base.results.as_ref()) else { return false };
        let has_run = |test: &TestResult| !load_error::does_not_load(&test.output);
        (results.passed > 0 || results.failures().any(has_run))
            && !results.failures().any(|test| load_error::lack_the_same(&test.output, output))
    }

    /// One that is named by a relative path, or as a part of a package that was found.
    fn misses_own_module(&self, complaint: &str) -> bool {
        let name = complaint.split(['\'', '"']).nth(1).unwrap_or_default();
        name.split_once('.').is_some_and(|(package, _)| {
            package.is_empty() || self.changed.iter().flatten().any(|part| part == package)
        })
    }
}

/// As in `src/a.c:3:1: error: expected ';'`.
fn is_diagnostic(line: &str) -> bool {
    let place = line.split_once(": error").map(|(place, _)| place.trim_end_matches(')'));
    place.is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()))
}

/// By its last name, since each tool counts from a folder of its own.
fn names_one_of(output: &str, paths: &[PathBuf]) -> bool {
    let named = mentions::file_names(output);
    paths.iter().any(|path| named.contains(files::name(path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::run_of;

    fn blame<'a>(run: &'a Run, base: &'a Run) -> Blame<'a> {
        let changed = vec!["src/calc/sums.py".into(), "a.c".into(), "a.js".into()];
        Blame { run, base: Some(base), code: Vec::new(), changed, changes_a_manifest: false }
    }

    #[test]
    fn broken_code_of_the_change_is_blamed_and_a_missing_package_is_not() {
        let (run, base) = (run_of("-a"), run_of(""));
        for (output, expected) in [
            ("src/calc/sums.py:1\nE   SyntaxError: invalid syntax", true),
            ("a.c:3:1: error: unknown type name", true),
            ("sums.py:1\nE   ImportError: cannot import name 'add'", true),
            ("sums.py:1\nE   ModuleNotFoundError: No module named 'calc.parts'", true),
            ("Cannot find module './parts' from 'a.js'", true),
            ("sums.py:1\nE   ModuleNotFoundError: No module named 'calc'", false),
            ("Cannot find module 'left-pad' from 'a.js'", false),
            ("site-packages/other.py:1\nE   SyntaxError: invalid syntax", false),
            ("sums.py:1\nE   OSError: out of pty devices", false),
        ] {
            let is_blamed = blame(&run, &base).does_not_build(output, OnBase::Absent);
            assert_eq!(is_blamed, expected, "{output}");
        }
    }

    #[test]
    fn an_error_that_the_base_has_too_is_not_blamed_on_a_file_that_was_edited() {
        let output = "sums.py:1\nE   TypeError: f() got an unexpected keyword argument 'x'";
        let (run, base) = (run_of("-a"), run_of("-a"));
        assert!(blame(&run, &base).does_not_build(output, OnBase::Absent));
        assert!(!blame(&run, &base).does_not_build(output, OnBase::Fails));
    }

    #[test]
    fn a_new_import_is_blamed_where_the_base_shows_that_the_set_up_works() {
        let output = "ModuleNotFoundError: No module named 'yaml'";
        let (run, mut base) = (run_of("-a"), run_of("+b -c"));
        assert!(blame(&run, &base).does_not_build(output, OnBase::Absent));
        base.results.as_mut().unwrap().tests[1].output = output.into();
        assert!(!blame(&run, &base).does_not_build(output, OnBase::Absent));
    }

    #[test]
    fn silence_is_an_assertion_only_from_a_runner_that_never_says_more() {
        let mut run = run_of("-a -b");
        assert!(blame(&run, &run).fails_an_assertion(&run.tests()[1]));
        run.results.as_mut().unwrap().tests[0].output = "KeyError: 'HOST'".into();
        assert!(!blame(&run, &run).fails_an_assertion(&run.tests()[1]));
    }
}
