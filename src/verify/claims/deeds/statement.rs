//! The clauses in which the author is the one who changed something.

use super::setting::{List, Setting, commit_type};
use super::verbs::{Tense, Verb};
use crate::verify::claims::clause::{Link, Sentence};
use crate::verify::claims::pattern::WordPattern;
use crate::verify::claims::phrase::{ADVERB, AUXILIARY, NEGATION, PREPOSITION, Phrase};

const AUTHOR: WordPattern = WordPattern(
    "i we this+pr this+commit this+change this+patch this+pull+request the+fix this+fix",
);
const LEAD: WordPattern = WordPattern("have ✅ additionally first next further properly");
/// These tell of another time, or of a change that did not stay.
pub const NOT_THIS_WORK: WordPattern = WordPattern(
    "previously originally earlier yesterday ago last+week last+time last+session \
    previous+session was+already were+already temporarily temporary accidentally upstream",
);
/// What is changed in these is not in the repository.
const ELSEWHERE: WordPattern = WordPattern(
    "your global globally machine shell+profile database db secret secrets memory github gist \
    issue dashboard remote stash scratch temp venv virtualenv cluster bucket staging production",
);
pub const UNCHANGED: WordPattern =
    WordPattern("unchanged untouched no+change no+changes not+changed as+is ❌");
/// What follows these says why or how, and no longer what.
const END_OF_OBJECT: WordPattern = WordPattern("that for with by as instead like via using per");

pub struct Statement<'a> {
    /// Its clause.
    pub at: usize,
    pub verb: Verb,
    /// All that follows the verb, or for a passive all that comes before.
    pub object: Phrase<'a>,
    /// What follows a passive.
    pub rest: Phrase<'a>,
    pub is_passive: bool,
    /// It may also describe what the code does, or what someone else did.
    pub is_loose: bool,
}

impl<'a> Statement<'a> {
    /// The object, without the place or the purpose.
    pub fn head(&self) -> Phrase<'a> {
        self.object.until(PREPOSITION).until(END_OF_OBJECT)
    }
}

pub fn all<'a>(sentence: &Sentence<'a>, setting: &Setting) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    // The tense in which the author has been the subject, which a verb after "and" goes on in.
    let mut own_tense = None;
    for (at, clause) in sentence.clauses.iter().enumerate() {
        let (is_by_author, words) = without_author(clause.words);
        let follows_label = clause.link == Link::Detail && is_label(sentence, at);
        let is_opening = at == 0 || follows_label;
        if !is_stated(sentence, at) || clause.words.has(NOT_THIS_WORK) {
            let next = sentence.clauses.get(at + 1);
            let is_an_aside = clause.link == Link::Condition
                && next.is_some_and(|it| it.link == Link::And && it.is_asserted);
            if !is_an_aside {
                own_tense = None;
            }
            continue;
        }
        let is_next_verb = own_tense == Some(Tense::Past)
            && matches!(clause.link, Link::And | Link::Comma)
            && words.skip(1).starts("it them this the a an");
        let may_guess = is_opening || is_by_author || is_next_verb;
        let guessed = || if may_guess { Verb::guessed(words) } else { None };
        let active = Verb::starting(words).or_else(guessed).filter(|&(verb, tense)| {
            let goes_on = own_tense == Some(tense) && clause.link != Link::Subordinate;
            let is_report = tense == Tense::Past
                && (is_by_author || matches!(clause.link, Link::Fresh | Link::Detail))
                || words.starts("saved+to written+to") && clause.link == Link::And;
            let describes = (setting.is_description
                || setting.may_be_description
                || is_by_author && tense == Tense::Present
                || tense == Tense::Present && setting.lists_changes() && at == 0)
                && setting.list != List::OtherMatters
                && (is_opening || is_by_author && !clause.words.starts("i we"));
            // "Fixes #12" is said in any kind of message.
            let closes = verb == Verb::Fix && tense == Tense::Present && at == 0;
            (goes_on || is_report || describes || closes) && takes_an_object(words, tense)
        });
        if let Some((verb, tense)) = active {
            // "The flag (documented in the README)".
            let is_participle = matches!(clause.link, Link::Comma | Link::Detail)
                && !is_by_author
                && (!follows_label || verb == Verb::Document)
                && words.skip(1).starts("in at under");
            let is_loose = is_participle
                || !clause.is_asserted && tense != Tense::Past
                || tense != Tense::Past
                    && !setting.opens_as_a_commit
                    && !(setting.lists_changes() && setting.is_description)
                || setting.list == List::OtherMatters && !is_by_author
                || at > 0 && !is_by_author && own_tense.is_none() && !follows_label;
            let (object, rest) = (words.skip(1), Phrase::default());
            statements.push(Statement { at, verb, object, rest, is_passive: false, is_loose });
            own_tense = Some(tense);
        } else if clause.is_asserted {
            statements.extend(passive(clause.words, at, setting));
            if (is_opening || is_by_author) && is_past(words) {
                own_tense = Some(Tense::Past);
            } else if clause.link == Link::Subordinate || clause.words.has(AUXILIARY) {
                own_tense = None;
            }
        }
    }
    statements
}

/// Of a clause that starts with its verb. A doubt after that, as in "changed it to expect", is not
/// about the change.
pub fn is_stated(sentence: &Sentence, at: usize) -> bool {
    let clause = &sentence.clauses[at];
    clause.is_asserted
        || clause.link != Link::Condition && (at == 0 || sentence.clauses[at - 1].is_asserted)
}

/// Whether the clause names the author as its subject, and the words from its verb on.
pub fn without_author(words: Phrase) -> (bool, Phrase) {
    let words = words.trim_all(&[ADVERB, LEAD]);
    let rest = words.strip(AUTHOR).or_else(|| {
        words.strip("this").filter(|rest| Verb::starting(*rest).is_some_and(is_in_the_present))
    });
    (rest.is_some(), rest.unwrap_or(words).trim_all(&[ADVERB, LEAD]))
}

pub fn is_elsewhere(sentence: &Sentence) -> bool {
    let is_outside = |name: &str| name.starts_with('~') || name.contains(".env");
    sentence.words.has(ELSEWHERE) || sentence.words.names().any(is_outside)
}

fn is_in_the_present((_, tense): (Verb, Tense)) -> bool {
    tense == Tense::Present
}

pub fn is_past(words: Phrase) -> bool {
    words.starts("ran rebuilt built kept found took done")
        || words.first().is_some_and(|token| token.word.ends_with("ed"))
}

/// Whether the clauses before this one only name what it is about.
fn is_label(sentence: &Sentence, at: usize) -> bool {
    let is_short = |words: Phrase| words.len() <= 4 && !words.has(AUXILIARY);
    commit_type(sentence.words).is_some() && at <= 2
        || (0..at).all(|before| is_short(sentence.clause(before)))
}

/// Not so in "deleted files are skipped", "fix: none" or "removed nothing".
fn takes_an_object(words: Phrase, tense: Tense) -> bool {
    let object = words.skip(1);
    let head = object.until(PREPOSITION).until("that what how why");
    // After a verb of the past, "'s" is a possessive.
    let owner = head.0.iter().position(|it| tense == Tense::Past && it.raw.ends_with("'s"));
    let head = head.take(owner.unwrap_or(head.len()));
    (tense == Tense::Past || !object.is_empty())
        && !head.has("is are was were has now")
        && !object.starts(NEGATION)
        && !object.starts(":")
        // "Fixed by adding a lock" tells how, and not who.
        && object.strip("by").is_none_or(|how| how.first().is_some_and(|it| it.word.ends_with("ing")))
}

/// "`a.rs` has been removed", "docs updated".
fn passive<'a>(words: Phrase<'a>, at: usize, setting: &Setting) -> Option<Statement<'a>> {
    (1..words.len()).find_map(|place| {
        let (verb, _) = Verb::starting(words.skip(place)).filter(|it| it.1 == Tense::Past)?;
        let (before, rest) = (words.take(place), words.skip(place + 1));
        let object = before.until(AUXILIARY).until("now");
        let link = before.skip(object.len());
        let is_state = link.has("is are") && !link.has("now been");
        let is_result = matches!(verb, Verb::Fix | Verb::Implement);
        let is_passive = link.is_made_of(&[AUXILIARY, ADVERB])
            && !link.has("had being be")
            && !object.ends("get gets")
            && (!is_state || is_result || words.skip(place).starts("updated renamed saved+to captured+in"))
            && (rest.is_empty() || rest.starts_any(&[PREPOSITION, ADVERB]) || rest.starts("✅"))
            && !(link.is_empty() && object.ends("the a an of"))
            // In "when `tab` changed", it changed by itself.
            && !(link.is_empty() && object.is_only("@") && words.skip(place).is_only("changed"));
        let is_loose = !link.has("been") && !is_result
            || link.has("was were already")
            || rest.starts("by")
            || setting.list == List::OtherMatters;
        (is_passive && !before.has(NEGATION)).then_some(Statement {
            at,
            verb,
            object,
            rest,
            is_passive,
            is_loose,
        })
    })
}
