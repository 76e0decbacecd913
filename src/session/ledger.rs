//! A session's events, kept outside any repository: one session can reach several, and the gate
//! then has none to open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::agent::{Activity, Agent, Transcript};
use crate::env::Env;
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::redact::Redactor;
use crate::{files, text};

const MAX_INTENT_CHARS: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Entry {
    Start {
        agent: Agent,
        cwd: PathBuf,
        transcript: Option<PathBuf>,
    },
    Prompt {
        intent: Option<String>,
    },
    /// The tree that this turn found in a checkout.
    Base {
        checkout: PathBuf,
        tree: Oid,
    },
    /// The folders that a shell command works in, or the file that an edit writes.
    Call {
        id: String,
        tool: String,
        folders: BTreeSet<PathBuf>,
        edited: Option<PathBuf>,
        commits_in: Option<PathBuf>,
    },
    Done {
        id: String,
        still_running: bool,
    },
    Tested(Tested),
    TurnEnd,
}

/// A test run of the agent's own.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tested {
    pub tree: Oid,
    /// All of the tests, with an exit status that showed it.
    pub passed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct News {
    pub line: String,
    /// For the agent as well as the person.
    pub for_agent: bool,
}

pub struct Ledger {
    id: String,
    path: PathBuf,
}

impl Ledger {
    pub fn of(session: &str, env: &Env) -> Self {
        let path = env.data_dir.join("sessions").join(text::digest(session) + ".jsonl");
        Self { id: session.to_owned(), path }
    }

    /// The session last active among those that worked in `repo`. A ledger does not hold its
    /// session's id, so that is empty.
    pub fn latest_in(repo: &Repo) -> Option<Session> {
        let mut paths = files::children(&repo.env().data_dir.join("sessions"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
        let ledgers = paths.into_iter().rev().map(|path| Self { id: String::new(), path });
        let mut is_here = same_repository(repo);
        let mut sessions = ledgers.filter_map(|ledger| ledger.read().ok());
        sessions.find(|it| it.homes.union(&it.visited).any(|folder| is_here(folder)))
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn append(&self, entry: &Entry) -> Result<()> {
        files::append_json_line(&self.path, entry)
    }

    /// Leaves news for the session's next hook to pass on.
    pub fn post(&self, news: &News) -> Result<()> {
        files::replace(
            &self.path.with_extension("news"),
            serde_json::json!(news).to_string().as_bytes(),
        )
    }

    /// Of several hooks at once, only the one that removes the file has the news.
    pub fn take_news(&self) -> Option<News> {
        let path = self.path.with_extension("news");
        files::read_json(&path).ok()?.filter(|_| std::fs::remove_file(&path).is_ok())
    }

    pub fn read(&self) -> Result<Session> {
        let mut session = Session { id: self.id.clone(), ..Session::default() };
        files::read_json_lines(&self.path)?.into_iter().for_each(|entry| session.apply(entry));
        Ok(session)
    }
}

/// The first line of a prompt, unless it is a command to the client.
pub fn intent_of(prompt: &str, redactor: &Redactor) -> Option<String> {
    let line = prompt.lines().map(text::one_line).find(|line| !line.is_empty())?;
    let is_command = line.starts_with(['/', '!', '<']);
    // Masked before it is cut, or half a secret could be left.
    (!is_command).then(|| text::head(&redactor.text(&line), MAX_INTENT_CHARS))
}

#[derive(Debug, Default)]
pub struct Session {
    pub id: String,
    pub agent: Option<Agent>,
    pub tools: BTreeMap<String, usize>,
    /// One for each turn.
    pub intents: Vec<Option<String>>,
    /// The trees that this turn started from, by checkout.
    pub bases: BTreeMap<PathBuf, Oid>,
    pub last_tested: Option<Tested>,
    /// Where this turn edited or committed, in order.
    changed: Vec<PathBuf>,
    transcript: Option<PathBuf>,
    /// Where it started, and the folders of the files that it edited.
    homes: BTreeSet<PathBuf>,
    /// Every folder that any of its commands worked in.
    visited: BTreeSet<PathBuf>,
    running: BTreeMap<String, RunningCall>,
}

#[derive(Debug)]
struct RunningCall {
    folders: BTreeSet<PathBuf>,
    in_background: bool,
}

impl Session {
    fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Start { agent, cwd, transcript } => {
                (self.agent, self.transcript) = (Some(agent), transcript);
                self.homes.insert(cwd);
            }
            Entry::Prompt { intent } => {
                self.intents.push(intent);
                self.bases.clear();
                self.changed.clear();
            }
            Entry::Base { checkout, tree } => drop(self.bases.entry(checkout).or_insert(tree)),
            Entry::Call { id, tool, folders, edited, commits_in } => {
                self.changed.extend(edited.iter().cloned().chain(commits_in));
                *self.tools.entry(tool).or_default() += 1;
                self.homes.extend(edited.as_deref().and_then(Path::parent).map(Path::to_owned));
                self.visited.extend(folders.iter().cloned());
                if !folders.is_empty() {
                    self.running.insert(id, RunningCall { folders, in_background: false });
                }
            }
            Entry::Done { id, still_running: true } => {
                self.running.entry(id).and_modify(|call| call.in_background = true);
            }
            Entry::Done { id, .. } => drop(self.running.remove(&id)),
            Entry::Tested(run) => self.last_tested = Some(run),
            Entry::TurnEnd => self.running.clear(),
        }
    }

    /// Empty if the client has not written it yet.
    pub fn transcript(&self) -> Transcript {
        let source = self.agent.zip(self.transcript.as_deref());
        source.and_then(|(agent, path)| agent.read_transcript(path).ok()).unwrap_or_default()
    }

    /// `None` if there is no transcript to tell.
    pub fn activity(&self) -> Option<Vec<Activity>> {
        self.agent?.read_activity(self.transcript.as_deref()?).ok()
    }

    /// Whether a commit being made in `repo` right now is this session's. A person's commit, or a
    /// test suite's in a scratch repository, inherits the same environment but fails this test.
    pub fn is_committing_in(&self, repo: &Repo) -> bool {
        let mut is_here = same_repository(repo);
        let at_home = !self.running.is_empty() && self.homes.iter().any(|it| is_here(it));
        let mut calls = self
            .running
            .iter()
            .filter(|(_, call)| at_home || call.folders.iter().any(|it| is_here(it)))
            .peekable();
        if calls.peek().is_none() {
            return false;
        }
        // A call that the person refused gets no closing event; only the transcript shows its end.
        let answered = self.transcript().answered_calls;
        calls.any(|(id, call)| call.in_background || !answered.contains(id))
    }

    /// The checkout that this turn's claims are about: the one that it is in if it changed that,
    /// else the last that it did change.
    pub fn checkout_worked_in<'a>(&'a self, cwd: &'a Path) -> Option<&'a Path> {
        let changed: Vec<_> = self.changed.iter().filter_map(|path| checkout_of(path)).collect();
        let current = checkout_of(cwd).or(self.bases.keys().next().map(PathBuf::as_path));
        current.filter(|it| changed.contains(it)).or(changed.last().copied()).or(current)
    }

    /// Every repository in which the session may have committed.
    pub fn repositories(&self, env: &Env) -> Vec<Repo> {
        let roots: BTreeSet<_> =
            self.homes.union(&self.visited).filter_map(|it| checkout_of(it)).collect();
        roots.into_iter().filter_map(|root| Repo::containing(root, env).ok()).collect()
    }

    /// What the work since turn `since` is for: the first prompt that says more than "go on".
    pub fn intent_since(&self, since: usize) -> Option<&str> {
        let prompts = self.intents.iter().skip(since).flatten();
        let telling = prompts.clone().find(|prompt| prompt.split(' ').count() >= 3);
        telling.or(prompts.clone().next().filter(|_| since == 0)).map(String::as_str)
    }
}

fn checkout_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|candidate| candidate.join(".git").exists())
}

/// Asks git once for each checkout, however many of its folders are named.
fn same_repository(repo: &Repo) -> impl FnMut(&Path) -> bool {
    let mut known = BTreeMap::from_iter(repo.work_tree().map(|root| (root.to_owned(), true)));
    move |folder| {
        let is_same = |root| {
            Repo::containing(root, repo.env()).is_ok_and(|it| it.common_dir() == repo.common_dir())
        };
        checkout_of(folder)
            .is_some_and(|root| *known.entry(root.to_owned()).or_insert_with(|| is_same(root)))
    }
}
