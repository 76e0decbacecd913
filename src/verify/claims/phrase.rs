//! A run of tokens, and the questions that the readers ask of one.

use super::pattern::WordPattern;
use super::token::{NAME, Token};

pub const NEGATION: WordPattern =
    WordPattern("no not never none nothing nobody neither nor without");
pub const AUXILIARY: WordPattern =
    WordPattern("is are was were be been being has have had do does did am");
pub const DETERMINER: WordPattern = WordPattern(
    "the a an this that these those its their our my your all any both each every some",
);
pub const PREPOSITION: WordPattern = WordPattern(
    "in on at for with without under across from of to by against via within inside outside into \
    over through around throughout as per including covering between alongside",
);
pub const ADVERB: WordPattern = WordPattern(
    "now still also again all both each already just fully completely entirely exactly currently \
    actually otherwise successfully cleanly locally consistently reliably finally twice then \
    here there too as+well accordingly indeed anymore any+more",
);

#[derive(Clone, Copy, Debug, Default)]
pub struct Phrase<'a>(pub &'a [Token]);

impl<'a> Phrase<'a> {
    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn take(self, count: usize) -> Self {
        Self(&self.0[..count.min(self.len())])
    }

    pub fn skip(self, count: usize) -> Self {
        Self(&self.0[count.min(self.len())..])
    }

    pub fn last(self, count: usize) -> Self {
        self.skip(self.len().saturating_sub(count))
    }

    pub fn drop_last(self, count: usize) -> Self {
        self.take(self.len().saturating_sub(count))
    }

    pub fn first(self) -> Option<&'a Token> {
        self.0.first()
    }

    /// What follows the pattern, if the phrase starts with it.
    pub fn strip(self, pattern: impl Into<WordPattern>) -> Option<Self> {
        pattern.into().match_length(self.0).map(|length| self.skip(length))
    }

    /// What follows all the matches that the phrase starts with.
    pub fn trim(self, pattern: impl Into<WordPattern>) -> Self {
        self.trim_all(&[pattern.into()])
    }

    pub fn trim_all(mut self, patterns: &[WordPattern]) -> Self {
        while let Some(rest) = patterns.iter().find_map(|&pattern| self.strip(pattern)) {
            self = rest;
        }
        self
    }

    /// What stands before and after each match.
    pub fn splits(self, pattern: impl Into<WordPattern>) -> impl Iterator<Item = (Self, Self)> {
        let pattern = pattern.into();
        (0..self.len()).filter_map(move |at| Some((self.take(at), self.skip(at).strip(pattern)?)))
    }

    pub fn split(self, pattern: impl Into<WordPattern>) -> Option<(Self, Self)> {
        self.splits(pattern).next()
    }

    pub fn after(self, pattern: impl Into<WordPattern>) -> Option<Self> {
        self.split(pattern).map(|(_, after)| after)
    }

    /// Up to the first match, or all of it.
    pub fn until(self, pattern: impl Into<WordPattern>) -> Self {
        self.split(pattern).map_or(self, |(before, _)| before)
    }

    /// From just after the last match, or all of it.
    pub fn since(self, pattern: impl Into<WordPattern>) -> Self {
        self.splits(pattern).last().map_or(self, |(_, after)| after)
    }

    pub fn has(self, pattern: impl Into<WordPattern>) -> bool {
        self.split(pattern).is_some()
    }

    pub fn starts(self, pattern: impl Into<WordPattern>) -> bool {
        self.strip(pattern).is_some()
    }

    /// Only for alternatives of up to three words.
    pub fn ends(self, pattern: impl Into<WordPattern>) -> bool {
        self.last(3).splits(pattern).any(|(_, after)| after.is_empty())
    }

    pub fn starts_any(self, patterns: &[WordPattern]) -> bool {
        patterns.iter().any(|&pattern| self.starts(pattern))
    }

    /// Whether it holds nothing but matches. An empty phrase does.
    pub fn is_only(self, pattern: impl Into<WordPattern>) -> bool {
        self.trim(pattern).is_empty()
    }

    pub fn is_made_of(self, patterns: &[WordPattern]) -> bool {
        self.trim_all(patterns).is_empty()
    }

    /// Whether a noun just before this phrase ends its own: "tests for", but not "test helper".
    pub fn closes_noun(self) -> bool {
        self.is_empty()
            || self.starts_any(&[PREPOSITION, AUXILIARY, ADVERB])
            || self.starts("that which and or , not no @ $ ✅ ❌")
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|token| token.word == NAME).map(|token| token.raw.as_str())
    }

    pub fn name(self) -> Option<&'a str> {
        self.names().next()
    }

    pub fn number(self) -> Option<usize> {
        self.0.iter().find_map(|token| token.number)
    }
}
