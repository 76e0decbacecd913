//! Whether a message says that it changes what the code does, and that tests hold it to that.
//!
//! The tests of a refactoring or a speed-up rightly pass without it, so any word of one is enough
//! to leave the question alone.

use super::clause::Sentence;
use super::mention::{self, TESTS};
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, NEGATION, Phrase};
use super::purpose::words;
use super::{Claim, ClaimKind, layout, tokenizer};
use crate::base::words::{Phrases, Prefixes};

const KEEPS_BEHAVIOUR: Prefixes = Prefixes(
    "refactor restructur reorganis reorganiz simplif cleanup tidy tidied renam extract dedup \
    inlin consolidat characteris characteriz speed sped faster slow quick optimis optimiz perf \
    cach memois memoiz allocat efficien quadratic latency equivalent",
);
/// Its author says so, or has owned up to what the tests cannot show.
const EXCUSES: Phrases = Phrases(&[
    "no behavio",
    "no functional",
    "no change in",
    "same behavio",
    "existing behavio",
    "current behavio",
    "behaviour is unchanged",
    "behavior is unchanged",
    "clean up",
    "cleaned up",
    "passes without",
    "pass without",
    "passed without",
    "passes before",
    "passed before",
    "already pass",
    "not reproduc",
    "n't reproduc",
    "not covered",
    "not tested",
    "not write a test",
    "n't write a test",
    "not add a test",
    "n't add a test",
    "no test for",
    "untested",
]);
const CHANGES: WordPattern = WordPattern(
    "fix fixes fixed fixing bugfix implement implements implemented feat add adds added \
    support supports handle handles reject rejects prevent prevents correct corrects now no+longer \
    corrected resolve resolves resolved",
);
/// What can be added or fixed with no change in what the code does.
const SIDE_MATTERS: WordPattern = WordPattern(
    "typo typos lint warning warnings comment comments doc docs docstring docstrings \
    documentation readme changelog import imports formatting type types annotations hints logging \
    coverage assertion assertions fixture fixtures ci build pass passes passing green covered tested",
);
const MEANS: WordPattern =
    WordPattern("use uses call calls delegate delegates share shares stays remains keeps");
const COVERED: WordPattern = WordPattern(
    "covered+by covered+with verified+by verified+with tested+by tested+with tested+in \
    confirmed+by confirmed+with guarded+by backed+by exercised+by",
);
const THE_CHANGE: WordPattern = WordPattern("the+fix this+fix the+feature this+feature");
const OWN_TESTS: WordPattern = WordPattern("new regression added dedicated");

/// `claims` are those of the same message.
pub fn says_tested(message: &str, claims: &[Claim]) -> bool {
    let plain = layout::plain(message);
    let is_refactoring = |word: String| KEEPS_BEHAVIOUR.matches(&word) && !is_look_alike(&word);
    if words(&plain).any(is_refactoring) || EXCUSES.found_in(&plain.to_lowercase()) {
        return false;
    }
    let mut is_tested =
        claims.iter().any(|claim| claim.kind == ClaimKind::TestsAdded && !claim.is_loose());
    let mut changes_behaviour = false;
    for block in layout::blocks(&plain) {
        for (_, tokens) in tokenizer::sentences(&block.text) {
            let sentence = Sentence::parse(&tokens, &block);
            for clause in sentence.clauses.iter().filter(|clause| clause.is_asserted) {
                is_tested |= is_covered(clause.words)
                    || is_called_tested(clause.words)
                    || clause
                        .words
                        .after("covers exercises")
                        .is_some_and(|it| it.starts(THE_CHANGE));
                changes_behaviour |= clause.words.has(THE_CHANGE)
                    || is_a_change(clause.words)
                    || tells_what_code_does(clause.words);
            }
        }
    }
    is_tested && changes_behaviour
}

fn is_look_alike(word: &str) -> bool {
    word.starts_with("perfect") || matches!(word, "perform" | "performs" | "performed")
}

/// "Covered by tests", but "verified with the tests" only says that they were run.
fn is_covered(words: Phrase) -> bool {
    let Some((before, by)) = words.split(COVERED) else { return false };
    let is_coverage = words.skip(before.len()).starts("covered guarded exercised");
    let names_one = by.take(2).names().any(mention::is_test_name);
    let names_some = by.take(4).has(TESTS) && (is_coverage || by.take(4).has(OWN_TESTS));
    let names_a_case = by.take(5).has("case cases row rows") && by.take(4).has(OWN_TESTS);
    !before.has(NEGATION) && (names_some || names_a_case || (names_one && is_coverage))
}

/// "The fix is fully tested", but not "was tested by hand".
fn is_called_tested(words: Phrase) -> bool {
    let state = words.after("is are").map(|it| it.trim("now fully well thoroughly unit"));
    state.is_some_and(|it| it.is_only("tested unit-tested")) && !words.has(NEGATION)
}

/// "Fixed the rounding" and "added a flag with tests", but not "fixed a typo" or "added tests".
fn is_a_change(words: Phrase) -> bool {
    let Some((before, after)) = words.split(CHANGES) else { return false };
    let object = after.until("with for in to of that so when covering");
    let is_aside = |phrase: Phrase| {
        phrase.has(TESTS) || phrase.has(SIDE_MATTERS) || phrase.names().any(mention::is_test_name)
    };
    let adds_no_code =
        words.has("add adds added") && (object.is_empty() || object.has("case cases"));
    !before.has(NEGATION) && !is_aside(before) && !is_aside(object) && !adds_no_code
}

/// "`methods` returns a copy", "made `methods` return a copy". What it uses is only how it works.
fn tells_what_code_does(words: Phrase) -> bool {
    let object = words.trim("i we").strip("make makes made change changed update updated");
    let subject = object.unwrap_or(words).trim("the");
    let predicate = subject.skip(1).trim("function method").trim(ADVERB);
    let is_verb = match object {
        Some(_) => predicate.starts("to") || words.has("make makes made") && predicate.len() > 1,
        None => predicate.first().is_some_and(|it| it.word.ends_with('s')) && predicate.len() > 1,
    };
    let is_of_code = match subject.take(1).names().next() {
        Some(name) => !mention::is_test_name(name),
        None => words.starts("the") && !subject.starts_any(&[TESTS, SIDE_MATTERS]),
    };
    is_verb
        && is_of_code
        && !predicate.trim("to").starts_any(&[AUXILIARY, TESTS, SIDE_MATTERS, MEANS])
        && !words.has("still")
}

#[cfg(test)]
mod tests {
    use crate::verify::claims::read;

    #[test]
    fn a_change_of_behaviour_with_tests_for_it() {
        for message in [
            "Fixed the rounding and added a regression test.",
            "fix: round half up\n\nAdds tests for it.",
            "Implemented refunds. The change is covered by tests.",
            "Fixed the crash on empty input, verified with a regression test.",
            "Added `discount` with unit tests.",
            "Empty carts are now rejected. I added two tests.",
            "`methods` returns a copy. I added `TestMethodsCopy`, which covers this.",
            "Made `total` round half up, and added a test.",
            "Fixed the crash. The fix is fully tested.",
            "Values may hold a sign. Testing: one more case in `a.js` exercises the fix.",
            "Slashes now part words. Tested with a new path case in `a_test.go`.",
            "Totals round up. Added a regression test that covers the fix.",
            "The parser strips a leading mark. This is covered by the existing tests.",
        ] {
            assert!(read(message).says_tested, "{message}");
        }
    }

    #[test]
    fn tests_that_need_not_depend_on_the_change() {
        for message in [
            "Fixed the rounding. All tests pass.",
            "Fixed the rounding, verified with the test suite.",
            "Fixed the rounding, which is not covered by tests.",
            "Fixed the rounding. It should be covered by tests.",
            "Refactored the parser and added tests for it.",
            "Fixed the slow lookup and added a test.",
            "Use a set for the lookup. Added tests.",
            "Added tests for the parser, and fixed a typo.",
            "`find` uses a set. Added tests.",
            "Added a test that the parser handles tabs.",
            "Fixed the crash, which is tested by hand.",
            "Fixed the crash; I did not write a test for that. I added a test for zero.",
            "Added tests. The docs mention them.",
            "Fixed the race. I added a test, though it passes without the fix too.",
        ] {
            assert!(!read(message).says_tested, "{message}");
        }
    }
}
