//! Rules on parsed commands, applied to everything that a script would run.

use serde::Deserialize;

use super::rule::Rule;
use super::{Action, Objection};
use crate::env::Env;
use crate::shell::Script;

#[derive(Deserialize)]
pub struct Rules {
    pub(super) rules: Vec<Rule>,
}

impl Rules {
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
            finding: "run a command that cannot be read".into(),
            covers: script.unreadable.join(" "),
        })
    }
}
