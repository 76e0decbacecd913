//! What an assertion expects, apart from how it reaches the code.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use crate::base::words::Words;
use crate::code::role::{Role, role};
use crate::code::{Change, shapes, with_test_parts};
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::Node;

/// The same for `calc.add(2, 3)` and `add([2, 3])`.
pub(super) struct Expectation(Vec<Word>, Claim);

/// What it says of its values, in any framework's words.
#[derive(Default)]
struct Claim {
    /// Empty for equality.
    relations: BTreeSet<String>,
    /// The members, types and constants that it names.
    names: Vec<String>,
}

/// In an assertion, these say something other than "is equal".
const RELATIONS: Words = Words(
    "not no ne ! != !== < > <= >= or || in any false falsy none null nil undefined defined empty \
    greater less above below least most contain contains include includes match matches regex \
    almost approx close near instance isinstance type len length raise raises throw throws rejects",
);

struct Word {
    text: String,
    is_name: bool,
}

impl Expectation {
    pub fn of(assertion: Node) -> Self {
        let is_separator = |text: &str| matches!(text, "." | "::");
        let mut words = Vec::new();
        let mut claim = Claim::default();
        for token in assertion.tokens() {
            let text = token.text();
            claim.note(token);
            // As in `expect(a).not.toBe(b)`.
            let is_name = token.is_identifier() && !matches!(text, "not" | "rejects");
            let is_path = is_separator(text) || (is_name && is_separator(token.token_after()));
            if !is_path && !matches!(text, "(" | ")" | "[" | "]" | ",") {
                words.push(Word { text: text.to_owned(), is_name });
            }
        }
        Self(words, claim)
    }

    /// Whether one of `heirs` states its relation, in a test that still has its names.
    pub fn is_restated(&self, heirs: &[&Self], has_name: impl Fn(&str) -> bool) -> bool {
        heirs.iter().any(|it| it.1.relations == self.1.relations)
            && self.1.names.iter().all(|it| has_name(it))
    }
}

impl Claim {
    fn note(&mut self, token: Node) {
        let text = token.text();
        if token.kind().contains("string") {
            return;
        }
        let is_called = matches!(token.token_after(), "(" | "!");
        // The `!` of a macro denies nothing, and the name of a variable says nothing.
        let is_idle = (text == "!" && token.position().0 == "macro_invocation")
            || (token.is_identifier() && !is_called && token.token_after() != ".");
        let words = shapes::words(text).into_iter().chain([text.to_owned()]);
        self.relations.extend(words.filter(|it| !is_idle && RELATIONS.contains(it)));
        let is_a_member =
            token.tokens_before().next().is_some_and(|it| matches!(it.text(), "." | "::"));
        if token.is_identifier()
            && !is_called
            && token.token_after() != "."
            && (is_a_member || text.starts_with(char::is_uppercase))
        {
            self.names.push(text.to_owned());
        }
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
