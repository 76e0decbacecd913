//! Tells a test that calls code by a name or shape it no longer has from one that gets a wrong
//! result.

use crate::base::words::Phrases;
use crate::languages::checks::test_names::identifiers;
use crate::languages::checks::{ErrorSigns, failure_text};
use crate::verify::diff::Diff;
use crate::verify::{Failure, Signal, SignalKind};
use crate::{code, languages};

/// Whether the test does not load, or misses a name that the change took away.
pub fn is_about_names(output: &str, diff: &Diff) -> bool {
    does_not_load(output) || output.lines().any(|line| misses_a_dropped_name(line, diff))
}

fn misses_a_dropped_name(line: &str, diff: &Diff) -> bool {
    lacks_a_name(line) && identifiers(line).any(|name| diff.drops(name))
}

fn lacks_a_name(line: &str) -> bool {
    shows(line, |signs| signs.lacks_a_name) && !shows(line, |signs| signs.built_in_types)
}

/// Whether the test calls a function whose parameters the change has altered.
pub fn is_about_parameters(output: &str, diff: &Diff) -> bool {
    if has_wrong_arguments(output) {
        return true;
    }
    let breaks = code::api_breaks(&diff.change());
    let altered = breaks.iter().filter(|it| it.why.starts_with("new required parameter"));
    let functions: Vec<_> = altered.filter_map(|it| it.symbol.rsplit('.').next()).collect();
    identifiers(output).any(|word| functions.contains(&word))
}

pub fn has_wrong_arguments(output: &str) -> bool {
    shows(output, |signs| signs.wrong_arguments)
}

pub fn may_be_about_names(output: &str) -> bool {
    does_not_load(output) || shows(output, |signs| signs.lacks_a_name)
}

/// A test that has run may print or quote any words, so those do not count.
pub fn does_not_load(output: &str) -> bool {
    let messages = failure_text::messages(output).join("\n");
    let says = |kind: fn(&ErrorSigns) -> Phrases| shows(&messages, kind);
    (says(|signs| signs.does_not_load) || says(|signs| signs.wrong_module_system))
        && !says(|signs| signs.has_run)
}

/// Whether the code does not load, or lacks a name or a parameter that is asked of it.
pub fn does_not_fit(output: &str) -> bool {
    let mut messages = failure_text::messages(output).into_iter();
    does_not_load(output) || messages.any(|line| lacks_a_name(line) || has_wrong_arguments(line))
}

/// Whether two failures complain of one missing name.
pub fn lack_the_same(one: &str, other: &str) -> bool {
    let others: Vec<_> = complaints(other).collect();
    complaints(one).any(|complaint| others.contains(&complaint))
}

/// As words, and without paths, which differ from run to run.
fn complaints(output: &str) -> impl Iterator<Item = Vec<&str>> {
    output
        .lines()
        .filter(|line| !shows(line, |signs| signs.summaries))
        .filter(|line| may_be_about_names(line) || shows(line, |signs| signs.compiler_errors))
        .map(|line| line.split_whitespace().filter(|word| !word.contains('/')).collect())
}

pub fn signal(failure: &Failure) -> Signal {
    let which = failure.as_old_test();
    let what = if shows(&failure.output, |signs| signs.wrong_module_system) {
        "module system"
    } else {
        "names"
    };
    let why = format!("{which} no longer fits the code's {what}, so whether it holds is unknown");
    Signal::doubt(SignalKind::OldTestsUnknown, why)
}

fn shows(output: &str, kind: fn(&ErrorSigns) -> Phrases) -> bool {
    languages::all().any(|language| kind(&language.tools.errors).found_in(output))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::Changed;

    #[test]
    fn two_failures_lack_the_same_name_wherever_they_ran() {
        let lacks = |name, folder| {
            format!("Failed to import a\nImportError: cannot import name '{name}' ({folder}/a.py)")
        };
        assert!(lack_the_same(&lacks("add", "/one"), &lacks("add", "/two")));
        assert!(!lack_the_same(&lacks("add", "/one"), &lacks("sum", "/one")));
        assert!(!lack_the_same("error: could not compile a", "error: could not compile a"));
    }

    #[test]
    fn a_test_that_ran_has_loaded_whatever_it_prints() {
        for output in [
            "AssertionError: 'build failed' != 'ok'",
            "E       Failed: DID NOT RAISE <class 'ImportError'>",
            "    except ImportError:\nE       KeyError: 'a'",
            "could not compile the pattern\nthread 'a' panicked at src/a.rs:3:5:",
            "    a_test.go:9: undefined: b\n--- FAIL: TestA (0.00s)",
            "the build failed",
        ] {
            assert!(!does_not_load(output), "{output}");
        }
        assert!(does_not_load("FAIL    example.com/calc [build failed]"));
        assert!(does_not_load("3 |     assert_eq!(a(), 1);\nerror: could not compile `a`"));
    }

    #[test]
    fn a_missing_name_counts_only_if_the_change_took_it_away() {
        let changed =
            Changed::by("echo 'def add(a): pass' > a.py", "echo 'def plus(a): pass' > a.py");
        let diff = changed.diff();
        for (output, expected) in [
            ("ModuleNotFoundError: No module named 'b'", true),
            ("AttributeError: module 'a' has no attribute 'add'", true),
            ("AttributeError: module 'a' has no attribute 'other'", false),
            ("AttributeError: 'NoneType' object has no attribute 'add'", false),
            ("AssertionError: add(1) != 2", false),
        ] {
            assert_eq!(is_about_names(output, &diff), expected, "{output}");
        }
    }

    #[test]
    fn a_failure_is_about_parameters_if_it_names_a_function_that_gained_one() {
        let changed =
            Changed::by("echo 'def add(a): pass' > a.py", "echo 'def add(a, b): pass' > a.py");
        let diff = changed.diff();
        assert!(is_about_parameters("add(1) failed", &diff));
        assert!(is_about_parameters("f() got an unexpected keyword argument 'x'", &diff));
        assert!(!is_about_parameters("other(1) failed", &diff));
    }
}
