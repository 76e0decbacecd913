//! What a session's events add up to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::intent::Intents;
use super::{Call, Dated, LedgerEntry, TestOutcome, Tested};
use crate::agents::{Activity, Agent, Transcript};
use crate::base::env::Env;
use crate::base::paths::checkout_root;
use crate::git::{Oid, Repo};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Session {
    pub id: String,
    pub agent: Option<Agent>,
    #[serde(with = "time::serde::rfc3339::option")]
    pub started: Option<OffsetDateTime>,
    #[serde(with = "time::serde::rfc3339::option")]
    pub last_active: Option<OffsetDateTime>,
    pub tools: BTreeMap<String, usize>,
    pub intents: Intents,
    /// The trees that this turn started from, by checkout.
    pub bases: BTreeMap<PathBuf, Oid>,
    pub last_tested: Option<Tested>,
    pub transcript_path: Option<PathBuf>,
    /// From a prompt, or a call that no prompt came before, until the turn ends.
    #[serde(default)]
    pub is_in_turn: bool,
    /// Whether the gate has objected to any of its calls.
    #[serde(default)]
    pub(super) has_objections: bool,
    /// The folders in which this turn edited or committed, the latest last.
    changed: Vec<PathBuf>,
    /// Where it started, and the folders of the files that it edited.
    homes: BTreeSet<PathBuf>,
    /// Every folder that any of its commands worked in.
    visited: BTreeSet<PathBuf>,
    running: BTreeMap<String, RunningCall>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunningCall {
    pub call: Call,
    #[serde(with = "time::serde::rfc3339::option")]
    pub since: Option<OffsetDateTime>,
    in_background: bool,
}

impl Session {
    /// Whether its last run was of the whole suite, on this very tree, and passed.
    pub fn saw_tests_pass_on(&self, tree: Oid) -> bool {
        let has_passed = |run: &Tested| run.passed || run.outcome == TestOutcome::Passed;
        self.last_tested.as_ref().is_some_and(|run| run.tree == tree && has_passed(run))
    }

    pub(super) fn apply(&mut self, Dated { at, entry }: Dated<LedgerEntry>) {
        self.started = self.started.or(at);
        self.last_active = at;
        self.is_in_turn |= matches!(entry, LedgerEntry::Prompt { .. } | LedgerEntry::Call(_));
        self.is_in_turn &= !matches!(entry, LedgerEntry::TurnEnd);
        match entry {
            LedgerEntry::Start { session, agent, cwd, transcript } => {
                self.id = session;
                self.agent = Some(agent);
                self.transcript_path = transcript.or(self.transcript_path.take());
                self.homes.insert(cwd);
            }
            LedgerEntry::Prompt { intent } => {
                self.intents.begin_turn(intent);
                self.bases.clear();
                self.changed.clear();
            }
            LedgerEntry::Stated { intent, statement } => self.intents.state(intent, statement),
            LedgerEntry::Wrote { .. } => {}
            LedgerEntry::Base { checkout, tree } => {
                self.bases.entry(checkout).or_insert(tree);
            }
            LedgerEntry::Call(call) => self.begin_call(call, at),
            LedgerEntry::Objected(_) => self.has_objections = true,
            LedgerEntry::Done { id, still_running: true } => {
                self.running.entry(id).and_modify(|call| call.in_background = true);
            }
            LedgerEntry::Done { id, still_running: false } => {
                self.running.remove(&id);
            }
            LedgerEntry::Tested(run) => self.last_tested = Some(run),
            LedgerEntry::TurnEnd => self.running.clear(),
        }
    }

    fn begin_call(&mut self, call: Call, since: Option<OffsetDateTime>) {
        let edited_in = || call.edited.iter().filter_map(|file| file.parent());
        for folder in edited_in().chain(call.commits_in.as_deref()) {
            self.changed.retain(|it| it != folder);
            self.changed.push(folder.to_owned());
        }
        *self.tools.entry(call.tool.clone()).or_default() += 1;
        self.homes.extend(edited_in().map(Path::to_owned));
        self.visited.extend(call.folders.iter().cloned());
        if !call.folders.is_empty() || !call.checkouts.is_empty() {
            self.running.insert(call.id.clone(), RunningCall { call, since, in_background: false });
        }
    }

    /// Whether it was only opened.
    pub fn is_idle(&self) -> bool {
        self.intents.len() == 0 && self.tools.is_empty() && !self.has_objections
    }

    pub fn agent_name(&self) -> &'static str {
        self.agent.map_or("unknown", Agent::name)
    }

    /// Empty if the client has not written it yet.
    pub fn transcript(&self) -> Transcript {
        let source = self.agent.zip(self.transcript_path.as_deref());
        source.and_then(|(agent, path)| agent.read_transcript(path).ok()).unwrap_or_default()
    }

    /// `None` if there is no transcript to tell.
    pub fn activity(&self) -> Option<Vec<Activity>> {
        self.agent?.read_activity(self.transcript_path.as_deref()?).ok()
    }

    pub fn recent_activity(&self) -> Option<Vec<Activity>> {
        self.agent?.read_recent_activity(self.transcript_path.as_deref()?).ok()
    }

    /// The commands and MCP calls that have not been seen to end.
    pub fn running(&self) -> impl Iterator<Item = &RunningCall> {
        self.running.values()
    }

    /// The shell commands that may be making a commit in `repo` right now. A person's commit, or
    /// a test suite's in a scratch repository, inherits the same environment but has none.
    pub fn commands_in(&self, repo: &Repo) -> Vec<&RunningCall> {
        let mut is_here = same_repository(repo);
        let mut commands: Vec<_> =
            self.running().filter(|it| !it.call.folders.is_empty()).collect();
        if !commands.is_empty() && !self.homes.iter().any(|it| is_here(it)) {
            commands.retain(|running| running.call.folders.iter().any(|folder| is_here(folder)));
        }
        if !commands.is_empty() {
            // A call that the person refused gets no closing event; only the transcript shows its end.
            let answered = self.transcript().answered_calls;
            commands.retain(|it| it.in_background || !answered.contains(&it.call.id));
        }
        commands
    }

    /// The checkout that this turn's claims are about: the one that it is in if it changed that,
    /// else the last that it did change.
    pub fn checkout_worked_in<'a>(&'a self, cwd: &'a Path) -> Option<&'a Path> {
        let changed: Vec<_> = self.changed.iter().filter_map(|path| checkout_root(path)).collect();
        let current = checkout_root(cwd).or(self.bases.keys().next().map(PathBuf::as_path));
        current.filter(|it| changed.contains(it)).or(changed.last().copied()).or(current)
    }

    pub fn checkouts(&self) -> BTreeSet<&Path> {
        self.homes.union(&self.visited).filter_map(|it| checkout_root(it)).collect()
    }

    pub fn worked_in(&self, repo: &Repo) -> bool {
        self.checkouts().into_iter().any(same_repository(repo))
    }

    /// Every repository in which the session may have committed.
    pub fn repositories(&self, env: &Env) -> Vec<Repo> {
        self.checkouts().into_iter().filter_map(|root| Repo::containing(root, env).ok()).collect()
    }
}

/// Tells whether a folder is in one of `repo`'s checkouts. Opens each checkout once, however many of
/// its folders are named.
pub(super) fn same_repository(repo: &Repo) -> impl FnMut(&Path) -> bool {
    let mut known = BTreeMap::from_iter(repo.work_tree().map(|root| (root.to_owned(), true)));
    move |folder| {
        let is_same = |root| {
            Repo::containing(root, repo.env()).is_ok_and(|it| it.common_dir() == repo.common_dir())
        };
        checkout_root(folder)
            .is_some_and(|root| *known.entry(root.to_owned()).or_insert_with(|| is_same(root)))
    }
}
