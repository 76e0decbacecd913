//! The outcomes of verifiers as they are stored on their tree, in records of kind `promises`.

use std::collections::HashMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::circumstances::Stamp;
use crate::base::error::Result;
use crate::git::{Oid, Repo};
use crate::record::{Body, Note, Store};
use crate::replay::Subject;
use crate::replay::sandbox::{Backend, Protection};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedOutcome {
    /// A digest of its verifier's command, folder and scope.
    #[serde(rename = "verifier")]
    pub key: String,
    pub run: String,
    pub passed: bool,
    pub exit: i32,
    pub duration_ms: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    pub sandbox: Backend,
    /// Those of its run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<String>,
    /// Those that passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    /// The files that it opened and the folders that it listed. Empty if that is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<String>,
    /// Its tests were not held against an earlier pass, so it may hide that some were lost.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub uncompared: bool,
    /// It failed only because its backing was gutted or swapped.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub weakened: bool,
    /// The tree whose tests it passed as well as its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_to: Option<Oid>,
    /// The first release made none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamp: Option<Stamp>,
}

#[derive(Serialize, Deserialize)]
struct PromisesRecord {
    results: Vec<RecordedOutcome>,
    /// Of those that ran in the sandbox.
    protections: Vec<Protection>,
    /// A push withholds the tests that are named after these.
    #[serde(rename = "surroundings", default, skip_serializing_if = "Vec::is_empty")]
    ignored_paths: Vec<String>,
}

impl Body for PromisesRecord {
    const KIND: &'static str = "promises";
}

/// Passes get a record of their own: it holds no output, so a push seldom has to abridge it.
pub fn save(
    store: Store,
    subject: Subject,
    mut outcomes: Vec<RecordedOutcome>,
    protections: &[Protection],
) -> Result<()> {
    outcomes.sort_by(|a, b| a.key.cmp(&b.key));
    let (passes, failures): (Vec<_>, _) = outcomes.into_iter().partition(|it| it.passed);
    let ignored_paths = &subject.checkout.ignored_paths;
    let record = |results| PromisesRecord {
        results,
        protections: protections.to_vec(),
        ignored_paths: ignored_paths.iter().map(|it| it.to_string_lossy().into_owned()).collect(),
    };
    let mut records = vec![record(passes), record(failures)];
    records.retain(|record| !record.results.is_empty());
    store.add_all_to_tree(subject.tree, &records)?;
    Ok(())
}

/// Those on one tree, by their verifier's key and oldest first.
#[derive(Default)]
pub struct RecordedOutcomes {
    verified: HashMap<String, Vec<RecordedOutcome>>,
    unverified: HashMap<String, Vec<RecordedOutcome>>,
}

impl RecordedOutcomes {
    pub fn on(repo: &Repo, tree: Oid) -> Result<Self> {
        Ok(Self::in_note(&Note::of_tree(repo, tree)?, tree))
    }

    /// `note` is that of the tree.
    pub fn in_note(note: &Note, tree: Oid) -> Self {
        let mut all = Self::default();
        for (record, body) in note.bodies::<PromisesRecord>() {
            if record.tree != Some(tree) {
                continue;
            }
            let is_verified = record.seal.is_verified();
            let by_key = if is_verified { &mut all.verified } else { &mut all.unverified };
            for outcome in body.results {
                by_key.entry(outcome.key.clone()).or_default().push(outcome);
            }
        }
        all
    }

    pub fn last(&self, key: &str) -> Option<&RecordedOutcome> {
        self.verified.get(key)?.last()
    }

    /// Latest first. A pass that was held against no earlier one does not undo a failure that only
    /// such a comparison could find.
    pub fn telling(&self, key: &str) -> Vec<&RecordedOutcome> {
        let mut all: Vec<_> = self.verified.get(key).into_iter().flatten().rev().collect();
        if all.iter().find(|it| !it.uncompared).is_some_and(|it| it.weakened) {
            all.retain(|it| !it.uncompared);
        }
        all
    }

    /// Anyone may have written it.
    pub fn last_unverified(&self, key: &str) -> Option<&RecordedOutcome> {
        self.unverified.get(key)?.last()
    }

    /// One that was compared with its past comes before any that was not.
    pub fn last_pass(&self, key: &str) -> Option<&RecordedOutcome> {
        let passes = self.verified.get(key)?.iter().filter(|outcome| outcome.passed);
        passes.max_by_key(|pass| !pass.uncompared)
    }

    pub fn last_in(&self, key: &str, conditions: &Option<String>) -> Option<&RecordedOutcome> {
        self.latest_in(key, conditions).next()
    }

    /// Latest first.
    pub fn latest_in(
        &self,
        key: &str,
        conditions: &Option<String>,
    ) -> impl Iterator<Item = &RecordedOutcome> + use<'_> {
        let (all, conditions) = (self.verified.get(key).into_iter().flatten(), conditions.clone());
        all.rev().filter(move |outcome| outcome.conditions == conditions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_record_reads_and_writes_as_it_did() {
        let released = r#"{"results":[{"verifier":"k","run":"pytest","passed":true,"exit":0,"duration_ms":7,"sandbox":"landlock","conditions":"c","tests":["a.py::one"],"reads":["./","a.py"],"uncompared":true},{"verifier":"l","run":"false","passed":false,"exit":1,"duration_ms":2,"detail":"no","sandbox":"none"}],"protections":[],"surroundings":["target"]}"#;
        let record: PromisesRecord = serde_json::from_str(released).unwrap();
        assert_eq!(serde_json::to_string(&record).unwrap(), released);
    }
}
