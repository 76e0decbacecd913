//! What a clause says about how a check that it names went.

use super::mention::{self, Mention};
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};
use super::predicate::{self, FAILURE, FINDINGS, MENDED, SUCCESS, StatedResult};
use StatedResult::{Failed, NotRun, Passed};

/// `None` if it does not say.
pub fn of(mention: &Mention) -> Option<StatedResult> {
    let Mention { before, after, word, .. } = *mention;
    let is_negated = before.has(NEGATION);
    if before.has("most some many few several half almost nearly only+# prevents") {
        return Some(Failed);
    }
    if after.has("pass+or passes+or") {
        return Some(NotRun);
    }
    if word.starts("type") || after.starts(FINDINGS) || after.starts("failure failures") {
        // Findings that were put right say nothing of how the check stands now.
        if (before.has(MENDED) || after.has(MENDED)) && !is_negated && !after.has(NEGATION) {
            return None;
        }
        let is_absent = before.last(4).has("no without") || after.ends("no none");
        return Some(StatedResult::passed_if(is_absent));
    }
    // "The failing tests pass" says which tests, by how they used to be.
    let is_mended = after.has("now") || before.ends("failing") && before.has("the");
    let tells_of_failure = before.has(FAILURE) && !is_mended;
    let stated = predicate::result(after).or_else(|| predicate::result(past_modifier(after)?));
    match stated.or_else(|| says_success_itself(mention).then_some(Passed)) {
        Some(Passed) if is_negated || tells_of_failure => Some(Failed),
        // A linter "works" when it runs; only a command works by passing.
        Some(Passed) if after.has("works") && !word.starts("$ build") => None,
        Some(Failed) if before.has("no none not+a not+#") => Some(Passed),
        Some(result) => Some(result),
        None if is_negated => Some(NotRun),
        None => stated_first(before),
    }
}

/// What follows the modifier in "tests in `api/` pass" or "the tests I added pass".
fn past_modifier(after: Phrase) -> Option<Phrase> {
    let is_modified = after.starts(PREPOSITION)
        || after.starts("@ $ i we that+i")
        || mention::starts_with_check(after);
    if !is_modified || after.starts("to") {
        return None;
    }
    let verb = (1..after.len().min(10)).find(|&at| {
        let rest = after.skip(at);
        (!after.take(at).ends(DETERMINER) || at > 1 && after.take(at).ends("all both"))
            && !after.take(at).ends(PREPOSITION)
            && rest.starts_any(&[AUXILIARY, SUCCESS, WordPattern("fail fails failed")])
    })?;
    (!after.take(verb).skip(1).has("that")).then(|| after.skip(verb))
}

/// "It compiles" and "it type-checks" need no other word for success.
fn says_success_itself(mention: &Mention) -> bool {
    const BUILT: WordPattern = WordPattern(
        "it everything project crate crates code workspace app package packages library module \
        binary bundle examples site docs tree branch image targets still all now @",
    );
    let Mention { before, after, word, .. } = *mention;
    if word.starts("build built compile compiled rebuilt")
        && (before.ends("successfully") || after.ends("successfully"))
    {
        return !before.has(NEGATION);
    }
    let is_finite = word.starts("builds compiles typechecks")
        || word.starts("build compile typecheck")
            && before.ends("examples crates packages targets docs still both they");
    let has_object = after.starts("@ $ to into from as by")
        || after.starts(DETERMINER)
        || after.starts("on+top on+the+previous on+@ on+this on+that on+a")
        || after.ends("for")
        || after.0.iter().any(|token| token.raw.starts_with('#'));
    // In "it picks up all builds", they are things.
    let is_noun = before.ends("all") && before.len() > 2;
    let has_subject =
        before.ends(BUILT) && !is_noun || before.is_only(ADVERB) && !word.starts("builds");
    let is_listed = before.is_empty() && (after.is_empty() || after.starts("on for with"));
    is_finite
        && !has_object
        && (has_subject || is_listed)
        && !before.has(PREPOSITION)
        && after.closes_noun()
}

/// A result that comes first: "passes all tests", "clean build", "12 passing tests".
fn stated_first(before: Phrase) -> Option<StatedResult> {
    if before.last(3).has(FAILURE) {
        return Some(Failed);
    }
    if before.has("skipped skip skipping") {
        return Some(NotRun);
    }
    let (subject, object) = before.split("passes passed passing pass clean green successful")?;
    let subject = subject.since("verified confirmed that");
    let is_plain =
        subject.is_only("it this the change code everything branch with # all now still also is");
    let is_order = subject.is_empty() && before.starts("pass");
    let is_adjacent = object.is_only("all the # existing full unit integration under both strict");
    (is_plain && is_adjacent && !is_order).then_some(Passed)
}
