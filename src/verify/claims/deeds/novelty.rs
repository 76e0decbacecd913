//! The files and the code that a report brings in as new, wherever in a sentence they stand.
//! Such wording leaves open what was done to a thing, but not that it is there.

use std::path::Path;

use super::edits::is_about_words;
use super::hints::REFERS;
use super::setting::{List, Setting};
use super::statement::{NOT_THIS_WORK, Statement, is_elsewhere, without_author};
use super::subjects::{self, CODE_NOUNS};
use super::verbs::Verb;
use crate::languages;
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{NEGATION, PREPOSITION, Phrase};

/// What follows these is new.
const NEW: WordPattern = WordPattern(
    "new gains gained now+has+a now+has+an now+takes+a now+takes+an now+accepts+a now+accepts+an \
    now+supports+a now+supports+an now+exposes now+lives+in now+live+in",
);
/// Beside the verbs that add and move, these give code a place of its own.
const SETS_APART: WordPattern = WordPattern("factored pulled placed hoisted split put");
const FILE_NOUNS: WordPattern =
    WordPattern("file files module script page guide test tests suite migration workflow fixture");
/// With these, the new thing may be another project's, or may not have been kept.
const NOT_KEPT: WordPattern = WordPattern(
    "tried considered reverted undid discarded throwaway version release bump bumps bumped \
    upgrade upgrades upgraded",
);
/// In tokens, from the start of a noun phrase to its name.
const REACH: usize = 5;

pub fn read(sentence: &Sentence, statements: &[Statement], setting: &Setting) -> Vec<Claim> {
    if setting.list == List::OtherMatters
        || is_elsewhere(sentence)
        || sentence.words.has(NOT_KEPT)
        || sentence.words.has(NOT_THIS_WORK)
    {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for (at, clause) in sentence.clauses.iter().enumerate() {
        let statement = statements.iter().find(|it| it.at == at && !it.is_passive);
        let verb = statement.filter(|it| !it.is_loose).map(|it| it.verb);
        let is_told = clause.is_asserted && clause.link != Link::Subordinate || verb.is_some();
        if is_told && statement.is_none_or(|it| it.verb != Verb::Remove) {
            let things = new_things(clause.words.until(REFERS).until(NEGATION), verb);
            claims.extend(things.into_iter().filter_map(|it| named(it, sentence, at)));
            claims.extend(marked_as_new(sentence, at));
        }
    }
    claims.retain(|claim| match claim.subject.as_deref() {
        // Any other may be one that the program writes.
        Some(path) if claim.kind == ClaimKind::FileChanged => {
            path.contains('/')
                || path.ends_with(".md")
                || languages::of_file(Path::new(path)).is_some()
        }
        _ => !claim.implied && !is_about_words(sentence),
    });
    claims.into_iter().map(Claim::reported).collect()
}

/// From the start of each noun phrase that tells of one. `verb` is the author's own.
fn new_things(words: Phrase, verb: Option<Verb>) -> Vec<Phrase> {
    let (is_by_author, from_verb) = without_author(words);
    // In "Python has a new flag", it is another's.
    let is_owned = |before: Phrase| before.ends("has+a have+a ships+a offers+a provides+a");
    let news = words.splits(NEW).filter(|(before, _)| is_by_author || !is_owned(*before));
    let mut things = Vec::from_iter(news.map(|(_, thing)| thing));
    let object = from_verb.skip(1);
    let makes = matches!(verb, Some(Verb::Add | Verb::Implement))
        || from_verb.starts(SETS_APART) && (is_by_author || verb.is_some());
    if makes {
        things.push(object.trim("out support+for"));
    }
    if makes || verb == Some(Verb::Move) {
        let places = object.splits("to into in").filter(|(before, _)| !before.has("for of"));
        things.extend(places.map(|(_, place)| place));
    }
    things
}

/// "A small `quote()` helper", "a helper called `quote`", "a helper, `quote`, in `a.py`".
fn named(thing: Phrase, sentence: &Sentence, at: usize) -> Option<Claim> {
    let noun = thing.until(PREPOSITION);
    let within = (0..noun.len().min(REACH + 1))
        .find_map(|at| code_or_file(noun.take(at).until("called named"), noun.skip(at)));
    within.or_else(|| {
        let next = sentence.clauses.get(at + 1)?;
        let is_apposed = matches!(next.link, Link::Comma | Link::Detail)
            && next.words.skip(1).closes_noun()
            && noun.name().is_none();
        // After "a helper for ids", the noun no longer vouches for a name.
        let before = if noun.len() == thing.len() { noun } else { Phrase::default() };
        let claim = code_or_file(before, next.words)?;
        let kinds = if claim.kind == ClaimKind::FileChanged { FILE_NOUNS } else { CODE_NOUNS };
        (is_apposed && (thing.is_empty() || noun.ends(kinds))).then_some(claim)
    })
}

/// A name alone may be a value or an example. Its spelling or its noun has to show that it is code.
fn code_or_file(before: Phrase, words: Phrase) -> Option<Claim> {
    let claim = subjects::changed(before, words, Act::Added)?;
    let written = &words.first()?.raw;
    let is_plain = claim.kind == ClaimKind::FileChanged
        || written.starts_with("--")
        || written.ends_with(')')
        || before.ends(CODE_NOUNS)
        || words.skip(1).take(2).has(CODE_NOUNS);
    is_plain.then_some(claim)
}

/// "`a.py` (new)", "`a.py`: new helpers", "`quote()` is new".
fn marked_as_new(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = sentence.clause(at);
    let is_marked = words.len() == 1 && sentence.answer(at).trim("a").starts("new added created")
        || words.skip(1).starts("is+new is+a+new");
    if is_marked { code_or_file(Phrase::default(), words) } else { None }
}
