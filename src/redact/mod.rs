//! Masks secrets in text that is about to be stored or shown.
//!
//! This runs in hooks, where compiling a pattern costs more than all the rest, so the built-in
//! finders are plain scanners.

mod commands;
mod custom;
mod keys;
mod name;
mod prose;
pub mod python;
mod settings;
mod shape;
mod tokens;
mod urls;
mod value;

use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::error::Result;
use custom::Rule;

/// Where two find the same secret, the earlier one names it.
const FINDERS: [fn(&str) -> Vec<Secret<'_>>; 7] = [
    keys::find,
    tokens::of_vendors,
    urls::find,
    commands::find,
    settings::find,
    prose::find,
    tokens::unlabelled,
];

struct Secret<'a> {
    kind: &'static str,
    /// A slice of the text that was searched.
    text: &'a str,
}

/// The built-in rules, and the user's and the repository's own.
#[derive(Debug, Default)]
pub struct Redactor {
    custom: Vec<Rule>,
}

impl Redactor {
    /// A file that cannot be used is an error: going on would store what it was meant to mask.
    pub fn load(rule_files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut custom = Vec::new();
        for path in rule_files {
            custom.extend(Rule::read_all(path.as_ref())?);
        }
        Ok(Self { custom })
    }

    pub fn text(&self, text: &str) -> String {
        mask(&self.custom.iter().fold(text.to_owned(), |text, rule| rule.apply(text)))
    }

    /// Masks every string in a document.
    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }
}

fn mask(text: &str) -> String {
    let secrets = FINDERS.iter().flat_map(|find| find(text));
    let mut places: Vec<_> = secrets.map(|it| (place(text, it.text), it.kind)).collect();
    places.sort_by_key(|(place, _)| place.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (place, kind) in places {
        if place.start >= done {
            masked.extend([&text[done..place.start], "[REDACTED:", kind, "]"]);
        }
        done = done.max(place.end);
    }
    masked + &text[done..]
}

/// Where a slice of `text` lies in it.
fn place(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// What comes before and after a slice of `text`.
fn around<'a>(text: &'a str, part: &str) -> (&'a str, &'a str) {
    let place = place(text, part);
    (&text[..place.start], &text[place.end..])
}

/// The longest start of `text` whose characters all fit.
fn leading(text: &str, fits: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !fits(c)).unwrap_or(text.len())]
}

/// The longest end of `text` whose characters all fit.
fn trailing(text: &str, fits: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(fits).len()..]
}

/// The runs of characters that fit.
fn runs(text: &str, fits: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |c| !fits(c)).filter(|run| !run.is_empty())
}

/// Whether a list of words, set apart by spaces, holds this one in any case.
fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests;
