//! What a claim's own sentence says of the kind of change that it needs.

use crate::base::words::Words;
use crate::languages::checks::test_names::identifiers;
use crate::verify::claims::{Claim, PROSE, words};

/// Whether what was changed may well be words, and no code.
pub fn is_of_prose(claim: &Claim) -> bool {
    speaks_of(PROSE, claim)
}

/// Whether it says that some code does what it did not do before.
pub fn is_of_behaviour(claim: &Claim) -> bool {
    speaks_of(Words("now longer made"), claim) && !is_of_prose(claim)
}

pub fn is_of_tests(claim: &Claim) -> bool {
    claim.partial || speaks_of(Words("test tests flaky flake coverage fixture mock"), claim)
}

pub fn is_of_a_function(claim: &Claim, name: &str) -> bool {
    claim.text.contains(&format!("{name}(")) || is_of_a_definition(claim, name)
}

/// "Removed `flush()`" may only mean a call of it.
pub fn is_of_a_definition(claim: &Claim, name: &str) -> bool {
    let words = Vec::from_iter(identifiers(&claim.text));
    let is_a_noun = |word: &&str| Words("function method helper").contains(word);
    words.windows(2).any(|pair| pair.contains(&name) && pair.iter().any(is_a_noun))
}

pub fn speaks_of(list: Words, claim: &Claim) -> bool {
    words(&claim.text).any(|word| list.contains(&word))
}

/// `open` of `Store::open`, and `dry-run` of `--dry-run`.
pub fn last_part(written: &str) -> &str {
    let part = written.rsplit(['.', ':']).find(|part| part.contains(char::is_alphanumeric));
    part.unwrap_or(written).trim_start_matches("--no-").trim_start_matches('-')
}
