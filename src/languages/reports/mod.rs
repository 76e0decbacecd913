//! What test runners report, read into one shape.

pub mod coverage;
pub mod journal;
pub mod junit;
pub mod tap;
#[cfg(test)]
mod tests;
pub mod xml;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestResult {
    /// As the runner names it.
    pub name: String,
    /// What tells it from others of the same name: its test binary, or its place among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub outcome: Outcome,
    /// Why it failed or was skipped.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl TestResult {
    pub fn new(name: impl Into<String>, outcome: Outcome) -> Self {
        Self { name: name.into(), target: None, outcome, output: String::new() }
    }

    pub(super) fn with_output(name: impl Into<String>, outcome: Outcome, output: &str) -> Self {
        let output = if outcome == Outcome::Passed { String::new() } else { output.to_owned() };
        Self { output, ..Self::new(name, outcome) }
    }

    pub fn is_same_test(&self, other: &Self) -> bool {
        self.name == other.name && self.target == other.target
    }
}

/// A quiet runner names only its failures, so the counts can exceed the names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Results {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub tests: Vec<TestResult>,
    /// A runner started and never reported its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
    /// It is only what a runner that we do not know printed last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_a_closing_count: bool,
    /// The reports that could not be read, for which it counts as cut short. It is never stored.
    #[serde(skip)]
    pub unreadable: Vec<String>,
}

impl Results {
    pub(super) fn unreadable(report: &str) -> Self {
        Self { cut_short: true, unreadable: vec![report.to_owned()], ..Self::default() }
    }

    /// Numbers namesakes anew, after a merge or a change of names. Every test must have a name.
    pub(super) fn renumbered(self) -> Self {
        let Self { tests, cut_short, unreadable, .. } = self;
        Self { cut_short, unreadable, ..tests.into_iter().collect() }
    }

    pub fn add(&mut self, test: TestResult) {
        match test.outcome {
            Outcome::Passed => self.passed += 1,
            Outcome::Failed => self.failed += 1,
            Outcome::Skipped => self.skipped += 1,
        }
        self.tests.push(test);
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.tests.extend(other.tests);
        self.cut_short |= other.cut_short;
        self.is_a_closing_count |= other.is_a_closing_count;
        self.unreadable.extend(other.unreadable);
        self
    }

    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.outcome == Outcome::Failed)
    }
}

/// Numbers repeated names, so that a failure is never taken for its namesake that passed.
impl FromIterator<TestResult> for Results {
    fn from_iter<I: IntoIterator<Item = TestResult>>(tests: I) -> Self {
        let mut results = Self::default();
        let mut seen = HashMap::new();
        for mut test in tests {
            let count = seen.entry(test.name.clone()).and_modify(|it| *it += 1).or_insert(1);
            test.target = (*count > 1).then(|| format!("#{count}"));
            results.add(test);
        }
        results
    }
}

/// A number of tests, too small for any sum of them to overflow.
pub(super) fn count(digits: &str) -> Option<usize> {
    digits.parse::<u32>().ok().map(|count| count as usize)
}

/// Tests that lie deeper in groups than this count as lying at this depth.
pub(super) const MAX_NESTING: usize = 64;

/// Between a file or package and a test in it.
pub const IN_FILE: &str = "::";
/// Between a group and a test in it.
pub const IN_GROUP: &str = " > ";

#[cfg(test)]
pub(super) fn outline(results: &Results) -> Vec<String> {
    results.tests.iter().map(|test| format!("{:?} {}", test.outcome, test.name)).collect()
}
