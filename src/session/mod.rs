//! Agents' sessions: what they did, and which commits are theirs.

mod journal;
mod ledger;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::record::Body;
pub use journal::{Journal, Step};
pub use ledger::{Entry, Ledger, News, Session, Tested, intent_of};

/// Who made a commit, and why.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionRecord {
    pub session: String,
    pub step: u32,
    /// A name, since another version may know agents that this one does not.
    pub agent: String,
    pub model: Option<String>,
    pub intent: Option<String>,
    /// The last thing that the agent said before it committed.
    pub plan: Option<String>,
    /// Calls by tool, from the start of the session.
    pub tools: BTreeMap<String, usize>,
    /// What the commit changes.
    pub files: Vec<String>,
}

impl Body for SessionRecord {
    const KIND: &'static str = "session";
}

impl Session {
    pub fn agent_name(&self) -> &'static str {
        self.agent.map_or("unknown", Agent::name)
    }
}
