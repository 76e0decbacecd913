//! A session's commits in one repository, written ahead of each commit. Git hooks keep it inside
//! `.git`, the one place that an agent's own sandbox lets them write.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{IntentSource, Session, TreeChange, Turns};
use crate::base::error::Result;
use crate::base::{files, state, text};
use crate::git::{Commit, Oid, Repo};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// Format 1 also has steps numbered 0, for work that someone else committed.
    pub number: u32,
    pub tree: Oid,
    pub intent: Option<String>,
    pub intent_source: Option<IntentSource>,
    /// The branch that a stated intent went to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
    /// How many turns the session had begun.
    pub turns: usize,
    /// The turn that made this version of it, and the tree that it started from. For an amend,
    /// that is the amended commit's.
    #[serde(default)]
    pub made: Option<(usize, Oid)>,
    /// `None` until the commit exists.
    pub commit: Option<Oid>,
}

pub struct Journal {
    path: PathBuf,
    pub steps: Vec<Step>,
}

impl Journal {
    pub fn open(repo: &Repo, session: &str) -> Result<Self> {
        let path = file_of(repo, session);
        let mut steps: Vec<Step> = files::read_json_lines(&path)?;
        steps.retain(|it| it.number > 0);
        Ok(Self { path, steps })
    }

    /// Numbers a commit that is about to be made. An amended commit keeps its `number`.
    pub fn begin(repo: &Repo, session: &Session, tree: Oid, number: Option<u32>) -> Result<Step> {
        Self::begin_change(repo, session, TreeChange { from: repo.head_tree()?, to: tree }, number)
    }

    /// The same for a commit that exists.
    pub fn begin_made(
        repo: &Repo,
        session: &Session,
        commit: &Commit,
        number: Option<u32>,
    ) -> Result<Step> {
        Self::begin_change(repo, session, TreeChange::of(repo, commit)?, number)
    }

    fn begin_change(
        repo: &Repo,
        session: &Session,
        change: TreeChange,
        number: Option<u32>,
    ) -> Result<Step> {
        let (tree, turns) = (change.to, session.intents.len());
        let made = Some((turns, change.from));
        let _lock = files::take_lock(&state::SESSION_JOURNALS_LOCK.path(repo), repo.env())?;
        let log = Self::open(repo, &session.id)?;

        let is_stated = session.intents.stated().is_some();
        let branch = if is_stated { repo.checked_out_branch()? } else { None };
        let stated = log.stated_on(branch.as_deref(), repo, session);
        let step = if let Some(amended) = number.and_then(|number| log.numbered(number)) {
            let kept = amended.intent.clone().zip(amended.intent_source);
            let (intent, intent_source) = stated.or(kept).unzip();
            Step { tree, commit: None, intent, intent_source, branch, made, ..*amended }
        } else {
            let number = match number.or(log.retried_number(tree)) {
                Some(number) => number,
                None => log.next_number(repo, session)?,
            };
            let (intent, intent_source) = or_prompt(stated, repo, session, change)?.unzip();
            Step { number, tree, intent, intent_source, branch, turns, made, commit: None }
        };
        files::append_json_line(&log.path, &step)?;
        Ok(step)
    }

    /// What a change is for.
    pub fn intent(
        &self,
        repo: &Repo,
        session: &Session,
        change: TreeChange,
    ) -> Result<Option<(String, IntentSource)>> {
        or_prompt(self.stated(repo, session)?, repo, session, change)
    }

    /// The intent that was stated for the branch that is checked out.
    pub fn stated(&self, repo: &Repo, session: &Session) -> Result<Option<(String, IntentSource)>> {
        if session.intents.stated().is_none() {
            return Ok(None);
        }
        Ok(self.stated_on(repo.checked_out_branch()?.as_deref(), repo, session))
    }

    /// A stated intent stays on the branch of the first commit that carries it.
    fn stated_on(
        &self,
        branch: Option<&str>,
        repo: &Repo,
        session: &Session,
    ) -> Option<(String, IntentSource)> {
        let stated = session.intents.stated()?;
        let mut since = self.committed().filter(|it| it.number > session.intents.stated_after());
        let first = since.find(|step| step.intent.as_deref() == Some(stated));
        let home = first.and_then(|step| step.branch.as_deref());
        if home.is_some() && home != branch {
            return None;
        }
        session.intents.stated_for(repo, branch)
    }

    /// Takes an intent out of the step with this `number`, and out of any other that repeats it.
    pub(super) fn forget(
        repo: &Repo,
        session: &str,
        number: u32,
        intent: Option<&str>,
    ) -> Result<()> {
        let _lock = files::take_lock(&state::SESSION_JOURNALS_LOCK.path(repo), repo.env())?;
        let path = Self::open(repo, session)?.path;
        let mut lines = String::new();
        let mut is_changed = false;
        for mut step in files::read_json_lines::<Step>(&path)? {
            if step.intent.as_deref() == intent || (step.number > 0 && step.number == number) {
                is_changed |= step.intent.take().is_some();
                step.intent_source = None;
            }
            lines += &format!("\n{}", serde_json::json!(step));
        }
        if is_changed { files::replace(&path, lines.as_bytes()) } else { Ok(()) }
    }

    /// The step as it last was.
    pub fn numbered(&self, number: u32) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.number == number)
    }

    pub fn last_number(&self) -> u32 {
        self.committed().map(|it| it.number).max().unwrap_or(0)
    }

    pub fn committed(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().filter(|step| step.commit.is_some())
    }

    pub fn step_of(&self, commit: Oid) -> Option<u32> {
        self.steps.iter().rfind(|step| step.commit == Some(commit)).map(|step| step.number)
    }

    /// The step begun for this tree, if no commit has completed it.
    pub fn pending(&self, tree: Oid) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.tree == tree).filter(|step| step.commit.is_none())
    }

    pub fn complete(repo: &Repo, session: &str, step: &Step, commit: Oid) -> Result<()> {
        files::append_json_line(
            &file_of(repo, session),
            &Step { commit: Some(commit), ..step.clone() },
        )
    }

    /// That of an earlier try to commit this tree, unless another commit has taken it since.
    fn retried_number(&self, tree: Oid) -> Option<u32> {
        let number = self.pending(tree)?.number;
        let is_taken = self.committed().any(|step| step.number == number);
        if is_taken { None } else { Some(number) }
    }

    /// Counts across repositories, so that a session and a step name one commit.
    fn next_number(&self, repo: &Repo, session: &Session) -> Result<u32> {
        let mut steps = self.steps.clone();
        for other in session.repositories(repo.env()) {
            steps.extend(Self::open(&other, &session.id)?.steps);
        }
        Ok(steps.iter().map(|step| step.number).max().unwrap_or(0) + 1)
    }
}

fn file_of(repo: &Repo, session: &str) -> PathBuf {
    state::SESSION_JOURNALS.path(repo).join(text::digest(session) + ".jsonl")
}

/// A stated intent, or else the prompt that led to the change.
fn or_prompt(
    stated: Option<(String, IntentSource)>,
    repo: &Repo,
    session: &Session,
    change: TreeChange,
) -> Result<Option<(String, IntentSource)>> {
    if stated.is_some() {
        return Ok(stated);
    }
    let turns = Turns::of(session, repo)?;
    Ok(turns.prompt_behind(change)?.map(|prompt| (prompt.to_owned(), IntentSource::Prompt)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Ledger;
    use crate::testing::Project;

    #[test]
    fn a_retried_or_amended_commit_keeps_its_number_and_the_next_gets_a_new_one() {
        let project = Project::new("echo 1 > file");
        let repo = project.repo();
        let session = Ledger::of("one", &project.env).read().unwrap();
        let head = repo.resolve("HEAD").unwrap();
        let begin = |amended| Journal::begin(&repo, &session, head.tree, amended).unwrap();

        assert_eq!(begin(None).number, 1);
        let retried = begin(None);
        assert_eq!(retried.number, 1);
        Journal::complete(&repo, "one", &retried, head.id).unwrap();
        assert_eq!(Journal::open(&repo, "one").unwrap().step_of(head.id), Some(1));
        assert_eq!(begin(Some(1)).number, 1);
        assert_eq!(begin(None).number, 2);
    }
}
