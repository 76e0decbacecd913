//! Made-up runs, claims and changes, for the tests of this module.

use std::path::Path;

use serde_json::{Value, json};

use super::claims::Claim;
use super::diff::Diff;
use super::runs::CheckResult;
use super::{Cause, Failure, OnBase, Signal};
use crate::base::env::Env;
use crate::git::Repo;
use crate::languages::checks::Check;
use crate::languages::reports::{Outcome, Results, TestResult};
use crate::replay::{Conclusion, Run};
use crate::testing::Project;

/// A repository with a change in its work tree.
pub struct Changed {
    repo: Repo,
    project: Project,
}

impl Changed {
    /// Both are shell scripts. What `base` makes is committed.
    pub fn by(base: &str, change: &str) -> Self {
        let project = Project::new(base);
        project.sh(change);
        Self { repo: project.repo(), project }
    }

    pub fn diff(&self) -> Diff<'_> {
        let base = self.repo.resolve("HEAD").unwrap().tree;
        Diff::between(&self.repo, base, self.repo.snapshot().unwrap().tree).unwrap()
    }

    pub fn sh(&self, script: &str) -> String {
        self.project.sh(script)
    }
}

pub fn env() -> Env {
    Env::of_process().unwrap().newcomer(Path::new("/home/dev"))
}

/// From its JSON. The text may be left out.
pub fn claim(mut fields: Value) -> Claim {
    fields.as_object_mut().unwrap().entry("text").or_insert("words".into());
    serde_json::from_value(fields).unwrap()
}

/// One that names no tests.
pub fn run_that(conclusion: Conclusion) -> Run {
    let run = json!({
        "tree": "1".repeat(40), "command": "./check", "folder": "", "sandbox": "landlock",
        "protections": [], "surroundings": [], "conditions": "", "conclusion": conclusion,
        "exit": 0, "milliseconds": 3000, "results": null, "output": "",
    });
    serde_json::from_value(run).unwrap()
}

/// Of tests given as `+passed -failed ~skipped`.
pub fn run_of(tests: &str) -> Run {
    let mut results = Results::default();
    for test in tests.split_whitespace() {
        let (mark, name) = test.split_at(1);
        let outcome = match mark {
            "+" => Outcome::Passed,
            "-" => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        results.add(TestResult::new(name, outcome));
    }
    let conclusion = if results.failed > 0 { Conclusion::Failed } else { Conclusion::Passed };
    Run { results: Some(results), ..run_that(conclusion) }
}

pub fn failure(test: &str, on_base: OnBase) -> Failure {
    Failure {
        folder: String::new(),
        test: Some(test.into()),
        output: String::new(),
        reproduce: "./check".into(),
        on_base,
        flaky: false,
        excuse: None,
        cause: Cause::Unknown,
        old_tests_tree: None,
    }
}

/// Each test that fails in the run does so steadily.
pub fn result_of(run: Run, on_base: OnBase) -> CheckResult {
    let failed = run.tests().iter().filter(|test| test.outcome == Outcome::Failed);
    CheckResult {
        check: Check::given(&run.command, &env()),
        failures: failed.map(|test| failure(&test.name, on_base)).collect(),
        run: Ok(run),
    }
}

/// "a.py:3", "a.py:3 in the base", "a.py" or "".
pub fn place_of(signal: &Signal) -> String {
    let path = signal.path.clone().unwrap_or_default();
    match signal.line {
        Some(line) if line.in_base => format!("{path}:{} in the base", line.number),
        Some(line) => format!("{path}:{}", line.number),
        None => path,
    }
}
