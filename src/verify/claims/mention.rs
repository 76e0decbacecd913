//! Where a clause names a check: by its command, its tool, or a noun such as "tests".

use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, DETERMINER, PREPOSITION, Phrase};
use super::token::{COMMAND, NAME};
use super::{Claim, ClaimKind, command, predicate};

pub const TESTS: WordPattern = WordPattern("test tests spec suite doctest doctests unit-tests");
/// These name a kind of test, and can stand for "tests" when counted: "310 unit + 42 e2e".
pub const TEST_LEVELS: WordPattern =
    WordPattern("unit integration e2e end-to-end smoke regression acceptance");

const NOUNS: [(ClaimKind, WordPattern); 4] = [
    (ClaimKind::TestsPass, TESTS),
    (
        ClaimKind::BuildOk,
        WordPattern(
            "build builds built compiles compiled compile compilation compiling compiler rebuilt",
        ),
    ),
    (
        ClaimKind::LintOk,
        WordPattern(
            "lint lints linter linters linting fmt format formatting formatter static+analysis",
        ),
    ),
    (
        ClaimKind::TypesOk,
        WordPattern("typecheck typechecks typescript types type+errors type+error typing"),
    ),
];

/// "The lint step" is still the lint.
const FILLER: WordPattern =
    WordPattern("check checks run runs step job results result status output hooks gate command");
/// Words that leave "tests" meaning all of them.
const WHOLE: WordPattern = WordPattern(
    "# all the every full whole entire complete existing preexisting of our my project repo \
    workspace current automated total no none yes ran run rerun reran re-ran i we verified \
    confirmed still now are is passes passing passed ✅ local build lint",
);
const SOME_FILES: WordPattern =
    WordPattern("changed+files touched+files modified+files new+files affected new+code");

/// A check, with the words of its clause on either side.
pub struct Mention<'a> {
    pub claim: Claim,
    pub before: Phrase<'a>,
    pub word: Phrase<'a>,
    pub after: Phrase<'a>,
}

pub fn mentions(words: Phrase) -> Vec<Mention> {
    let all = (0..words.len()).filter_map(|at| mention(words.take(at), words.skip(at)));
    // "All passing alongside the old tests" is about other tests than those it names.
    let is_aside = |it: &Mention| {
        it.before.starts("all+passing all+pass") && it.before.has("alongside including")
    };
    all.filter(|it| !is_aside(it)).collect()
}

fn mention<'a>(before: Phrase<'a>, rest: Phrase<'a>) -> Option<Mention<'a>> {
    let token = rest.first()?;
    let named = |kind| (Claim::new(kind).about(Some(&token.raw)), rest.skip(1));
    let (mut claim, after) = match token.word.as_str() {
        COMMAND => named(command::kind(&token.raw)?),
        NAME => match command::script(&token.raw) {
            Some(kind) => {
                (Claim { partial: token.raw.contains(':'), ..Claim::new(kind) }, rest.skip(1))
            }
            None if is_test_name(&token.raw) => named(ClaimKind::TestsPass),
            None => return None,
        },
        word => match command::tool(word) {
            Some(kind) => (Claim::new(kind), rest.skip(1)),
            None => noun(before, rest)?,
        },
    };
    let after = after.trim(FILLER);
    let is_head = after.closes_noun()
        || predicate::is_at_start(after)
        || starts_with_check(after)
        || after.ends("successfully")
        || rest.starts("tests") && after.starts("i we updated total");
    let is_head = is_head && !(claim.kind == ClaimKind::TestsPass && after.starts(TESTS));
    // "Clean on the changed files" says nothing of the rest.
    claim.partial |= claim.subject.is_none() && after.has(SOME_FILES);
    (is_head || token.word == COMMAND).then_some(Mention {
        claim,
        before,
        word: rest.take(1),
        after,
    })
}

fn noun<'a>(before: Phrase<'a>, rest: Phrase<'a>) -> Option<(Claim, Phrase<'a>)> {
    let (kind, after) = kind_of_noun(before, rest)?;
    if kind != ClaimKind::TestsPass {
        let is_other_sense = rest.starts("format types typing typescript")
            && !before.is_only("the all no code there are ✅");
        return (!is_other_sense).then(|| (Claim::new(kind), after));
    }
    let modifiers = before.since(PREPOSITION).since("that ran");
    // A spec is as often a document.
    if rest.starts("spec") && (!modifiers.has(DETERMINER) || after.has("clean")) {
        return None;
    }
    let after = after.trim("file files");
    let place = after.strip("in under from").map(|place| place.take(2));
    let subject = modifiers.last(2).name().or_else(|| place?.name());
    let subject = subject.filter(|name| !name.starts_with('-'));
    let is_one_test = rest.starts("test spec")
        && !modifiers.has("every")
        && (!modifiers.is_empty() || after.starts("passes stays is"));
    let is_narrowed = !modifiers.is_made_of(&[WHOLE, AUXILIARY])
        || is_one_test
        || rest.starts(TEST_LEVELS)
        || after.starts("for in covering that");
    let claim = Claim::new(kind).counting(count(before)).about(subject);
    Some((Claim { partial: is_narrowed && subject.is_none(), ..claim }, after))
}

/// The check that `rest` starts by naming, and what follows the noun.
fn kind_of_noun<'a>(before: Phrase, rest: Phrase<'a>) -> Option<(ClaimKind, Phrase<'a>)> {
    for (kind, nouns) in NOUNS {
        if let Some(after) = rest.strip(nouns) {
            return Some((kind, after));
        }
    }
    if let Some(after) = rest.strip(TEST_LEVELS) {
        let is_noun = before.is_only("# all") && !after.starts("verified");
        return is_noun.then_some((ClaimKind::TestsPass, after));
    }
    // "Verified by building the package".
    let object = rest.strip("building")?;
    let after = object.trim("the it package project crate app workspace");
    before.ends("by").then_some((ClaimKind::BuildOk, after))
}

/// How many, going by the words before a noun.
pub fn count(before: Phrase) -> Option<usize> {
    let modifiers = before.since(PREPOSITION).last(6);
    modifiers.number().or(modifiers.has("both").then_some(2))
}

pub fn starts_with_check(words: Phrase) -> bool {
    words.first().is_some_and(|token| command::is_check_name(&token.word))
}

pub fn is_test_name(name: &str) -> bool {
    let mut parts = name.split(['_', '/', '.', ':', '-']);
    !name.starts_with('-')
        && !name.contains("://")
        && parts.any(|part| {
            matches!(part, "test" | "tests" | "spec")
                || part.starts_with("Test")
                || part.ends_with("Test")
                || part.ends_with("Tests")
        })
}
