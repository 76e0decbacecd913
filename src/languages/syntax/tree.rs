//! A parsed file, and its nodes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::successors;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::shape::{Shape, UNPARSED};
use super::slots::{Slot, flatten};
use crate::base::words::Words;

pub const MAX_BYTES: usize = 1 << 20;
/// The shape of the tree says all that these do, and formatters add and drop them.
const GROUPING: &[&str] =
    &["(", ")", "parenthesized_expression", "formal_parameters", "required_parameter"];

/// How to parse the files that have one of these extensions.
pub struct Grammar {
    pub extensions: Words,
    pub parser: LazyLock<tree_sitter::Language>,
    pub is_comment: fn(Node) -> bool,
    /// Puts valid syntax that the parser lacks another way, with every byte in its place.
    pub respell: Option<fn(&str) -> String>,
    /// Without it, the tree stays as the parser gives it.
    pub shape: Option<&'static Shape>,
}

pub struct Syntax {
    pub path: PathBuf,
    pub text: String,
    /// Parts of the tree are the parser's guesses.
    pub has_errors: bool,
    is_comment: fn(Node) -> bool,
    slots: Vec<Slot>,
}

impl Syntax {
    /// `None` for a file past the limits of size or depth.
    pub fn parse(grammar: &'static Grammar, path: &Path, text: String) -> Option<Self> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar.parser).ok()?;
        let prepared = grammar.shape.and_then(|it| it.prepare).map(|prepare| prepare(&text));
        let prepared = prepared.as_deref().unwrap_or(&text);
        let mut tree = parser.parse(prepared, None)?;
        if tree.root_node().has_error()
            && let Some(respell) = grammar.respell
            && let Some(respelled) = parser.parse(respell(prepared), None)
            && !respelled.root_node().has_error()
        {
            tree = respelled;
        }
        let mut slots = flatten(&tree, &grammar.parser)?;
        if let Some(shape) = grammar.shape {
            slots = shape.applied_to(&slots, &text)?;
        }
        let has_errors = tree.root_node().has_error();
        Some(Self {
            path: path.to_owned(),
            text,
            has_errors,
            is_comment: grammar.is_comment,
            slots,
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub file: &'a Syntax,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

impl<'a> Node<'a> {
    fn slot(self) -> &'a Slot {
        &self.file.slots[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> &'static str {
        self.slot().kind
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    pub fn is_identifier(self) -> bool {
        self.is_token() && self.kind().contains("identifier")
    }

    fn is_token(self) -> bool {
        self.slot().end == self.index + 1
    }

    /// The kind of its parent and the field that it fills there; empty where there is none.
    pub fn position(self) -> (&'static str, &'static str) {
        (self.parent().map_or("", Self::kind), self.slot().field)
    }

    /// Its parent, if it fills this field there.
    pub fn parent_by(self, field: &str) -> Option<Self> {
        if self.slot().field == field { self.parent() } else { None }
    }

    pub fn bytes(self) -> Range<usize> {
        self.slot().bytes.clone()
    }

    pub fn text(self) -> &'a str {
        self.file.text.get(self.bytes()).unwrap_or_default()
    }

    /// The text of a string literal, without its quotes.
    pub fn unquoted(self) -> &'a str {
        let quotes = ['"', '\'', '`'];
        let text = self.text();
        text[text.find(quotes).unwrap_or(0)..].trim_end_matches('#').trim_matches(quotes)
    }

    pub fn line(self) -> usize {
        self.slot().line
    }

    pub fn parent(self) -> Option<Self> {
        self.slot().parent.map(|index| self.at(index))
    }

    /// Innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.slot().end).contains(&other.index)
    }

    /// Itself and everything in it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.slot().end).map(move |index| self.at(index))
    }

    /// Children, with keywords, punctuation and comments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.slot().end).then(|| self.at(index));
        successors(within(self.index + 1), move |node| within(node.slot().end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|node| node.slot().named && !node.is_comment())
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.parts().find(|node| node.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Self> {
        let searched = if self.slot().has_fields { usize::MAX } else { 0 };
        self.parts()
            .take(searched)
            .filter(move |node| node.slot().field == name && node.slot().named)
    }

    pub fn field(self, name: &'static str) -> Option<Self> {
        self.fields(name).next()
    }

    /// Empty where there is no such field.
    pub fn text_of(self, field: &'static str) -> &'a str {
        self.field(field).map_or("", Self::text)
    }

    pub fn children_of(self, field: &'static str) -> impl Iterator<Item = Self> {
        self.field(field).into_iter().flat_map(Self::children)
    }

    /// Nearest first, with comments.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Self> {
        let previous = |node: &Self| {
            let last = node.at(node.index.checked_sub(1)?);
            successors(Some(last), |it| it.parent()).find(|it| it.parent() == node.parent())
        };
        successors(previous(&self), previous)
    }

    /// Nearest first.
    pub fn tokens_before(self) -> impl Iterator<Item = Self> {
        let earlier = (0..self.index).rev().map(move |index| self.at(index));
        earlier.filter(|node| node.is_token() && !node.is_comment())
    }

    pub fn token_after(self) -> &'a str {
        let mut later = (self.slot().end..self.file.slots.len()).map(|index| self.at(index));
        later.find(|node| node.is_token() && !node.is_comment()).map_or("", Self::text)
    }

    pub fn tokens(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(|node| node.is_token() && !node.is_layout())
    }

    /// Its text, the same however it is laid out.
    pub fn spelling(self) -> String {
        spell(self.tokens().map(Self::text))
    }

    /// Equal for code that differs only in comments and formatting.
    pub fn fingerprint(self) -> u64 {
        self.fingerprint_without(|_| false)
    }

    pub fn fingerprint_without(self, omit: impl Fn(Self) -> bool) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash_into(&mut hasher, &omit);
        hasher.finish()
    }

    fn hash_into(self, hasher: &mut DefaultHasher, omit: &dyn Fn(Self) -> bool) {
        let is_grouping = self.parent().is_none() || self.is(GROUPING);
        if !is_grouping {
            self.kind().replace('\'', "\"").hash(hasher);
        }
        if self.is(&["string_start", "string_end"]) {
            self.text().trim_matches(['"', '\'']).hash(hasher);
        } else if self.is_token() && (self.slot().named || self.is(&[UNPARSED])) && !is_grouping {
            for line in self.text().lines() {
                line.hash(hasher);
            }
        }
        for part in self.parts().filter(|&part| !part.is_layout() && !omit(part)) {
            part.hash_into(hasher, omit);
        }
        if !is_grouping {
            hasher.write_u8(0);
        }
    }

    pub fn is_comment(self) -> bool {
        (self.file.is_comment)(self)
    }

    fn is_layout(self) -> bool {
        match self.kind() {
            "," => matches!(self.token_after(), ")" | "]" | "}" | ">" | "{"),
            ";" => !matches!(self.position().0, "token_tree" | "array_expression" | "array_type"),
            "\n" | "line_continuation" => true,
            _ => self.is_comment(),
        }
    }
}

/// Joins tokens, with spaces only where two words would run together.
pub fn spell<'a>(tokens: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for token in tokens {
        if text.ends_with(char::is_alphanumeric) && token.starts_with(char::is_alphanumeric) {
            text.push(' ');
        }
        text.push_str(if token == "'" { "\"" } else { token });
    }
    text
}
