//! Secrets in sentences: "the password for staging is …", "use … as the token".

use super::name::Name;
use super::shape::{self, is_generated};
use super::value::{Value, is_passphrase, is_placeholder};
use super::{Secret, around, is_among, leading, place, start_of};

/// How many words may lie between a name and its secret.
const REACH: usize = 8;
const LINKS: &str = "is was are to be will should has been set changed reset as now still just \
    currently remains becomes equals of with = : - – — -> => | /";
/// After a name, these start a phrase that says which one is meant.
const QUALIFIERS: &str = "for of on in at to from i we you that which here value used";

/// What a sentence may say of a password without giving it.
const PREDICATES: &str = "absent bad blank broken case-sensitive clear common complex correct \
    different fine gone good here identical incorrect insecure invalid known kept long lost \
    mandatory necessary null okay old plain plaintext present private public ready reset right \
    safe same secret secure sent set short shown simple stale strong there unique unknown unsafe \
    valid weak what where wrong written current equal global local longer random shorter similar \
    standard static stronger weaker given taken chosen";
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

/// How firmly a sentence ties a word to the name of a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    /// "the token of …", which may as well be an id.
    Loose,
    /// "the token …", "set the token to …".
    Close,
    /// "the token is …", where even a plain word can be it.
    Stated,
}

#[derive(Clone, Copy)]
struct Sentence<'a, 'b> {
    line: &'a str,
    words: &'b [&'a str],
}

impl<'a> Sentence<'a, '_> {
    fn secret_named_at(self, at: usize) -> Option<Secret<'a>> {
        if let Some(text) = self.login(at) {
            return Some(Secret { kind: "secret", text });
        }
        let name = self.name_at(at)?;
        let text = self
            .passphrase(at)
            .or_else(|| self.following(at, name))
            .or_else(|| self.preceding(at, name))?;
        Some(Secret { kind: "secret", text })
    }

    /// "log in with admin / …", "the credentials are admin / …".
    fn login(self, at: usize) -> Option<&'a str> {
        let back = |steps: usize| self.word(at.wrapping_sub(steps));
        if back(1) != "/" {
            return None;
        }
        let is_login = |steps| {
            is_among("login creds credentials", back(steps))
                || (back(steps) == "in" && is_among("log logged sign signed", back(steps + 1)))
        };
        let is_named = is_login(3) || (is_among("with as using is are", back(3)) && is_login(4));
        is_named
            .then(|| self.candidate(at, Name::Password, Link::Loose))?
            .filter(|it| it.len() >= 8)
    }

    fn word(self, at: usize) -> &'a str {
        let word = self.words.get(at).copied().unwrap_or_default();
        let core = word.trim_matches(|c: char| "\"'`*(),.:;!?".contains(c));
        if core.is_empty() { word } else { core.strip_suffix("'s").unwrap_or(core) }
    }

    fn name_at(self, at: usize) -> Option<Name> {
        let (previous, word) = (self.word(at.wrapping_sub(1)), self.word(at));
        if word.eq_ignore_ascii_case("by") {
            // SQL's `IDENTIFIED [WITH PLUGIN] BY`.
            let is_sql = |back| self.word(at.wrapping_sub(back)).eq_ignore_ascii_case("identified");
            return (is_sql(1) || is_sql(3)).then_some(Name::Password);
        }
        // npm's `//HOST/:_authToken`.
        let word = word.rsplit("/:").next().unwrap_or(word);
        if word.eq_ignore_ascii_case("bearer") {
            return Some(Name::Key);
        }
        if !word.chars().all(|c| shape::is_identifier_char(c) || c == '-' || c == '.') {
            return None;
        }
        match Name::of(word)? {
            _ if word == "PIN" => Some(Name::Password),
            _ if word == "PASS" => None,
            _ if is_among("pass pin auth pat seed", word) && word != "PAT" => Some(Name::Doubtful),
            _ if is_among("key token", word) => Name::ending(&[previous, word]),
            name => Some(name),
        }
    }

    fn passphrase(self, at: usize) -> Option<&'a str> {
        let rest = start_of(around(self.line, self.words[at]).1, 200).strip_prefix(" is ")?;
        let phrase = leading(rest, |c| c.is_alphabetic() || c == ' ').trim_end();
        let is_given = is_passphrase(phrase) && !phrase.split(' ').any(has_predicate_ending);
        Some(phrase).filter(|_| is_given && self.word(at).eq_ignore_ascii_case("passphrase"))
    }

    fn following(self, at: usize, name: Name) -> Option<&'a str> {
        // What follows a name and its sign is a setting, which has stricter rules.
        if self.words[at].ends_with(':') || self.word(at + 1) == "=" {
            return None;
        }
        let has_aside = self.words.get(at + 1).is_some_and(|next| next.starts_with('('));
        let is_qualified = has_aside || is_among(QUALIFIERS, self.word(at + 1));
        let mut is_direct = true;
        for next in at + 1..self.words.len().min(at + 2 + REACH) {
            let previous = self.words[next - 1];
            if previous.ends_with(['.', ';', '!']) || !(is_direct || is_qualified) {
                break;
            }
            let link = match previous {
                _ if next == at + 1 && previous.ends_with(',') => Some(Link::Loose),
                _ if previous.ends_with(':') || is_among("is was are be =", previous) => {
                    Some(Link::Stated)
                }
                _ if next == at + 1 || (is_direct && previous == "to") => Some(Link::Close),
                _ => is_among(LINKS, previous).then_some(Link::Loose),
            };
            if let Some(secret) = link.and_then(|link| self.candidate(next, name, link)) {
                return Some(secret);
            }
            is_direct &= is_among(LINKS, self.word(next));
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
        let how = if self.word(link) == "for" { Link::Loose } else { Link::Close };
        self.candidate(link - 1, name, how).filter(|_| ends_phrase)
    }

    fn candidate(self, at: usize, name: Name, link: Link) -> Option<&'a str> {
        let rest = &self.line[place(self.line, self.words[at]).start..];
        let mut value =
            Value::read(rest.strip_prefix("**").or(rest.strip_prefix('(')).unwrap_or(rest))?;
        if !value.is_quoted {
            value.text = value.text.trim_end_matches('?');
        }
        let text = value.text;
        let is_secret = match name {
            _ if is_reference(text) || (link == Link::Loose && shape::is_id(text)) => false,
            Name::Password if link != Link::Stated && is_identifier(text) => false,
            Name::Password => {
                let is_quoted = value.is_quoted && link != Link::Loose && !rest.starts_with('`');
                let is_given =
                    link == Link::Stated && self.ends_clause(at) && could_be_chosen(text);
                let is_phrase = link != Link::Loose && text.matches('-').count() > 2;
                value.is_secret(name, is_quoted || is_given || is_phrase)
            }
            Name::Doubtful if shape::is_commit_id(text) => false,
            _ if text.len() < if shape::is_hex(text) { 16 } else { 8 } => false,
            _ => (is_generated(text) || link == Link::Stated) && value.is_secret(name, false),
        };
        is_secret.then_some(text)
    }

    fn ends_clause(self, at: usize) -> bool {
        self.words[at].ends_with(['.', ','])
            || self.words.get(at + 1).is_none_or(|next| is_among("and but so please", next))
    }
}

/// A flag, a setting, `#12` or `PROJ-123`.
fn is_reference(text: &str) -> bool {
    let is_setting = text.split_once('=').is_some_and(|(name, value)| {
        !value.is_empty() && name.len() > 2 && !is_generated(name) && !is_generated(text)
    });
    let is_ticket = text.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|it| it.is_ascii_uppercase()) && number.split('-').all(shape::is_digits)
    });
    let is_number = text.strip_prefix('#').is_some_and(shape::is_digits);
    text.starts_with("--") || is_setting || is_ticket || is_number
}

/// `OAuth2Provider` or `user_2`, which a sentence about passwords may well mention.
fn is_identifier(text: &str) -> bool {
    let has_inner_digit =
        text.contains(|c: char| c.is_ascii_digit()) && text.ends_with(char::is_alphabetic);
    text.chars().all(shape::is_identifier_char)
        && !is_generated(text)
        && (has_inner_digit || text.contains('_'))
}

fn has_predicate_ending(word: &str) -> bool {
    PREDICATE_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

fn could_be_chosen(word: &str) -> bool {
    let is_predicate = is_among(PREDICATES, word) || has_predicate_ending(word);
    word.len() >= 5 && !is_placeholder(word) && (!is_predicate || word.matches('-').count() > 1)
}
