//! A success that names no check: "they all pass", "96 passed", "all green".

use super::clause::{Clause, Link, Sentence};
use super::mention;
use super::pattern::WordPattern;
use super::phrase::{ADVERB, NEGATION, Phrase};
use super::predicate::{self, PASSES, StatedResult};
use super::{Claim, ClaimKind};

/// What people call their checks, taken together.
pub const ALL_CHECKS: WordPattern = WordPattern(
    "all the # full local of following these other remaining required external quality ci pr \
    pre-commit checks gate gates hooks steps tasks validation verification everything",
);
pub const FORGE: WordPattern = WordPattern("ci pr pipeline workflow workflows github jobs");

/// What a success may be about, going by the words before it.
#[derive(Default)]
pub struct Topic {
    pub checks: Vec<Claim>,
    pub is_ci: bool,
}

/// The checks behind a clause that is nothing but a success.
pub fn checks(sentence: &Sentence, at: usize, topic: &Topic) -> Vec<Claim> {
    let Clause { words, link, .. } = sentence.clauses[at];
    let tally = predicate::tally(words);
    if tally.is_some() && topic.checks.len() <= 1 {
        let tests = topic.checks.iter().find(|claim| claim.kind == ClaimKind::TestsPass).cloned();
        let partial = !label(sentence, at).is_empty();
        let tests = tests.unwrap_or(Claim { partial, ..Claim::new(ClaimKind::TestsPass) });
        return vec![tests.counting(tally)];
    }
    if topic.checks.is_empty() {
        return Vec::from_iter(tests(sentence, at, topic));
    }
    let refers_back = words.starts("they it these both all everything every each")
        && (words.has(PASSES) || words.has("clean succeed succeeded"));
    // "The tests are updated and passing", "it fails on main, passes with the fix".
    let shares_a_subject = matches!(link, Link::And | Link::Comma)
        && words
            .strip(PASSES)
            .is_some_and(|rest| rest.is_only(ADVERB) || rest.starts("after with+the with+this"));
    if !refers_back && !shares_a_subject {
        return Vec::new();
    }
    let mut claims = topic.checks.clone();
    if let [claim] = &mut claims[..] {
        claim.partial |= words.starts("these both") && claim.subject.is_none();
    }
    claims
}

/// "All green" and "all checks pass" imply the tests, unless they go on to say what they mean.
pub fn tests(sentence: &Sentence, at: usize, topic: &Topic) -> Option<Claim> {
    let words = sentence.clause(at);
    let subject = subject_of_success(words)?;
    let manner = words.after(PASSES)?.trim(ADVERB);
    let label = label(sentence, at);
    let is_spelled_out = !sentence.answer(at).is_empty()
        && sentence.clauses[at + 1..].iter().any(|it| !mention::mentions(it.words).is_empty());
    let is_plain = manner.is_empty() || manner.starts("on across with in ✅");
    if is_spelled_out || label.has("@ `") || !is_plain {
        return None;
    }
    let is_ci = topic.is_ci || sentence.words.has(FORGE);
    let is_bare = subject.is_empty() && words.starts("all everything") && !is_ci;
    let is_all_checks = subject.is_only(ALL_CHECKS) && subject.ends("checks gates");
    let is_some_tests =
        subject.len() <= 4 && subject.starts("all both #") && subject.ends("packages cases");
    let partial = is_ci || is_some_tests || !label.is_empty() || sentence.words.ends(":");
    let claim = Claim { partial, implied: true, ..Claim::new(ClaimKind::TestsPass) };
    (is_bare || is_all_checks || is_some_tests).then_some(claim)
}

/// "All checks pass" vouches for any that are listed after it.
pub fn announces_success(words: Phrase) -> bool {
    subject_of_success(words).is_some_and(|subject| subject.is_only(ALL_CHECKS))
}

/// The last item of a list carries the verb of them all, though it may be no check that we know:
/// "lint, tests and the link checker all pass".
pub fn ends_a_list(clause: &Clause) -> bool {
    let words = clause.words;
    let Some(subject) = subject_of_success(words) else { return false };
    let verb = words.skip(subject.len());
    let is_of_several = match clause.link {
        Link::And | Link::Comma => {
            verb.has("all both are were")
                || verb.has("pass passed succeed succeeded") && !subject.starts("a an")
                || words.ends("all+clean all+green")
        }
        Link::Detail => words.starts("all both every"),
        _ => false,
    };
    is_of_several && (verb.has(PASSES) || verb.has("clean succeed succeeded"))
}

fn subject_of_success(words: Phrase) -> Option<Phrase> {
    let (at, result) =
        (0..words.len()).find_map(|at| Some((at, predicate::result(words.skip(at))?)))?;
    let subject = words.take(at);
    let is_whole = !subject.has(NEGATION) && !subject.has("some only");
    (result == StatedResult::Passed && is_whole).then_some(subject)
}

/// What narrows a result down: "Parser" in "Parser: 9 passed", but not "Result".
fn label<'a>(sentence: &Sentence<'a>, at: usize) -> Phrase<'a> {
    const NEUTRAL: WordPattern =
        WordPattern("done fixed final result results status verified verification validation");
    if sentence.clauses[at].link == Link::Detail {
        sentence.previous(at).trim(NEUTRAL)
    } else {
        Phrase::default()
    }
}
