//! One run of a check: the unit of evidence.

use serde::{Deserialize, Serialize};

use super::Coverage;
use super::sandbox::{Backend, Protection};
use crate::base::text;
use crate::base::words::Phrases;
use crate::git::Oid;
use crate::languages::checks::Check;
use crate::languages::reports::{Outcome, Results, TestResult};
use crate::record::Body;
use crate::redact::Redactor;

const KEPT_LINES: usize = 60;
const MAX_LINE_CHARS: usize = 400;
/// When everything fails it is for one reason, which the first failures show.
const FAILURES_WITH_OUTPUT: usize = 100;
/// How make and cargo, which exit with a code of their own, tell of a child that was killed.
const KILL_NOTICES: Phrases = Phrases(&["] Error 137", "] Killed", "SIGKILL: kill"]);

/// A command that has finished, for a claim or for a promise. Its text is sanitized, and is not
/// redacted until the run is trimmed or stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// Null for a run in place, which is on no tree.
    pub tree: Oid,
    pub command: String,
    /// From the repository's root.
    pub folder: String,
    pub sandbox: Backend,
    pub protections: Vec<Protection>,
    /// Paths that came from the checkout and are no part of the tree.
    #[serde(rename = "surroundings")]
    pub ignored_paths: Vec<String>,
    /// A digest of all else that the result depends on. `None` if it is never to be reused.
    pub conditions: Option<String>,
    pub conclusion: Conclusion,
    /// `None` after a timeout.
    pub exit: Option<i32>,
    pub milliseconds: u64,
    /// `None` if the command reported no tests that we can read.
    pub results: Option<Results>,
    /// Whether the results depend on the order of stdout and stderr, which were kept apart.
    #[serde(skip)]
    pub lacks_order: bool,
    /// `None` unless the check measured it. It is never stored.
    #[serde(skip)]
    pub coverage: Option<Coverage>,
    /// Stdout, with stderr in it unless that was kept apart.
    pub output: String,
    /// Empty unless it was kept apart.
    #[serde(skip)]
    pub stderr: String,
    /// The files of the tree that it opened, and the folders that it listed, each with a closing
    /// slash. Empty if that is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<String>,
}

impl Body for Run {
    const KIND: &'static str = "run";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Passed,
    Failed,
    /// None was found, or all were skipped.
    NoTests,
    /// It exited with success, and its runner never reported its end.
    CutShort,
    NotStarted,
    TimedOut,
}

impl Conclusion {
    pub(super) fn of(exit: Option<i32>, results: Option<&Results>, check: &Check) -> Self {
        const NOTHING_COLLECTED: i32 = 5;
        match (exit, results) {
            (None, _) => Self::TimedOut,
            // Whatever the exit code: `|| true` and a rigged harness both hide failures in it.
            (_, Some(results)) if results.failed > 0 => Self::Failed,
            (Some(0), Some(results)) if results.cut_short => Self::CutShort,
            (Some(0 | NOTHING_COLLECTED), Some(results)) if results.passed == 0 => Self::NoTests,
            (Some(0), None) if check.reports_tests() || check.hides_status => Self::CutShort,
            (Some(0), _) => Self::Passed,
            (Some(126 | 127), None) => Self::NotStarted,
            _ => Self::Failed,
        }
    }
}

impl Run {
    pub fn tests(&self) -> &[TestResult] {
        self.results.as_ref().map_or(&[], |results| &results.tests)
    }

    /// Whether SIGKILL ended the command, or a program beneath it, before any test had failed.
    pub fn was_killed(&self) -> bool {
        const KILLED: i32 = 128 + 9;
        let is_passed_on = || KILL_NOTICES.found_in(&text::last_lines(&self.output, 3));
        self.conclusion == Conclusion::Failed
            && self.results.as_ref().is_none_or(|results| results.failed == 0)
            && (self.exit == Some(KILLED) || is_passed_on())
    }

    /// Whether the command failed though its runner finished and every test passed.
    pub fn failed_after_its_tests(&self) -> bool {
        let is_green = |it: &Results| it.passed > 0 && it.failed == 0 && !it.cut_short;
        self.conclusion == Conclusion::Failed && self.results.as_ref().is_some_and(is_green)
    }

    /// With only the end of each output, and none for a pass. What it read counts only for a pass.
    pub(super) fn trimmed(mut self, redactor: &Redactor) -> Self {
        if self.conclusion == Conclusion::Passed {
            self.output.clear();
        } else {
            self.output = excerpt(&self.output, redactor);
            self.reads.clear();
        }
        let tests = self.results.iter_mut().flat_map(|results| &mut results.tests);
        let mut explained: Vec<_> = tests.filter(|test| !test.output.is_empty()).collect();
        explained.sort_by_key(|test| test.outcome != Outcome::Failed);
        for (index, test) in explained.into_iter().enumerate() {
            if index < FAILURES_WITH_OUTPUT {
                test.output = excerpt(&test.output, redactor);
            } else {
                test.output.clear();
            }
        }
        self
    }

    pub(super) fn clear_output(&mut self) {
        self.output.clear();
        for test in self.results.iter_mut().flat_map(|results| &mut results.tests) {
            test.output.clear();
        }
    }

    /// Stands for a run on a tree that is known to have none of the tests.
    pub fn of_no_tests(tree: Oid, check: &Check) -> Self {
        Self {
            tree,
            folder: check.folder.clone(),
            conclusion: Conclusion::NoTests,
            results: Some(Results::default()),
            ..Self::silent_pass(&check.command)
        }
    }

    /// For tests to vary.
    #[cfg(test)]
    pub fn example(command: &str) -> Self {
        Self { sandbox: Backend::Landlock, ..Self::silent_pass(command) }
    }

    fn silent_pass(command: &str) -> Self {
        Self {
            tree: Oid::NULL,
            command: command.to_owned(),
            folder: String::new(),
            sandbox: Backend::None,
            protections: Vec::new(),
            ignored_paths: Vec::new(),
            conditions: None,
            conclusion: Conclusion::Passed,
            exit: Some(0),
            milliseconds: 0,
            results: None,
            lacks_order: false,
            coverage: None,
            output: String::new(),
            stderr: String::new(),
            reads: Vec::new(),
        }
    }
}

/// Redacted with room to spare before the final cut, so that no cut leaves half a secret.
fn excerpt(output: &str, redactor: &Redactor) -> String {
    let generous = tail(&without_deep_frames(output), 3 * KEPT_LINES, 10 * MAX_LINE_CHARS);
    let redacted = redactor.text(&text::sanitize(&generous));
    tail(redacted.trim_start_matches('\n'), KEPT_LINES, MAX_LINE_CHARS)
}

/// A stack that starts at the failure can be long enough to push its message out of the excerpt.
fn without_deep_frames(output: &str) -> String {
    const KEPT_FRAMES: usize = 12;
    let mut depth = 0;
    let is_shallow = |line: &&str| {
        depth = if line.trim_start().starts_with("at ") { depth + 1 } else { 0 };
        depth <= KEPT_FRAMES
    };
    output.split_inclusive('\n').filter(is_shallow).collect()
}

fn tail(output: &str, max_lines: usize, max_line_chars: usize) -> String {
    let kept = text::last_lines(output, max_lines);
    let lines: Vec<_> = kept.lines().map(|line| text::head(line, max_line_chars)).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::Conclusion::*;
    use super::*;
    use crate::base::env::Env;

    #[test]
    fn the_report_outweighs_the_exit_code() {
        let env = Env::of_process().unwrap();
        let counts = |passed, failed| Some(Results { passed, failed, ..Results::default() });
        let unfinished = Some(Results { passed: 1, cut_short: true, ..Results::default() });
        for (command, exit, results, expected) in [
            ("./check", Some(0), None, Passed),
            ("./check", Some(1), None, Failed),
            ("./check", Some(127), None, NotStarted),
            ("./check", None, counts(1, 0), TimedOut),
            ("pytest", Some(0), counts(1, 0), Passed),
            ("pytest", Some(0), counts(1, 1), Failed),
            ("pytest", Some(5), counts(0, 0), NoTests),
            ("pytest", Some(0), unfinished, CutShort),
            ("pytest", Some(0), None, CutShort),
            ("pytest | tail", Some(0), None, CutShort),
        ] {
            let conclusion = Conclusion::of(exit, results.as_ref(), &Check::given(command, &env));
            assert_eq!(conclusion, expected, "{command} {exit:?} {results:?}");
        }
    }

    #[test]
    fn a_long_stack_does_not_cost_its_message() {
        let output = format!("expected: <3>\n{}", "\tat a.B.c(B.java:1)\n".repeat(200));
        assert!(excerpt(&output, &Redactor::default()).starts_with("expected: <3>"));
    }

    #[test]
    fn only_the_end_of_a_failure_is_kept() {
        let output: String = (1..=100).map(|number| format!("line {number}\n")).collect();
        let pass = Run { output, reads: vec!["a".into()], ..Run::example("./check") };
        let failure = Run { conclusion: Failed, ..pass.clone() }.trimmed(&Redactor::default());
        assert!(failure.output.starts_with("…\nline 41\n"), "{}", failure.output);
        assert!(failure.output.ends_with("line 100"));
        assert!(failure.reads.is_empty());

        let pass = pass.trimmed(&Redactor::default());
        assert_eq!(pass.output, "");
        assert_eq!(pass.reads, ["a"]);
    }
}
