//! Whose event this is, and where.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::agents::{Agent, Event};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::card::CardStore;
use crate::config::{Config, Configs};
use crate::git::Repo;
use crate::session::Ledger;
use crate::session::authorship::Tracker;

pub struct HookContext<'a> {
    pub agent: Agent,
    pub cwd: PathBuf,
    pub transcript: Option<PathBuf>,
    /// Whether the client is sure to put our question to a person.
    pub has_dialog: bool,
    /// Whether it passes on what we tell the person or the agent now.
    pub can_tell: bool,
    pub ledger: Ledger,
    pub env: &'a Env,
    pub configs: Configs<'a>,
    /// By the folders asked for, so that one event opens a repository once.
    opened: RefCell<BTreeMap<PathBuf, Option<Rc<Repo>>>>,
}

impl<'a> HookContext<'a> {
    /// Reads nothing yet.
    pub fn new(agent: Agent, event: &Event, env: &'a Env) -> Self {
        Self {
            transcript: event.transcript.clone(),
            has_dialog: event.has_dialog,
            can_tell: event.can_tell,
            ..Self::of_session(agent, &event.session, &event.cwd, env)
        }
    }

    /// For work that a hook has left to a process of its own.
    pub fn of_session(agent: Agent, session: &str, cwd: &Path, env: &'a Env) -> Self {
        Self {
            agent,
            cwd: cwd.to_owned(),
            transcript: None,
            has_dialog: false,
            can_tell: false,
            ledger: Ledger::of(session, env).near(cwd),
            env,
            configs: Configs::new(env),
            opened: RefCell::default(),
        }
    }

    /// The checkout that holds a folder, unless there is none or we are switched off in it.
    pub fn watched(&self, folder: &Path) -> Option<Rc<Repo>> {
        let open = || {
            let repo = Repo::containing(folder, self.env).ok()?;
            (repo.work_tree().is_ok() && repo.is_enabled().ok()?).then(|| Rc::new(repo))
        };
        self.opened.borrow_mut().entry(folder.to_owned()).or_insert_with(open).clone()
    }

    pub fn config(&self, repo: &Repo) -> &Config {
        self.configs.of_repo(repo)
    }

    /// `None` for the card of work outside any checkout.
    pub fn card<'r>(&'r self, repo: Option<&'r Repo>) -> CardStore<'r> {
        CardStore::new(repo, &self.configs)
    }

    pub fn tracker<'r>(&'r self, repo: &'r Repo) -> Result<Tracker<'r>> {
        Tracker::open(repo, &self.config(repo).settings)
    }
}
