//! Claims that a change adds tests.

use super::clause::{self, Link, Sentence};
use super::mention::{self, TEST_LEVELS, TESTS};
use super::named::WORKED_ON;
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, NEGATION, PREPOSITION, Phrase};
use super::predicate::PASSES;
use super::section::Section;
use super::{Claim, ClaimKind};
use crate::base::words::Phrases;
use crate::code::{self, Role};

pub const ADDS: WordPattern = WordPattern(
    "add adds added adding write writes wrote written create creates created introduce introduces \
    introduced include includes included comes+with ships+with implemented put+in",
);
const TEST_NOUNS: WordPattern = WordPattern(
    "test+file test+files test+coverage test+module test+scenarios regression+coverage \
    unit+coverage",
);
pub const NOT_A_SUITE: WordPattern = WordPattern("ci workflow pipeline matrix list");
const TEST_VERBS: WordPattern = WordPattern(
    "cover covers exercise exercises verify check checks assert ensure pin pins prove proves \
    confirm confirms reproduce reproduces guard guards validate validates lock locks pass passes \
    passed fail fails added written included : | ?",
);
/// These mean tests where they are added, but have other senses too.
const LOOSE_NOUNS: WordPattern = WordPattern("coverage regression cases");

/// "Add | two unit | tests | for the parser".
struct NounPhrase<'a> {
    /// The verb or preposition that it belongs to, and all before that.
    governor: Phrase<'a>,
    modifiers: Phrase<'a>,
    noun: Phrase<'a>,
    after: Phrase<'a>,
}

pub fn tests_added(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = sentence.clause(at);
    let (count, implied) = match test_nouns(words).find(|tests| tests.are_added(sentence, at)) {
        Some(tests) => (tests.count(), false),
        None if is_added_by_ellipsis(sentence, at) => (words.until("cover").number(), false),
        None => (hinted_tests(sentence, at)?.count(), true),
    };
    // The file may label the clause, and the number or the name may answer it.
    let previous = sentence.previous(at);
    let label = if previous.len() == 1 { previous } else { Phrase::default() };
    let answer = sentence.answer(at);
    let subject = words
        .names()
        .chain(label.names())
        .chain(answer.take(1).names())
        .find(|name| mention::is_test_name(name))
        .map(without_lines);
    let answered = if answer.is_only("# new tests cases") { answer.number() } else { None };
    // In "added `TestParse` with 4 cases", the cases are rows of one test.
    let object = words.after(ADDS).and_then(|object| object.take(1).name());
    let is_one_test = object.is_some_and(|name| is_test_or_its_file(name) && !name.contains('.'));
    let count = answered.or(count).filter(|&count| count == 1 || !is_one_test);
    Some(Claim { implied, ..Claim::new(ClaimKind::TestsAdded) }.counting(count).about(subject))
}

/// `a_test.go` for `a_test.go:12-30`.
fn without_lines(name: &str) -> &str {
    match name.rsplit_once(':') {
        Some((path, lines)) if lines.starts_with(|c: char| c.is_ascii_digit()) => path,
        _ => name,
    }
}

fn test_nouns(words: Phrase) -> impl Iterator<Item = NounPhrase> {
    let named = words.splits("@").filter(move |(before, _)| {
        (before.ends(ADDS) || before.ends("new new+regression"))
            && words.skip(before.len()).name().is_some_and(is_test_or_its_file)
    });
    noun_phrases(words, words.splits(TEST_NOUNS).chain(words.splits(TESTS)).chain(named))
}

fn noun_phrases<'a>(
    words: Phrase<'a>,
    nouns: impl Iterator<Item = (Phrase<'a>, Phrase<'a>)>,
) -> impl Iterator<Item = NounPhrase<'a>> {
    nouns
        .filter(|&(before, after)| !clause::is_denied(before, after) && !before.has("easier+to"))
        .map(move |(before, after)| NounPhrase::between(before, after, words))
}

/// Tests that are most likely new, though the words do not quite say so.
fn hinted_tests<'a>(sentence: &Sentence<'a>, at: usize) -> Option<NounPhrase<'a>> {
    let words = sentence.clause(at);
    let mut loose = noun_phrases(words, words.splits(LOOSE_NOUNS));
    loose.find(|it| it.is_loosely_added(sentence, at)).or_else(|| {
        test_nouns(words).find(|it| it.is_presented(sentence, at) || it.ends_a_pair(sentence, at))
    })
}

impl<'a> NounPhrase<'a> {
    /// `before` and `after` are the two ends of `words`.
    fn between(before: Phrase<'a>, after: Phrase<'a>, words: Phrase<'a>) -> Self {
        let modifiers = before.since(ADDS).since(PREPOSITION);
        let governor = before.drop_last(modifiers.len());
        let noun = words.skip(before.len()).drop_last(after.len());
        Self { governor, modifiers, noun, after }
    }

    fn are_added(&self, sentence: &Sentence, at: usize) -> bool {
        let is_joined = self.governor.is_empty() && shares_verb(sentence, at, self.modifiers);
        let place = self.after.strip("to into").unwrap_or_default();
        self.is_about_tests()
            && !place.take(5).has(NOT_A_SUITE)
            && (self.is_object() || self.is_subject() || self.is_called_new() || is_joined)
    }

    /// "Added integration coverage", "added a regression for it", "two new cases for the cache".
    fn is_loosely_added(&self, sentence: &Sentence, at: usize) -> bool {
        let Self { governor, modifiers, noun, after } = *self;
        let is_added = governor.ends("add adds added adding") && modifiers.len() <= 5
            || governor.is_empty() && modifiers.has("new") && !modifiers.has("the")
            || self.ends_a_pair(sentence, at);
        let means_tests = if noun.starts("cases") {
            modifiers.ends("table table-driven")
                || after.starts("for covering") && !modifiers.has("use special")
        } else {
            after.closes_noun()
                && !modifiers.ends("code line branch new")
                && !after.has(NOT_A_SUITE)
        };
        is_added && means_tests
    }

    /// With no verb, as an item of what was made: "11 tests covering refunds", "regression test".
    fn is_presented(&self, sentence: &Sentence, at: usize) -> bool {
        let Self { governor, modifiers, after, .. } = *self;
        let earlier = || sentence.clauses[..at].iter().map(|clause| clause.words);
        let is_of_a_run = sentence.words.has(PASSES) || earlier().any(|words| words.has("$"));
        let is_labelled = earlier().any(|words| words.names().any(is_test_or_its_file));
        let is_described = after.starts("for covering") && (is_labelled || modifiers.starts("#"));
        let is_regression = modifiers.ends("regression")
            && (after.starts("@ for covering that in covers pins")
                || after.is_empty() && modifiers.len() == 1 && self.noun.is_only("test"));
        let is_listed_as_new = sentence.section == Section::Additions
            && at == 0
            && !self.noun.is_only("spec")
            && self.is_about_tests();
        governor.is_empty()
            && self.has_plain_modifiers()
            && !is_of_a_run
            && !after.take(6).has(AUXILIARY)
            && (is_described || is_regression || is_listed_as_new)
    }

    /// "Added unit and integration coverage", "new retry and timeout tests".
    fn ends_a_pair(&self, sentence: &Sentence, at: usize) -> bool {
        let first = sentence.previous(at).strip("add adds added new").unwrap_or_default();
        sentence.clauses[at].link == Link::And
            && first.len() == 1
            && self.governor.is_empty()
            && self.modifiers.len() == 1
            && self.has_plain_modifiers()
            && self.after.closes_noun()
    }

    /// They hold no verb, and do not point at tests that were there.
    fn has_plain_modifiers(&self) -> bool {
        let modifiers = self.modifiers;
        modifiers.len() <= 4
            && !modifiers.has(WORKED_ON)
            && !modifiers.has(AUXILIARY)
            && !modifiers
                .has("the all existing preexisting missing failing only run ran need needs")
            && !modifiers.0.iter().any(|token| token.word.ends_with("ed"))
    }

    /// "A test for the cache" is, but "a test helper" is not. The plural seldom modifies a noun.
    fn is_about_tests(&self) -> bool {
        if self.noun.starts("tests") {
            return !self.after.starts("directory dir folder job step section target flag script");
        }
        if self.noun.starts("@") {
            return !self.after.starts("helper fixture type struct class");
        }
        // A spec that is written is a document.
        if self.noun.starts("spec") && self.after.has("written") {
            return false;
        }
        let is_participle = |word: &str| word.ends_with("ing") && word != "logging";
        self.after.closes_noun()
            || self.after.starts(TEST_VERBS)
            || self.after.first().is_some_and(|next| is_participle(&next.word))
    }

    /// "Added tests", "added a flag with tests", "covered by a regression test".
    fn is_object(&self) -> bool {
        let Self { governor, modifiers, .. } = *self;
        if modifiers.len() > 6 || modifiers.has("the existing that") || governor.has("recently") {
            return false;
        }
        let adds = governor.has(ADDS) || governor.take(3).has("cover covers covered");
        governor.ends(ADDS)
            || governor.ends("with as") && adds
            || governor.ends("covered+by") && modifiers.starts("a+regression #+regression")
    }

    /// "Tests were added", "a test now covers this", "the 5 tests I added".
    fn is_subject(&self) -> bool {
        let Self { governor, modifiers, after, .. } = *self;
        let is_passive = after.trim_all(&[AUXILIARY, ADVERB]).starts("added written included")
            || after.ends("was+added were+added been+added");
        let is_at_work = modifiers.starts("a #")
            && after.strip("now").is_some_and(|verb| verb.starts("cover covers guards pins"));
        let is_there_now =
            modifiers.starts("there+is+now there+are+now") && after.starts("for that covering");
        let is_counted_as_mine = modifiers.has("#")
            && after
                .trim("that")
                .strip("i we")
                .is_some_and(|verb| verb.trim(AUXILIARY).starts(ADDS));
        is_there_now
            || is_counted_as_mine
            || is_passive && !governor.starts("with")
            || is_at_work && governor.is_empty()
    }

    fn is_called_new(&self) -> bool {
        let Self { governor, modifiers, after, .. } = *self;
        // "The new tests pass" is about how they ran, unless it also says how many there are.
        modifiers.last(7).has("new additional #+more")
            && (modifiers.starts("#+new") || !governor.ends("for to of from in on"))
            && !modifiers.has("enable enables enabled run runs skip skips")
            && (modifiers.has("#") || !after.has(PASSES))
    }

    fn count(&self) -> Option<usize> {
        let is_single =
            self.modifiers.has("a an another") && self.noun.is_only("test spec doctest");
        mention::count(self.modifiers).or(is_single.then_some(1))
    }
}

/// In "added the flag and two tests", the verb is a clause or more back.
fn shares_verb(sentence: &Sentence, at: usize, modifiers: Phrase) -> bool {
    const PLAIN: WordPattern =
        WordPattern("a # some its matching corresponding comprehensive table-driven");
    let mut earlier = (0..at)
        .rev()
        .take_while(|&at| sentence.is_joined_to_next(at))
        .map(|at| sentence.clause(at));
    let verb = earlier.find(|words| words.len() > 3 || words.has(ADDS)).unwrap_or_default();
    modifiers.is_made_of(&[PLAIN, TEST_LEVELS])
        && verb.take(3).has(ADDS)
        && !verb.has(NEGATION)
        && !verb.has("for")
        && !sentence.words.has(PASSES)
}

/// The noun is given elsewhere: "88 tests pass, 5 of them new", "test: cover the redirect",
/// "added 4 cases to `a.test.ts`", "New: `test_refund`".
fn is_added_by_ellipsis(sentence: &Sentence, at: usize) -> bool {
    let words = sentence.clause(at);
    if words.has("extended extend extends expanded") {
        return words.has(TESTS) && words.has("cases") && !words.has(NEGATION);
    }
    let cases = words.after(ADDS).and_then(|object| object.split("case cases"));
    if cases.is_some_and(|(modifiers, _)| modifiers.is_only("a # new more")) {
        let is_of_tests = sentence.words.has(TESTS) || words.names().any(mention::is_test_name);
        return is_of_tests && !words.has(NEGATION);
    }
    if words.starts("new added") && words.is_only("new added file") {
        let beside = [sentence.answer(at).take(1), sentence.previous(at)];
        return beside.iter().any(|it| it.len() == 1 && it.names().any(is_test_or_its_file));
    }
    if words.starts("cover") {
        return at <= 2 && sentence.clause(0).is_only("test tests");
    }
    let is_share = words.has("#")
        && words.has("new added")
        && words.is_only("# of them which are is new added including with ones");
    let mut earlier = sentence.clauses[..at].iter().map(|clause| clause.words);
    (is_share || words.starts("#+new+ones #+new+cases"))
        && earlier.any(|words| words.has(TESTS) || words.has(PASSES))
}

/// `TestLoadsEmptyFile` is a test, but a name as short as `TestServer` is a type.
pub fn is_test_or_its_file(name: &str) -> bool {
    const SUPPORT: Phrases = Phrases(&["helper", "util", "fixture", "mode", "conf", "data"]);
    let is_go_test = name.starts_with("Test") && name.matches(char::is_uppercase).count() > 2;
    let words = name.matches(|c: char| c.is_uppercase() || c == '_').count();
    let is_a_sentence = words > 3 && !name.contains('.');
    let path = without_lines(name).split("::").next().unwrap_or(name);
    let is_file =
        name.contains('.') && !name.contains('*') && code::role(path.as_ref()) == Role::Test;
    mention::is_test_name(name)
        && (is_go_test || name.starts_with("test_") || is_file)
        && (is_a_sentence || !SUPPORT.found_in(&name.to_lowercase()))
}
