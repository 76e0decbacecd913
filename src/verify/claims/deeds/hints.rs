//! The files and names that a sentence about a change is most likely about, in whatever words.
//! All that is read here is implied.

use super::edits::{FARES, is_about_words};
use super::setting::{List, Setting};
use super::statement::{Statement, UNCHANGED, is_stated};
use super::subjects::{self, CODE_NOUNS};
use super::verbs::Verb;
use crate::verify::claims::claim::{Act, Claim, ClaimKind};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{AUXILIARY, DETERMINER, NEGATION, PREPOSITION, Phrase};
use crate::verify::claims::predicate::PASSES;

/// After these, the subject is what changed.
const NEW_STATE: WordPattern = WordPattern("now no+longer gains gained gain");
/// These tell of a change with no verb of the author's, and may go on to say where it is.
const NEWS: WordPattern = WordPattern(
    "new the+fix #+fixes change+is changes+are changes+made changes+in changes+to what+changed \
    what+was+changed files+changed regression+test regression+tests",
);
/// What follows these is only referred to.
pub const REFERS: WordPattern = WordPattern(
    "like match matching mirroring similar same see per than instead against that existing already \
    reference references",
);
const SITES: WordPattern = WordPattern("in to into inside at of from");
/// In tokens, from the start of a phrase to its name.
const REACH: usize = 4;

/// `known` holds what the sentence is already read to claim.
pub fn read(
    sentence: &Sentence,
    statements: &[Statement],
    setting: &Setting,
    known: &[Claim],
) -> Vec<Claim> {
    if sentence.words.has(UNCHANGED) && statements.is_empty() {
        return Vec::new();
    }
    let is_news = |at: usize, pattern| {
        let mut news = sentence.clause(at).splits(pattern);
        news.any(|(_, after)| !after.starts(FARES))
            && sentence.clauses[at].is_asserted
            && setting.list != List::OtherMatters
    };
    let is_told = |at: usize| statements.iter().any(|it| it.at == at) || is_news(at, NEWS);
    let tells_of_change = |at: usize| is_told(at) || is_news(at, NEW_STATE);
    // Where a file may be named, and where a file or a piece of code may.
    let (mut files, mut names) = (Vec::new(), Vec::new());
    let mut goes_on = false;
    for (at, clause) in sentence.clauses.iter().enumerate() {
        let words = clause.words.until(REFERS);
        goes_on =
            is_told(at) || goes_on && matches!(clause.link, Link::And | Link::Comma | Link::Detail);
        if !is_stated(sentence, at) || words.until(NEW_STATE).take(REACH).has(NEGATION) {
            continue;
        }
        if is_label(words) {
            if at <= 2 && !sentence.answer(at).is_empty() && tells_of_change(at + 1) {
                names.push(words);
            } else if goes_on
                || is_entry(sentence, at, setting)
                || at == 0 && (1..sentence.clauses.len()).any(tells_of_change)
            {
                files.push(words);
            }
        }
        if is_news(at, NEW_STATE) {
            let subject = words.until(NEW_STATE);
            names.extend([subject].into_iter().chain(subject.after("in")));
            names.extend(words.after("gains gained now+exposes now+supports now+accepts"));
        }
        if goes_on {
            files.extend(words.splits(SITES).map(|(_, site)| site.trim(DETERMINER).take(2)));
            names.extend(words.after("new"));
        }
        let edits = |it: &&Statement| it.at == at && !matches!(it.verb, Verb::Other | Verb::Fix);
        if let Some(statement) = statements.iter().find(edits) {
            let sites = statement.object.until(REFERS).splits("in to from");
            names.extend(sites.map(|(_, site)| site.trim(DETERMINER).take(1)));
        }
    }
    let is_a_file = |claim: &Claim| claim.kind == ClaimKind::FileChanged;
    let mut claims = Vec::from_iter(files.into_iter().filter_map(first_named).filter(is_a_file));
    let (named_files, names): (Vec<_>, Vec<_>) =
        names.into_iter().filter_map(first_named).partition(is_a_file);
    claims.extend(named_files);
    // Any name after the first is more likely to be used than changed.
    if known.iter().all(|it| it.kind != ClaimKind::NameChanged) && !is_about_words(sentence) {
        claims.extend(names.into_iter().next());
    }
    claims
}

fn first_named(words: Phrase) -> Option<Claim> {
    let words = words.trim("in").until(PREPOSITION);
    let mut starts = 0..words.len().min(REACH + 1);
    let claim =
        starts.find_map(|at| subjects::changed(words.take(at), words.skip(at), Act::Changed));
    claim.map(|claim| Claim { implied: true, ..claim })
}

/// Whether it is no more than a name.
fn is_label(words: Phrase) -> bool {
    let rest = words.trim("# . in").strip("@ `");
    rest.is_some_and(|rest| rest.is_made_of(&[CODE_NOUNS, WordPattern("@ changes updates")]))
}

/// Whether a label is an entry in a list of changes, or heads what was done there.
fn is_entry(sentence: &Sentence, at: usize, setting: &Setting) -> bool {
    let rest = sentence.answer(at);
    let is_described = at == 0
        && setting.opens_a_block
        && setting.list != List::OtherMatters
        && (!rest.is_empty() && !rest.has(AUXILIARY) || sentence.words.ends("@+:"))
        && !sentence.words.has(PASSES);
    let is_listed =
        setting.lists_changes() && (0..at).all(|it| !sentence.clause(it).has(AUXILIARY));
    !rest.has(NEGATION) && !rest.starts("#+tests") && (is_listed || is_described)
}
