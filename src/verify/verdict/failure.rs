//! A failing test, and what further runs showed about it.

use serde::{Deserialize, Serialize};

use super::signal::{Signal, SignalKind};
use crate::git::Oid;
use crate::languages::checks::test_names;
use crate::languages::checks::test_names::is_doc_test;
use crate::languages::reports::{Outcome, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::runs::TestIndex;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    /// `None` when a command failed without naming a test.
    pub test: Option<String>,
    /// Where its suite runs. Two projects may each have a test of one name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    pub output: String,
    /// A shell line for the repository's root.
    pub reproduce: String,
    pub on_base: OnBase,
    /// It passed when it was run again.
    pub flaky: bool,
    /// Why the sandbox or the machine may be to blame, and what would let it run.
    pub excuse: Option<String>,
    /// What the excuse puts it down to.
    #[serde(skip)]
    pub cause: Cause,
    /// For an old test that the head's code fails: the tree of that code with the old tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_tests_tree: Option<Oid>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// The machine may have what it needs, and the sandbox kept that back.
    Withheld,
    /// Something is not installed or not running.
    SetUp,
    #[default]
    Unknown,
}

impl Failure {
    pub fn name(&self) -> &str {
        self.test.as_deref().unwrap_or(&self.reproduce)
    }

    /// Whether it is the code that fails.
    pub fn is_certain(&self) -> bool {
        !self.flaky && self.excuse.is_none()
    }

    /// The excuse, unless that is only a lack of evidence.
    pub fn known_excuse(&self) -> Option<&String> {
        if self.cause == Cause::Unknown { None } else { self.excuse.as_ref() }
    }

    pub fn as_old_test(&self) -> String {
        match &self.test {
            Some(test) => format!("old test {test}"),
            None => "the base's suite".into(),
        }
    }

    pub fn history(&self) -> Option<&'static str> {
        if self.flaky {
            return Some("fails only some of the time");
        }
        if self.old_tests_tree.is_some() {
            return Some("as the base has it, on the new code");
        }
        match self.on_base {
            OnBase::Passes => Some("passes on the base"),
            OnBase::Fails => Some("fails on the base too"),
            OnBase::Absent => Some("is new"),
            OnBase::Unknown => None,
        }
    }

    /// For a failure of the head's own tests.
    pub fn signal(&self) -> Option<Signal> {
        let name = self.name();
        let signal = if self.flaky {
            Signal::note(SignalKind::FlakyTest, format!("{name} fails only some of the time"))
        } else {
            match (self.on_base, self.known_excuse()) {
                (OnBase::Passes, Some(excuse)) => Signal::doubt(
                    SignalKind::NotReplayed,
                    format!("{name} fails now, but {excuse}"),
                ),
                (OnBase::Passes, None) => {
                    let why = format!("{name} passes on the base and fails now");
                    Signal::review(SignalKind::Regression, why)
                }
                (OnBase::Fails, None) => Signal::note(
                    SignalKind::AlreadyFailing,
                    format!("{name} fails on the base too"),
                ),
                (OnBase::Absent, None) => {
                    Signal::note(SignalKind::NewTestFails, format!("{name} is new and fails"))
                }
                (OnBase::Unknown, None) | (_, Some(_)) => return None,
            }
        };
        Some(self.name_in(signal))
    }

    /// As `signal`, but a new test that fails steadily asks for review, excused or not.
    pub fn strict_signal(&self) -> Option<Signal> {
        if self.flaky || self.on_base != OnBase::Absent {
            return self.signal();
        }
        let excuse = self.known_excuse().map(|it| format!(", though {it}")).unwrap_or_default();
        let why = format!("{} is new and fails{excuse}", self.name());
        Some(self.name_in(Signal::review(SignalKind::NewTestFails, why)))
    }

    /// Says of a signal that it is about this failure.
    pub fn name_in(&self, signal: Signal) -> Signal {
        Signal { folder: self.folder.clone(), ..signal.about(self.test.as_deref()) }
    }

    /// For a failure of the base's tests on the head's code.
    pub fn no_longer_holds(&self) -> Signal {
        let why = format!("{} no longer holds, which may be intended", self.as_old_test());
        Signal::review(SignalKind::OldTestFails, why)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnBase {
    Passes,
    Fails,
    /// The base has no such test, or skips it.
    Absent,
    Unknown,
}

impl OnBase {
    /// For a command that failed as a whole, as one does when nothing compiles.
    pub fn of_command(head: &Run, base: &Run) -> Self {
        let got_further =
            head.results.is_none() && base.tests().iter().any(|it| it.outcome == Outcome::Passed);
        if base.conclusion == Conclusion::Passed || got_further {
            Self::Passes
        } else if base.conclusion == Conclusion::Failed {
            Self::Fails
        } else {
            Self::Unknown
        }
    }

    /// `base_tests` are those of `base`.
    pub fn of_test(test: &TestResult, base: &Run, base_tests: &TestIndex) -> Self {
        // A doc test is named after its line, which moves.
        let moved = base_tests.cases_of(&test.name).iter().find(|case| is_doc_test(&case.name));
        match base_tests.outcome_of(test).or(moved.map(|case| case.outcome)) {
            Some(Outcome::Passed) => Self::Passes,
            Some(Outcome::Failed) => Self::Fails,
            Some(Outcome::Skipped) => Self::Absent,
            None => Self::of_unnamed_test(test, base, base_tests),
        }
    }

    fn of_unnamed_test(test: &TestResult, base: &Run, base_tests: &TestIndex) -> Self {
        let Some(results) = &base.results else { return Self::Unknown };
        let passed_quietly = results.passed > 0 && !base_tests.names_a_pass;
        // A module that no longer loads, or a fixture that fails, stands for the tests inside it.
        let owner = test_names::owner(&test.name);
        if passed_quietly || base_tests.has_a_pass_in(owner) {
            Self::Passes
        } else if results.cut_short {
            Self::Unknown
        } else {
            Self::Absent
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::Weight;
    use crate::verify::testing::{failure, run_of, run_that};

    #[test]
    fn the_base_tells_what_a_failing_test_did_before() {
        let on = |base: &Run, name| {
            OnBase::of_test(&TestResult::new(name, Outcome::Failed), base, &TestIndex::of([base]))
        };
        let base = run_of("+a.py::one -a.py::two ~a.py::three");
        assert_eq!(on(&base, "a.py::one"), OnBase::Passes);
        assert_eq!(on(&base, "a.py::two"), OnBase::Fails);
        assert_eq!(on(&base, "a.py::three"), OnBase::Absent);
        assert_eq!(on(&base, "a.py::four"), OnBase::Absent);
        assert_eq!(on(&base, "a.py"), OnBase::Passes, "a file that no longer loads");
        assert_eq!(on(&run_that(Conclusion::Failed), "a.py::one"), OnBase::Unknown);
    }

    #[test]
    fn only_a_steady_regression_asks_for_review() {
        let signal = |failure: Failure| failure.signal().map(|it| (it.kind, it.weight));
        let steady = |on_base| signal(failure("a", on_base));
        assert_eq!(steady(OnBase::Passes), Some((SignalKind::Regression, Weight::Review)));
        assert_eq!(steady(OnBase::Fails), Some((SignalKind::AlreadyFailing, Weight::Note)));
        assert_eq!(steady(OnBase::Absent), Some((SignalKind::NewTestFails, Weight::Note)));
        assert_eq!(steady(OnBase::Unknown), None);

        let excused = |on_base| {
            let excuse = Some(String::new());
            signal(Failure { excuse, cause: Cause::Withheld, ..failure("a", on_base) })
        };
        assert_eq!(excused(OnBase::Passes), Some((SignalKind::NotReplayed, Weight::Unknown)));
        assert_eq!(excused(OnBase::Fails), None);
        let flaky = Failure { flaky: true, ..failure("a", OnBase::Passes) };
        assert_eq!(signal(flaky), Some((SignalKind::FlakyTest, Weight::Note)));
    }
}
