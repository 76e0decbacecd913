//! What the layers come to.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Action, Provider};
use crate::config::Grants;
use crate::git::Exclusions;

#[derive(Clone, Debug)]
pub struct Settings {
    pub decisions: Decisions,
    pub review: Review,
    pub intent: Intent,
    pub intent_trailer: bool,
    pub snapshots: Snapshots,
    /// The files' own, by a model's name or the start of it. `Config::prices` has them all.
    pub pricing: BTreeMap<String, Price>,
    pub grants: Grants,
    /// By name, such as `test`.
    pub commands: BTreeMap<String, String>,
    pub background: bool,
    pub feedback: bool,
    /// How long the tests and promises of a turn with no claim about them may take.
    pub budget: Duration,
    /// A command line, from the user's own policy.
    pub notify: Option<String>,
    /// Ids of rules that are turned off, each with the number of files below the one that says so.
    pub disabled: Vec<(String, usize)>,
    pub providers: Vec<Provider>,
    /// A command line.
    pub classifier: Option<String>,
    /// How many files have been applied.
    pub(super) depth: usize,
}

#[derive(Clone, Debug)]
pub struct Decisions {
    pub mode: Mode,
    pub authorities: Vec<String>,
    pub production_branches: Vec<String>,
    pub rule_threshold: usize,
    pub rule_decay_days: u32,
    pub session_scope: bool,
    pub indirect_commands: Option<Action>,
}

/// `open` stops an agent's commit once. `strict` stops anyone's until all is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Open,
    Strict,
}

/// When an agent must take the vows.
#[derive(Clone, Copy, Debug)]
pub struct Review {
    pub at_commit: bool,
    pub at_stop: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Intent {
    pub from_prompt: bool,
}

#[derive(Clone, Debug)]
pub struct Snapshots {
    pub enabled: bool,
    pub max_per_session: usize,
    pub exclude: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Price {
    pub input: f64,
    /// Also of reasoning.
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    /// Of what is kept for an hour. Without it, `cache_write` holds.
    pub cache_write_1h: Option<f64>,
    pub long_prompt: Option<LongPrompt>,
    #[serde(skip)]
    pub is_built_in: bool,
}

/// What a whole request costs when its prompt is long. Without both factors, it has no price.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LongPrompt {
    /// Tokens, the cache's included. Prompts are measured in steps of 4,000.
    pub above: u64,
    /// Also for the cache.
    pub input_times: Option<f64>,
    pub output_times: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            decisions: Decisions {
                mode: Mode::Open,
                authorities: Vec::new(),
                production_branches: ["main", "master", "production"].map(String::from).into(),
                rule_threshold: 3,
                rule_decay_days: 90,
                session_scope: true,
                indirect_commands: None,
            },
            review: Review { at_commit: true, at_stop: false },
            intent: Intent { from_prompt: true },
            intent_trailer: false,
            snapshots: Snapshots { enabled: true, max_per_session: 200, exclude: Vec::new() },
            pricing: BTreeMap::new(),
            grants: Grants::default(),
            commands: BTreeMap::new(),
            background: true,
            feedback: true,
            budget: Duration::from_secs(120),
            notify: None,
            disabled: Vec::new(),
            providers: Vec::new(),
            classifier: None,
            depth: 0,
        }
    }
}

impl Settings {
    /// The files that a snapshot of the work tree leaves out.
    pub fn exclusions(&self) -> Exclusions {
        Exclusions::new(&self.snapshots.exclude)
    }
}

impl Decisions {
    /// Whether this person's answers count. `who` is an email, its local part or a name, in any
    /// case, and a trailer has hyphens for a name's spaces.
    pub fn is_authority(&self, who: &str) -> bool {
        let plain = |name: &str| name.trim().to_lowercase().replace(' ', "-");

        let who = plain(who);
        self.authorities.is_empty()
            || self.authorities.iter().any(|authority| is_same_person(&plain(authority), &who))
    }
}

fn is_same_person(one: &str, other: &str) -> bool {
    let is_local_part = |part: &str, email: &str| email.split('@').next() == Some(part);
    one == other || is_local_part(one, other) || is_local_part(other, one)
}
