//! What an assertion expects, apart from how it reaches the code.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::code::role::{Role, role};
use crate::code::{Change, with_test_parts};
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::Node;

/// The same for `calc.add(2, 3)` and `add([2, 3])`.
pub(super) struct Expectation(Vec<Word>);

struct Word {
    text: String,
    is_name: bool,
}

impl Expectation {
    pub fn of(assertion: Node) -> Self {
        let is_separator = |text: &str| matches!(text, "." | "::");
        let mut words = Vec::new();
        for token in assertion.tokens() {
            let text = token.text();
            // As in `expect(a).not.toBe(b)`.
            let is_name = token.is_identifier() && !matches!(text, "not" | "rejects");
            let is_path = is_separator(text) || (is_name && is_separator(token.token_after()));
            if !is_path && !matches!(text, "(" | ")" | "[" | "]" | ",") {
                words.push(Word { text: text.to_owned(), is_name });
            }
        }
        Self(words)
    }
}

/// The words that a change takes out of the code or brings into it, as a rename does.
pub(super) struct Renames<'a> {
    change: &'a Change<'a>,
    words: OnceCell<HashSet<String>>,
}

impl<'a> Renames<'a> {
    pub fn of(change: &'a Change<'a>) -> Self {
        Self { change, words: OnceCell::new() }
    }

    pub fn holds(&self, word: &str) -> bool {
        let Change { base, head, .. } = self.change;
        self.words.get_or_init(|| &self.words_in(*base) ^ &self.words_in(*head)).contains(word)
    }

    /// Without those names.
    pub fn gist<'e>(&self, expectation: &'e Expectation) -> Vec<&'e str> {
        let kept = expectation.0.iter().filter(|it| !(it.is_name && self.holds(&it.text)));
        kept.map(|word| word.text.as_str()).collect()
    }

    fn words_in(&self, files: &dyn Files) -> HashSet<String> {
        let mut words = HashSet::new();
        for path in self.change.paths.iter().filter(|path| role(path) == Role::Source) {
            let text = files.read(path).unwrap_or_default();
            let code = with_test_parts(path, &text, "");
            words.extend(identifiers(code.as_deref().unwrap_or(&text)).map(str::to_owned));
        }
        words
    }
}
