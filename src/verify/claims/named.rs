//! A check that a sentence names, and what can be told of it before any result is stated.

use super::clause::{Link, Sentence};
use super::mark::Mark;
use super::mention::{self, Mention};
use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, PREPOSITION};
use super::predicate::{FAILURE, StatedResult};
use super::{Claim, command};

pub const RAN: WordPattern = WordPattern(
    "ran run reran rerun re-ran re-run executed running verified validated tested checked",
);
/// A check that follows one of these was worked on, or spoken of, but not run.
pub const WORKED_ON: WordPattern = WordPattern(
    "add adds added adding fix fixes fixed update updates updated remove removes removed move \
    moved write wrote rename renamed refactor refactored make makes improve delete deleted \
    create created use uses enable disable skip split extend extended rewrite rewrote review \
    reviewed read configure set keep keeps cover covers implement implemented",
);

/// A check that the sentence names.
pub struct NamedCheck {
    pub claim: Claim,
    pub result: Option<StatedResult>,
    /// Whether a result in a later clause could still be about this check.
    pub is_open: bool,
}

impl NamedCheck {
    /// Whether a later mention is of the same run.
    pub fn is_restated(&self, second: &Claim, link: Link) -> bool {
        let first = &self.claim;
        let both_are_commands = is_command(first) && is_command(second);
        let both_have_subjects = first.subject.is_some() && second.subject.is_some();
        let both_have_counts = first.count.is_some() && second.count.is_some();
        let adds_a_command = is_command(first) != is_command(second) && link != Link::And;
        // "The 20 parser tests pass, and the full suite passes".
        let differs_in_reach = !self.is_open && !adds_a_command && first.partial != second.partial;
        first.kind == second.kind
            && !both_are_commands
            && (adds_a_command || !both_have_subjects)
            && (link == Link::Detail || !both_have_counts && !differs_in_reach)
            && (link != Link::Fresh || adds_a_command)
    }

    pub fn take_in(&mut self, second: Claim) {
        let first = &mut self.claim;
        // In "Tests: the parser tests pass", the first is only a label.
        first.partial |= second.partial && (self.is_open || first.implied);
        first.implied = false;
        first.count = first.count.or(second.count);
        first.subject = first.subject.take().or(second.subject);
        first.partial &= first.subject.is_none();
    }
}

/// A check with no result of its own may have one from a tick or a heading.
pub fn vouched_for(claim: Claim, sentence: &Sentence) -> Option<Claim> {
    let words = sentence.words;
    if words.has(FAILURE) || words.has("not unable blocked missing") {
        return None;
    }
    // A tick before a test and its description says only that the test was written.
    let is_terse = sentence.clauses.iter().all(|clause| clause.words.len() <= 4);
    let was_run = is_command(&claim) || !words.has("new") && (is_terse || words.has(RAN));
    if sentence.mark == Some(Mark::Tick) && was_run {
        return Some(claim);
    }
    (sentence.is_evidence() && is_command(&claim)).then_some(Claim { implied: true, ..claim })
}

/// Whether a check with no result is only named, or said to have been run.
pub fn is_listed(mention: &Mention) -> bool {
    let Mention { before, after, .. } = *mention;
    let is_subject = before.len() <= 5 && !before.has(PREPOSITION) && !before.has(AUXILIARY);
    let is_bare = after.is_empty()
        || after.starts(PREPOSITION)
        || after.starts("$ @ # locally again")
        || after.trim(AUXILIARY).starts(RAN)
        || mention::starts_with_check(after);
    // In "checked the fix by running the tests", the nearer verb is the one that counts.
    let is_worked_on = before.since(RAN).has(WORKED_ON);
    (is_subject || before.has(RAN)) && is_bare && !is_worked_on && !before.ends("new")
        || before.is_only("the all # new") && after.is_empty()
}

fn is_command(claim: &Claim) -> bool {
    claim.subject.as_deref().and_then(command::kind).is_some()
}
