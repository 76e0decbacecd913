//! "Added `refund()` to `shop.py`": the files and the names that are said to have changed.

use super::pages;
use super::setting::{List, Setting};
use super::statement::{Statement, UNCHANGED, is_elsewhere};
use super::subjects::{self, CODE_NOUNS, OTHER_NOUNS};
use super::verbs::Verb;
use crate::base::words::Suffixes;
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::mention::{TESTS, is_test_name};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};

/// Words before a name that leave it the very object of the verb.
const MODIFIERS: WordPattern = WordPattern(
    "# new old unused dead obsolete stale legacy deprecated missing existing redundant duplicate \
    optional shared small private public file files empty now-unused",
);
const WORDS: WordPattern =
    WordPattern("doc docs jsdoc docstring docstrings comment comments documentation note");
/// How a thing fares, which can change while it stays as it is.
pub const FARES: WordPattern = WordPattern(
    "pass passes passing exists works succeeds fails compiles builds runs appears shows matches \
    lives gets documents",
);
/// In tokens. A name any further on belongs to some other phrase.
const REACH: usize = 4;

pub fn of_statement(statement: &Statement, sentence: &Sentence) -> Vec<Claim> {
    let mut claims = objects(statement, sentence);
    claims.extend(places(statement, sentence));
    let is_loose = statement.is_loose || is_elsewhere(sentence);
    claims.into_iter().map(|claim| loosened(claim, is_loose)).collect()
}

fn objects(statement: &Statement, sentence: &Sentence) -> Vec<Claim> {
    let Statement { verb, at, .. } = *statement;
    let head = statement.head();
    let mut phrases = vec![head];
    let ends_its_clause = head.len() == statement.object.len();
    // What follows "fixed the warnings" is a list of those.
    let is_list = verb != Verb::Fix
        // "A branch, `fix_login`" is one thing.
        && (!head.ends(OTHER_NOUNS)
            || sentence.clauses.get(at + 1).is_some_and(|it| it.link == Link::And));
    if !statement.is_passive && ends_its_clause && is_list {
        phrases.extend(list_after(sentence, at));
    }
    let mut claims: Vec<_> = phrases.into_iter().filter_map(|it| named(it, verb.act())).collect();
    // "Removed `a.log` from the index" leaves the file where it was.
    let last_item = sentence.clause(at + list_after(sentence, at).len());
    let has_place =
        [statement.object, last_item].iter().any(|it| it.has("from to into")) && verb != Verb::Edit;
    let place = [statement.object, statement.rest, last_item]
        .into_iter()
        .find_map(|it| it.after(PREPOSITION));
    let is_out_of_one_place = place.is_some_and(|it| it.first().and_then(subjects::file).is_none());
    for claim in &mut claims {
        if verb == Verb::Remove && is_out_of_one_place {
            claim.act = Some(Act::Moved);
        }
        claim.implied |= matches!(verb, Verb::Other | Verb::Document)
            || has_place && claim.kind == ClaimKind::FileChanged;
    }
    // A verb that we only guess at may do anything to a name that is not its very object.
    claims.retain(|it| {
        verb != Verb::Other
            || it.kind == ClaimKind::FileChanged
            || head.trim(DETERMINER).starts("@ `")
    });
    if sentence.clause(at).has("rename renames renamed")
        && let Some(old) = claims.first()
        && let Some(new) = statement.rest.after("to").or(statement.object.after("to"))
        && let Some(new) = named(new.until(PREPOSITION), Act::Added)
    {
        claims.push(loosened(new, old.implied));
    }
    if verb == Verb::Document
        || is_about_words(sentence)
        || head.has(WORDS)
        || sentence.clause(at).has("resolve resolves resolved")
    {
        claims.retain(|claim| claim.kind == ClaimKind::FileChanged);
    }
    claims
}

/// Whether the code that it names was only written about.
pub fn is_about_words(sentence: &Sentence) -> bool {
    let label = sentence.clause(0).first().and_then(subjects::file);
    label.is_some_and(|path| path.ends_with(".md"))
        || sentence.words.has("documenting noting explaining describing")
        || sentence.words.take(REACH).has(WORDS)
}

/// What a noun phrase names. That is firm only if the name is its head.
fn named(phrase: Phrase, act: Act) -> Option<Claim> {
    (0..phrase.len().min(REACH + 1)).find_map(|at| {
        let (before, words) = (phrase.take(at), phrase.skip(at));
        let claim = subjects::changed(before, words, act)?;
        let is_head = before.is_made_of(&[DETERMINER, MODIFIERS, CODE_NOUNS])
            && words.skip(1).is_made_of(&[CODE_NOUNS, ADVERB, WordPattern("file script cli")]);
        Some(loosened(claim, !is_head))
    })
}

/// The further items of a list that starts at the end of a clause.
fn list_after<'a>(sentence: &Sentence<'a>, at: usize) -> Vec<Phrase<'a>> {
    let mut items = Vec::new();
    for clause in sentence.clauses.iter().skip(at + 1) {
        let item = clause.words.until(PREPOSITION);
        let is_item = clause.link != Link::Fresh
            && (clause.link != Link::Detail || sentence.clause(at).names().next().is_none())
            && !matches!(clause.link, Link::Subordinate | Link::Condition | Link::Exception)
            && item.is_made_of(&[DETERMINER, MODIFIERS, CODE_NOUNS, WordPattern("@ `")]);
        if !is_item || item.is_empty() {
            break;
        }
        items.push(item);
        if item.len() < clause.words.len() {
            break;
        }
    }
    items
}

/// The files and the functions that something was added to, removed from or changed in.
fn places(statement: &Statement, sentence: &Sentence) -> Vec<Claim> {
    let Statement { verb, at, is_passive, .. } = *statement;
    let prepositions = match verb {
        Verb::Remove | Verb::Move => "from to into in",
        _ => "to into in at inside line+#+of",
    };
    let words = if is_passive { statement.rest } else { statement.object };
    let mut claims = Vec::new();
    for (before, after) in words.splits(prepositions) {
        let place = after.trim_all(&[DETERMINER, MODIFIERS]);
        let mut phrases = vec![place];
        if place.len() == 1 {
            phrases.extend(list_after(sentence, at));
        }
        // In "a test for the bug in `a.py`" and "fixed a crash in `a.py`", the edit may be elsewhere.
        let writes_tests = verb == Verb::Add
            && before.until(PREPOSITION).ends(TESTS)
            && place.take(1).names().any(is_test_name);
        let writes_a_page = place.first().and_then(subjects::file).is_some_and(pages::is_page)
            && (pages::is_writing(statement, sentence)
                || verb == Verb::Add && before.until(PREPOSITION).ends(pages::PARTS));
        let may_be_elsewhere = before.has(PREPOSITION) && !writes_tests && !writes_a_page
            || before.has("that link links reference references pointer path call calls")
            || has_participle(before)
            || verb == Verb::Edit && words.skip(before.len()).starts("to");
        let edits = matches!(verb, Verb::Add | Verb::Edit | Verb::Remove | Verb::Implement);
        let is_firm = (edits || writes_a_page) && !may_be_elsewhere && place.skip(1).closes_noun();
        let named = phrases
            .into_iter()
            .filter_map(|it| subjects::changed(Phrase::default(), it, Act::Changed));
        let is_a_function = is_firm
            && place.first().is_some_and(|it| it.raw.ends_with("()"))
            && !before.has(TESTS)
            && !before.has(WORDS)
            && !is_about_words(sentence);
        let named = named.filter(|claim| claim.kind == ClaimKind::FileChanged || is_a_function);
        claims.extend(named.map(|claim| loosened(claim, !is_firm)));
    }
    claims
}

/// Whether a verb of its own may govern the place, as in "a step writing to" and "the flag described
/// in". That is not so in "error handling", "the rounding" or "an unused import".
fn has_participle(object: Phrase) -> bool {
    (1..object.len()).any(|at| {
        let (before, word) = (object.take(at), &object.0[at].word);
        let is_a_noun = word.ends_with("ing") && at + 1 == object.len() && !before.has("a an the");
        Suffixes("ed ing").matches(word)
            && !is_a_noun
            && !before.last(1).starts_any(&[DETERMINER, PREPOSITION, WordPattern("about")])
    })
}

/// "`total` now rounds", "made `total` round".
pub fn new_states(sentence: &Sentence) -> Vec<Claim> {
    let new_state = |words: Phrase| {
        if let Some(object) = words.trim("i we").strip("made").filter(|it| it.len() > 2) {
            let claim = subjects::changed(Phrase::default(), object, Act::Changed);
            return claim.filter(|it| it.kind == ClaimKind::NameChanged && !is_elsewhere(sentence));
        }
        let (subject, predicate) = words.split("now no+longer")?;
        // Only its verb may show that a plain word is code.
        let claim = if subject.len() == 1 {
            subjects::changed(Phrase::default(), words, Act::Changed)
        } else {
            named(subject, Act::Changed)
        };
        let claim = claim.filter(|it| it.kind == ClaimKind::NameChanged)?;
        let is_adverb = predicate.first()?.word.ends_with("ly");
        let verb = predicate.skip(usize::from(is_adverb)).trim(ADVERB);
        let acts = verb.first()?.word.ends_with('s') && !verb.starts_any(&[AUXILIARY, FARES]);
        (acts && !is_elsewhere(sentence)).then_some(claim)
    };
    let asserted = sentence.clauses.iter().filter(|it| it.is_asserted);
    asserted.filter_map(|clause| new_state(clause.words)).collect()
}

/// "`a.rs`: removed the cache", or an entry under "Files changed".
pub fn of_label(sentence: &Sentence, statements: &[Statement], setting: &Setting) -> Option<Claim> {
    let words = sentence.clause(0);
    let claim = subjects::changed(Phrase::default(), words, Act::Changed)?;
    let is_edit = |it: &Statement| {
        it.at == 1
            && !it.is_loose
            && !it.is_passive
            && matches!(it.verb, Verb::Add | Verb::Edit | Verb::Remove)
    };
    let is_told =
        statements.iter().any(is_edit) && (setting.lists_changes() || !setting.is_description);
    let is_listed =
        setting.list == List::Files && setting.opens_a_block && !sentence.words.has(NEGATION);
    let is_firm =
        (is_told || is_listed) && !sentence.words.has(UNCHANGED) && !is_elsewhere(sentence);
    (is_firm && words.len() == 1 && claim.kind == ClaimKind::FileChanged).then_some(claim)
}

fn loosened(claim: Claim, is_loose: bool) -> Claim {
    Claim { implied: claim.implied || is_loose, ..claim }
}
