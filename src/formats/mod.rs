//! What test runners report, read into one shape.

pub mod libtest;
pub mod pytest;
pub mod unittest;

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
    /// The test binary, for runners whose names are unique only within one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub outcome: Outcome,
    /// Kept for failures only.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl TestResult {
    pub fn new(name: impl Into<String>, outcome: Outcome) -> Self {
        Self { name: name.into(), target: None, outcome, output: String::new() }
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
}

impl Results {
    pub fn add(&mut self, test: TestResult) {
        *match test.outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::Skipped => &mut self.skipped,
        } += 1;
        self.tests.push(test);
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.tests.extend(other.tests);
        self.cut_short |= other.cut_short;
        self
    }

    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.outcome == Outcome::Failed)
    }
}

#[cfg(test)]
fn outline(results: &Results) -> Vec<String> {
    results.tests.iter().map(|test| format!("{:?} {}", test.outcome, test.name)).collect()
}
