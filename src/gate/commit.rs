//! An agent's commit: trailers before it is made, and a record after.

use std::path::{Path, PathBuf};

use crate::config::{self, Settings};
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::record::{Store, trailers};
use crate::session::{Journal, Session, SessionRecord, Step};
use crate::{files, text};

const MAX_PLAN_CHARS: usize = 600;
const MAX_LISTED_PATHS: usize = 1000;

/// Called for every hook but `pre-push`, whoever runs git.
pub fn on_hook(hook: &super::git_hook::Hook) -> Result<()> {
    let Some(commit) = AgentCommit::in_progress(hook.env)? else { return Ok(()) };
    match (hook.name, hook.args.first().map(Path::new)) {
        ("prepare-commit-msg", Some(file)) => commit.prepare_message(file),
        ("commit-msg", Some(file)) => commit.finish_message(file),
        ("post-commit" | "post-merge", _) => commit.record(),
        _ => Ok(()),
    }
}

pub struct AgentCommit {
    repo: Repo,
    session: Session,
}

impl AgentCommit {
    /// `None` for anyone else's commit, which we then leave no trace on.
    pub fn in_progress(env: &Env) -> Result<Option<Self>> {
        let repo = Repo::current(env)?;
        Ok(crate::session::committing(&repo)?.map(|session| Self { repo, session }))
    }

    /// `prepare-commit-msg`, the one hook that `--no-verify` does not skip.
    pub fn prepare_message(&self, file: &Path) -> Result<()> {
        if self.repo.is_replaying_commits()? {
            return Ok(());
        }
        let tree = self.repo.tree_being_committed()?;
        // Only an amend keeps its step. A message borrowed from an older commit does not.
        let head = self.repo.head()?.map(|head| head.message).unwrap_or_default();
        let amended = self.step_in(&read(file)?).filter(|&step| self.step_in(&head) == Some(step));
        let step = Journal::begin(&self.repo, &self.session, tree, amended)?;
        // With an editor still to come, trailers would turn an empty message into a full one.
        let no_editor = self.repo.env().var("GIT_EDITOR") == Some(":");
        if no_editor { self.add_trailers(file, &step) } else { Ok(()) }
    }

    /// `commit-msg`.
    pub fn finish_message(&self, file: &Path) -> Result<()> {
        let journal = Journal::open(&self.repo, &self.session.id)?;
        match journal.pending(self.repo.tree_being_committed()?) {
            Some(step) if !self.repo.is_replaying_commits()? => self.add_trailers(file, step),
            _ => Ok(()),
        }
    }

    /// `post-commit` and `post-merge`.
    pub fn record(&self) -> Result<()> {
        let Self { repo, session } = self;
        let (head, journal) = (repo.resolve("HEAD")?, Journal::open(repo, &session.id)?);
        let Some(step) = journal.pending(head.tree) else { return Ok(()) };
        let redactor = config::redactor(repo.env(), repo.work_tree().ok())?;
        let transcript = session.transcript();
        let record = SessionRecord {
            session: session.id.clone(),
            step: step.number,
            agent: session.agent_name().to_owned(),
            model: transcript.model,
            intent: step.intent.clone(),
            plan: transcript.last_text.map(|it| text::head(&redactor.text(&it), MAX_PLAN_CHARS)),
            tools: session.tools.clone(),
            files: listed(repo.changed_paths(repo.parent_tree(&head)?, head.tree)?),
            ..Default::default()
        };
        Store { repo, redactor: &redactor }.add_to_commit(&head, &record, Vec::new())?;
        journal.complete(step, head.id)
    }

    /// The step of this session that a message already names, as an amended commit's does.
    fn step_in(&self, message: &str) -> Option<u32> {
        let ours = trailers::steps(message).into_iter().rfind(|(id, _)| *id == self.session.id);
        ours.map(|(_, step)| step)
    }

    fn add_trailers(&self, file: &Path, step: &Step) -> Result<()> {
        let message = read(file)?;
        match self.step_in(&message) {
            Some(named) if named == step.number => return Ok(()),
            Some(_) => files::replace(file, trailers::without_last_step(&message).as_bytes())?,
            None => {}
        }
        let (env, root) = (self.repo.env(), self.repo.work_tree().ok());
        let mut lines = vec![
            (trailers::SESSION, self.session.id.clone()),
            (trailers::STEP, step.number.to_string()),
        ];
        if let Some(intent) = &step.intent
            && Settings::load(env, root)?.intent_trailer
        {
            let who = self.repo.setting("user.email")?.or(self.repo.setting("user.name")?);
            // Again, because the prompt may have been given outside this repository and its rules.
            let intent = config::redactor(env, root)?.text(intent);
            lines.push((
                trailers::INTENT,
                trailers::intent(&intent, who.as_deref().unwrap_or("unknown")),
            ));
        }
        self.repo.add_trailers(file, &lines)
    }
}

fn read(message_file: &Path) -> Result<String> {
    Ok(files::read_text(message_file)?.unwrap_or_default())
}

pub(super) fn listed(paths: Vec<PathBuf>) -> Vec<String> {
    paths.iter().take(MAX_LISTED_PATHS).map(|path| path.to_string_lossy().into_owned()).collect()
}
