//! A session's commits in one repository, written ahead of each commit. Git hooks keep it inside
//! `.git`, the one place that an agent's own sandbox lets them write.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::intent::Edit;
use super::state::same_repository;
use super::{Entry, IntentSource, Ledger, Session, SessionRecord};
use crate::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::shell::checkout_of;
use crate::{files, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// 0 where someone else committed the session's work.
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
    /// When its work was last committed, by anyone.
    last: Option<Step>,
}

impl Journal {
    pub fn open(repo: &Repo, session: &str) -> Result<Self> {
        let path = repo.shared_state().join("journal").join(text::digest(session) + ".jsonl");
        let mut steps: Vec<Step> = files::read_json_lines(&path)?;
        let last = steps.iter().rfind(|it| it.commit.is_some() || it.number == 0).cloned();
        steps.retain(|it| it.number > 0);
        Ok(Self { path, steps, last })
    }

    /// Numbers a commit that is about to be made. An amended commit keeps its `number`.
    pub fn begin(repo: &Repo, session: &Session, tree: Oid, number: Option<u32>) -> Result<Step> {
        let _lock = files::take_lock(&repo.shared_state().join("journal.lock"), repo.env())?;
        let journal = Self::open(repo, &session.id)?;
        let earlier = |wanted: u32| journal.steps.iter().rfind(|step| step.number == wanted);
        let is_spent = |number| journal.committed().any(|it| it.number == number);
        let retried = journal.pending(tree).map(|it| it.number).filter(|&it| !is_spent(it));
        let step = match number.and_then(earlier) {
            Some(amended) => {
                let stated = session.intents.stated.clone();
                let intent_source =
                    stated.as_ref().map(|_| IntentSource::Stated).or(amended.intent_source);
                let intent = stated.or(amended.intent.clone());
                Step { tree, commit: None, intent, intent_source, ..*amended }
            }
            None => {
                let number = number.or(retried);
                let number = number.map_or_else(|| journal.next_number(repo, session), Ok)?;
                let (intent, intent_source) = journal.intent(repo, session).unzip();
                let turns = session.intents.len();
                Step { number, tree, intent, intent_source, turns, commit: None }
            }
        };
        files::append_json_line(&journal.path, &step)?;
        Ok(step)
    }

    /// What the session's work since its last commit here is for.
    pub fn intent(&self, repo: &Repo, session: &Session) -> Option<(String, IntentSource)> {
        self.intent_among(session, &edits(repo, session, same_repository(repo)))
    }

    /// What its work on these files, from the checkout's root, is for.
    pub fn intent_behind(
        &self,
        repo: &Repo,
        session: &Session,
        files: &[String],
    ) -> Option<(String, IntentSource)> {
        let mut is_ours = same_repository(repo);
        let edits = edits(repo, session, |path| {
            let within = checkout_of(path).and_then(|root| path.strip_prefix(root).ok());
            files.iter().any(|file| within == Some(Path::new(file))) && is_ours(path)
        });
        match session.intents.left_over(self.turns_committed(), &edits) {
            Some(prompt) => Some((prompt.to_owned(), IntentSource::Prompt)),
            None => self.intent_among(session, &edits),
        }
    }

    fn intent_among(&self, session: &Session, edits: &[Edit]) -> Option<(String, IntentSource)> {
        let since = session.intents.since(self.turns_committed(), edits);
        let unchanged = || Some((self.last.as_ref()?.intent.as_deref()?, IntentSource::Prompt));
        since.or_else(unchanged).map(|(intent, source)| (intent.to_owned(), source))
    }

    fn turns_committed(&self) -> usize {
        self.last.as_ref().map_or(0, |step| step.turns)
    }

    /// Notes that someone else has committed the session's work, so that its next is new work.
    pub fn note_taken(&self, session: &Session, record: &SessionRecord, by: &Commit) -> Result<()> {
        let step = Step {
            number: 0,
            tree: by.tree,
            intent: record.intent.clone(),
            intent_source: record.intent_source,
            turns: session.intents.len(),
            commit: None,
        };
        files::append_json_line(&self.path, &step)
    }

    /// Takes a record's intent out of its step, and out of any other that repeats it.
    pub fn forget_intent(repo: &Repo, record: &SessionRecord) -> Result<()> {
        let _lock = files::take_lock(&repo.shared_state().join("journal.lock"), repo.env())?;
        let path = Self::open(repo, &record.session)?.path;
        let (mut lines, mut is_changed) = (String::new(), false);
        for mut step in files::read_json_lines::<Step>(&path)? {
            if step.intent == record.intent || (step.number > 0 && step.number == record.step) {
                is_changed |= step.intent.take().is_some();
                step.intent_source = None;
            }
            lines += &format!("\n{}", serde_json::json!(step));
        }
        if is_changed { files::replace(&path, lines.as_bytes()) } else { Ok(()) }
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

/// Every edit that a session made in a checkout. With one turn there is no prompt to choose.
fn edits(repo: &Repo, session: &Session, mut is_here: impl FnMut(&Path) -> bool) -> Vec<Edit> {
    if session.intents.len() < 2 {
        return Vec::new();
    }
    let (mut edits, mut turns) = (Vec::new(), 0_usize);
    for dated in Ledger::of(&session.id, repo.env()).entries().into_iter().flatten() {
        match dated.entry {
            Entry::Prompt { .. } => turns += 1,
            Entry::Call(call) => {
                let turn = turns.saturating_sub(1);
                let files = call.edited.iter().filter(|it| checkout_of(it).is_some());
                edits.extend(files.map(|file| Edit { turn, is_here: is_here(file) }));
            }
            _ => {}
        }
    }
    edits
}
