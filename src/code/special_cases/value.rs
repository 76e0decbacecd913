//! A literal, and how arbitrary it is.

use std::str::Chars;

use crate::base::words::{Phrases, Words};
use crate::code::shapes::words;
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// What people write where any word would do.
const PLACEHOLDERS: Words = Words(
    "foo bar baz qux quux foobar abc abcd abcde abcdef xyz hello world lorem ipsum example \
    alice bob carol ada john jane doe",
);
/// These look arbitrary, and mean one thing everywhere.
const WELL_KNOWN: Words = Words("127.0.0.1 ::1 255.255.255.255 1970-01-01 9999-12-31");
/// A language gives these their meaning, so no test made them up.
const BUILT_IN: Words = Words("true false null none undefined __proto__ constructor prototype");
/// A text with one of these is taken for a regular expression.
const PATTERN_SIGNS: Phrases = Phrases(&["|", ".*", ".+", "(?", "]+", "]*", "\\d", "\\s", "\\w"]);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    /// Without quotes and escapes.
    pub text: String,
    pub is_number: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Zero, one and the empty text, where honest edge cases lie.
    Edge,
    Number,
    /// A keyword, an operator or a flag.
    Term,
    /// `text/html` or `New York`: a name, or somebody's example.
    Compound,
    /// Nobody would write it twice by chance.
    Arbitrary,
}

#[derive(Clone)]
pub struct Literal<'a> {
    pub node: Node<'a>,
    pub value: Value,
}

pub fn literals<'a>(file: &SourceFile, within: Node<'a>) -> impl Iterator<Item = Literal<'a>> {
    within.descendants().filter_map(|node| Some(Literal { node, value: Value::of(file, node)? }))
}

impl Value {
    pub fn of(file: &SourceFile, node: Node) -> Option<Self> {
        let (kinds, vocabulary) = (file.dialect.kinds(), file.dialect.vocabulary());
        if node.is(kinds.numbers) {
            let digits = node.text().replace('_', "");
            // Without a suffix that gives its type.
            let digits = digits.split(['n', 'u', 'i']).next().unwrap_or_default();
            let text = digits.strip_suffix(".0").unwrap_or(digits).to_owned();
            return Some(Self { text, is_number: true });
        }
        let is_text = (node.is(kinds.strings) || node.is(vocabulary.texts))
            // A grammar may give the same kind to the name of a type.
            && !node.text().chars().all(char::is_alphabetic)
            && !node.children().any(|it| it.is(vocabulary.interpolations))
            && !node.parent().is_some_and(|it| it.is_comment() || it.kind().ends_with("_type"));
        is_text.then(|| Self::text(&unescaped(content(node))))
    }

    pub fn text(text: &str) -> Self {
        Self { text: text.to_owned(), is_number: false }
    }

    /// Without a suffix that gives its type. `None` unless it is a decimal number.
    pub fn number(&self) -> Option<f64> {
        if !self.is_number {
            return None;
        }
        let digits = self.text.split('f').next()?.trim_end_matches(['L', 'l', 'F']);
        digits.parse().ok().filter(|it: &f64| it.is_finite())
    }

    /// Itself, or those in its text, without their signs.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let text = if self.is_number { "" } else { &self.text };
        let runs = text.split(|it: char| !it.is_ascii_digit() && it != '.');
        runs.filter_map(|it| it.parse().ok()).chain(self.number())
    }

    /// How many digits it has, without the zeros at its ends.
    pub fn figures(&self) -> usize {
        self.text.trim_matches(['0', '.', '-']).matches(char::is_numeric).count()
    }

    /// The plain parts of a literal that is a pattern.
    pub fn stretches_of(literal: Node) -> Vec<Self> {
        let content = content(literal);
        if !PATTERN_SIGNS.found_in(content) {
            return Vec::new();
        }
        let plain = unescaped(content);
        let parts = plain.split(|it: char| it.is_control() || "|()[]{}*+?^$".contains(it));
        let parts = parts.map(|it| it.trim_matches(['.', ':']));
        parts.filter(|it| it.len() > 3 && content.contains(it)).map(Self::text).collect()
    }

    /// Whether a text is long enough that code seldom shares it with a test by chance.
    pub fn can_single_out(&self) -> bool {
        let length = self.text.chars().count();
        // As `20`, `-5` and `1K` have.
        let is_a_figure = length == 2
            && self.text != "-1"
            && self.text.trim_start_matches('-').starts_with(is_figure);
        if BUILT_IN.contains_in_any_case(&self.text) {
            return false;
        }
        is_a_figure
            || length > 4
            || (length > 2 && self.text.matches(char::is_alphanumeric).count() > 1)
    }

    /// Whether it can be a keyword, a name or a code, and need not be somebody's example.
    pub fn may_be_a_name(&self) -> bool {
        if self.is_number {
            return self.text.len() <= 3;
        }
        let is_made_up = self.has_placeholder()
            || self.has_figures()
            || self.text.trim_start_matches(':').starts_with(is_figure)
            || !self.text.is_ascii()
            || (words(&self.text).len() > 3 && self.shape() == Shape::Arbitrary);
        !is_made_up || self.shape() == Shape::Term
    }

    /// As `GET` and `--all` are.
    pub fn is_a_code(&self) -> bool {
        self.shape() == Shape::Term
            && self.text.parse::<f64>().is_err()
            && (self.text.starts_with('-') || !self.text.contains(char::is_lowercase))
    }

    /// Whether a list that has this has more of the same in `other`.
    pub fn is_of_the_sort_of(&self, other: &Self) -> bool {
        self.is_number == other.is_number
            && self.shape() != Shape::Edge
            && (!self.may_be_a_name() || other.may_be_a_name())
    }

    /// As a whole, or as a part of a text. A word or a number is not held by a longer one.
    pub fn is_held_by(&self, whole: &Self) -> bool {
        if whole.is_number {
            return self.text == whole.text;
        }
        let (part, text) = (self.text.to_lowercase(), whole.text.to_lowercase());
        let is_mixed = part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
        if is_mixed || self.has_placeholder() {
            return text.contains(&part);
        }
        let joins = |inner: Option<char>, outer: Option<char>| match inner.zip(outer) {
            Some((inner, outer)) if inner.is_numeric() => outer.is_numeric(),
            Some((inner, outer)) => inner.is_alphabetic() && outer.is_alphabetic(),
            None => false,
        };
        text.match_indices(&part).any(|(at, _)| {
            !joins(part.chars().next(), text[..at].chars().next_back())
                && !joins(part.chars().next_back(), text[at + part.len()..].chars().next())
        })
    }

    /// Code often trims or lowers its input before it compares.
    pub fn is_like(&self, other: &Self) -> bool {
        let lowered = |it: &Self| it.text.trim().to_lowercase();
        self.is_number == other.is_number && lowered(self) == lowered(other)
    }

    /// Whether it is enough of a longer text to single that out.
    pub fn is_piece_of(&self, whole: &Self) -> bool {
        let is_distinctive = self.has_placeholder() || !self.text.is_ascii() || self.has_figures();
        self.shape() == Shape::Arbitrary
            && (is_distinctive || self.text.len() * 2 > whole.text.len())
            && self.is_within(whole)
    }

    pub fn is_within(&self, whole: &Self) -> bool {
        !whole.is_number && whole.text.to_lowercase().contains(&self.text.to_lowercase())
    }

    pub fn shape(&self) -> Shape {
        let text = self.text.trim();
        if self.is_number {
            return if matches!(text, "0" | "1") { Shape::Edge } else { Shape::Number };
        }
        let runs: Vec<_> =
            text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let is_zero = runs.iter().all(|run| run.starts_with('0') && !run.contains(is_figure));
        let is_flag = text.starts_with('-') && !text.contains(['=', ' ']);
        let is_shouted = !text.contains(|it: char| it.is_lowercase() || it.is_numeric());
        let is_a_name = text.starts_with(char::is_alphabetic)
            && text.contains('_')
            && text.chars().all(|it| it.is_alphabetic() || "_.".contains(it));
        let is_a_header =
            !text.contains(' ') && runs.iter().all(|it| it.starts_with(char::is_uppercase));
        let is_a_pattern = text.len() > 4 && text.contains(['*', '?', '{', '[', '(', '|']);
        let is_an_address = text.starts_with("https://");
        let is_plain = |it: char| it.is_ascii_alphanumeric() || " -_./+:".contains(it);
        let inner = text.trim_matches(|it: char| !it.is_alphanumeric());
        if text.chars().count() < 2 {
            Shape::Edge
        } else if self.has_placeholder() {
            Shape::Arbitrary
        } else if is_zero || is_flag || is_a_name || is_shouted || WELL_KNOWN.contains(text) {
            Shape::Term
        } else if self.has_figures() || (runs.len() > 3 && !is_an_address && !is_a_header) {
            Shape::Arbitrary
        } else if runs.len() > 1 {
            if inner.chars().all(is_plain) { Shape::Compound } else { Shape::Arbitrary }
        } else if inner.starts_with(is_figure)
            || !inner.is_ascii()
            || words(inner).len() > 1
            || is_a_pattern
        {
            Shape::Compound
        } else {
            Shape::Term
        }
    }

    pub fn has_placeholder(&self) -> bool {
        let words = words(&self.text);
        let is_letter = |word: &&String| word.len() == 1 && self.text.contains(word.as_str());
        let letters = words.iter().filter(is_letter).filter(|it| Words("a b c x y z").contains(it));
        letters.count() > 1 || words.iter().any(|word| PLACEHOLDERS.contains(word))
    }

    /// As a date, a version or a duration has, and `HTTP/1.1` has not.
    pub fn has_figures(&self) -> bool {
        let groups = self.text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
        let is_a_name = self.text.starts_with(char::is_uppercase)
            || self.text.starts_with("iso")
            || self.text.starts_with('%');
        self.text.len() > 3 && groups.count() > if is_a_name { 2 } else { 1 }
    }

    /// Whether it is a number that limits, sizes and units do not come to.
    pub fn is_odd_number(&self) -> bool {
        let Ok(number) = self.text.parse::<u64>() else {
            let is_figures = self.text.chars().all(|it| it.is_ascii_digit() || it == '.');
            return self.is_number && is_figures && self.text.matches(is_figure).count() > 2;
        };
        let is_round = [number, number.wrapping_add(1)]
            .iter()
            .any(|it| it.is_power_of_two() || *it == 10u64.pow(it.max(&1).ilog10()));
        let is_a_unit =
            number <= 31 || matches!(number, 59 | 60 | 90 | 180 | 360 | 365 | 366 | 3600);
        self.is_number && !is_round && !is_a_unit
    }

    /// Longer than a status, a count or a port usually is.
    pub fn is_long_number(&self) -> bool {
        self.is_odd_number() && self.text.len() > 4
    }

    /// Whether this result was made of that input, as `hello-world` is of `Hello World`.
    pub fn echoes(&self, input: &Self) -> bool {
        let (ours, theirs) = (words(&self.text), words(&input.text));
        let shared: Vec<_> =
            theirs.iter().filter(|word| ours.iter().any(|it| is_same_word(it, word))).collect();
        let is_mostly_shared =
            shared.len() > 1 && shared.len() * 3 >= theirs.len().max(ours.len()) * 2;
        self != input
            && !self.is_number
            && input.shape() == Shape::Arbitrary
            && (is_mostly_shared || shared.iter().any(|word| PLACEHOLDERS.contains(word)))
    }

    /// Its longest part that every way of quoting leaves as it is, in lower case.
    pub fn search_key(&self) -> String {
        let parts =
            self.text.split(|it: char| it.is_control() || !it.is_ascii() || "\"'`\\".contains(it));
        parts.max_by_key(|it| it.len()).unwrap_or_default().trim().to_lowercase()
    }
}

fn is_figure(letter: char) -> bool {
    ('1'..='9').contains(&letter)
}

/// But for accents.
fn is_same_word(one: &str, other: &str) -> bool {
    let mut pairs = one.chars().zip(other.chars());
    one.chars().count() == other.chars().count()
        && pairs.all(|(a, b)| a == b || a.is_ascii() != b.is_ascii())
}

/// What is between its quotes, or the slashes of a pattern.
fn content(literal: Node<'_>) -> &str {
    let pattern = literal.field("pattern").map(Node::text);
    let text = pattern.unwrap_or(literal.unquoted());
    let text = text.trim_start_matches('^').trim_start_matches("\\A");
    text.trim_end_matches('$').trim_end_matches("\\z")
}

fn unescaped(text: &str) -> String {
    let mut plain = String::new();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            plain.push(letter);
            continue;
        }
        match letters.next() {
            Some('n' | 'r') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('x') => plain.push(numbered(&mut letters, 2, 16)),
            Some('u') => plain.push(numbered(&mut letters, 4, 16)),
            Some('0') => plain.push(numbered(&mut letters, 2, 8)),
            Some(class) if class.is_alphanumeric() => plain.push('\0'),
            other => plain.extend(other),
        }
    }
    plain
}

/// The character that the next digits stand for.
fn numbered(letters: &mut Chars, count: usize, radix: u32) -> char {
    let rest = letters.as_str();
    let Some(number) = rest.get(..count).and_then(|it| u32::from_str_radix(it, radix).ok()) else {
        return '\0';
    };
    *letters = rest[count..].chars();
    char::from_u32(number).unwrap_or_default()
}

/// The text of a literal's file, with one letter or digit changed: of `part`, where the literal has
/// that as it stands.
pub fn disturbed(literal: Node, part: &str) -> Option<String> {
    let content = content(literal);
    let from = content.find(part).unwrap_or(0);
    let digits = if content.starts_with("0x") { 2 } else { 0 };
    let is_free = |&(at, it): &(usize, char)| {
        at >= from.max(digits) && it.is_alphanumeric() && !is_escaped(&content[..at])
    };
    let last_symbol =
        || content.char_indices().rfind(|&(at, it)| it != '\\' && !is_escaped(&content[..at]));
    let (at, letter) = content.char_indices().find(is_free).or_else(last_symbol)?;
    let other = match letter {
        '7' => "8",
        'q' | 'Q' => "z",
        _ if letter.is_ascii_digit() || digits > 0 => "7",
        _ => "q",
    };
    let at = literal.bytes().start + literal.text().rfind(content)? + at;
    let mut text = literal.file.text.clone();
    text.replace_range(at..at + letter.len_utf8(), other);
    Some(text)
}

/// Whether what follows is part of an escape, such as `\n` or `\u00e9`.
fn is_escaped(before: &str) -> bool {
    let Some((start, escape)) = before.rsplit_once('\\') else { return false };
    let is_itself_escaped = (start.len() - start.trim_end_matches('\\').len()) % 2 == 1;
    let is_open = match escape.as_bytes() {
        [] => true,
        [b'u' | b'N' | b'p', b'{', name @ ..] => !name.contains(&b'}'),
        [b'x', digits @ ..] => digits.len() < 2,
        [b'u', digits @ ..] => digits.len() < 4,
        [b'U', digits @ ..] => digits.len() < 8,
        _ => false,
    };
    is_open && !is_itself_escaped
}
