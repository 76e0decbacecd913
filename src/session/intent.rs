//! What a session's work is for.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::git::Repo;
use crate::redact::Redactor;
use crate::text;

const MAX_INTENT_CHARS: usize = 200;
/// A prompt with fewer says little more than "go on".
const TELLING_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntentSource {
    Prompt,
    /// By a person, and so the only kind that is published unasked.
    Stated,
    /// Stated by the agent.
    Agent,
}

/// What a ledger's prompts and statements add up to.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Intents {
    turns: usize,
    /// The first telling prompt, or else the first.
    opening: Option<String>,
    stated: Option<String>,
    #[serde(default)]
    statement: Statement,
}

/// Where an intent was stated, and by whom.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Statement {
    /// The common git folder. `None` is everywhere.
    pub repository: Option<PathBuf>,
    pub by_agent: bool,
}

impl Intents {
    /// One for each turn.
    pub fn len(&self) -> usize {
        self.turns
    }

    pub(super) fn begin_turn(&mut self, prompt: Option<String>) {
        let rank = |prompt: &Option<String>| prompt.as_deref().map(is_telling);
        if rank(&prompt) > rank(&self.opening) {
            self.opening = prompt;
        }
        self.turns += 1;
    }

    pub(super) fn state(&mut self, intent: String, statement: Statement) {
        (self.stated, self.statement) = (Some(intent), statement);
    }

    pub(super) fn stated_in(&self, repo: &Repo) -> Option<(String, IntentSource)> {
        let Statement { repository, by_agent } = &self.statement;
        if repository.as_deref().is_some_and(|it| it != repo.common_dir()) {
            return None;
        }
        let source = if *by_agent { IntentSource::Agent } else { IntentSource::Stated };
        Some((self.stated.clone()?, source))
    }

    /// What the session as a whole is for.
    pub fn overall(&self) -> Option<&str> {
        self.stated.as_deref().or(self.opening.as_deref())
    }
}

pub(super) fn is_telling(prompt: &str) -> bool {
    prompt.split(' ').count() >= TELLING_WORDS
}

/// The first line of a prompt, unless it is a command to the client.
pub fn intent_of(prompt: &str, redactor: &Redactor) -> Option<String> {
    let line = prompt.lines().map(text::one_line).find(|line| !line.is_empty())?;
    (!line.starts_with(['/', '!', '<'])).then(|| as_intent(&line, redactor))
}

/// Masked before it is cut, or half a secret could be left.
pub fn as_intent(words: &str, redactor: &Redactor) -> String {
    text::head(&redactor.text(&text::one_line(words)), MAX_INTENT_CHARS)
}
