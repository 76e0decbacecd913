//! What we need to know of a test runner.

use std::path::Path;

use super::{Check, Launch, Part, Project, RunOutput, RunnerArguments, SuiteOptions};
use crate::base::files;
use crate::languages::Language;
use crate::languages::reports::{Results, TestResult};

pub trait Runner: std::fmt::Debug + Sync {
    fn language(&self) -> &'static Language;

    /// Whether these words start it. They begin with its program, after any launcher.
    fn is_started_by(&self, words: &[&str]) -> bool;

    fn arguments(&self) -> RunnerArguments;

    /// With these, it is given the options that a project declares for it, and not only the variables.
    fn suite_options(&self) -> Option<SuiteOptions> {
        None
    }

    /// Whether the command that we detect for a project runs this file of tests, from its folder.
    fn runs_file(&self, _project: &Project, _file: &Path) -> bool {
        true
    }

    /// Whether every run of it that reaches its end reports its tests.
    fn names_tests(&self) -> bool {
        true
    }

    /// Whether it still names the tests that passed when it is one of several runners in a line.
    fn names_tests_among_others(&self) -> bool {
        true
    }

    /// Whether the same command may start another runner on another tree.
    fn is_replaceable(&self) -> bool {
        false
    }

    /// Whether it prints plain TAP, which it cannot tell from any other runner's and so does not read.
    fn prints_tap(&self) -> bool {
        false
    }

    /// Whether its reports lie in the tree, where it cannot be told to put them elsewhere.
    fn reports_in_tree(&self) -> bool {
        false
    }

    /// Whether its report is spread over stdout and stderr, so that reading it takes their order.
    fn reports_on_both_streams(&self) -> bool {
        false
    }

    /// Whether this command keeps to one processor.
    fn is_sequential(&self, _command: &str) -> bool {
        false
    }

    /// The variable without which it reports nothing to us. A command may set it for itself.
    fn needed_variable(&self) -> Option<&'static str> {
        None
    }

    /// Sets what makes it report, even if a script or a Makefile starts it where we cannot see.
    fn prepare(&self, _launch: &mut Launch) {}

    /// The check's command, with the options that make it name every test.
    fn instrument(&self, check: &Check, _output_folder: &Path) -> String {
        check.command.clone()
    }

    /// Arguments to add to the check's command, which choose these tests.
    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>>;

    /// What a file of tests goes to a part as: itself, or the folder that is run as a whole.
    fn unit_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        self.language().tools.test_files.matches(files::name(file)).then_some(file)
    }

    /// The check's command, changed to run this part of what it would run. `None` unless the parts
    /// of a suite would come to all of its tests, each once.
    fn part(&self, _check: &Check, _project: &Project, _part: &Part) -> Option<String> {
        None
    }

    /// As `select`, for the tests that are written in some files. It is given those files, from the
    /// check's folder, and the tests' own names.
    fn select_related(
        &self,
        _check: &Check,
        _files: &[String],
        _names: &[String],
    ) -> Option<Vec<String>> {
        None
    }

    /// If it reports a failed fixture under this name: the class or module that it serves.
    fn fixture_owner<'a>(&self, _name: &'a str) -> Option<&'a str> {
        None
    }

    /// Whether it reports this as a test that passed, though it is a file that checks nothing.
    fn is_empty_test_file(&self, _name: &str, _read: &dyn Fn(&str) -> Option<String>) -> bool {
        false
    }

    /// `None` if it left no trace.
    fn read(&self, run_output: &RunOutput) -> Option<Results>;
}

/// A path that no runner can take for an option.
pub fn operand(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}
