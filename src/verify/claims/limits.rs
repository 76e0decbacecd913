//! Claims that nothing changed outside some files or one sort of file, or that no test did.

use super::clause::{Link, Sentence};
use super::mention::TESTS;
use super::pattern::WordPattern;
use super::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, Phrase};
use super::tokenizer::BARE_FILES;
use super::{Claim, ClaimScope};
use crate::base::text;

/// The sorts of file that a change can keep to.
const SORTS: [(ClaimScope, WordPattern); 4] = [
    (ClaimScope::Comments, WordPattern("comment comments docstring docstrings doc+comments")),
    (ClaimScope::Docs, WordPattern("docs doc documentation markdown")),
    (ClaimScope::Tests, WordPattern("test tests spec")),
    (ClaimScope::Ci, WordPattern("ci workflow workflows")),
];
const EDITS: WordPattern = WordPattern(
    "touch touches touched touching change changes changed modify modifies modified edit edits \
    edited affects affected updated updates",
);
const EDITING: WordPattern =
    WordPattern("changing modifying editing altering alter altered modifications");
const THE_CHANGE: WordPattern = WordPattern(
    "change changes edit edits diff patch pr commit fix modifications update updates work \
    refactor everything scope",
);
const ALL_OF_IT: WordPattern = WordPattern("all the+whole the+entire everything");
const CONFINED: WordPattern = WordPattern(
    "confined+to limited+to restricted+to isolated+to scoped+to contained+in contained+to \
    contained+within entirely+in entirely+within stay+within stays+within stayed+within \
    stay+inside",
);
const FILES: WordPattern = WordPattern("file files directory folder");

/// `earlier` is the name last mentioned, for "…, the only file changed".
pub fn only(sentence: &Sentence, at: usize, earlier: Option<&str>) -> Option<Claim> {
    let words = sentence.clause(at);
    if words.starts("it") && !may_be_about_the_change(sentence.previous(at)) {
        return None;
    }
    if let Some(sort) = sort_only(words).or_else(|| purely_of_a_sort(words)) {
        // "Docs and tests only" keeps to no one sort.
        let is_one_of_two = sentence.clauses[at].link == Link::And
            && SORTS.iter().any(|(_, nouns)| sentence.previous(at).ends(*nouns));
        return Some(Claim::within((!is_one_of_two).then_some(sort)));
    }
    // "…, but it only updates `a.b`" tells what some code does.
    let is_about_code =
        words.trim("it").starts("only+updates only+edits only+changes only+modifies");
    if is_about_code && at > 0 && !sentence.previous(at).has(THE_CHANGE) {
        return None;
    }
    let (at, set) = bounds(words)
        .map(|set| (at, set))
        .or_else(|| joined_bounds(sentence, at))
        .or_else(|| all_else_denied(sentence, at))?;
    let mut paths = sentence.names_from(at, set);
    paths.retain(|name| is_path(name));
    let scope = if !paths.is_empty() {
        Some(of_paths(&paths))
    } else if let Some((sort, _)) = SORTS.into_iter().find(|(_, nouns)| set.take(4).has(*nouns)) {
        Some(sort)
    } else if set.take(4).has(FILES) || set.take(4).has("module package crate") {
        earlier.filter(|name| is_path(name)).map(|path| of_paths(&[path]))
    } else {
        return None;
    };
    Some(Claim::within(scope).counting(count_of_files(set)))
}

/// If not, an "it" in the next clause is something else.
fn may_be_about_the_change(clause: Phrase) -> bool {
    clause.is_empty()
        || clause.starts("this it")
        || clause.starts(DETERMINER) && clause.take(3).has(THE_CHANGE)
}

/// Whether the words before a verb make the author or the change its subject.
fn is_by_the_author(before: Phrase) -> bool {
    const AUTHOR: WordPattern = WordPattern("i we it files : kept keeps");
    before.is_made_of(&[THE_CHANGE, EDITS, AUXILIARY, ADVERB, DETERMINER, AUTHOR])
}

fn of_paths(paths: &[&str]) -> ClaimScope {
    ClaimScope::Paths(paths.iter().map(|path| text::one_line(path)).collect())
}

/// "Two files", "a single file".
fn count_of_files(set: Phrase) -> Option<usize> {
    let (before, _) = set.split(FILES)?;
    before.number().or(before.has("single").then_some(1))
}

/// "Docs only", "a test-only change"; but not "a test-only helper".
fn sort_only(words: Phrase) -> Option<ClaimScope> {
    let (before, after) = words.split("only change+only changes+only updates+only")?;
    let is_of_the_change = after.strip(THE_CHANGE).is_some_and(|rest| rest.closes_noun())
        || after.is_empty()
            && before.drop_last(1).is_made_of(&[
                THE_CHANGE,
                AUXILIARY,
                DETERMINER,
                WordPattern("it doc"),
            ]);
    let is_a_case = before.has(NEGATION)
        || before.has("for on skip skips exclude excludes ignore ignores")
        || after.starts("changes+do prs");
    let (sort, _) = SORTS.into_iter().find(|(_, nouns)| before.ends(*nouns))?;
    (is_of_the_change && !is_a_case).then_some(sort)
}

/// "This is purely a documentation change".
fn purely_of_a_sort(words: Phrase) -> Option<ClaimScope> {
    let (before, after) = words.split("purely solely strictly only just")?;
    let after = after.trim("a an");
    let (sort, rest) =
        SORTS.into_iter().find_map(|(sort, nouns)| Some((sort, after.strip(nouns)?)))?;
    let is_of_the_change =
        before.is_made_of(&[THE_CHANGE, AUXILIARY, DETERMINER, WordPattern("it")])
            && before.has(AUXILIARY)
            && rest.strip(THE_CHANGE).is_some_and(Phrase::is_empty);
    is_of_the_change.then_some(sort)
}

/// "No tests were changed", "I did not touch the tests", "the existing tests are untouched".
/// Tests that are narrowed down in any other way are ones that we could not tell from the rest.
pub fn tests_left_alone(words: Phrase) -> Option<Claim> {
    const ALL_OF_THEM: WordPattern = WordPattern("the any all of existing preexisting current");
    const ASIDES: WordPattern = WordPattern(
        "i we there no not none never without left remain remains need+to have+to make made to or \
        add added removed deleted at themselves needed required necessary",
    );
    const UNTOUCHED: WordPattern =
        WordPattern("unchanged untouched unmodified alone as+is as+they+are as+they+were");
    let (before, after) = words.split("test+files test+code").or_else(|| words.split(TESTS))?;
    let is_one_test =
        words.skip(before.len()).starts("test spec") && !words.has("no any test+files test+code");
    // In "fixed it without changing any tests", the rest of the clause is about something else.
    let before = before.split("without").map_or(before, |(rest, _)| before.skip(rest.len()));
    let is_plain = |part: Phrase| {
        part.is_made_of(&[ALL_OF_THEM, EDITS, EDITING, UNTOUCHED, AUXILIARY, ADVERB, ASIDES])
    };
    if is_one_test || !is_plain(before) || !is_plain(after) {
        return None;
    }
    let is_denied = before.has(NEGATION) || after.has(NEGATION);
    let is_edit =
        before.has(EDITS) || before.has(EDITING) || after.has(EDITS) || after.has(EDITING);
    let is_claimed = if after.has(UNTOUCHED) { !is_denied } else { is_denied && is_edit };
    let scope = if before.has("existing preexisting") {
        ClaimScope::NotExistingTests
    } else {
        ClaimScope::NotTests
    };
    is_claimed.then(|| Claim::within(Some(scope)))
}

/// The words that say where the change stayed.
fn bounds(words: Phrase) -> Option<Phrase> {
    if let Some((before, set)) = words.split(CONFINED) {
        return (before.has(THE_CHANGE) && !before.has(NEGATION)).then_some(set);
    }
    if let Some(rest) = words.strip(ALL_OF_IT).map(|rest| rest.trim("of the my these"))
        && let Some(set) = rest.strip("change changes edits diff modifications i+changed i+touched")
    {
        return set
            .trim_all(&[AUXILIARY, WordPattern("live lives stay")])
            .strip("in under inside within to");
    }
    if let Some((before, set)) =
        words.split("outside beyond besides nothing+but nothing+except nothing+other+than")
    {
        let is_denied = before.has(NEGATION) || words.has("nothing");
        return (is_denied && words.has(EDITS)).then_some(set);
    }
    if let Some((before, set)) = words.split("a+single") {
        return (before.has(EDITS)
            && set.starts("file")
            && is_by_the_author(before.until("only just to in")))
        .then(|| words.skip(before.len()));
    }
    if words.has("no+other+file no+other+files any+other+file any+other+files") {
        return (words.has(EDITS) && words.has(NEGATION)).then_some(words);
    }
    bounds_by_only(words)
}

/// "I only touched `a.rs`", "changed `a.rs` only", "only the docs changed".
fn bounds_by_only(words: Phrase) -> Option<Phrase> {
    let (before, after) = words.split("only just solely exclusively")?;
    if before.has(NEGATION) || words.has("not+only") {
        return None;
    }
    if before.has(EDITS) && after.is_empty() {
        return before
            .after(EDITS)
            .filter(|set| set.is_only("@ to in the docs documentation tests comments"));
    }
    if is_by_the_author(before) && (before.has(EDITS) || after.starts(EDITS)) {
        // "I just changed `a.rs`" says when, not how much.
        return (!words.has("just") || before.has(EDITS)).then(|| after.trim(EDITS));
    }
    let (set, rest) = after.split("touched changed modified edited updated affected")?;
    let is_subject =
        !set.is_empty() && set.len() <= 6 && !set.ends(DETERMINER) && rest.closes_noun();
    if before.ends("the") && set.has(FILES) {
        return Some(after);
    }
    (is_subject && before.is_empty()).then_some(set)
}

/// "Only `a.rs` and `b.rs` changed" has its verb in a later clause.
fn joined_bounds<'a>(sentence: &Sentence<'a>, at: usize) -> Option<(usize, Phrase<'a>)> {
    let first = sentence.clause(at).strip("only").filter(|set| set.is_only("@"))?;
    let mut rest = sentence.clauses.iter().skip(at + 1);
    let last = rest.find(|clause| !clause.words.is_only("@"))?;
    let is_verb = last.words.trim_all(&[WordPattern("@ its tests test"), AUXILIARY]).starts(EDITS);
    (is_verb && last.link != Link::Fresh).then_some((at, first))
}

/// "I changed `a.rs` and nothing else", "apart from `a.rs`, nothing changed", "Scope: `a/` only".
fn all_else_denied<'a>(sentence: &Sentence<'a>, at: usize) -> Option<(usize, Phrase<'a>)> {
    let words = sentence.clause(at);
    let previous = sentence.clauses.get(at.checked_sub(1)?)?;
    if previous.words.has(THE_CHANGE) && words.ends("@+only") && words.len() == 2 {
        return Some((at, words));
    }
    // "No code was changed, only the docs".
    if previous.words.has(NEGATION)
        && previous.words.has(EDITS)
        && !words.has(AUXILIARY)
        && let Some(set) = words.strip("only just")
    {
        return Some((at, set));
    }
    let is_denial = words.starts("nothing")
        && !words.ends("changes")
        && words.is_made_of(&[WordPattern("nothing else"), AUXILIARY, EDITS]);
    let has_verb = words.has(EDITS) || previous.words.has(EDITS);
    let is_rest = words.has("else") || previous.link == Link::Exception;
    (is_denial && has_verb && is_rest).then_some((at - 1, previous.words))
}

pub fn is_path(name: &str) -> bool {
    name.contains(['/', '.']) && !name.contains('(') || BARE_FILES.contains(name)
}
