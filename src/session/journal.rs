//! A session's commits in one repository, written ahead of each commit. Git hooks keep it inside
//! `.git`, the one place that an agent's own sandbox lets them write.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{IntentSource, Session};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::{files, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub number: u32,
    pub tree: Oid,
    pub intent: Option<String>,
    pub intent_source: Option<IntentSource>,
    /// How many turns the session had begun.
    pub turns: usize,
    /// `None` until the commit exists.
    pub commit: Option<Oid>,
}

pub struct Journal {
    path: PathBuf,
    pub steps: Vec<Step>,
}

impl Journal {
    pub fn open(repo: &Repo, session: &str) -> Result<Self> {
        let path = repo.shared_state().join("journal").join(text::digest(session) + ".jsonl");
        Ok(Self { steps: files::read_json_lines(&path)?, path })
    }

    /// Numbers a commit that is about to be made. An amended commit keeps its `number`.
    pub fn begin(repo: &Repo, session: &Session, tree: Oid, number: Option<u32>) -> Result<Step> {
        let _lock = files::lock(&repo.shared_state().join("journal.lock"))?;
        let journal = Self::open(repo, &session.id)?;
        let earlier = |wanted: u32| journal.steps.iter().rfind(|step| step.number == wanted);
        let is_spent = |number| journal.committed().any(|it| it.number == number);
        let retried = journal.pending(tree).map(|it| it.number).filter(|&it| !is_spent(it));
        let step = match number.and_then(earlier) {
            Some(amended) => Step { tree, commit: None, ..amended.clone() },
            None => {
                let number = number.or(retried);
                let number = number.map_or_else(|| journal.next_number(repo, session), Ok)?;
                let (intent, intent_source) = journal.intent(session).unzip();
                let turns = session.intents.len();
                Step { number, tree, intent, intent_source, turns, commit: None }
            }
        };
        files::append_json_line(&journal.path, &step)?;
        Ok(step)
    }

    /// What the session's work since its last commit here is for.
    pub fn intent(&self, session: &Session) -> Option<(String, IntentSource)> {
        let last = self.committed().next_back();
        let since = session.intents.since(last.map_or(0, |step| step.turns));
        let unchanged = || Some((last?.intent.as_deref()?, IntentSource::Prompt));
        since.or_else(unchanged).map(|(intent, source)| (intent.to_owned(), source))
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

    pub fn complete(&self, step: &Step, commit: Oid) -> Result<()> {
        files::append_json_line(&self.path, &Step { commit: Some(commit), ..step.clone() })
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
