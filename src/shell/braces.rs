//! Brace expansion: `a{b,c}` is `ab ac`.

use std::borrow::Cow;

use super::Word;
use super::expand::QUOTED;

const MAX_ALTERNATIVES: usize = 1024;
/// A longer word is not expanded, since each alternative would be as long.
const MAX_WORD_BYTES: usize = 4096;

/// The parser cuts a word that starts with a list at its first quote, backslash or substitution.
/// So each such word is given a start that expands to nothing.
pub(super) fn protect_lists(script: &str) -> Cow<'_, str> {
    if !script.contains('{') {
        return script.into();
    }
    let mut protected = String::with_capacity(script.len());
    for word in script.split_inclusive(|c: char| c.is_whitespace() || ";|&(".contains(c)) {
        let starts_list = word.starts_with('{') && word.contains([',', '"', '\'', '\\']);
        protected.extend(starts_list.then_some(QUOTED));
        protected += word;
    }
    protected.into()
}

pub(super) fn expand(text: &str) -> Vec<String> {
    if text.len() > MAX_WORD_BYTES {
        return vec![Word::unknown().0];
    }
    let (mut pending, mut done) = (vec![text.to_owned()], Vec::new());
    while let Some(text) = pending.pop() {
        match innermost_list(&text) {
            _ if pending.len() + done.len() > MAX_ALTERNATIVES => {
                done.push(Word::unknown().0);
            }
            Some((before, list, after)) => {
                pending.extend(list.rsplit(',').map(|item| format!("{before}{item}{after}")));
            }
            None => done.push(text),
        }
    }
    done
}

fn innermost_list(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('}').find_map(|(close, _)| {
        let (before, list) = text[..close].rsplit_once('{')?;
        list.contains(',').then_some((before, list, &text[close + 1..]))
    })
}
