//! The tool calls that are open in a checkout, and so whose doing a change is.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Origin;
use crate::env;
use crate::session::RunningCall;

/// Nanoseconds since 1970, by the file system's clock.
pub type Instant = i64;

pub const SECOND: Instant = 1_000_000_000;
/// How far a file system's clock runs behind the system's, unless it counts whole seconds.
pub const LONGEST_TICK: Instant = SECOND / 100;
/// A call that is open for longer belongs to a client that died.
const LONGEST_CALL: Instant = 6 * 60 * 60 * SECOND;

pub fn now() -> Instant {
    env::now().unix_timestamp_nanos() as Instant
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenCall {
    pub session: String,
    pub id: String,
    pub since: Instant,
    /// The files that it says it writes, from the checkout's root.
    pub named: Vec<PathBuf>,
    pub reach: Reach,
    /// An open call may have been refused. Its own hooks, and its git's, know that it was not.
    #[serde(skip)]
    has_run: bool,
}

impl OpenCall {
    pub fn new(session: &str, id: &str, mut named: Vec<PathBuf>, reach: Reach) -> Self {
        // JSON has no room for other names.
        named.retain(|path| path.to_str().is_some());
        let (session, id) = (session.to_owned(), id.to_owned());
        Self { session, id, since: now(), named, reach, has_run: false }
    }

    /// A shell command as its session's ledger has it.
    pub fn of_running(session: &str, RunningCall { call, since, .. }: &RunningCall) -> Self {
        let reach = if call.imports { Reach::Imports } else { Reach::Writes };
        let opened = Self::new(session, &call.id, Vec::new(), reach);
        let since = since.map(|it| it.unix_timestamp_nanos() as Instant - LONGEST_TICK);
        Self { since: since.unwrap_or(opened.since), ..opened }
    }

    fn is(&self, other: &Self) -> bool {
        self.session == other.session && self.id == other.id
    }
}

/// What a call can do to the files that it does not name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Nothing,
    Writes,
    /// It can fill them with others' work, as `git stash pop` does.
    Imports,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calls(Vec<OpenCall>);

impl Calls {
    pub(super) fn open(&mut self, call: OpenCall) {
        self.close(|it| it.is(&call));
        self.0.push(call);
    }

    /// Says that a call has really run, and opens it if its start was not seen here.
    pub fn confirm(&mut self, call: OpenCall) {
        match self.0.iter_mut().find(|it| it.is(&call)) {
            Some(open) => open.has_run = true,
            None => self.0.push(OpenCall { has_run: true, ..call }),
        }
    }

    pub fn close(&mut self, is_over: impl Fn(&OpenCall) -> bool) {
        self.0.retain(|it| !is_over(it) && now() - it.since < LONGEST_CALL);
    }

    pub fn has_any_of(&self, session: &str) -> bool {
        self.0.iter().any(|it| it.session == session)
    }

    /// Who changed a file at a time.
    pub(super) fn actor(&self, path: &Path, changed: Instant) -> Origin {
        let covers = |it: &&OpenCall| {
            (it.reach == Reach::Nothing || it.since <= changed) && changed - it.since < LONGEST_CALL
        };
        let (naming, mut others): (Vec<_>, Vec<_>) =
            self.0.iter().filter(covers).partition(|it| it.named.iter().any(|it| it == path));
        others.retain(|it| it.reach != Reach::Nothing);
        let (suspects, is_sure) = if naming.is_empty() {
            let is_sure = others.iter().any(|it| it.has_run && it.reach == Reach::Writes);
            (others, is_sure)
        } else {
            // While agents are at work, a file that one said it would write is that one's.
            (naming, self.0.iter().any(|it| it.has_run))
        };
        match suspects.first().map(|it| &it.session) {
            None => Origin::Human,
            Some(session) if is_sure && suspects.iter().all(|it| it.session == *session) => {
                Origin::Agent(session.clone())
            }
            Some(_) => Origin::Unknown,
        }
    }
}
