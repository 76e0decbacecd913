//! One rule on commands, as `docs/gate.md` publishes it.

mod discard;
mod effect;
mod pattern;
mod scene;
mod statement;

use serde::Deserialize;

use super::Action;
use crate::shell::{Arguments, Invocation, wildcard};
use effect::Effect;
use pattern::Pattern;
pub(super) use scene::Scene;

/// Matches a command that one of `commands` fits and none of `except`, where every other condition
/// that is given holds.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Rule {
    /// The name by which `disable` turns it off.
    pub id: String,
    pub action: Action,
    commands: Vec<Pattern>,
    #[serde(default)]
    except: Vec<Pattern>,
    /// Patterns of which one fits a statement that the command is given, and none after a `!`.
    #[serde(default)]
    statements: Vec<String>,
    /// Something that the command would do.
    effect: Option<Effect>,
    /// Patterns of which one fits the command's target. An unknown target fits them all.
    #[serde(default)]
    targets: Vec<String>,
    pub reason: String,
    /// A command to suggest instead.
    pub safer: Option<String>,
    /// Commands that it `matches`, and commands that it `spares`.
    #[cfg(test)]
    #[serde(default)]
    pub examples: std::collections::BTreeMap<String, Vec<String>>,
}

/// Why a rule matches.
#[derive(Default)]
pub(super) struct Grounds {
    pub because: String,
    /// A digest of the work that would be lost, so that a yes does not stretch to later work.
    pub stake: Option<String>,
}

impl Grounds {
    fn new(because: impl Into<String>) -> Self {
        Self { because: because.into(), stake: None }
    }
}

impl Rule {
    pub(super) fn grounds(
        &self,
        command: &Invocation,
        arguments: &Arguments,
        scene: &Scene,
    ) -> Option<Grounds> {
        let fits = |pattern: &&Pattern| pattern.fits(command, arguments);
        let pattern = self.commands.iter().find(fits)?;
        if self.except.iter().any(|it| fits(&it)) {
            return None;
        }
        let mut grounds = Grounds::new(format!("`{}` fits `{}`", command.line(), pattern.as_str()));
        if !self.statements.is_empty() {
            let statement = statement::given_to(command).find(|it| self.names(it))?;
            grounds.because += &format!(", with the statement `{statement}`");
        }
        if let Some(effect) = self.effect {
            let found = effect.of(command, arguments, scene)?;
            grounds =
                Grounds { because: format!("{}, and {}", grounds.because, found.because), ..found };
        }
        Some(grounds)
    }

    pub(super) fn aims_at(&self, target: Option<&str>) -> bool {
        let fits = |target| self.targets.iter().any(|it| wildcard::matches(it, target));
        self.targets.is_empty() || target.is_none_or(fits)
    }

    /// The words without which it cannot match.
    pub(super) fn keywords(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().flat_map(Pattern::keywords)
    }

    fn names(&self, statement: &str) -> bool {
        let fits = |pattern: &str| wildcard::matches(&pattern.to_lowercase(), statement);
        let mut exceptions = self.statements.iter().filter_map(|it| it.strip_prefix('!'));
        self.statements.iter().any(|it| fits(it)) && !exceptions.any(fits)
    }
}
