//! Tests that a message presents as part of its change, in whatever words.

use super::additions::{ADDS, NOT_A_SUITE, is_test_or_its_file};
use super::clause::{self, Link, Sentence};
use super::mention::{self, TEST_LEVELS};
use super::named::{RAN, WORKED_ON};
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, NEGATION, PREPOSITION, Phrase};
use super::predicate::{FAILURE, PASSES};
use super::section::Section;

const NOUNS: WordPattern = WordPattern("test tests test+file test+files test+coverage suite");
const GROWS: WordPattern = WordPattern(
    "extend extends extended expand expands expanded gained gains update updated enhance enhanced",
);
const COVERS: WordPattern = WordPattern(
    "cover covers covering verify verifies verifying assert asserts asserting exercise exercises \
    exercising pin pins pinning prove proves proving",
);
/// Tests that were there before, or are not there yet.
const NOT_NEW: WordPattern = WordPattern(
    "existing preexisting already old missing gap gaps lacks needs need considered recently \
    moved removed deleted skip skipped easier",
);

pub fn has_new_tests(sentence: &Sentence) -> bool {
    sentence.clauses.iter().enumerate().any(|(at, clause)| {
        let words = clause.words;
        let is_presented = || {
            let mut nouns = words.splits(NOUNS);
            nouns.any(|(before, after)| {
                are_new(before, after) || are_described(before, after, sentence, at)
            })
        };
        clause.is_asserted
            && !words.has(NOT_NEW)
            && (is_presented()
                || names_a_new_test(sentence, at)
                || tells_what_is_tested(sentence, at))
    })
}

/// A word of adding stands on either side of the noun.
fn are_new(before: Phrase, after: Phrase) -> bool {
    let modifiers = before.since(PREPOSITION);
    let is_head = after.closes_noun() || after.starts_any(&[ADDS, GROWS, COVERS, PASSES]);
    let is_object = modifiers.after(ADDS).is_some_and(|it| it.len() <= 5 && !it.has("that the+#"))
        && !modifiers.has("includes include")
        && !after.strip("to into").is_some_and(|place| place.take(5).has(NOT_A_SUITE));
    let is_subject = !before.has(PREPOSITION)
        && after.split("added created written").is_some_and(|(between, rest)| {
            !between.has(NEGATION)
                && !between.has("that")
                && rest.closes_noun()
                && !rest.starts("by")
        });
    let has_grown =
        (modifiers.has(GROWS) || after.take(3).has(GROWS)) && after.has("to+cover covering");
    let is_called_new = modifiers.last(4).has("new") && !after.has(FAILURE);
    is_head
        && !clause::is_denied(before, after)
        && (is_object || is_subject || has_grown || is_called_new)
}

/// "Tests cover both paths", "covered by unit tests", or an item such as "unit tests for refunds".
fn are_described(before: Phrase, after: Phrase, sentence: &Sentence, at: usize) -> bool {
    let is_plain = before.len() <= 4
        && ![PREPOSITION, AUXILIARY, NEGATION, WORKED_ON, RAN].iter().any(|&it| before.has(it))
        && !before.has("the all this that these run")
        && !before.0.iter().any(|token| token.word.ends_with("ed"));
    let opens = at == 0 || sentence.clauses[at].link == Link::Detail;
    let tells_what = after.trim(ADVERB).starts(COVERS)
        || after.starts("for") && !after.has(AUXILIARY)
        || after.starts("across") && before.starts("#")
        || after.is_empty() && before.starts("#") && before.ends("regression");
    // "... and migrate operator tests" has a verb of its own.
    let has_no_verb = before.len() <= 1 || before.starts("a #") || before.ends(TEST_LEVELS);
    let ends_a_list = has_no_verb
        && after.closes_noun()
        && !after.has(AUXILIARY)
        && follows_an_addition(sentence, at);
    let is_covered = before.after("covered+by").is_some_and(|it| it.is_only(TEST_LEVELS));
    !is_of_a_run(sentence)
        && (is_plain && (opens && tells_what || ends_a_list) || is_covered && !before.has(NEGATION))
}

/// "Add an install script and ...", but not "add a flag for builds and ...".
fn follows_an_addition(sentence: &Sentence, at: usize) -> bool {
    let earlier = (0..at).rev().take_while(|&at| sentence.is_joined_to_next(at));
    let mut items = earlier.map(|at| sentence.clause(at));
    let verb = items.find(|it| it.has(WORKED_ON) || it.has(PREPOSITION)).unwrap_or_default();
    verb.take(2).has(ADDS) && (!verb.has(PREPOSITION) || sentence.clause(at).starts("a #"))
}

fn is_of_a_run(sentence: &Sentence) -> bool {
    [PASSES, FAILURE, RAN, WordPattern("$")].iter().any(|&it| sentence.words.has(it))
}

/// "Tests: added `RejectsEmptyCart`", or a test's file in a list of new ones.
fn names_a_new_test(sentence: &Sentence, at: usize) -> bool {
    let words = sentence.clause(at);
    if sentence.section == Section::Additions && at == 0 {
        return words.take(1).names().any(is_test_or_its_file);
    }
    let is_among_tests = sentence.section == Section::Tests || sentence.previous(at).has("tests");
    if words.take(1).names().any(is_test_or_its_file) {
        let is_introduced =
            words.skip(1).starts(COVERS) || at == 0 && sentence.section == Section::Tests;
        return is_introduced
            && !words.has("now")
            && !is_of_a_run(sentence)
            && !sentence.words.has(WORKED_ON);
    }
    let Some(object) = words.trim("including").strip("add adds added new") else { return false };
    let is_long = |name: &str| {
        name.matches(|c: char| c.is_uppercase() || c == '_').count() > 3
            && name.ends_with(char::is_lowercase)
            && !name.contains('.')
    };
    let is_a_test = object.take(1).names().any(is_long) && !object.has("helper fixture");
    let has_cases = object.until(PREPOSITION).ends("case cases scenario scenarios");
    (is_a_test || has_cases)
        && (is_among_tests || object.skip(1).names().any(mention::is_test_name))
}

/// In a list of changes, "test that retries stop" tells of a test. In a test plan it is a step.
fn tells_what_is_tested(sentence: &Sentence, at: usize) -> bool {
    let words = sentence.clause(at);
    let is_lower_case = words.first().is_some_and(|it| it.raw == "test");
    let is_item =
        at == 0 || sentence.previous(at).len() == 1 && sentence.clauses[at].link != Link::Comma;
    let is_verb = words.len() > 2
        && !words.until("that when").has(AUXILIARY)
        && !words.skip(1).starts(
            "@ file files helper helpers fixture fixtures data coverage results with on it locally",
        );
    sentence.section == Section::Prose
        && is_lower_case
        && is_item
        && is_verb
        && !is_of_a_run(sentence)
}

#[cfg(test)]
mod tests {
    use crate::verify::claims::{ClaimKind, read};

    fn is_loosely_claimed(message: &str) -> bool {
        read(message).claims.iter().any(|it| it.kind == ClaimKind::TestsAdded && it.is_loose())
    }

    #[test]
    fn tests_that_come_with_the_change_are_a_loose_claim() {
        for message in [
            "I added the narrow refund test for that case.",
            "Tests for the cart added in the same commit.",
            "Tests cover both currencies.",
            "Extended the cart tests to cover coupons.",
            "Add an install script and Docker smoke tests",
            "- keep the old name\n- test renaming an open file",
            "New files:\n- `tests/test_cart.py`",
            "Tests: added `RejectsAnEmptyCartAtCheckout`.",
        ] {
            assert!(is_loosely_claimed(message), "{message}");
        }
    }

    #[test]
    fn old_or_absent_tests_are_none() {
        for message in [
            "Existing tests cover both currencies.",
            "No tests cover coupons.",
            "Recordings added:\n- cart tests",
            "## Test plan\n- test that the cart opens",
        ] {
            assert!(!is_loosely_claimed(message), "{message}");
        }
    }

    #[test]
    fn a_loose_claim_does_not_say_that_the_change_is_tested() {
        assert!(!read("Fixed the rounding. Tests cover both currencies.").says_tested);
    }
}
