//! Claims about what a change adds: tests, and no dependencies.

use super::clause::{self, Link, Sentence};
use super::mention::{self, TESTS};
use super::phrase::{ADVERB, AUXILIARY, NEGATION, PREPOSITION, Phrase};
use super::{Claim, Kind};

const ADDS: &str = "add adds added adding write writes wrote written create creates created \
    introduce introduces introduced include includes included comes+with ships+with implemented \
    put+in";
const TEST_NOUNS: &str = "test+file test+files test+coverage test+module test+scenarios \
    regression+coverage unit+coverage";
const TEST_VERBS: &str = "cover covers exercise exercises exercising verify verifies verifying \
    check checks checking assert asserts asserting ensure ensures ensuring pin pins pinning prove \
    proves proving confirm confirms confirming reproduce reproduces reproducing guard guards \
    validate validates validating demonstrating showing lock locks pass passes passing passed \
    fail fails added written included using : | ?";

pub fn tests_added(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = sentence.clause(at);
    let claim = added_in_clause(sentence, at).or_else(|| added_by_ellipsis(sentence, at))?;
    let previous = at.checked_sub(1).map(|at| sentence.clause(at)).filter(|words| words.len() == 1);
    let answer = sentence.answer(at);
    let names = words.names().chain(previous.and_then(Phrase::name)).chain(answer.take(1).name());
    let subject = names.into_iter().find(|name| mention::is_test_name(name));
    let listed = answer.is_only(&["# new tests cases"]).then(|| answer.number()).flatten();
    let count = listed.or(claim.count);
    Some(claim.counting(count).about(subject))
}

fn added_in_clause(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = sentence.clause(at);
    let named = words.splits("@").filter(|(before, _)| {
        before.ends(ADDS) && words.skip(before.len()).name().is_some_and(is_test_or_its_file)
    });
    let nouns = words.splits(TEST_NOUNS).chain(words.splits(TESTS)).chain(named);
    nouns.into_iter().find_map(|(before, after)| {
        let is_head = after.closes_noun() && !after.starts("no")
            || after.starts(TEST_VERBS)
            || after
                .0
                .first()
                .is_some_and(|next| next.word.ends_with("ing") && next.word != "logging");
        // The plural seldom modifies another noun.
        let is_head = is_head
            || words.skip(before.len()).starts("tests")
                && !after.starts("directory dir folder job step section target flag script");
        let modifiers = before.since(ADDS).since(PREPOSITION);
        let governor = before.take(before.len() - modifiers.len());
        let is_object = governor.ends(ADDS)
            && !governor.has("recently")
            && modifiers.len() <= 6
            && !modifiers.has("the existing that");
        let is_new = modifiers.has("new additional #+more")
            && !governor.ends("for to of from in on")
            && modifiers.len() <= 7;
        // "The new tests pass" is about how they ran.
        let is_new =
            is_new && (modifiers.has("#") || !after.has("pass passes passed passing green"));
        let is_passive = after.trim(&[AUXILIARY, ADVERB]).starts("added written included")
            && !before.starts("with")
            || after.ends("was+added were+added been+added");
        let is_covered = modifiers.starts("a #")
            && (modifiers.has("regression") && governor.ends("covered+by covered+with")
                || governor.is_empty() && after.starts("now+covers now+cover now+guards now+pins"));
        let is_shared = governor.is_empty() && shares_verb(sentence, at, modifiers)
            || governor.ends("with as")
                && (governor.has(ADDS) || governor.take(3).has("cover covered"))
                && !modifiers.has("the existing");
        let is_added = is_object || is_new || is_passive || is_shared || is_covered;
        let is_elsewhere = after
            .strip("to into")
            .is_some_and(|place| place.take(3).has("ci workflow pipeline matrix list"));
        if !is_head || !is_added || is_elsewhere || clause::is_denied(before, after) {
            return None;
        }
        let is_single = modifiers.has("a an another")
            && words.skip(before.len()).starts("test spec doctest")
            && !words.has(TEST_NOUNS);
        let count = mention::count(modifiers).or(is_single.then_some(1));
        Some(Claim::new(Kind::TestsAdded).counting(count))
    })
}

/// In "added the flag and two tests", the verb is a clause or more back.
fn shares_verb(sentence: &Sentence, at: usize, modifiers: Phrase) -> bool {
    let is_joined = |at: usize| matches!(sentence.clauses[at].link, Link::And | Link::Comma);
    let mut earlier =
        (0..at).rev().take_while(|&at| is_joined(at + 1)).map(|at| sentence.clause(at));
    let verb = earlier.find(|words| words.len() > 3 || words.has(ADDS));
    let is_subject = sentence.words.has("pass passes passing passed green fail");
    modifiers.is_only(&[
        "a # some unit integration regression e2e matching corresponding its comprehensive",
    ]) && verb
        .is_some_and(|words| words.take(3).has(ADDS) && !words.has(NEGATION) && !words.has("for"))
        && !is_subject
}

/// The noun was given earlier: "88 tests pass, 5 of them new", "extended the suite with six cases".
fn added_by_ellipsis(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = sentence.clause(at);
    let is_share = words.has("new added")
        && words.is_only(&["# of them which are is new added including with ones"]);
    let is_share = is_share || words.starts("#+new+ones #+new+cases");
    let follows_tests = (0..at)
        .any(|at| sentence.clause(at).has(TESTS) || sentence.clause(at).has("passed passing"));
    let is_extension = words.has("extended extend extends expanded")
        && words.has(TESTS)
        && words.has("cases")
        && !words.has(NEGATION);
    let is_test_commit =
        at == 1 && sentence.clause(0).is_only(&["test tests"]) && words.starts("cover");
    let is_added = is_share && follows_tests && words.has("#") || is_extension || is_test_commit;
    is_added
        .then(|| Claim::new(Kind::TestsAdded).counting(words.number().filter(|_| !is_test_commit)))
}

fn is_test_or_its_file(name: &str) -> bool {
    let is_support = ["helper", "util", "fixture", "mode", "conf", "data"]
        .iter()
        .any(|part| name.to_lowercase().contains(part));
    let is_marked = name.starts_with("test_")
        || name.starts_with("Test") && name.len() > 14
        || name.contains('.');
    mention::is_test_name(name) && is_marked && !is_support
}

pub fn no_new_dependencies(words: Phrase) -> Option<Claim> {
    const DEPENDENCIES: &str = "dependency dependencies deps dep";
    const PACKAGES: &str = "package packages crate crates library libraries gem gems";
    const GAINS: &str = "new additional extra add adds added adding introduce introduces \
        introduced introducing pull pulls pulled pulling change changes changed";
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
        .then(|| Claim::new(Kind::NoNewDeps))
}
