//! What a policy file may hold. The JSON Schema, comments included, is generated from these types.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::rules::{Classifier, CommandRule, McpRule, PathRule, Provider, When};
use super::{Mode, Pattern, Price};

/// A git-vow policy. Keys that start with an underscore are comments.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Layer {
    /// Read by `policy`, through `PolicyFile::view`.
    #[cfg_attr(test, schemars(skip))]
    pub rules: Vec<IgnoredAny>,
    /// Programs that run the rest of their arguments as a command.
    pub wrappers: Vec<String>,
    /// Ids of rules from lower layers to turn off.
    pub disable: Vec<String>,
    /// Commands that are refused.
    pub bash_deny: Vec<CommandRule>,
    /// Commands that need a person's yes; at once, unless `when` says otherwise.
    pub bash_confirm: Vec<CommandRule>,
    /// Files whose change needs a person's yes; at commit, unless `when` says otherwise.
    pub path_confirm: Vec<PathRule>,
    /// MCP tools that are refused.
    pub mcp_deny: Vec<McpRule>,
    /// If there are any, an MCP tool whose whole name matches none of these patterns asks.
    pub mcp_allow: Vec<Pattern>,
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
    /// Every pattern, after the list and the index of its rule.
    pub(super) fn patterns(&self) -> Vec<(&'static str, usize, &Pattern)> {
        let mut all = Vec::new();
        for (list, rules) in [("bash_deny", &self.bash_deny), ("bash_confirm", &self.bash_confirm)]
        {
            for (index, rule) in rules.iter().enumerate() {
                let patterns = rule.pattern.iter().chain(&rule.verbs).chain(&rule.target);
                all.extend(patterns.map(|it| (list, index, it)));
            }
        }
        for (index, rule) in self.path_confirm.iter().enumerate() {
            let patterns = rule.pattern.iter().chain(&rule.words).chain(&rule.unless);
            all.extend(patterns.map(|it| ("path_confirm", index, it)));
        }
        for (index, rule) in self.mcp_deny.iter().enumerate() {
            let patterns = rule.pattern.iter().chain(&rule.words).chain(&rule.unless);
            all.extend(patterns.map(|it| ("mcp_deny", index, it)));
        }
        all.extend(self.mcp_allow.iter().enumerate().map(|(index, it)| ("mcp_allow", index, it)));
        all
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Indirect {
    Allow,
    Observe,
    Commit,
    Immediate,
}

impl Indirect {
    pub fn when(self) -> Option<When> {
        match self {
            Self::Allow => None,
            Self::Observe => Some(When::Observe),
            Self::Commit => Some(When::Commit),
            Self::Immediate => Some(When::Immediate),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Review {
    /// When an agent must take the vows. Empty is never.
    pub when: Option<Vec<Moment>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Moment {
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
    /// Whether claims are replayed at the end of a turn.
    pub background: Option<bool>,
    /// Whether a contradicted claim is sent back to the agent, once.
    pub feedback: Option<bool>,
}

/// What a replay may also have.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Sandbox {
    pub network: bool,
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
    map: D,
) -> Result<BTreeMap<String, Price>, D::Error> {
    struct Entries;
    impl<'de> serde::de::Visitor<'de> for Entries {
        type Value = BTreeMap<String, Price>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("prices by model")
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(
            self,
            mut map: A,
        ) -> Result<Self::Value, A::Error> {
            let mut prices = BTreeMap::new();
            while let Some(model) = map.next_key::<String>()? {
                if model.starts_with('_') {
                    map.next_value::<IgnoredAny>()?;
                } else {
                    prices.insert(model, map.next_value()?);
                }
            }
            Ok(prices)
        }
    }
    map.deserialize_map(Entries)
}
