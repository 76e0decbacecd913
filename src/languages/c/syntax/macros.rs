//! Takes out of the parser's way the macros that are no expressions, with every byte in its place.
//! What is blanked comes back into the tree as unparsed text.

use std::ops::Range;

use super::tokens::{Token, tokens};
use crate::base::words::{Prefixes, Words};

const ACCESS: Words = Words("public protected private");
const TYPES: Words = Words("class struct union enum");
/// What may stand before a type.
const SPECIFIERS: Words = Words(
    "static extern inline const constexpr volatile virtual explicit friend typedef typename mutable",
);
/// What may follow a function's parameters.
const QUALIFIERS: Words = Words("const noexcept override final");

/// As they are usually spelled.
pub fn is_macro(word: &str) -> bool {
    word.len() > 2 && is_word(word) && !word.contains(char::is_lowercase)
}

fn is_word(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphabetic() || it == '_')
}

/// Leaves all the branches of each `#if`, for a file in which they cut across its syntax.
pub fn without_conditions(source: &str) -> String {
    let mut text = Respelled(source.into());
    for token in tokens(source) {
        let directive = token.text.strip_prefix('#').unwrap_or_default().trim_start();
        if Prefixes("if el endif").matches(directive) {
            text.blank(token.start..token.end());
        }
    }
    text.finish()
}

/// Blanks the macros around declarations, as in `API int f() NOEXCEPT;`, and puts a semicolon
/// between a macro and its block.
pub fn without_decorations(source: &str) -> String {
    let mut all = tokens(source);
    all.retain(|token| !token.text.starts_with('#'));
    let mut text = Respelled(source.into());
    // The tokens that are left of the statement so far.
    let mut before = Vec::new();
    // How many braces are open that hold code, and not declarations.
    let mut depth = 0_usize;
    let mut at = 0;
    while let Some(token) = all.get(at) {
        match token.text {
            "{" => depth += usize::from(depth > 0 || !opens_declarations(&before)),
            "}" => depth = depth.saturating_sub(1),
            name if is_macro(name) || (before.is_empty() && name.contains('_')) => {
                let usage = Usage::at(&all[at..], &before);
                if usage.opens_a_block(depth) {
                    text.put_semicolon(usage.own[usage.own.len() - 1].end());
                } else if depth == 0 && is_macro(name) {
                    let skipped = usage.blank_in(&mut text);
                    if skipped > 0 {
                        before.extend(usage.wraps_a_type().then_some("int"));
                        at += skipped;
                        continue;
                    }
                }
            }
            _ => {}
        }
        let ends_a_heading =
            token.text == ":" && before.last().is_some_and(|it| ACCESS.contains(it));
        if ends_a_heading || matches!(token.text, "{" | "}" | ";") {
            before.clear();
        } else {
            before.push(token.text);
        }
        at += 1;
    }
    text.finish()
}

fn opens_declarations(heading: &[&str]) -> bool {
    let keyword =
        heading.iter().rposition(|it| Words("class struct union namespace extern").contains(it));
    keyword.is_some_and(|at| !heading[at..].iter().any(|it| matches!(*it, ")" | "=")))
        && !heading.contains(&"enum")
}

/// A macro where it stands.
struct Usage<'a> {
    before: &'a [&'a str],
    /// Its name, and its arguments with their brackets.
    own: &'a [Token<'a>],
    after: &'a [Token<'a>],
}

impl<'a> Usage<'a> {
    fn at(rest: &'a [Token<'a>], before: &'a [&'a str]) -> Self {
        let mut open = 0_isize;
        let is_closed = |token: &Token| {
            open += isize::from(token.text == "(") - isize::from(token.text == ")");
            open <= 0
        };
        let has_arguments = rest.get(1).is_some_and(|it| it.text == "(");
        let close = if has_arguments { rest[1..].iter().position(is_closed) } else { None };
        let (own, after) = rest.split_at(close.map_or(1, |at| at + 2));
        Self { before, own, after }
    }

    /// Empty at the end of the file.
    fn next(&self, skipped: usize) -> &str {
        self.after.get(skipped).map_or("", |it| it.text)
    }

    fn has_arguments(&self) -> bool {
        self.own.len() > 1
    }

    /// As `TEST_CASE("a") {` and `list_for_each(a, b) {` do, and a constructor does not.
    fn opens_a_block(&self, depth: usize) -> bool {
        let name = self.own[0].text;
        let is_likely = depth > 0
            || (is_macro(name) && (name.contains('_') || matches!(name, "TEST" | "SCENARIO")));
        let declares = |pair: &[Token]| is_word(pair[0].text) && is_word(pair[1].text);
        is_likely
            && self.before.is_empty()
            && self.has_arguments()
            && self.next(0) == "{"
            && !self.own.windows(2).any(declares)
    }

    /// As in `API(char *) f(void)`.
    fn wraps_a_type(&self) -> bool {
        self.own.len() > 3
            && self.own[2..].iter().all(|it| is_word(it.text) || matches!(it.text, "*" | ")"))
            && self.before.iter().all(|it| SPECIFIERS.contains(it))
            && is_word(self.next(0))
            && !is_macro(self.next(0))
            && matches!(self.next(1), "(" | ";")
    }

    /// How many tokens it has dealt with, which is none where the macro may be a name or a type.
    fn blank_in(&self, text: &mut Respelled) -> usize {
        let (first, last) = (self.own[0], self.own[self.own.len() - 1]);
        let is_a_statement =
            self.before.is_empty() && self.has_arguments() && first.text.contains('_');
        if self.wraps_a_type() {
            text.blank(first.start..self.own[1].end());
            text.blank(last.start..last.end());
        } else if is_a_statement && self.next(0) == ";" {
            text.blank(first.start..self.after[0].end());
            return self.own.len() + 1;
        } else if (is_a_statement && !matches!(self.next(0), "{" | ":")) || self.decorates() {
            text.blank(first.start..last.end());
        } else {
            return 0;
        }
        self.own.len()
    }

    fn decorates(&self) -> bool {
        let (next, second) = (self.next(0), self.next(1));
        if self.follows_parameters() {
            return true;
        }
        match self.before.last().copied() {
            None if matches!(next, "" | "}" | "~") || ACCESS.contains(next) => true,
            // As in `void (CDECL *f)(void)`.
            Some("(") if next == "*" => self.next(2) == ")" && self.next(3) == "(",
            _ if !is_word(next) || (self.has_arguments() && QUALIFIERS.contains(next)) => false,
            Some(keyword) if TYPES.contains(keyword) => {
                matches!(second, "{" | ":" | "final") || (keyword == "class" && second == ";")
            }
            // It stands between a type and a name.
            Some(last)
                if matches!(last, "*" | "&") || (is_word(last) && !SPECIFIERS.contains(last)) =>
            {
                true
            }
            // A type follows.
            _ => is_word(second) || matches!(second, "::" | "<" | "*" | "&" | "{"),
        }
    }

    fn follows_parameters(&self) -> bool {
        let mut heading = self.before.iter().take_while(|it| !matches!(**it, "(" | "operator"));
        let is_a_value = heading.any(|it| *it == "=");
        !is_a_value && self.before.iter().rev().find(|it| !QUALIFIERS.contains(it)) == Some(&")")
    }
}

struct Respelled(Vec<u8>);

impl Respelled {
    fn blank(&mut self, bytes: Range<usize>) {
        for byte in self.0[bytes].iter_mut().filter(|it| **it != b'\n') {
            *byte = b' ';
        }
    }

    fn put_semicolon(&mut self, at: usize) {
        if let Some(byte) = self.0.get_mut(at).filter(|it| it.is_ascii_whitespace()) {
            *byte = b';';
        }
    }

    fn finish(self) -> String {
        String::from_utf8(self.0).expect("only whole characters are replaced")
    }
}
