//! What the author says they did: to files and names, to the docs, and with git.
//!
//! Prose names much that it does not change. So only what is the very object of a verb is read as
//! firm. What the layout or a looser wording suggests is `implied`. That is contradicted only if it
//! is also `reported`, and git shows no trace of it at all.

mod edits;
mod hints;
mod history;
mod novelty;
mod pages;
mod setting;
mod statement;
mod subjects;
#[cfg(test)]
mod tests;
mod verbs;
mod work;

use super::claim::{Claim, ClaimKind};
use super::clause::Sentence;
use super::layout::Block;
use super::mark::Mark;
use super::purpose::words;
use crate::base::words::Words;
use setting::Setting;

/// Bounds the work of judging one message.
const MOST_DEEDS: usize = 200;

/// With these, what was changed may well be words, or a comment that a tool reads.
pub const PROSE: Words = Words(
    "doc docs document documents documentation documented readme changelog guide comment comments \
    docstring docstrings doctest doctests jsdoc godoc typo typos spelling grammar wording description example \
    examples section link links mention reference references instructions prompt lint linter \
    linting warning warnings annotation annotations typing license header",
);
/// With these anywhere in a message, a change to comments alone may be all that it means.
const OF_COMMENTS: Words = Words(
    "comment comments docstring docstrings doc jsdoc godoc rustdoc document documents clarify \
    clarifies clarified explain explains suppress suppressed suppression ignore",
);

/// Reads a message's sentences in order.
#[derive(Default)]
pub struct Deeds {
    setting: Setting,
    /// The kinds of which the message says that some part is not done.
    left_undone: Vec<ClaimKind>,
    found: Vec<Claim>,
}

impl Deeds {
    pub fn of(message: &str) -> Self {
        Self { setting: Setting::of(message), ..Self::default() }
    }

    /// Those that the message has not made before.
    pub fn read(&mut self, sentence: &Sentence, block: &Block) -> Vec<Claim> {
        self.setting.enter(sentence, block);
        self.left_undone.extend(history::left_undone(sentence));
        if sentence.mark == Some(Mark::Cross) || self.setting.is_void(sentence) {
            return Vec::from_iter(work::closed_issue(sentence).filter(|it| self.keep(it)));
        }
        let statements = statement::all(sentence, &self.setting);
        let mut claims = Vec::new();
        for statement in &statements {
            claims.extend(edits::of_statement(statement, sentence));
            claims.extend(work::of_statement(statement, sentence));
            claims.extend(pages::of_statement(statement, sentence));
        }
        claims.extend(edits::new_states(sentence));
        claims.extend(edits::of_label(sentence, &statements, &self.setting));
        let hinted = hints::read(sentence, &statements, &self.setting, &claims);
        claims.extend(hinted);
        claims.extend(work::in_other_words(sentence));
        claims.extend(pages::in_other_words(sentence, &self.setting));
        claims.extend(novelty::read(sentence, &statements, &self.setting));
        claims.extend(pages::among(&claims));
        claims.extend(history::read(sentence, &self.setting));

        claims.sort_by_key(looseness);
        claims.retain(|claim| self.keep(claim));
        claims
    }

    fn keep(&mut self, claim: &Claim) -> bool {
        let covers = |known: &Claim| {
            (known.kind, &known.subject) == (claim.kind, &claim.subject)
                && looseness(known) <= looseness(claim)
                && (claim.implied || known.act == claim.act)
        };
        let is_new = self.found.len() < MOST_DEEDS && !self.found.iter().any(covers);
        if is_new {
            self.found.push(claim.clone());
        }
        is_new
    }

    /// Beside "the rest is not committed", "committed" speaks of some part only.
    pub fn allow_for_the_rest_of(&self, message: &str, claims: &mut [Claim]) {
        let is_hearsay = is_squash(message) || self.is_a_bump(message);
        // A commit's subject says what all of it is about.
        let subject = message.lines().next().unwrap_or_default();
        let is_aside = |word: String| PROSE.contains(&word) || word.starts_with("test");
        let may_spare_code = self.setting.opens_as_a_commit && words(subject).any(is_aside)
            || words(message).any(|word| OF_COMMENTS.contains(&word));
        for claim in claims.iter_mut().filter(|claim| claim.kind.is_deed()) {
            claim.implied |= is_hearsay || self.left_undone.contains(&claim.kind);
            claim.reported &= !is_hearsay;
            claim.partial |= may_spare_code
                && matches!(claim.kind, ClaimKind::WorkDone | ClaimKind::NameChanged);
        }
    }

    /// Whether it is a commit that raises a version, and so lists what others did for that release.
    fn is_a_bump(&self, message: &str) -> bool {
        let subject = message.lines().next().unwrap_or_default();
        let is_commit = self.setting.opens_as_a_commit || subject.starts_with("Bump ");
        is_commit && words(subject).any(|word| Words("bump deps").contains(&word))
    }
}

/// Orders claims by how little can contradict them.
fn looseness(claim: &Claim) -> (bool, bool) {
    (claim.implied, claim.implied && !claim.reported)
}

/// Whether it strings several commits' messages together, of which a later may undo an earlier.
fn is_squash(message: &str) -> bool {
    let subject = message.lines().next().unwrap_or_default();
    subject.starts_with("Squashed commit")
        || subject.ends_with(')') && message.replace('\r', "").matches("\n\n* ").count() > 1
}
