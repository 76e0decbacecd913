//! Claims that tests, a build, a linter or a type checker passed.
//!
//! A check and its result are often clauses apart ("lint, types and tests: all green"), and a
//! later clause can take a result back ("41 passed, 2 failed"), so a sentence is read as a whole.

use super::clause::{Clause, Link, Sentence};
use super::mention::{self, Mention, TEST_LEVELS, TESTS};
use super::named::{NamedCheck, WORKED_ON, is_listed, vouched_for};
use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, Phrase};
use super::predicate::{self, FAILURE, PASSES, StatedResult};
use super::unnamed::{self, Topic};
use super::{Claim, ClaimKind, result};
use StatedResult::{Failed, NotRun, Passed};

/// The checks of one sentence, as far as it has been read.
#[derive(Default)]
struct CheckReader {
    checks: Vec<NamedCheck>,
    /// Where the checks that the latest result was about begin.
    latest: usize,
    /// The result came first, as in "passes lint and tests", and holds for the list that follows.
    is_announced: bool,
}

/// `topic` holds what was last spoken of, for a sentence such as "They all pass".
pub fn passed(sentence: &Sentence, topic: &mut Topic) -> Vec<Claim> {
    let mut reader = CheckReader::default();
    let mut earlier = std::mem::take(topic);
    topic.is_ci = sentence.words.has(unnamed::FORGE);
    for (at, clause) in sentence.clauses.iter().enumerate() {
        let mentions = mention::mentions(clause.words);
        // A command that we do not know is still the one that its tally belongs to.
        if clause.words.has("`") {
            earlier.checks.clear();
        }
        reader.read(sentence, at, &mentions, &earlier);
        if let Some(last) = mentions.last() {
            earlier.checks = vec![last.claim.clone()];
            topic.checks.clone_from(&earlier.checks);
        }
    }
    let checks = reader.checks;
    if checks.last().is_some_and(|check| check.is_open) {
        topic.checks =
            checks.iter().filter(|check| check.is_open).map(|check| check.claim.clone()).collect();
    }
    let claims = checks.into_iter().filter_map(|check| match check.result {
        Some(Passed) => Some(check.claim),
        Some(Failed | NotRun) => None,
        None => vouched_for(check.claim, sentence),
    });
    claims.collect()
}

/// "2 failed." finishes the tally that the sentence before it began.
pub fn takes_back(sentence: &Sentence, claim: &Claim) -> bool {
    let words = sentence.clause(0);
    let is_tally = words.has("#")
        && words.has(FAILURE)
        && words.is_made_of(&[
            FAILURE,
            AUXILIARY,
            WordPattern("# : the other remaining still tests test"),
        ]);
    is_tally && claim.kind == ClaimKind::TestsPass && claim.count.is_some()
}

impl CheckReader {
    fn read(&mut self, sentence: &Sentence, at: usize, mentions: &[Mention], topic: &Topic) {
        let clause = &sentence.clauses[at];
        if clause.link == Link::Exception && !clause.words.has("skipped ignored") {
            self.retract();
        }
        if !clause.is_asserted {
            // "Lint and tests should pass" doubts both; "ran the tests to be sure" doubts neither.
            if clause.link == Link::Condition {
                self.close();
            }
            self.settle(NotRun);
            return;
        }
        // In "scripts for tests, linting and builds", the last is no verb.
        if clause.words.is_only("builds") && sentence.words.until("builds").has("for") {
            self.close();
            return;
        }
        if clause.link == Link::Fresh && !mentions.is_empty() {
            self.close();
            self.is_announced = false;
        }
        let announces = self.checks.is_empty() && unnamed::announces_success(clause.words);
        if mentions.is_empty() {
            self.read_remark(sentence, at, topic);
        }
        for mention in mentions {
            self.read_mention(clause, mention);
        }
        self.is_announced |= announces;
    }

    fn read_mention(&mut self, clause: &Clause, mention: &Mention) {
        // "The build is green, and so are the tests".
        let echoes = clause.link == Link::Fresh
            && mention.before.starts(AUXILIARY)
            && mention.after.is_empty();
        let result = if echoes {
            self.checks.last().and_then(|check| check.result)
        } else {
            result::of(mention)
        };
        let mut claim = mention.claim.clone();
        if claim.kind == ClaimKind::TestsPass {
            claim.count = claim.count.or_else(|| predicate::tally(mention.after));
        }
        if result.is_none() && !is_listed(mention) {
            self.close();
            return;
        }
        // "90 passed, 2 failures in `test_a.py`" is one tally.
        let is_tally = mention.before.has("#") && mention.before.has(FAILURE);
        if result == Some(Failed) && (claim.subject.is_none() || is_tally) {
            // "Unit tests pass, but two e2e tests fail" leaves the claim about the part standing.
            self.retract_where(|passed| passed.kind == claim.kind && !passed.partial);
        }
        // "`cargo test` (12 tests)" and "tests pass (`cargo test`)" each speak of one run.
        match self.checks.last_mut().filter(|last| last.is_restated(&claim, clause.link)) {
            // "All tests (unit and e2e)" are still all.
            Some(_)
                if mention.word.starts(TEST_LEVELS)
                    && mention.before.is_empty()
                    && mention.after.is_empty() => {}
            Some(last) if last.is_open || result != Some(Failed) => last.take_in(claim),
            _ => self.open(claim),
        }
        self.is_announced |= mention.before.ends("passes") && result == Some(Passed);
        if let Some(result) = result {
            self.settle(result);
        }
    }

    /// A clause that names no check may still judge one, or count its tests.
    fn read_remark(&mut self, sentence: &Sentence, at: usize, topic: &Topic) {
        let clause = &sentence.clauses[at];
        let words = clause.words;
        // In "3 warnings, 0 errors" it is the errors that decide.
        if words.ends("warning warnings") && sentence.clause(at + 1).starts("no+errors") {
            return;
        }
        let implied = unnamed::tests(sentence, at, topic);
        match predicate::standing_alone(words) {
            Some(Passed) => self.read_success(words, unnamed::checks(sentence, at, topic)),
            Some(NotRun) => self.settle(NotRun),
            Some(Failed) => self.read_failure(words),
            None if reports_failure(words) => self.read_failure(words),
            None if self.is_waiting() && unnamed::ends_a_list(clause) => self.settle(Passed),
            None if implied.is_some() && self.last_tests().is_none() => {
                self.read_success(words, Vec::from_iter(implied))
            }
            None if clause.link == Link::Detail => self.take_detail(words, sentence.previous(at)),
            None => {
                // "The old tests, plus the ones for the parser, pass".
                let adds_to_list = words.take(2).has("ones those including");
                if words.len() > 3 && !adds_to_list {
                    self.close();
                }
            }
        }
    }

    fn read_failure(&mut self, words: Phrase) {
        self.settle(Failed);
        // A warning does not fail a run that was said to pass.
        if reports_failure(words) || words.has("#+errors #+error") {
            self.retract();
        }
    }

    /// `meant` is what it is about, if no check of this sentence waits for it.
    fn read_success(&mut self, words: Phrase, meant: Vec<Claim>) {
        let tally = predicate::tally(words);
        let is_awaited = self.is_waiting();
        let lacks_tally =
            |check: &NamedCheck| check.result == Some(Passed) && check.claim.count.is_none();
        if let Some(check) = self.last_tests().filter(|check| check.is_open || lacks_tally(check)) {
            check.claim.count = tally.or(check.claim.count);
        } else if !is_awaited {
            for claim in meant {
                self.open(claim);
            }
        }
        self.settle(Passed);
    }

    fn open(&mut self, claim: Claim) {
        let result = self.is_announced.then_some(Passed);
        self.checks.push(NamedCheck { claim, result, is_open: true });
    }

    fn is_waiting(&self) -> bool {
        self.checks.iter().any(|check| check.is_open)
    }

    fn last_tests(&mut self) -> Option<&mut NamedCheck> {
        self.checks.last_mut().filter(|check| check.claim.kind == ClaimKind::TestsPass)
    }

    /// "Tests pass (27/27)", "tests pass (`cart`, `tax`)".
    fn take_detail(&mut self, words: Phrase, previous: Phrase) {
        if words.is_only("@")
            && previous.has(PASSES)
            && let Some(check) = self.last_tests()
        {
            check.claim.partial |= check.claim.subject.is_none();
        } else if words.is_only("# total in all examples cases")
            && let Some(check) = self.last_tests()
        {
            check.claim.count = check.claim.count.or(words.number());
            if words.0.iter().any(|token| token.raw.contains('/')) {
                self.settle(Passed);
            }
        }
    }

    /// Gives a result to every check that waits for one.
    fn settle(&mut self, result: StatedResult) {
        self.latest = self.checks.iter().position(|check| check.is_open).unwrap_or(self.latest);
        for check in self.checks.iter_mut().filter(|check| check.is_open) {
            check.result = Some(result);
        }
        self.close();
    }

    /// No later result is about the checks so far.
    fn close(&mut self) {
        for check in &mut self.checks {
            check.is_open = false;
        }
    }

    /// A run with any failure did not pass. Of several checks, it is the tests that have failures.
    fn retract(&mut self) {
        let latest = &self.checks[self.latest..];
        let tests = latest.iter().find(|check| check.claim.kind == ClaimKind::TestsPass);
        if let Some(kind) = tests.or(latest.last()).map(|check| check.claim.kind) {
            self.retract_where(|passed| passed.kind == kind);
        }
    }

    fn retract_where(&mut self, failed: impl Fn(&Claim) -> bool) {
        let latest = self.checks[self.latest..].iter_mut();
        for check in latest.filter(|check| failed(&check.claim)) {
            check.result = Some(Failed);
        }
    }
}

/// "2 failed", "two assertions fail"; but not "no failures", nor "covers the failure path".
fn reports_failure(words: Phrase) -> bool {
    words.split(FAILURE).is_some_and(|(before, after)| {
        !before.has(WORKED_ON)
            && !before.has("no none without was were")
            && (after.closes_noun() || after.starts(TESTS))
    })
}
