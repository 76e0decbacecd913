//! What a policy file may hold. The JSON Schema, comments included, is generated from these types.

use std::collections::BTreeMap;
use std::mem::take;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::{IgnoredAny, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::pattern::Pattern;
use super::providers::{Classifier, Provider};
pub use super::rules::Indirect;
use super::rules::written::{self, CommandRule, McpRule, ParsedRule, PathRule};
use super::rules::{List, Origin, PolicySource, Rule};
use super::settings::{Mode, Price};

/// A git-vow policy. Keys that start with an underscore are comments.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "git-vow policy"))]
#[serde(default)]
pub struct Layer {
    /// Rules on parsed commands.
    #[cfg_attr(test, schemars(with = "Option<Vec<ParsedRule>>"))]
    rules: Vec<ParsedRule>,
    /// Programs that run the rest of their arguments as a command.
    pub wrappers: Vec<String>,
    /// Ids of rules from lower layers to turn off.
    pub disable: Vec<String>,
    /// Commands that are refused.
    bash_deny: Vec<CommandRule>,
    /// Commands that need a person's yes; at once, unless `when` says otherwise.
    bash_confirm: Vec<CommandRule>,
    /// Files whose change needs a person's yes; at commit, unless `when` says otherwise.
    path_confirm: Vec<PathRule>,
    /// MCP tools that are refused.
    mcp_deny: Vec<McpRule>,
    /// If there are any, an MCP tool whose whole name matches none of these patterns asks.
    mcp_allow: Vec<Pattern>,
    /// Programs that are asked about each edit.
    pub providers: Vec<Provider>,
    pub llm_classifier: Classifier,
    pub decisions: Decisions,
    pub review: Review,
    pub intent: Intent,
    pub snapshots: Snapshots,
    pub verify: Verify,
    pub pricing: Prices,
}

impl Layer {
    /// Moves the rules out of all its lists. `source` is `None` for the built-in policy.
    pub fn take_rules(&mut self, source: Option<&Arc<PolicySource>>) -> Vec<Rule> {
        let origin = |list, index| Origin { source: source.cloned(), list, index };
        let mut rules = Vec::new();
        for (index, rule) in self.rules.drain(..).enumerate() {
            rules.push(rule.into_rule(origin(List::Rules, index)));
        }
        for (index, rule) in self.bash_deny.drain(..).enumerate() {
            rules.push(rule.into_rule(origin(List::BashDeny, index)));
        }
        for (index, rule) in self.bash_confirm.drain(..).enumerate() {
            rules.push(rule.into_rule(origin(List::BashConfirm, index)));
        }
        for (index, rule) in self.path_confirm.drain(..).enumerate() {
            rules.push(rule.into_rule(origin(List::PathConfirm, index)));
        }
        for (index, rule) in self.mcp_deny.drain(..).enumerate() {
            rules.push(rule.into_rule(origin(List::McpDeny, index)));
        }
        if !self.mcp_allow.is_empty() {
            rules.push(written::allow_list(take(&mut self.mcp_allow), origin(List::McpAllow, 0)));
        }
        rules
    }
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Decisions {
    pub mode: Option<Mode>,
    /// Whose answers count: emails, their local parts, or names. Empty means anyone.
    pub authorities: Option<Vec<String>>,
    /// Branches on which an acceptance with a narrower scope is open again.
    pub production_branches: Option<Vec<String>>,
    /// How many equal answers in a row make a precedent.
    pub rule_threshold: Option<NonZeroUsize>,
    /// The days after which a precedent lapses.
    pub rule_decay_days: Option<NonZeroU32>,
    /// Whether a yes to a command lasts for the session.
    pub session_scope: Option<bool>,
    /// The tier of `eval`, `source`, `sh FILE` and a variable as the program.
    pub indirect_commands: Option<Indirect>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Review {
    /// When an agent must take the vows. Empty is never.
    pub when: Option<Vec<ReviewAt>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Moment"))]
#[serde(rename_all = "snake_case")]
pub enum ReviewAt {
    Commit,
    Stop,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Intent {
    /// `true` puts a prompt's first line into the commit message. What a person states always goes.
    pub trailer: Option<bool>,
    /// Whether the first line of the prompt that led to a commit is its intent.
    pub from_prompt: Option<bool>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Snapshots {
    pub enabled: Option<bool>,
    pub max_per_session: Option<usize>,
    /// Globs of files that no snapshot may hold, besides the usual credentials.
    pub exclude: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Verify {
    pub sandbox: Option<Sandbox>,
    /// Commands by name: `test`, `lint`, `build`, `types`.
    pub commands: BTreeMap<String, String>,
    /// Whether a turn is replayed at its end.
    pub background: Option<bool>,
    /// Whether each new finding is sent back to the agent, once.
    pub feedback: Option<bool>,
    /// Seconds. Where the suite takes longer, a turn with no claim runs only the related tests.
    pub budget: Option<u64>,
    /// A command that gets each new finding as JSON on stdin. It counts only in your own policy.
    pub notify: Option<String>,
}

/// What a replay may also have.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Sandbox {
    pub network: bool,
    /// TCP ports of the machine's loopback, such as a test database's.
    pub ports: Vec<u16>,
    /// Names of variables.
    pub env: Vec<String>,
    pub read: Vec<PathBuf>,
}

/// Dollars per million tokens, by a model's name or the start of it.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Prices(
    #[serde(deserialize_with = "without_comments")]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Price>"))]
    pub BTreeMap<String, Price>,
);

fn without_comments<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Price>, D::Error> {
    UntaggedEnumVisitor::new()
        .expecting("prices by model")
        .map(|mut map| {
            let mut prices = BTreeMap::new();
            while let Some(model) = map.next_key::<String>()? {
                if model.starts_with('_') {
                    map.next_value::<IgnoredAny>()?;
                } else {
                    prices.insert(model, map.next_value()?);
                }
            }
            Ok(prices)
        })
        .deserialize(deserializer)
}
