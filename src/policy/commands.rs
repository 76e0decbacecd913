//! Rules on parsed commands, applied to everything that a script would run.

use std::path::Path;

use serde::Deserialize;

use super::rule::Rule;
use super::{Action, Objection};
use crate::env::Env;
use crate::shell::{Invocation, Script};

/// Deserializes from the list under a policy's `rules`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Rules {
    pub(super) rules: Vec<Rule>,
}

/// An objection, with what led to it.
#[derive(Debug)]
pub struct Match {
    pub objection: Objection,
    pub because: String,
}

pub fn read(text: &str, cwd: &Path, env: &Env, _wrappers: &[String]) -> Script {
    Script::read(text, cwd, env)
}

pub fn target(_invocation: &Invocation, _env: &Env) -> Option<String> {
    None
}

impl Rules {
    pub fn built_in() -> Self {
        #[derive(Deserialize)]
        struct File {
            rules: Rules,
        }
        let file = serde_json::from_str::<File>(include_str!("../../policy.json"));
        file.expect("a test reads it").rules
    }

    pub fn extend(&mut self, layer: Self) {
        self.rules.extend(layer.rules);
    }

    pub fn disable(&mut self, ids: &[String]) {
        self.rules.retain(|rule| !ids.contains(&rule.id));
    }

    pub fn ids(&self) -> Vec<String> {
        self.rules.iter().map(|rule| rule.id.clone()).collect()
    }

    pub fn matches(&self, script: &Script, _cwd: &Path, env: &Env) -> Vec<Match> {
        let explained =
            |objection: Objection| Match { because: objection.covers.clone(), objection };
        self.judge(script, env).into_iter().map(explained).collect()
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
