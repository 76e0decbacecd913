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
    /// The turns before this one left nothing to commit, unless they edited a file.
    #[serde(default)]
    settled: usize,
    pub(super) stated: Option<String>,
}

/// An edit of a file in some checkout.
pub(super) struct Edit {
    pub turn: usize,
    /// Whether it is part of the work that an intent is sought for.
    pub is_here: bool,
}

struct Prompt<'a> {
    turn: usize,
    text: &'a str,
    /// `None` if it led to no edit.
    led_here: Option<bool>,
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

    /// Notes that the turn before this one finished its work without a new commit, as a rebase does.
    pub(super) fn settle(&mut self) {
        self.settled = self.turns.saturating_sub(1);
    }

    /// What the work since turn `since` is for: what was stated, or else the first telling prompt
    /// that was not spent on other work.
    pub(super) fn since(&self, since: usize, edits: &[Edit]) -> Option<(&str, IntentSource)> {
        let is_open = |it: &Prompt| it.turn >= self.settled || it.led_here == Some(true);
        let recent = || self.prompts(edits).filter(|it| it.turn >= since && is_open(it));
        let telling = recent().find(|it| it.led_here != Some(false)).or_else(|| recent().last());
        let prompt = telling.map(|it| it.text).or(self.opening.as_deref().filter(|_| since == 0));
        let stated = self.stated.as_deref().map(|it| (it, IntentSource::Stated));
        stated.or(prompt.map(|it| (it, IntentSource::Prompt)))
    }

    /// The last prompt that led to an edit here, where none since turn `since` can have.
    pub(super) fn left_over(&self, since: usize, edits: &[Edit]) -> Option<&str> {
        let is_explained = self.stated.is_some()
            || self.prompts(edits).any(|it| it.turn >= since && it.led_here != Some(false));
        let last = self.prompts(edits).filter(|it| it.led_here == Some(true)).last();
        last.filter(|_| !is_explained).map(|it| it.text)
    }

    fn prompts<'a>(&'a self, edits: &[Edit]) -> impl Iterator<Item = Prompt<'a>> {
        let ends = self.telling.iter().skip(1).map(|it| it.0).chain([usize::MAX]);
        self.telling.iter().zip(ends).map(move |((turn, text), end)| {
            let own = edits.iter().filter(|it| (*turn..end).contains(&it.turn));
            let led_here = own.map(|it| it.is_here).reduce(|a, b| a || b);
            Prompt { turn: *turn, text, led_here }
        })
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
