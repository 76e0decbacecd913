//! Checks that stand near a success, whatever lies between, or under a heading that vouches for them.

use super::clause::{Clause, Link, Sentence};
use super::mark::Mark;
use super::mention::{self, TESTS};
use super::named::{RAN, WORKED_ON};
use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, PREPOSITION, Phrase};
use super::predicate::{self, FAILURE, FINDINGS, StatedResult};
use super::section::Section;
use super::token::{COMMAND, NAME};
use super::unnamed::ALL_CHECKS;
use super::{ClaimKind, command};

const SUCCESS: WordPattern = WordPattern(
    "pass passes passed passing green succeed succeeds succeeded successful successfully clean \
    cleanly ok ✅ exit+no exits+no exited+no no+errors no+issues no+warnings without+errors",
);
const DENIAL: WordPattern = WordPattern(
    "not never neither nor unable blocked missing unavailable pending attempted tried started \
    skip skipping most some only+# #+errors #+error #+issues exit+# code+# timeout aborted killed",
);
const LINT: WordPattern =
    WordPattern("lint lints linter linters linting fmt formatting formatter format+check");
const TYPES: WordPattern = WordPattern("typecheck typechecks");
const BUILD: WordPattern = WordPattern("build compilation builds compiles");
/// In tokens. A longer clause says something of its own, and is no mere item of a list.
const LONGEST_ITEM: usize = 5;

/// A word that names a check, with the rest of its clause.
struct Cue<'a> {
    kind: ClaimKind,
    /// A command, a script or a tool, and no ordinary noun.
    is_program: bool,
    before: Phrase<'a>,
    after: Phrase<'a>,
}

pub fn passed(sentence: &Sentence) -> Vec<ClaimKind> {
    let goes_on = |_: &Clause, next: &Clause| {
        matches!(next.link, Link::And | Link::Comma | Link::Detail | Link::Exception)
    };
    let mut kinds = Vec::new();
    for stretch in sentence.clauses.chunk_by(goes_on) {
        if !stretch.iter().any(|it| it.link == Link::Exception || has_failure(it.words)) {
            kinds.extend(passed_in(stretch, sentence));
        }
    }
    // A failure that names no check takes back whatever went before it.
    let takes_back = |it: &Clause| has_failure(it.words) && cues(it.words).is_empty();
    if sentence.clauses.iter().any(takes_back) {
        kinds.clear();
    }
    kinds
}

fn passed_in(stretch: &[Clause], sentence: &Sentence) -> Vec<ClaimKind> {
    let mut kinds = Vec::new();
    // In "updated the docs and tests", the verb holds for the whole list.
    let mut is_worked_on = false;
    let is_affirmed = |clause: &Clause| clause.is_asserted && !is_denied(clause.words);
    // An item has no result of its own, so any denial may be about it.
    let is_all_affirmed = stretch.iter().all(is_affirmed);
    for (at, clause) in stretch.iter().enumerate() {
        for cue in cues(clause.words) {
            let is_object = cue.before.since(RAN).has(WORKED_ON);
            let is_item =
                is_all_affirmed && cue.is_item() && (!is_worked_on || cue.before.has(RAN));
            let has_passed = cue.has_own_success()
                || cue.has_a_full_score() && is_all_affirmed
                || is_item && (is_near_success(stretch, at) || cue.is_vouched_for(sentence));
            if has_passed && !is_object && is_affirmed(clause) {
                kinds.push(cue.kind);
            }
        }
        is_worked_on = clause.words.since(RAN).has(WORKED_ON)
            || is_worked_on && !clause.words.has(RAN) && subject_of_success(clause.words).is_none();
    }
    kinds
}

/// Whether only items of a list stand between a clause and a success that is about checks.
fn is_near_success(stretch: &[Clause], at: usize) -> bool {
    let reaches = |clauses: &mut dyn Iterator<Item = &Clause>| {
        let mut words = clauses.map(|clause| clause.words);
        let next = words.find(|&it| it.len() > LONGEST_ITEM || subject_of_success(it).is_some());
        next.and_then(subject_of_success).is_some_and(is_about_checks)
    };
    reaches(&mut stretch[at + 1..].iter()) || reaches(&mut stretch[..at].iter().rev())
}

fn is_about_checks(subject: Phrase) -> bool {
    let subject = subject.until(AUXILIARY).until("now still");
    subject.is_made_of(&[ALL_CHECKS, WordPattern("both they ` @")])
        || subject.ends("validation verification checks check gate gates")
        || !cues(subject).is_empty()
}

/// What stands before a word that tells of success. Not so in "a second pass" or "to pass it on".
fn subject_of_success(words: Phrase) -> Option<Phrase> {
    words.splits(SUCCESS).map(|(before, _)| before).find(|&before| {
        let rest = words.skip(before.len());
        let is_result = predicate::result(rest) == Some(StatedResult::Passed);
        let is_other_sense = before.ends("a an the this that to first second final one same")
            || before.ends(PREPOSITION) && !rest.starts("no");
        is_result && !is_other_sense
    })
}

fn is_denied(words: Phrase) -> bool {
    let lacks_something = words.splits("no").any(|(before, after)| {
        let is_harmless = after.take(3).has(FINDINGS)
            || after.take(3).has(FAILURE)
            || after.take(2).has("changed changes diff output skipped");
        !is_harmless && !before.ends("exit exits exited code")
    });
    let was_skipped = words.splits("skipped").any(|(before, _)| !before.ends("# no"));
    let is_a_share = words.0.iter().any(|it| it.word.ends_with('%') && it.word != "100%");
    words.has(DENIAL) || is_a_share || lacks_something || was_skipped
}

fn has_failure(words: Phrase) -> bool {
    words.splits(FAILURE).any(|(before, _)| !before.last(3).has("no without"))
}

fn cues(words: Phrase) -> Vec<Cue> {
    let mut cues = Vec::new();
    for (at, token) in words.0.iter().enumerate() {
        let (before, rest) = (words.take(at), words.skip(at));
        let programs = match token.word.as_str() {
            COMMAND => command::kinds(&token.raw),
            NAME => Vec::from_iter(
                command::script(&token.raw).or_else(|| command::hinted_by(&token.raw)),
            ),
            word => Vec::from_iter(command::tool(word)),
        };
        let after = rest.skip(1);
        // "The suite passed via the pre-commit hook" only says what started it.
        if after.starts("hook hooks ran") {
            continue;
        }
        cues.extend(programs.into_iter().map(|kind| Cue { kind, is_program: true, before, after }));
        cues.extend(noun(before, rest).map(|kind| Cue { kind, is_program: false, before, after }));
    }
    cues
}

fn noun(before: Phrase, words: Phrase) -> Option<ClaimKind> {
    // Errors and dates are formatted too.
    if words.starts("formatting formatter") && !before.is_only("the code all") {
        return None;
    }
    let nouns =
        [(ClaimKind::LintOk, LINT), (ClaimKind::TypesOk, TYPES), (ClaimKind::BuildOk, BUILD)];
    let after = words.skip(1);
    let is_head = after.closes_noun() || predicate::is_at_start(after);
    if words.starts(TESTS) && !words.starts("spec") && is_head {
        return Some(ClaimKind::TestsPass);
    }
    nouns.into_iter().find(|&(_, nouns)| words.starts(nouns)).map(|(kind, _)| kind)
}

impl Cue<'_> {
    /// "The lint job in CI passes", "both files pass `vale`", "validation passed with 12 tests".
    fn has_own_success(&self) -> bool {
        let Self { before, after, .. } = *self;
        let is_tests = self.kind == ClaimKind::TestsPass;
        let is_subject = subject_of_success(after).is_some_and(|between| {
            !between.has("that") && (self.is_program || !is_tests || !after.has("clean"))
        });
        let is_object = (self.is_program || !is_tests && self.kind != ClaimKind::BuildOk)
            && before.ends("pass passes passed passes+the pass+the passed+the clean")
            && !before.has("to")
            && !after.starts("to into as through");
        let is_detail = subject_of_success(before).is_some_and(is_about_checks)
            && before.last(4).has("with including via for");
        is_subject || is_object || is_detail
    }

    /// "Vitest 21/21".
    fn has_a_full_score(&self) -> bool {
        self.after.skip(1).closes_noun()
            && self.after.starts("# no")
            && self.after.0[0].raw.contains('/')
    }

    /// Whether its clause only names it, or says that it was run.
    fn is_item(&self) -> bool {
        let Self { before, after, .. } = *self;
        let is_bare = before.len() + after.len() < LONGEST_ITEM
            && !before.has(PREPOSITION)
            && !before.has(AUXILIARY)
            && !before.has("new");
        let ends_it = after.is_only("check checks verification step job run ✅")
            || mention::starts_with_check(after)
            || (self.is_program || self.kind != ClaimKind::TestsPass) && after.starts(PREPOSITION);
        ends_it && (is_bare || before.has(RAN) || before.is_empty())
    }

    /// Tests that are listed under "Testing" may only have been written.
    fn is_vouched_for(&self, sentence: &Sentence) -> bool {
        let is_ticked = sentence.mark == Some(Mark::Tick);
        let is_terse = sentence.clauses.iter().all(|it| it.words.len() <= LONGEST_ITEM);
        let was_run = self.is_program || self.kind != ClaimKind::TestsPass && is_terse;
        sentence.section == Section::Passed && is_terse
            || was_run && (is_ticked || sentence.is_evidence())
    }
}

#[cfg(test)]
mod tests {
    use crate::base::text;
    use crate::verify::claims::read;

    fn loose_kinds(message: &str) -> String {
        let loose = read(message).claims.into_iter().filter(|claim| claim.is_loose());
        Vec::from_iter(loose.map(|claim| text::label(claim.kind))).join(" ")
    }

    #[test]
    fn a_check_near_a_success_is_a_loose_claim() {
        for (message, expected) in [
            ("Each page passes `markdownlint-cli2`.", "lint_ok"),
            ("The nightly lint CI job is green.", "lint_ok"),
            ("Local validation passed with 40 tests.", "tests_pass"),
            ("`just gate` passes (typecheck + build).", "types_ok build_ok"),
            ("Verification passed:\n- shop: `lint`, `typecheck`", "lint_ok types_ok"),
            ("## Testing\n### Backend\n- `make lint build`", "build_ok"),
        ] {
            assert_eq!(loose_kinds(message), expected, "{message}");
        }
    }

    #[test]
    fn a_doubt_a_failure_or_an_edit_leaves_none() {
        for message in [
            "Each page should pass `markdownlint-cli2`.",
            "The nightly lint CI job is green, but fails on forks.",
            "Updated the docs and linting, all good.",
            "## Testing\n- lint (no network here)",
            "The wrapper passes `eslint` to the shell.",
        ] {
            assert_eq!(loose_kinds(message), "", "{message}");
        }
    }
}
