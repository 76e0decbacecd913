//! Where a value ends, and whether it is a secret or only stands for one.

use super::name::Name;
use super::shape::{self, is_generated, is_identifier_char, is_unusual, pieces};
use super::{is_among, leading, start_of};

/// No value is followed further than this, which keeps the search linear.
pub const LONGEST: usize = 4096;
const SHORTEST_KEY: usize = 6;
const SHORTEST_DOUBTFUL: usize = 16;

const KEYWORDS: &str = "true false yes no on off none null nil undefined empty unset default auto \
    required optional redacted hidden masked omitted placeholder example todo tbd n/a inherit \
    include omit same-origin read write string str text bytes bool boolean int integer number \
    any unknown object varchar char secretstr secretstring await new env flag flags option options \
    argument parameter";

/// Words of a sentence, which a passphrase seldom has.
const SENTENCE_WORDS: &str = "a an and are at be by can cannot for from has if in is it must no \
    not of or should that the this to was when will with you your";

#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    /// The value at the start of `text`.
    pub fn read(text: &'a str) -> Option<Self> {
        let text = start_of(text, LONGEST);
        let value = match opening_quote(text) {
            Some((quote, rest)) => Self { text: quoted(rest, quote)?, is_quoted: true },
            None => Self { text: bare(text), is_quoted: false },
        };
        Some(value).filter(|value| !value.text.is_empty())
    }

    /// Where the syntax leaves no doubt that a credential stands here.
    pub fn is_literal(self) -> bool {
        !is_placeholder(self.text) && (self.is_quoted || !is_expression(self.text))
    }

    /// `may_be_word` is false where a plain word would be code or prose.
    pub fn is_secret(self, name: Name, may_be_word: bool) -> bool {
        let Self { text, .. } = self;
        if !self.is_literal() || shape::is_location(text) || shape::is_version_or_time(text) {
            return false;
        }
        if text.contains(' ') {
            return name == Name::Password && !is_sentence(text);
        }
        match name {
            Name::Password if shape::is_digits(text) => text.len() >= 4,
            Name::Password => is_unusual(text) || (may_be_word && !names_a_secret(text)),
            Name::Key | Name::Likely if shape::is_digits(text) => text.len() >= 2 * SHORTEST_KEY,
            Name::Key | Name::Likely if text.strip_prefix('#').is_some_and(shape::is_hex) => false,
            Name::Key if may_be_word => text.len() >= SHORTEST_KEY && !names_a_secret(text),
            Name::Key | Name::Likely => is_unusual(text),
            Name::Doubtful => {
                let is_name = shape::is_uuid(text) || is_cache_key(text);
                text.len() >= SHORTEST_DOUBTFUL && is_generated(text) && !is_name
            }
        }
    }
}

/// Several words and then a digest, as in `npm-linux-DIGEST`.
fn is_cache_key(text: &str) -> bool {
    text.rsplit_once('-').is_some_and(|(words, digest)| {
        words.contains('-')
            && words.split('-').all(|it| it.len() < 12 && !is_generated(it))
            && shape::is_hex(digest)
    })
}

/// The closing quote to look for, and what follows the opening one.
fn opening_quote(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(['b', 'r', '@']).unwrap_or(text);
    let pairs = [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("‘", "’")];
    pairs.into_iter().find_map(|(open, close)| Some((close, text.strip_prefix(open)?)))
}

fn quoted<'a>(rest: &'a str, quote: &str) -> Option<&'a str> {
    let line = leading(rest, |c| c != '\n' && c != '\r');
    let is_escaped = |at: usize| line[..at].ends_with('\\') && !line[..at].ends_with("\\\\");
    let end = line.match_indices(quote).map(|(at, _)| at).find(|&at| !is_escaped(at));
    let inside = end.map_or_else(|| bare(line), |end| &line[..end]);
    // In `print("password: ", x)` the quote closes a string, and opens none.
    let follows_string = inside.starts_with([' ', ',', ')', '+', ';', '.', ']', '}']);
    (!follows_string || (end.is_some() && !inside.contains(' '))).then_some(inside)
}

fn bare(text: &str) -> &str {
    let word = leading(text, |c| !c.is_whitespace() && !"\"'`".contains(c));
    // The next field of a query, a connection string or a list; or an escaped line break.
    let starts_field = |rest: &str| {
        let name = leading(rest, |c| c.is_ascii_alphabetic() || "_- ".contains(c));
        name.len() > 1 && rest[name.len()..].starts_with('=') && !is_generated(name)
    };
    let is_end = |&(at, mark): &(usize, &str)| match mark {
        "\\" => word[at + 1..].starts_with('n'),
        "<" => word[at + 1..].starts_with('/'),
        _ => starts_field(&text[at + 1..]) && (at == 0 || at > 4),
    };
    let end = word.match_indices(['&', ';', ',', '\\', '<']).find(is_end);
    let word =
        word[..end.map_or(word.len(), |(at, _)| at)].trim_end_matches([',', ';', '.', ':', '\\']);
    let unopened = |word: &str, open, close| word.ends_with(close) && !word.contains(open);
    [('(', ')'), ('{', '}'), ('[', ']')].into_iter().fold(word, |word, (open, close)| {
        if unopened(word, open, close) { word.trim_end_matches(close) } else { word }
    })
}

/// A variable, a template's slot, a keyword, or something masked already.
pub fn is_placeholder(text: &str) -> bool {
    let is_filler = text.chars().all(|c| !c.is_alphanumeric() || c == 'x' || c == 'X');
    let is_slot = [("<", '>'), ("{", '}'), ("[", ']'), ("%(", 's'), ("#{", '}'), ("(", ')')]
        .into_iter()
        .filter_map(|(open, close)| Some((text.strip_prefix(open)?, close)))
        .any(|(rest, close)| is_readable_name(rest.strip_suffix(close).unwrap_or(rest)));
    let mut words = pieces(text);
    let is_instruction = words.next().is_some_and(|it| is_among("your insert replace enter", it))
        && words.next().is_some_and(|it| !shape::is_digits(it));
    let is_dos_variable = text.strip_prefix('%').and_then(|it| it.strip_suffix(['%', 's']));
    is_filler
        || is_slot
        || is_dos_variable
            .is_some_and(|it| it.is_empty() || (text.ends_with('%') && is_readable_name(it)))
        || is_variable(text)
        || (is_instruction && !is_generated(text))
        // Also the first of several rules for a form's field: `required|min:8`.
        || is_among(KEYWORDS, leading(text, |c| c != '|'))
        || ["[REDACTED", "{{", "${", "***", "…"].iter().any(|mark| text.contains(mark))
        || text.ends_with("...")
}

/// `$TOKEN`, `$1`, `$(cat file)` and `$env:TOKEN`; not `$9xKq2!v`.
fn is_variable(text: &str) -> bool {
    text.trim_start_matches('\\').strip_prefix('$').is_some_and(|rest| {
        let name = leading(rest, is_identifier_char);
        let is_capitals = name == name.to_ascii_uppercase();
        let after = &rest[name.len()..];
        match name {
            "" => after
                .strip_prefix('(')
                .is_some_and(|it| is_readable_name(leading(it, |c| c != ')'))),
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => rest.len() == 1,
            _ if after.is_empty() => is_capitals || is_readable_name(name),
            _ => after.starts_with(['/', ':', '-', '[', '.']) && is_readable_name(name),
        }
    })
}

fn is_readable_name(text: &str) -> bool {
    let fits = |c: char| c.is_alphanumeric() || " _-.:/|!<>()[]\"'".contains(c);
    text.chars().all(fits)
        && !is_generated(text)
        && pieces(text).all(|it| it.len() < 2 || !shape::is_digits(it))
}

/// Code that fetches or declares a secret: `getenv(…)`, `self.token`, `&str`, `Option<String>`.
fn is_expression(text: &str) -> bool {
    let path = text.trim_start_matches(['&', '*', '!', '@', ':', '(']);
    let head = leading(path, is_identifier_char);
    let rest = &path[head.len()..];
    let is_code = |it: &str| {
        let marks = if it.contains('(') { ".:,?!-<>()[]=" } else { ".:,?!-<>()[]" };
        it.chars().all(|c| is_identifier_char(c) || marks.contains(c))
    };

    let member = [".", "?.", "::", "->"].iter().find_map(|it| rest.strip_prefix(it));
    let is_name = |it: &str| it.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let is_call = rest.trim_start_matches('!').starts_with(['(', '[', '<']);
    let is_access = member.is_some_and(is_name) && (!is_unusual(text) || has_readable_member(rest));
    let is_borrowed = rest.is_empty() && path.len() < text.len() && !is_unusual(head);
    is_name(head) && is_readable(head) && is_code(rest) && (is_call || is_access || is_borrowed)
}

/// As in `.next_token2()` or `.env.API_KEY_2`, where digits say nothing.
fn has_readable_member(rest: &str) -> bool {
    rest.contains(['(', '[', '_']) && is_readable(leading(rest, |c| c != '('))
}

/// Names in code abbreviate freely, but seldom mix their cases at random.
fn is_readable(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_uppercase()) || !is_generated(name)
}

/// `GITHUB_TOKEN`, or the bare `password`: the name of the place where the secret is.
fn names_a_secret(text: &str) -> bool {
    let is_variable =
        text.contains('_') && text.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    (is_variable && Name::of(text).is_some()) || is_among("password passwd pwd", text)
}

pub fn is_sentence(text: &str) -> bool {
    let mut words = text.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.any(|word| is_among(SENTENCE_WORDS, word) || is_among("password passwords", word))
}

pub fn is_passphrase(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_ascii_lowercase() || c == ' ');
    is_plain && text.split(' ').count() >= 4 && !is_sentence(text)
}
