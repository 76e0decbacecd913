//! A run, as a verdict lists it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::git::Oid;
use crate::replay::sandbox::{Backend, Protection};
use crate::replay::{Conclusion, Run};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSummary {
    pub role: RunRole,
    pub command: String,
    pub folder: String,
    pub tree: Oid,
    pub sandbox: Backend,
    pub not_stopped: Vec<Protection>,
    pub cached: bool,
    pub conclusion: Conclusion,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub milliseconds: u64,
}

/// Why a run was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunRole {
    Head,
    /// What failed, once more.
    Retry,
    Base,
    /// The base's tests on the head's code.
    #[serde(rename = "old tests")]
    OldTests,
    /// The head's new tests on the base's code.
    #[serde(rename = "new tests")]
    NewTests,
    /// A linter or a type checker on the head's code, with the base's settings.
    #[serde(rename = "old settings")]
    OldSettings,
    /// Without what only this checkout has.
    #[serde(rename = "as cloned")]
    AsCloned,
    /// A test, with a literal changed that the code may hold for its sake alone.
    Disturbed,
    Coverage,
    /// The head's tests without any of the change's source.
    Probe,
    /// A command that did not work here, in whose place another counted or none.
    #[serde(rename = "given up")]
    GivenUp,
    /// This version gives none. It is how a later version's new role reads.
    #[serde(untagged)]
    Other(String),
}

impl fmt::Display for RunRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::label(self))
    }
}

impl RunSummary {
    pub fn of(run: &Run, role: RunRole) -> Self {
        let results = run.results.as_ref();
        let not_stopped = Protection::ALL.into_iter().filter(|it| !run.protections.contains(it));
        Self {
            role,
            command: run.command.clone(),
            folder: run.folder.clone(),
            tree: run.tree,
            sandbox: run.sandbox,
            not_stopped: not_stopped.collect(),
            cached: false,
            conclusion: run.conclusion,
            passed: results.map_or(0, |results| results.passed),
            failed: results.map_or(0, |results| results.failed),
            skipped: results.map_or(0, |results| results.skipped),
            milliseconds: run.milliseconds,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_role_keeps_its_stored_name() {
        for (name, role) in [
            ("head", RunRole::Head),
            ("retry", RunRole::Retry),
            ("base", RunRole::Base),
            ("old tests", RunRole::OldTests),
            ("new tests", RunRole::NewTests),
            ("old settings", RunRole::OldSettings),
            ("coverage", RunRole::Coverage),
            ("probe", RunRole::Probe),
            ("given up", RunRole::GivenUp),
            ("mutants", RunRole::Other("mutants".into())),
        ] {
            assert_eq!(role.to_string(), name);
            assert_eq!(serde_json::from_value::<RunRole>(name.into()).unwrap(), role);
        }
    }
}
