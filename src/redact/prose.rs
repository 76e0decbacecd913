//! Secrets in sentences: "the password for staging is …", "use … as the token".

use super::name::Name;
use super::shape::{self, is_generated};
use super::value::{Value, is_placeholder};
use super::{Secret, is_among, place};

/// How many words may lie between a name and its secret.
const REACH: usize = 8;
const LINKS: &str = "is was are to be as now still just currently remains becomes equals of with = \
    : - – — -> => | /";
/// After a name, these start a phrase that says which one is meant.
const QUALIFIERS: &str = "for of on in at to from i we you that which here value used";

/// What a sentence may say of a password without giving it.
const PREDICATES: &str = "absent bad blank broken case-sensitive clear common complex correct \
    different fine gone good here identical incorrect insecure invalid known kept long lost \
    mandatory necessary null okay old plain plaintext present private public ready reset right \
    safe same secret secure sent set short shown simple stale strong there unique unknown unsafe \
    valid weak what where wrong written";
const PREDICATE_ENDINGS: [&str; 8] = ["ed", "ing", "ble", "ly", "ive", "ful", "less", "ary"];

pub fn find(text: &str) -> Vec<Secret<'_>> {
    let mut secrets = Vec::new();
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let sentence = Sentence { line, words: &words };
        secrets.extend((0..words.len()).filter_map(|at| sentence.secret_named_at(at)));
    }
    secrets
}

#[derive(Clone, Copy)]
struct Sentence<'a, 'b> {
    line: &'a str,
    words: &'b [&'a str],
}

impl<'a> Sentence<'a, '_> {
    fn secret_named_at(self, at: usize) -> Option<Secret<'a>> {
        let name = self.name_at(at)?;
        let text = self.following(at, name).or_else(|| self.preceding(at, name))?;
        Some(Secret { kind: name.kind(), text })
    }

    fn word(self, at: usize) -> &'a str {
        let word = self.words.get(at).copied().unwrap_or_default();
        let core = word.trim_matches(|c: char| "\"'`*(),.:;!?".contains(c));
        if core.is_empty() { word } else { core.strip_suffix("'s").unwrap_or(core) }
    }

    fn name_at(self, at: usize) -> Option<Name> {
        let (previous, word) = (self.word(at.wrapping_sub(1)), self.word(at));
        if word.eq_ignore_ascii_case("by") {
            return previous.eq_ignore_ascii_case("identified").then_some(Name::Password);
        }
        if word.eq_ignore_ascii_case("bearer") {
            return Some(Name::Key);
        }
        if !word.chars().all(|c| shape::is_identifier_char(c) || c == '-' || c == '.') {
            return None;
        }
        match Name::of(word)? {
            _ if word == "PIN" => Some(Name::Password),
            _ if word == "PASS" => None,
            _ if is_among("pass pin auth pat", word) && word != "PAT" => Some(Name::Doubtful),
            _ if is_among("key token", word) => Name::ending(&[previous, word]),
            name => Some(name),
        }
    }

    fn following(self, at: usize, name: Name) -> Option<&'a str> {
        // What follows a name and its sign is a setting, which has stricter rules.
        if self.words[at].ends_with(':') || self.word(at + 1) == "=" {
            return None;
        }
        let is_qualified = is_among(QUALIFIERS, self.word(at + 1));
        let mut is_direct = true;
        for next in at + 1..self.words.len().min(at + 2 + REACH) {
            let previous = self.words[next - 1];
            if previous.ends_with(['.', ';', '!']) || (next == at + 1 && previous.ends_with(',')) {
                break;
            }
            let is_linked = previous.ends_with(':') || is_among(LINKS, previous);
            let is_stated = previous.ends_with(':') || is_among("is was =", previous);
            if next == at + 1 || is_linked {
                let is_certain =
                    (is_direct && next == at + 1) || is_stated || (is_direct && previous == "to");
                let may_be_word = is_certain && (is_direct || is_qualified);
                if let Some(secret) =
                    self.candidate(next, name, may_be_word, is_stated && next > at + 1)
                {
                    return Some(secret);
                }
            }
            is_direct &= is_among(LINKS, self.word(next));
            if !is_direct && !is_qualified {
                break;
            }
        }
        None
    }

    /// "… as the password", "… is my token".
    fn preceding(self, at: usize, name: Name) -> Option<&'a str> {
        let is_link = |&link: &usize| {
            is_among("as is for", self.word(link))
                && (link + 1 == at || is_among("the my our your", self.word(link + 1)))
        };
        let link = (at.saturating_sub(4).max(1)..at).find(is_link)?;
        let ends_phrase = !self.words[at].ends_with(char::is_alphabetic)
            || self.words.get(at + 1).is_none_or(|next| is_among("for when and to in on", next));
        self.candidate(link - 1, name, self.word(link) != "for", false).filter(|_| ends_phrase)
    }

    /// `is_certain` when the sentence is about the secret itself, so that an id or a quoted word
    /// must be it. `is_stated` when it also says "is", so that even a bare word can be.
    fn candidate(
        self,
        at: usize,
        name: Name,
        is_certain: bool,
        is_stated: bool,
    ) -> Option<&'a str> {
        let start = place(self.line, self.words[at]).start;
        let rest = &self.line[start..];
        let value =
            Value::read(rest.strip_prefix("**").or(rest.strip_prefix('(')).unwrap_or(rest))?;
        let value = if value.is_quoted {
            value
        } else {
            Value { text: value.text.trim_end_matches([':', '?']), ..value }
        };
        let text = value.text;
        let is_setting = text.starts_with("--")
            || text.split_once('=').is_some_and(|(name, value)| {
                !value.is_empty() && name.len() > 2 && !is_generated(name) && !is_generated(text)
            });
        let is_reference = text.starts_with('#') && shape::is_digits(&text[1..]) || is_ticket(text);
        let is_short_id = shape::is_hex(text) && text.len() < 16 && name != Name::Password;
        let is_certain = is_certain && (name > Name::Doubtful || !shape::is_commit_id(text));
        if is_setting || is_reference || is_short_id || (shape::is_id(text) && !is_certain) {
            return None;
        }
        if name != Name::Password {
            let is_long =
                text.len() >= 8 && (is_generated(text) || (is_stated && !text.contains('_')));
            return (is_long && value.is_secret(name, false)).then_some(text);
        }
        let is_last = at + 1 == self.words.len() || self.words[at].ends_with(['.', ',']);
        let is_given = is_certain
            && is_stated
            && could_be_chosen(text)
            && (is_last || text.matches('-').count() > 1);
        let is_quoted = value.is_quoted && is_certain && !rest.starts_with('`');
        let is_name = text.contains('_') && !is_generated(text) && !is_stated;
        let is_number = shape::is_digits(text) && !is_certain;
        (!is_name && !is_number && value.is_secret(name, is_quoted || is_given)).then_some(text)
    }
}

/// `PROJ-123`.
fn is_ticket(text: &str) -> bool {
    text.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase())
            && number.split('-').all(shape::is_digits)
    })
}

fn could_be_chosen(word: &str) -> bool {
    let is_predicate =
        is_among(PREDICATES, word) || PREDICATE_ENDINGS.iter().any(|it| word.ends_with(it));
    word.len() >= 5 && !is_placeholder(word) && (!is_predicate || word.matches('-').count() > 1)
}
