//! What the forge's CI says about a commit.

mod check_run;
mod gh;
mod jobs;
mod purpose;

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::text::{self, counted};
use crate::git::{Oid, Repo};
pub use check_run::{CheckRun, CiState};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const NAMED_RUNS: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ci {
    pub sha: String,
    /// The tree that CI saw, which need not be the verdict's. `None` if the commit is not here.
    pub tree: Option<Oid>,
    pub state: CiState,
    pub why: String,
    /// The latest of each job, and then the commit statuses.
    pub runs: Vec<CheckRun>,
}

impl Ci {
    /// Asks until there is a result or `patience` runs out. Just after a push there are no check
    /// runs yet, so it waits for those too.
    pub fn read(
        repo: &Repo,
        revision: &str,
        patience: Duration,
        progress: &dyn Fn(&str),
    ) -> Result<Self> {
        let (sha, tree) = match repo.resolve(revision) {
            Ok(commit) => (commit.id, Some(commit.tree)),
            // The forge may have a commit that was never fetched.
            Err(unknown) => (Oid::try_from(revision.to_owned()).map_err(|_| unknown)?, None),
        };
        let started = Instant::now();
        let mut pause = FIRST_PAUSE;
        loop {
            let ci = Self::ask(repo, sha, tree);
            let left = patience.saturating_sub(started.elapsed());
            if !ci.may_change() || left.is_zero() {
                return Ok(ci);
            }
            progress(&format!("waiting for CI: {}", ci.why));
            std::thread::sleep(pause.min(left));
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    fn ask(repo: &Repo, commit: Oid, tree: Option<Oid>) -> Self {
        let sha = commit.to_string();
        let mut runs = match gh::check_runs(repo, commit) {
            Ok(attempts) => jobs::that_count(attempts, repo, commit),
            Err((state, why)) => return Self { sha, tree, state, why, runs: Vec::new() },
        };
        let refusal = gh::statuses(repo, commit).map(|statuses| runs.extend(statuses)).err();
        let (state, why) = match (summarise(&runs), refusal) {
            // A status that could not be read may have failed.
            ((state, _), Some(refusal)) if state != CiState::Failed => refusal,
            (summary, _) => summary,
        };
        Self { sha, tree, state, why, runs }
    }

    fn may_change(&self) -> bool {
        self.state == CiState::Pending || (self.state == CiState::None && self.runs.is_empty())
    }
}

impl fmt::Display for Ci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} for {:.10}: {}", text::label(self.state), self.sha, self.why)
    }
}

/// The worst state among the runs, and which have it.
fn summarise(runs: &[CheckRun]) -> (CiState, String) {
    for state in [CiState::Failed, CiState::Pending, CiState::Passed] {
        let those: Vec<_> = runs.iter().filter(|run| run.state() == state).collect();
        if those.is_empty() {
            continue;
        }
        let share = format!("{} of {}", those.len(), counted(runs.len(), "check"));
        let why = match state {
            CiState::Failed => format!("{share} did not succeed: {}", named(&those)),
            CiState::Pending => format!("{share} did not finish: {}", named(&those)),
            _ => format!("{share} succeeded"),
        };
        return (state, why);
    }
    let why =
        if runs.is_empty() { "it has no check runs or statuses" } else { "no check gave a result" };
    (CiState::None, why.into())
}

fn named(runs: &[&CheckRun]) -> String {
    let named = runs.iter().take(NAMED_RUNS).map(|run| format!("{} ({})", run.name, run.outcome()));
    named.collect::<Vec<_>>().join(", ")
}
