//! From a shell command to the gate's decision. The rules are data, in `policy.json`.

mod rule;

use serde::{Deserialize, Serialize};

use crate::env::Env;
use crate::shell::Script;
use rule::Rule;

/// In rising order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Ask,
    Deny,
}

/// Why a command may not simply run.
#[derive(Debug, Serialize)]
pub struct Objection {
    pub action: Action,
    pub rule: String,
    pub reason: String,
    pub safer: Option<String>,
}

#[derive(Deserialize)]
pub struct Policy {
    rules: Vec<Rule>,
}

impl Policy {
    pub fn built_in() -> Self {
        serde_json::from_str(include_str!("../../policy.json")).expect("a test reads it")
    }

    /// The strictest objection, and of equals the first.
    pub fn judge(&self, script: &Script, env: &Env) -> Option<Objection> {
        let broken = |rule: &&Rule| script.invocations.iter().any(|it| rule.matches(it, env));
        let strictest = self.rules.iter().filter(broken).rev().max_by_key(|rule| rule.action);
        strictest.map(Rule::objection).or_else(|| self.suspect(script))
    }

    /// Unreadable text asks only if it names something that a rule is about.
    fn suspect(&self, script: &Script) -> Option<Objection> {
        let mut words =
            script.unreadable.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let word = words.find(|&word| self.rules.iter().any(|rule| rule.keyword() == word))?;
        Some(Objection {
            action: Action::Ask,
            rule: "unreadable".into(),
            reason: format!("part of this command cannot be read, and it mentions `{word}`"),
            safer: None,
        })
    }
}

#[cfg(test)]
mod tests;
