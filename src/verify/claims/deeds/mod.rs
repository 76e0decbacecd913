//! What the author says they did: to files and names, to the docs, and with git.
//!
//! Prose names much that it does not change. So only what is the very object of a verb is read as
//! firm. What the layout or a looser wording suggests is `implied`, and is never contradicted.

mod edits;
mod history;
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
use setting::Setting;

/// Bounds the work of judging one message.
const MOST_DEEDS: usize = 200;

/// Reads a message's sentences in order.
#[derive(Default)]
pub struct Deeds {
    setting: Setting,
    /// What stood alone on the line before, and may head a list of changes to it.
    labels: Vec<Claim>,
    /// The kinds of which the message says that some part is not done.
    left_undone: Vec<ClaimKind>,
    found: Vec<Claim>,
}

impl Deeds {
    /// Those that the message has not made before.
    pub fn read(&mut self, sentence: &Sentence, block: &Block) -> Vec<Claim> {
        self.setting.enter(sentence, block);
        self.left_undone.extend(history::left_undone(sentence));
        let labels = std::mem::take(&mut self.labels);
        if sentence.mark == Some(Mark::Cross) || self.setting.is_void(sentence) {
            return Vec::new();
        }
        let statements = statement::all(sentence, &self.setting);
        let mut claims = Vec::new();
        if statements.first().is_some_and(|it| it.at == 0 && !it.is_passive) {
            claims.extend(labels);
        }
        for statement in &statements {
            claims.extend(edits::of_statement(statement, sentence));
            claims.extend(work::of_statement(statement, sentence));
        }
        claims.extend(edits::new_states(sentence));
        claims.extend(edits::sites(sentence));
        claims.extend(edits::of_label(sentence, &statements, &self.setting));
        claims.extend(work::in_other_words(sentence, &self.setting));
        claims.extend(work::docs_among(&claims));
        claims.extend(history::read(sentence, &self.setting));
        self.labels = edits::labels(sentence);

        claims.sort_by_key(|claim| claim.implied);
        claims.retain(|claim| self.keep(claim));
        claims
    }

    fn keep(&mut self, claim: &Claim) -> bool {
        let covers = |known: &Claim| {
            (known.kind, &known.subject) == (claim.kind, &claim.subject)
                && (claim.implied || !known.implied && known.act == claim.act)
        };
        let is_new = self.found.len() < MOST_DEEDS && !self.found.iter().any(covers);
        if is_new {
            self.found.push(claim.clone());
        }
        is_new
    }

    /// Beside "the rest is not committed", "committed" speaks of some part only.
    pub fn allow_for_the_rest_of(&self, message: &str, claims: &mut [Claim]) {
        let is_squash = is_squash(message);
        for claim in claims.iter_mut().filter(|claim| claim.kind.is_deed()) {
            claim.implied |= is_squash || self.left_undone.contains(&claim.kind);
        }
    }
}

/// Whether it strings several commits' messages together, of which a later may undo an earlier.
fn is_squash(message: &str) -> bool {
    let subject = message.lines().next().unwrap_or_default();
    subject.starts_with("Squashed commit")
        || subject.ends_with(')') && message.matches("\n\n* ").count() > 1
}
