//! How promises stand on a tree, by the evidence on record. Nothing here runs anything.

use serde::Serialize;

use super::recorded::{RecordedOutcome, RecordedOutcomes};
use super::{Circumstances, PromiseFile, Promises, Verifier, Weakening};
use crate::base::error::Result;
use crate::git::{Oid, Repo};

const STALE: &str = "its last pass was under other conditions: a variable, a tool or an ignored \
    file has changed; run: git promise verify";

/// From best to worst. A promise has the worst of its own and its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PromiseState {
    Pass,
    /// It passed, by a record that is neither sealed here nor signed by an allowed signer.
    Unverified,
    /// It passed here, but with other variables, tools or ignored files.
    Stale,
    NotRun,
    Unbacked,
    /// It passes, by backing that checks less than it did.
    Weakened,
    Fail,
}

impl PromiseState {
    pub fn words(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Unverified => "unverified",
            Self::Stale => "stale",
            Self::Weakened => "weakened",
            Self::NotRun => "not run",
            Self::Unbacked => "unbacked",
            Self::Fail => "fail",
        }
    }
}

/// A promise, with its last result.
#[derive(Clone, Debug, Serialize)]
pub struct PromiseStatus {
    pub id: String,
    pub title: String,
    pub parent: Option<String>,
    pub result: PromiseState,
    /// Why its own verifiers leave it short of a pass.
    pub detail: String,
    pub affects: Vec<String>,
    pub verifiers: Vec<Verifier>,
    #[serde(skip)]
    pub own_verifier_failed: bool,
}

/// What the record is held against. The default takes it as it is.
#[derive(Clone, Copy, Default)]
pub struct Present<'a> {
    pub circumstances: Option<&'a Circumstances<'a>>,
    /// The name and the reason of each weakening that no person has accepted. Where these are
    /// known, they take the place of what the runs have noticed.
    pub weakenings: Option<&'a [(String, String)]>,
}

impl Present<'_> {
    /// In file order. Without a tree, nothing has been run.
    pub fn statuses(
        self,
        promises: &Promises,
        tree: Option<(&Repo, Oid)>,
    ) -> Result<Vec<PromiseStatus>> {
        let outcomes = match tree {
            Some((repo, tree)) => RecordedOutcomes::on(repo, tree)?,
            None => RecordedOutcomes::default(),
        };
        let mut statuses: Vec<_> =
            (0..promises.all.len()).map(|index| self.alone(promises, index, &outcomes)).collect();
        let results = promises.roll_up(statuses.iter().map(|status| status.result).collect());
        for (status, result) in statuses.iter_mut().zip(results) {
            status.result = result;
        }
        Ok(statuses)
    }

    /// Of a tree's own promises. A file that cannot be used stands as one promise that fails, so
    /// that damaging it does not pass for having nothing to keep.
    pub fn results(self, repo: &Repo, tree: Oid) -> Result<Vec<PromiseStatus>> {
        let Some(file) = PromiseFile::of_tree(repo, tree)? else { return Ok(Vec::new()) };
        match file.sound_promises() {
            Ok(promises) => self.statuses(&promises, Some((repo, tree))),
            Err(error) => Ok(vec![PromiseStatus {
                id: file.name(),
                title: format!("The promises in {}", file.name()),
                parent: None,
                result: PromiseState::Fail,
                detail: error.to_string(),
                affects: Vec::new(),
                verifiers: Vec::new(),
                own_verifier_failed: false,
            }]),
        }
    }

    /// As its own verifiers leave it.
    fn alone(
        self,
        promises: &Promises,
        index: usize,
        outcomes: &RecordedOutcomes,
    ) -> PromiseStatus {
        let promise = promises.all[index].clone();
        let mut states = Vec::new();
        for verifier in &promise.verifiers {
            states.push(self.state_of(verifier, &promises.key_of(verifier), outcomes));
        }
        if promises.is_unbacked(index) {
            states.push((PromiseState::Unbacked, ""));
        }
        let name = Weakening::name_for(&promise.title);
        let weakenings = self.weakenings.into_iter().flatten().filter(|(it, _)| *it == name);
        states.extend(weakenings.map(|(_, why)| (PromiseState::Weakened, why.as_str())));

        let result = states.iter().map(|(state, _)| *state).max().unwrap_or(PromiseState::Pass);
        states.retain(|(state, detail)| *state == result && !detail.is_empty());
        states.dedup();
        PromiseStatus {
            id: promise.id,
            title: promise.title,
            parent: promise.parent,
            result,
            detail: Vec::from_iter(states.iter().map(|(_, detail)| *detail)).join("; "),
            affects: promise.affects,
            verifiers: promise.verifiers,
            own_verifier_failed: result == PromiseState::Fail,
        }
    }

    fn state_of<'o>(
        self,
        verifier: &Verifier,
        key: &str,
        outcomes: &'o RecordedOutcomes,
    ) -> (PromiseState, &'o str) {
        let has_held =
            |it: &RecordedOutcome| it.passed || (it.weakened && self.weakenings.is_some());
        let is_stale = |it: &RecordedOutcome| {
            let both = self.circumstances.zip(it.stamp.as_ref());
            both.is_some_and(|(now, stamp)| now.have_changed(stamp, verifier))
        };
        let verified = outcomes.telling(key);
        let (last, if_held) = match (verified.first(), outcomes.last_unverified(key)) {
            (Some(last), _) if has_held(last) => match verified.iter().find(|it| !is_stale(it)) {
                Some(current) => (*current, PromiseState::Pass),
                None => return (PromiseState::Stale, STALE),
            },
            (Some(last), _) => (*last, PromiseState::Pass),
            (None, Some(last)) => (last, PromiseState::Unverified),
            (None, None) => return (PromiseState::NotRun, ""),
        };
        if has_held(last) {
            return (if_held, "");
        }
        (if last.weakened { PromiseState::Weakened } else { PromiseState::Fail }, &last.detail)
    }
}

/// As the record has them.
pub fn results(repo: &Repo, tree: Oid) -> Result<Vec<PromiseStatus>> {
    Present::default().results(repo, tree)
}

/// The titles of the promises whose own verifiers last failed on this tree.
pub fn known_broken(repo: &Repo, tree: Oid) -> Result<Vec<String>> {
    let broken = results(repo, tree)?.into_iter().filter(|status| status.own_verifier_failed);
    Ok(broken.map(|status| status.title).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::languages::checks::Check;
    use crate::promise::recorded;
    use crate::record::{Note, Store};
    use crate::redact::Redactor;
    use crate::replay::{RecordedRuns, Subject, Task};
    use crate::testing::Project;

    #[test]
    fn a_pass_of_the_first_release_is_listed_and_serves_no_run() {
        let project = Project::new("");
        let repo = &project.repo();
        let checkout = &repo.snapshot().unwrap();
        let file = "nodes: [{id: a, title: A, verifiers: [{run: ./check, scope: repo}]}]";
        let promises = PromiseFile::of_text(file).promises().unwrap();
        let released = json!({
            "verifier": promises.key_of(&promises.all[0].verifiers[0]), "run": "./check",
            "passed": true, "exit": 0, "duration_ms": 7, "sandbox": "landlock", "conditions": "c",
        });
        let (store, tree) = (Store { repo, redactor: &Redactor::default() }, checkout.tree);
        let outcomes = vec![serde_json::from_value(released).unwrap()];
        recorded::save(store, Subject { repo, checkout, tree }, outcomes, &[]).unwrap();

        let now = Circumstances::new(repo, Some(checkout));
        let present = Present { circumstances: Some(&now), weakenings: None };
        let listed = present.statuses(&promises, Some((repo, tree))).unwrap();
        assert_eq!(listed[0].result, PromiseState::Pass);
        let task = Task {
            check: Check::given("./check", repo.env()),
            timeout: std::time::Duration::MAX,
            stderr_apart: true,
            conditions: Some("c".into()),
        };
        let runs = RecordedRuns::in_note(&Note::of_tree(repo, tree).unwrap(), tree);
        assert!(runs.pass_for(&task).is_none());
    }
}
