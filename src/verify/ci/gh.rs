//! GitHub, through `gh`, which knows the user's login and which remote is meant.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::check_run::{CheckRun, CiState};
use crate::base::{process, text};
use crate::git::{Oid, Repo};

/// From `gh help exit-codes`.
const AUTHENTICATION_REQUIRED: i32 = 4;
const MAX_COMPLAINT_CHARS: usize = 300;

/// What having no list means, and why there is none.
pub type Refusal = (CiState, String);

#[derive(Deserialize)]
struct RunsPage {
    check_runs: Vec<ListedRun>,
}

#[derive(Deserialize)]
struct ListedRun {
    id: u64,
    name: String,
    status: String,
    conclusion: Option<String>,
    html_url: Option<String>,
    check_suite: Option<Suite>,
}

#[derive(Deserialize)]
struct Suite {
    id: u64,
}

/// Its own `state` is `pending` where there are no statuses, and so is of no use.
#[derive(Deserialize)]
struct StatusesPage {
    statuses: Vec<ListedStatus>,
}

#[derive(Deserialize)]
struct ListedStatus {
    context: String,
    state: String,
    target_url: Option<String>,
}

#[derive(Deserialize)]
struct WorkflowsPage {
    workflow_runs: Vec<WorkflowRun>,
}

/// One start of a workflow of GitHub Actions, with all of its reruns.
#[derive(Deserialize)]
pub struct WorkflowRun {
    pub check_suite_id: u64,
    pub workflow_id: u64,
    pub event: String,
}

/// One try at a job.
pub struct Attempt {
    /// Ids grow, and unlike times they are there while a run is still queued.
    pub id: u64,
    /// Each run of a workflow has its own.
    pub suite: Option<u64>,
    pub run: CheckRun,
}

pub fn check_runs(repo: &Repo, commit: Oid) -> Result<Vec<Attempt>, Refusal> {
    let pages: Vec<RunsPage> = pages(repo, &format!("commits/{commit}/check-runs?"))?;
    let attempt = |ListedRun { id, name, status, conclusion, html_url, check_suite }| Attempt {
        id,
        suite: check_suite.map(|suite| suite.id),
        run: CheckRun { name, status, conclusion, url: html_url },
    };
    Ok(pages.into_iter().flat_map(|page| page.check_runs).map(attempt).collect())
}

/// The latest of each context, in a check run's terms.
pub fn statuses(repo: &Repo, commit: Oid) -> Result<Vec<CheckRun>, Refusal> {
    let pages: Vec<StatusesPage> = pages(repo, &format!("commits/{commit}/status?"))?;
    let run = |ListedStatus { context, state, target_url }| {
        let conclusion = Some(state).filter(|state| state != "pending");
        let status = if conclusion.is_some() { "completed" } else { "pending" };
        CheckRun { name: context, status: status.into(), conclusion, url: target_url }
    };
    Ok(pages.into_iter().flat_map(|page| page.statuses).map(run).collect())
}

pub fn workflow_runs(repo: &Repo, commit: Oid) -> Result<Vec<WorkflowRun>, Refusal> {
    let pages: Vec<WorkflowsPage> = pages(repo, &format!("actions/runs?head_sha={commit}&"))?;
    Ok(pages.into_iter().flat_map(|page| page.workflow_runs).collect())
}

/// `list` ends where a parameter can follow.
fn pages<P: DeserializeOwned>(repo: &Repo, list: &str) -> Result<Vec<P>, Refusal> {
    let unavailable = |why: String| (CiState::Unavailable, why);
    let program = repo.env().which("gh").ok_or_else(|| {
        unavailable("gh is not on PATH; install the GitHub CLI, then run: gh auth login".into())
    })?;
    let endpoint = format!("repos/{{owner}}/{{repo}}/{list}per_page=100");
    let mut gh = repo.env().command(program);
    gh.args(["api", "--paginate", &endpoint]).env("GH_NO_UPDATE_NOTIFIER", "1");
    // Either of these would colour the JSON.
    gh.env_remove("GH_FORCE_TTY").env_remove("CLICOLOR_FORCE");
    let ran = process::output(&mut gh, &[])
        .map_err(|why| unavailable(format!("could not run gh: {why}")))?;
    if !ran.status.success() {
        return Err(refusal(process::exit_code(ran.status), &text::decode(&ran.stderr)));
    }
    // The pages come one after another, each a JSON object of its own.
    let pages = serde_json::Deserializer::from_slice(&ran.stdout).into_iter();
    let pages: Vec<P> = pages
        .collect::<Result<_, _>>()
        .map_err(|why| unavailable(format!("could not read gh's answer: {why}")))?;
    if pages.is_empty() {
        return Err(unavailable("gh gave no answer".into()));
    }
    Ok(pages)
}

fn refusal(code: i32, complaint: &str) -> Refusal {
    if code == AUTHENTICATION_REQUIRED || complaint.contains("(HTTP 401)") {
        (CiState::Unavailable, "gh is not logged in; run: gh auth login".into())
    } else if complaint.contains("No commit found for SHA") {
        (CiState::None, "GitHub does not have this commit; send it with: git push".into())
    } else {
        let complaint = text::head(&text::one_line(complaint), MAX_COMPLAINT_CHARS);
        (CiState::Unavailable, format!("gh exited with {code}: {complaint}"))
    }
}
