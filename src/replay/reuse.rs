//! The one rule for when a pass on record stands in for a run, and the records that it reads.

use std::collections::HashMap;
use std::ops::Not;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::sandbox::{Backend, Protection};
use super::{Conclusion, Run, Task};
use crate::base::error::Result;
use crate::git::Oid;
use crate::languages::reports::{Results, TestResult};
use crate::record::{Body, Note, Store, WITHHELD};

/// The runs on one tree that are sealed here or signed, whether for a claim or for a promise.
#[derive(Default)]
pub struct RecordedRuns {
    /// Oldest first.
    by_conditions: HashMap<String, Vec<Run>>,
    unsaved: Option<Batch>,
}

impl RecordedRuns {
    /// `note` is that of the tree.
    pub fn in_note(note: &Note, tree: Oid) -> Self {
        let mut recorded = Self::default();
        for record in &note.records {
            if !record.seal.is_verified() || record.tree != Some(tree) {
                continue;
            }
            if let Some(run) = record.body::<Run>() {
                recorded.index(run);
            } else if let Some(batch) = record.body::<Batch>() {
                for entry in &batch.runs {
                    recorded.index(batch.run_of(entry));
                }
            }
        }
        recorded
    }

    pub fn is_empty(&self) -> bool {
        self.by_conditions.is_empty()
    }

    /// The last run in the task's conditions, if it passed and none has ever failed in them.
    pub fn pass_for(&self, task: &Task) -> Option<Run> {
        let runs = self.by_conditions.get(task.conditions.as_ref()?)?;
        let last = runs.last()?;
        let has_failed = runs.iter().any(|run| run.conclusion == Conclusion::Failed);
        if has_failed || !would_pass_again(last, task) {
            return None;
        }
        // Two spellings of a command can start the same line.
        let (command, folder) = (task.check.command.clone(), task.check.folder.clone());
        Some(Run { command, folder, ..last.clone() })
    }

    /// Those in the task's conditions that were kept whole, from the first that did not pass.
    pub fn since_failure(&self, task: &Task) -> Vec<Run> {
        let runs = task.conditions.as_ref().and_then(|it| self.by_conditions.get(it));
        let is_whole =
            |run: &&Run| run.command == task.check.command && !run.tests().iter().any(is_withheld);
        let whole = runs.into_iter().flatten().filter(is_whole);
        whole.skip_while(|run| run.conclusion == Conclusion::Passed).cloned().collect()
    }

    /// The pass that serves, or else those that were kept whole since the first that did not pass.
    pub fn tries_of(&self, task: &Task) -> Vec<Run> {
        self.pass_for(task).map_or_else(|| self.since_failure(task), |pass| vec![pass])
    }

    /// Counts a run from now on. All that are added must be on one tree and in one sandbox.
    pub fn add(&mut self, run: &Run) {
        let Some(entry) = Entry::of(run) else { return };
        let batch = self.unsaved.get_or_insert_with(|| Batch::beside(run));
        let as_stored = batch.run_of(&entry);
        batch.runs.push(entry);
        self.index(as_stored);
    }

    /// Writes the runs that were added, all in one record.
    pub fn save(self, store: Store) -> Result<()> {
        if let Some(batch) = self.unsaved {
            store.add_to_tree(batch.tree, &batch)?;
        }
        Ok(())
    }

    fn index(&mut self, run: Run) {
        if let Some(conditions) = run.conditions.clone() {
            self.by_conditions.entry(conditions).or_default().push(run);
        }
    }
}

/// Whether the task, if it went as this run did, would pass and tell its caller no more.
fn would_pass_again(run: &Run, task: &Task) -> bool {
    // One check may expect a report of its tests where another, of the same line, does not.
    let for_this_check = Conclusion::of(run.exit, run.results.as_ref(), &task.check);
    let passes = run.conclusion == Conclusion::Passed && for_this_check == Conclusion::Passed;
    let is_in_time = Duration::from_millis(run.milliseconds) <= task.timeout;
    let has_order_if_wanted = !run.lacks_order || task.splits_output();
    passes && is_in_time && has_order_if_wanted && !run.tests().iter().any(is_withheld)
}

/// In a published copy. Whoever reused that pass would take the test for a lost one.
fn is_withheld(test: &TestResult) -> bool {
    test.name.contains(WITHHELD) || test.target.as_ref().is_some_and(|it| it.contains(WITHHELD))
}

/// Many runs in one record, with only what reuse needs of each.
#[derive(Serialize, Deserialize)]
struct Batch {
    tree: Oid,
    sandbox: Backend,
    protections: Vec<Protection>,
    #[serde(rename = "surroundings")]
    ignored_paths: Vec<String>,
    runs: Vec<Entry>,
}

impl Body for Batch {
    const KIND: &'static str = "runs";
}

#[derive(Serialize, Deserialize)]
struct Entry {
    conditions: String,
    conclusion: Conclusion,
    exit: Option<i32>,
    milliseconds: u64,
    /// Only of a pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    results: Option<Results>,
    #[serde(default, skip_serializing_if = "Not::not")]
    lacks_order: bool,
}

impl Entry {
    fn of(run: &Run) -> Option<Self> {
        let has_passed = run.conclusion == Conclusion::Passed;
        Some(Self {
            conditions: run.conditions.clone()?,
            conclusion: run.conclusion,
            exit: run.exit,
            milliseconds: run.milliseconds,
            results: if has_passed { run.results.clone() } else { None },
            lacks_order: run.lacks_order,
        })
    }
}

impl Batch {
    /// An empty one, for the runs on the same tree and in the same sandbox as this.
    fn beside(run: &Run) -> Self {
        Self {
            tree: run.tree,
            sandbox: run.sandbox,
            protections: run.protections.clone(),
            ignored_paths: run.ignored_paths.clone(),
            runs: Vec::new(),
        }
    }

    /// Without its command and folder, which the task that it serves has.
    fn run_of(&self, entry: &Entry) -> Run {
        Run {
            tree: self.tree,
            command: String::new(),
            folder: String::new(),
            sandbox: self.sandbox,
            protections: self.protections.clone(),
            ignored_paths: self.ignored_paths.clone(),
            conditions: Some(entry.conditions.clone()),
            conclusion: entry.conclusion,
            exit: entry.exit,
            milliseconds: entry.milliseconds,
            results: entry.results.clone(),
            lacks_order: entry.lacks_order,
            coverage: None,
            output: String::new(),
            stderr: String::new(),
            reads: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Conclusion::*;
    use super::*;
    use crate::base::env::Env;
    use crate::languages::checks::Check;
    use crate::languages::reports::Outcome;
    use crate::redact::Redactor;
    use crate::testing::Project;

    fn task(command: &str) -> Task {
        Task {
            check: Check::given(command, &Env::of_process().unwrap()),
            timeout: Duration::from_secs(2),
            stderr_apart: false,
            conditions: Some("same".into()),
        }
    }

    fn run(conclusion: Conclusion) -> Run {
        Run { conclusion, conditions: Some("same".into()), ..Run::example("./check") }
    }

    fn pass_of(test: &str) -> Run {
        let results = Results::from_iter([TestResult::new(test, Outcome::Passed)]);
        Run { results: Some(results), ..run(Passed) }
    }

    fn serves(runs: &[Run], task: &Task) -> bool {
        let mut recorded = RecordedRuns::default();
        for run in runs {
            recorded.add(run);
        }
        recorded.pass_for(task).is_some()
    }

    #[test]
    fn the_last_run_must_pass_and_none_may_have_failed() {
        for (conclusions, expected) in [
            (&[][..], false),
            (&[Passed], true),
            (&[TimedOut, Passed], true),
            (&[Passed, TimedOut], false),
            (&[Passed, NoTests], false),
            (&[Passed, Failed], false),
            (&[Failed, Passed], false),
        ] {
            let runs: Vec<_> = conclusions.iter().copied().map(run).collect();
            assert_eq!(serves(&runs, &task("./check")), expected, "{conclusions:?}");
        }
    }

    #[test]
    fn only_runs_in_the_same_conditions_count() {
        let elsewhere = Run { conditions: Some("other".into()), ..run(Failed) };
        assert!(serves(&[run(Passed), elsewhere], &task("./check")));
        for conditions in [None, Some("other".to_owned())] {
            assert!(!serves(&[run(Passed)], &Task { conditions, ..task("./check") }));
        }
        let never = Task { conditions: None, ..task("./check") };
        assert!(!serves(&[Run::example("./check")], &never));
    }

    #[test]
    fn a_pass_must_tell_all_that_the_task_would() {
        let script = task("./check");
        assert!(serves(&[Run { milliseconds: 2000, ..run(Passed) }], &script));
        assert!(!serves(&[Run { milliseconds: 2001, ..run(Passed) }], &script));

        assert!(serves(&[pass_of("adds")], &task("pytest")));
        assert!(!serves(&[run(Passed)], &task("pytest")));
        assert!(!serves(&[pass_of(&format!("adds {WITHHELD}"))], &script));

        let unordered = [Run { lacks_order: true, ..pass_of("adds") }];
        assert!(!serves(&unordered, &script));
        assert!(serves(&unordered, &Task { stderr_apart: true, ..script }));
    }

    #[test]
    fn both_kinds_of_record_are_read_in_their_order() {
        let project = Project::new("");
        let repo = &project.repo();
        let store = Store { repo, redactor: &Redactor::default() };
        let tree = repo.empty_tree();
        let recall = || {
            let note = Note::of_tree(repo, tree).unwrap();
            RecordedRuns::in_note(&note, tree).pass_for(&task("sh check"))
        };

        store.add_to_tree(tree, &Run { tree, ..pass_of("alone") }).unwrap();
        assert_eq!(recall().unwrap().tests()[0].name, "alone");

        let mut recorded = RecordedRuns::default();
        recorded.add(&Run { tree, ..pass_of("in a batch") });
        recorded.save(store).unwrap();
        let pass = recall().unwrap();
        assert_eq!(pass.tests()[0].name, "in a batch");
        assert_eq!(pass.command, "sh check");

        store.add_to_tree(tree, &Run { tree, ..run(Failed) }).unwrap();
        assert!(recall().is_none());
    }
}
