//! The claim that a change adds no dependency.

use super::pattern::WordPattern;
use super::phrase::{NEGATION, Phrase};
use super::{Claim, ClaimKind, clause};

pub fn none_added(words: Phrase) -> Option<Claim> {
    const DEPENDENCIES: WordPattern = WordPattern("dependency dependencies deps dep");
    const PACKAGES: WordPattern =
        WordPattern("package packages crate crates library libraries gem gems");
    const GAINS: WordPattern = WordPattern(
        "new additional extra add adds added adding introduce introduces introduced introducing \
        pull pulls pulled pulling change changes changed",
    );
    let (before, after) = words.split(DEPENDENCIES).or_else(|| words.split(PACKAGES))?;
    let is_head = after.closes_noun()
        || after.starts(GAINS)
        || after.starts("needed required unchanged untouched list tree set : ? | - —");
    let is_between_parts = after.starts("on between") || before.ends("circular cyclic");
    let denial = before.since(NEGATION);
    let is_denied = before.has(NEGATION) && denial.len() <= 7 && !denial.has("the for of way")
        || before.take(2).has("avoided avoids")
        || clause::answers_no(after);
    let is_gain = words.has(GAINS)
        || words.has("external third-party") && words.has("needed required")
        || clause::answers_no(after);
    let is_unchanged =
        words.has(DEPENDENCIES) && after.take(4).has("unchanged untouched") && !words.has(NEGATION);
    (is_head && !is_between_parts && (is_denied && is_gain || is_unchanged))
        .then(|| Claim::new(ClaimKind::NoNewDeps))
}
