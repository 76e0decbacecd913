//! What a session has yet to be told, and what it has been told already.
//!
//! Hooks, the replay and the notifier all run at once. Each takes what it passes on under the
//! file's lock, so nothing is said twice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::{files, state, text};
use crate::findings::Finding;
use crate::git::Oid;
use crate::record::decision::FindingId;
use crate::session::LIFETIME;
use crate::verify::claims::Admissions;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outbox {
    pub findings: Vec<Entry>,
    /// Each checkout that has been checked, with the line about its last verdict until that is shown.
    pub results: BTreeMap<PathBuf, Option<String>>,
    pub news: Vec<News>,
    /// Those of the agent's last message.
    pub admissions: Admissions,
    /// Since the person last spoke.
    pub has_woken: bool,
    /// A first look has found something, for which the agent need not wait until the replay ends.
    pub is_urgent: bool,
    /// `None` from the start of a turn until its end.
    pub ending: Option<Ending>,
}

/// A finding, which is looked up afresh whenever it is told, since it may be mended or answered.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub checkout: PathBuf,
    /// The branch that it is on, if that was not checked out when it was last shown.
    #[serde(default)]
    pub branch: Option<String>,
    pub id: FindingId,
    /// The last that showed it.
    pub tree: Oid,
    /// Whether a replay can add to it or clear it, so that it waits while one runs.
    pub awaits_replay: bool,
    /// No verdict lists it, so none can show that it is gone.
    pub is_by_a_rule: bool,
    /// Those whom it is for, and whether each has been told.
    hearers: BTreeMap<Hearer, bool>,
    /// Whether the person has heard that a commit went through with it.
    pub is_committed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hearer {
    Agent,
    Person,
    /// The command in `verify.notify`.
    Command,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub line: String,
    /// For the agent as well as the person.
    pub for_agent: bool,
}

/// How the hook at the end of a turn and its waiter, which a client starts together, find each other.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// A digest of what both were told.
    pub key: String,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Checking,
    Ended,
    SentBack,
}

impl Entry {
    /// Unless they have been told already.
    pub fn address_to(&mut self, hearer: Hearer) {
        self.hearers.entry(hearer).or_insert(false);
    }

    pub fn mark_told(&mut self, hearer: Hearer) {
        self.hearers.insert(hearer, true);
    }

    pub fn is_due_to(&self, hearer: Hearer) -> bool {
        self.hearers.get(&hearer) == Some(&false)
    }
}

impl Outbox {
    /// A damaged one counts as empty. The findings themselves are on record elsewhere.
    pub fn read(session: &str, env: &Env) -> Self {
        files::json_if_readable(&path_of(session, env)).unwrap_or_default()
    }

    pub fn change<T>(session: &str, env: &Env, edit: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let path = path_of(session, env);
        let _lock = files::take_lock(&path.with_extension("lock"), env)?;
        let before = Self::read(session, env);
        let mut outbox = before.clone();
        let result = edit(&mut outbox);
        if outbox != before {
            files::save_json(&path, &outbox)?;
        }
        Ok(result)
    }

    pub fn expire(env: &Env) {
        files::remove_older(&state::OUTBOXES.path(env), LIFETIME);
    }

    pub fn entry(&mut self, checkout: &Path, id: &FindingId) -> Option<&mut Entry> {
        self.findings.iter_mut().find(|it| it.checkout == checkout && it.id == *id)
    }

    /// The entry for a finding that `tree` shows. A new one is for nobody yet.
    pub fn note(&mut self, checkout: &Path, finding: &Finding, tree: Oid) -> &mut Entry {
        let known =
            self.findings.iter().position(|it| it.checkout == checkout && it.id == finding.id);
        let known = known.map(|index| self.findings.remove(index));
        let index = self.findings.len();
        self.findings.push(Entry {
            checkout: checkout.to_owned(),
            branch: None,
            id: finding.id.clone(),
            tree,
            awaits_replay: finding.needs_run || finding.kind.is_about_a_changed_test(),
            is_by_a_rule: finding.is_by_a_rule(),
            is_committed: known.as_ref().is_some_and(|it| it.is_committed),
            hearers: known.map(|it| it.hearers).unwrap_or_default(),
        });
        &mut self.findings[index]
    }

    pub fn has_anything_to_say(&self) -> bool {
        let is_untold = |it: &Entry| it.is_due_to(Hearer::Agent) || it.is_due_to(Hearer::Person);
        !self.news.is_empty()
            || self.results.values().any(Option::is_some)
            || self.findings.iter().any(is_untold)
    }

    pub fn stage_of(&self, key: &str) -> Option<Stage> {
        self.ending.as_ref().filter(|it| it.key == key).map(|it| it.stage)
    }
}

fn path_of(session: &str, env: &Env) -> PathBuf {
    state::OUTBOXES.path(env).join(text::digest(session) + ".json")
}
