//! "Added `refund()` to `shop.py`": the files and the names that are said to have changed.

use super::setting::{List, Setting};
use super::statement::Statement;
use super::subjects::{self, CODE_NOUNS};
use super::verbs::Verb;
use crate::base::words::Suffixes;
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};
use crate::verify::claims::token::Token;

/// Words before a name that leave it the very object of the verb.
const MODIFIERS: WordPattern = WordPattern(
    "# new old unused dead obsolete stale legacy deprecated missing existing redundant duplicate \
    optional shared small private public file files empty now-unused",
);
/// What is changed in these is not in the repository.
const ELSEWHERE: WordPattern = WordPattern(
    "your global globally machine shell+profile database db secret secrets memory github gist \
    issue dashboard remote stash scratch temp venv virtualenv cluster bucket staging production",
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
    if !statement.is_passive && ends_its_clause && verb != Verb::Fix {
        phrases.extend(list_after(sentence, at));
    }
    let mut claims: Vec<_> = phrases.into_iter().filter_map(|it| named(it, verb.act())).collect();
    // "Removed `a.log` from the index" leaves the file where it was.
    let last_item = sentence.clause(at + list_after(sentence, at).len());
    let has_place =
        [statement.object, last_item].iter().any(|it| it.has("from to into")) && verb != Verb::Edit;
    for claim in &mut claims {
        claim.implied |= matches!(verb, Verb::Other | Verb::Document)
            || has_place && claim.kind == ClaimKind::FileChanged;
    }
    let is_in_a_page =
        labels(sentence).iter().any(|it| it.subject.as_ref().is_some_and(|it| it.ends_with(".md")));
    let is_about_words =
        head.has("doc docs jsdoc docstring docstrings comment comments documentation");
    if verb == Verb::Document
        || is_in_a_page
        || is_about_words
        || sentence.clause(at).has("resolve resolves")
    {
        claims.retain(|claim| claim.kind == ClaimKind::FileChanged);
    }
    claims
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

/// The files that something was added to, removed from or changed in.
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
        let may_be_elsewhere = before.has(PREPOSITION)
            || before.has("that link links reference references pointer path call calls")
            || before.len() > 1 && before.0.iter().any(is_participle)
            || verb == Verb::Edit && words.skip(before.len()).starts("to");
        let is_firm = matches!(verb, Verb::Add | Verb::Edit | Verb::Remove | Verb::Implement)
            && !may_be_elsewhere
            && place.skip(1).closes_noun();
        let named =
            phrases.into_iter().filter_map(|it| subjects::changed(before, it, Act::Changed));
        let files = named.filter(|claim| claim.kind == ClaimKind::FileChanged);
        claims.extend(files.map(|claim| loosened(claim, !is_firm)));
    }
    claims
}

fn is_participle(token: &Token) -> bool {
    Suffixes("ed ing").matches(&token.word)
}

/// "`total` now rounds", "new `--force` flag".
pub fn new_states(sentence: &Sentence) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (at, clause) in sentence.clauses.iter().enumerate().filter(|it| it.1.is_asserted) {
        let words = clause.words;
        if let Some((subject, predicate)) = words.split("now no+longer")
            && let subject = subject.until(AUXILIARY)
            && !predicate.starts("pass passes passing exists works succeeds compiles builds")
            && let Some(claim) = named(subject.until(PREPOSITION), Act::Changed)
                .or_else(|| subjects::changed(Phrase::default(), words, Act::Changed))
                .or_else(|| file_in(subject))
            && !predicate.starts("documents")
        {
            // Anything can make a thing behave anew, but only an edit makes it call another.
            let is_firm = claim.kind == ClaimKind::NameChanged
                && predicate.trim(ADVERB).starts("calls takes accepts uses returns raises throws");
            claims.push(loosened(claim, !is_firm));
        } else if let Some(option) = words.after("now+supports now+accepts") {
            let flag = named(option, Act::Added).filter(|it| it.kind == ClaimKind::NameChanged);
            claims.extend(flag.map(|it| loosened(it, true)));
        } else if let Some(thing) = words.trim("a the #").strip("new") {
            let thing = if thing.is_only("file files") { sentence.answer(at) } else { thing };
            claims.extend(named(thing.until(PREPOSITION), Act::Added).map(|it| loosened(it, true)));
        }
    }
    claims
}

/// "The fix is in `a.rs`", "the changes made to `a.rs`:".
pub fn sites(sentence: &Sentence) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (at, clause) in sentence.clauses.iter().enumerate().filter(|it| it.1.is_asserted) {
        let site = clause.words.after(
            "the+fix #+fixes change+is changes+are changes+made what+was+changed what+changed",
        );
        if let Some(site) = site.filter(|it| !it.has(NEGATION)) {
            let beside = site.is_empty().then(|| label(sentence.answer(at))).flatten();
            let file = file_in(site).or(beside).filter(|it| it.kind == ClaimKind::FileChanged);
            claims.extend(file.map(|claim| loosened(claim, true)));
        }
    }
    claims
}

fn file_in(words: Phrase) -> Option<Claim> {
    let (before, _) = words.split("in+@ to+@ of+@ from+@")?;
    let claim = subjects::changed(before, words.skip(before.len() + 1), Act::Changed)?;
    (claim.kind == ClaimKind::FileChanged).then_some(claim)
}

/// "`a.rs`: removed the cache", or an entry in a list of changes.
pub fn of_label(sentence: &Sentence, statements: &[Statement], setting: &Setting) -> Vec<Claim> {
    let told = statements.iter().find(|it| it.at > 0 && !it.is_passive);
    let says_new = (1..sentence.clauses.len()).any(|at| sentence.clause(at).starts("new now"));
    let is_listed = setting.list == List::Changes;
    let mut claims = Vec::new();
    for (at, clause) in sentence.clauses.iter().enumerate() {
        let is_label = (at == 0 || matches!(clause.link, Link::Detail | Link::Comma | Link::And))
            && sentence.clauses.get(at + 1).is_none_or(|next| next.link != Link::Subordinate)
            && (clause.is_asserted || at == 0);
        let (true, Some(claim)) = (is_label, label(clause.words)) else {
            if clause.words.len() > REACH && !is_listed || clause.words.has(NEGATION) {
                break;
            }
            continue;
        };
        let is_file = claim.kind == ClaimKind::FileChanged;
        let is_told = told.is_some_and(|it| it.at > at);
        if is_told || says_new && at == 0 || is_listed && is_file {
            let is_edit = |it: &Statement| {
                it.at == 1
                    && !it.is_loose
                    && matches!(it.verb, Verb::Add | Verb::Edit | Verb::Remove)
            };
            let is_firm = is_file && told.is_some_and(is_edit) && !is_elsewhere(sentence);
            claims.push(loosened(claim, !is_firm || setting.is_description && !is_listed));
        }
    }
    if sentence.words.has("unchanged untouched no+change no+changes not+changed") {
        claims.clear();
    }
    claims
}

/// The file that a line names before it lists what was done there.
pub fn labels(sentence: &Sentence) -> Vec<Claim> {
    let claim = label(sentence.clause(0)).filter(|it| it.kind == ClaimKind::FileChanged);
    Vec::from_iter(claim.map(|claim| loosened(claim, true)))
}

fn label(words: Phrase) -> Option<Claim> {
    let words = words.trim("# . in changes+in changes+to");
    let is_name_alone = words.skip(1).is_made_of(&[CODE_NOUNS, WordPattern("@ changes updates")]);
    if is_name_alone { subjects::changed(Phrase::default(), words, Act::Changed) } else { None }
}

fn is_elsewhere(sentence: &Sentence) -> bool {
    let is_outside = |name: &str| name.starts_with('~') || name.contains(".env");
    sentence.words.has(ELSEWHERE) || sentence.words.names().any(is_outside)
}

fn loosened(claim: Claim, is_loose: bool) -> Claim {
    Claim { implied: claim.implied || is_loose, ..claim }
}
