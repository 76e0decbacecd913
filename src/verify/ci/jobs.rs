//! Which of a commit's check runs count, when jobs were run again.

use super::check_run::{CheckRun, CiState};
use super::gh::{self, Attempt, WorkflowRun};
use crate::base::env::Env;
use crate::git::{Oid, Repo};

/// The latest try at each job, by name.
pub(super) fn that_count(mut attempts: Vec<Attempt>, repo: &Repo, commit: Oid) -> Vec<CheckRun> {
    attempts.sort_by(|a, b| (&a.run.name, a.id).cmp(&(&b.run.name, b.id)));
    let are_namesakes = |a: &Attempt, b: &Attempt| a.run.name == b.run.name && a.suite != b.suite;
    let mut workflows = Vec::new();
    if attempts.windows(2).any(|pair| are_namesakes(&pair[0], &pair[1])) {
        // If it cannot be told that two are one job, both count.
        workflows = gh::workflow_runs(repo, commit).unwrap_or_default();
    }
    let mut latest = Vec::<Attempt>::new();
    for attempt in attempts {
        latest.retain(|earlier| !replaces(&attempt, earlier, &workflows));
        latest.push(attempt);
    }
    without_own_job(latest.into_iter().map(|attempt| attempt.run).collect(), repo.env())
}

/// A rerun stays in its check suite. A workflow that starts again gets a new suite, and GitHub then
/// shows its last run for each event. It may also cancel the run that another event started.
fn replaces(later: &Attempt, earlier: &Attempt, workflows: &[WorkflowRun]) -> bool {
    if later.run.name != earlier.run.name {
        return false;
    }
    if later.suite == earlier.suite {
        return true;
    }
    let workflow_of =
        |job: &Attempt| workflows.iter().find(|it| Some(it.check_suite_id) == job.suite);
    let (Some(new), Some(old)) = (workflow_of(later), workflow_of(earlier)) else { return false };
    let was_cancelled = earlier.run.conclusion.as_deref() == Some("cancelled");
    new.workflow_id == old.workflow_id
        && (new.event == old.event || was_cancelled)
        && later.run.state() != CiState::None
}

/// A job that asks would wait for itself. It is its workflow's only one that is still running.
fn without_own_job(mut runs: Vec<CheckRun>, env: &Env) -> Vec<CheckRun> {
    let Some(id) = env.var("GITHUB_RUN_ID") else { return runs };
    let place = format!("/actions/runs/{id}/");
    let may_be_own = |run: &CheckRun| {
        run.status == "in_progress" && run.url.as_ref().is_some_and(|url| url.contains(&place))
    };
    if runs.iter().filter(|run| may_be_own(run)).count() == 1 {
        runs.retain(|run| !may_be_own(run));
    }
    runs
}
