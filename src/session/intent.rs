//! What a session's work is for.

use serde::{Deserialize, Serialize};

use crate::redact::Redactor;
use crate::text;

const MAX_INTENT_CHARS: usize = 200;
/// A prompt with fewer says no more than "go on".
const TELLING_WORDS: usize = 3;
const KEPT_PROMPTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntentSource {
    Prompt,
    Stated,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Intents {
    turns: usize,
    /// The first prompt, telling or not.
    opening: Option<String>,
    /// Each with its turn, counting from 0.
    telling: Vec<(usize, String)>,
    pub(super) stated: Option<String>,
}

impl Intents {
    /// One for each turn.
    pub fn len(&self) -> usize {
        self.turns
    }

    pub(super) fn begin_turn(&mut self, prompt: Option<String>) {
        self.opening = self.opening.take().or(prompt.clone());
        let telling = prompt.filter(|it| it.split(' ').count() >= TELLING_WORDS);
        self.telling.extend(telling.map(|prompt| (self.turns, prompt)));
        if self.telling.len() > KEPT_PROMPTS {
            // The first one stands for a session that has not committed yet.
            self.telling.remove(1);
        }
        self.turns += 1;
    }

    /// What the work since turn `since` is for: what was stated, or else the first telling prompt.
    pub(super) fn since(&self, since: usize) -> Option<(&str, IntentSource)> {
        let telling = self.telling.iter().find(|(turn, _)| *turn >= since).map(|(_, it)| it);
        let prompt = telling.or(self.opening.as_ref().filter(|_| since == 0));
        let stated = self.stated.as_deref().map(|it| (it, IntentSource::Stated));
        stated.or(prompt.map(|it| (it.as_str(), IntentSource::Prompt)))
    }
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
