//! What a replay has to say besides its findings.

use super::forge::Forge;
use super::repositories::Repositories;
use crate::base::error::Result;
use crate::base::text::{self, counted};
use crate::config::REPOSITORY_POLICY;
use crate::findings::{Standing, Work};
use crate::languages::checks::Suites;
use crate::notes::history::CommitChange;
use crate::promise::PromiseStatus;
use crate::pull_request::Reason;
use crate::pull_request::verdict::needs_no_suite;
use crate::record::WITHHELD;
use crate::record::decision::{Answer, Decision, Via};
use crate::replay::Conclusion;
use crate::verify::{RangeReplay, RunRole, Signal, SignalKind, Verdict, Verification, Weight};

/// Of one kind. The verdict lists them all.
const MAX_TOLD: usize = 3;

/// What could not be run, and what fails through no fault of the range.
pub fn of_signals(work: &Work, verdict: &Verdict) -> Result<Vec<Reason>> {
    let needs_a_suite = needs_no_suite(work)?.is_none();
    let is_doubt = |signal: &&Signal| {
        // Old tests do not load on a new interface, and nobody could answer for that.
        let is_outgrown =
            signal.kind == SignalKind::OldTestsUnknown && verdict.has_replayed_tests();
        signal.weight == Weight::Unknown && !is_outgrown && needs_a_suite
    };
    let (doubts, others): (Vec<_>, Vec<_>) = verdict.signals.iter().partition(is_doubt);
    let mut reasons: Vec<_> = told(&doubts).map(Reason::doubt).collect();
    for kind in [
        SignalKind::AlreadyFailing,
        SignalKind::FailingPromise,
        SignalKind::FlakyTest,
        SignalKind::OldTestsUnknown,
        SignalKind::UncheckedPromise,
        SignalKind::NotReplayed,
        SignalKind::BrokenPromise,
    ] {
        let is_wanted = |it: &&Signal| it.kind == kind && it.finding.is_none();
        let signals: Vec<_> = others.iter().copied().filter(is_wanted).collect();
        reasons.extend(told(&signals).map(Reason::note));
    }
    Ok(reasons)
}

fn told(signals: &[&Signal]) -> impl Iterator<Item = String> {
    let rest = signals.len().saturating_sub(MAX_TOLD);
    let more = (rest > 0).then(|| format!("the same goes for {rest} more"));
    signals.iter().take(MAX_TOLD).map(|signal| words_of(signal)).chain(more)
}

/// One that came through the notes has lost its own.
fn words_of(signal: &Signal) -> String {
    if signal.why != WITHHELD {
        return text::one_line(&signal.why);
    }
    let test = signal.test.as_ref().map(|test| format!(": {test}")).unwrap_or_default();
    format!("{}{test}; see its shard's log", signal.kind.words())
}

/// Why no test was run, or not all.
pub fn about_the_suites(
    work: &Work,
    verification: &Verification,
    verdict: &Verdict,
) -> Result<Vec<Reason>> {
    if work.commits.is_empty() {
        return Ok(Vec::new());
    }
    let whole =
        verification.of_range(RangeReplay { base: work.base, head: work.tree, shard: None });
    let Suites { checks, left_out } = whole.test_suites(work.tree)?;
    let runs: Vec<_> = verdict.runs.iter().filter(|run| run.role == RunRole::Head).collect();
    let found_none = !runs.is_empty() && runs.iter().all(|it| it.conclusion == Conclusion::NoTests);
    let cure = "name the command under verify.commands.test in .gitvow/policy.json";
    let why = if !verdict.has_replayed_tests()
        && let Some(why) = needs_no_suite(work)?
    {
        format!("{why}, which needs no suite")
    } else if checks.is_empty() {
        format!("no test suite was found, so no test was run; {cure}")
    } else if !left_out.is_empty() {
        format!("some tests in {} are in no suite that was found; {cure}", left_out.join(" and "))
    } else if found_none {
        "the suite has no tests".to_owned()
    } else if runs.is_empty() && !verdict.is_open() {
        "nothing changed that a test could notice, so none was run".to_owned()
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![Reason::note(why)])
}

pub fn about_the_policy(work: &Work) -> Result<Option<Reason>> {
    let policy_in = |tree| work.store.repo.entry_at(tree, REPOSITORY_POLICY.as_ref());
    let why = format!("the change to {REPOSITORY_POLICY} counts only once it is merged");
    Ok((policy_in(work.base)? != policy_in(work.tree)?).then(|| Reason::note(why)))
}

pub fn about_deployments(promises: &[PromiseStatus]) -> Option<Reason> {
    let verifiers = promises.iter().flat_map(|promise| &promise.verifiers);
    let count = verifiers.filter(|verifier| verifier.scope.needs_trust()).count();
    let verifiers = counted(count, "verifier");
    (count > 0).then(|| {
        Reason::note(format!("left to `git promise verify`: {verifiers} outside the sandbox"))
    })
}

/// How an answer gets to where it counts.
pub fn about_answers(
    work: &Work,
    standing: &[Standing],
    forge: &Forge,
    repositories: &Repositories,
) -> Vec<Reason> {
    let open: Vec<_> = standing.iter().filter(|it| it.is_open()).collect();
    let mut reasons = Vec::new();
    let (mut unsent, mut typed) = (Vec::new(), Vec::new());
    for Standing { finding, answer, .. } in &open {
        if answer.as_ref().is_some_and(|it| it.answer != Answer::Open) {
            continue;
        }
        let accepts = |it: &Decision| {
            it.id() == finding.id && it.answer == Answer::Accepted && it.via != Some(Via::Relayed)
        };
        let found = work.commits.iter().rev().find_map(|CommitChange { account, .. }| {
            Some((account, account.decisions.iter().find(|it| accepts(&it.decision))?))
        });
        let Some((account, answered)) = found else { continue };
        // The card's trailer comes with a session's, and its record is where that one's is.
        let may_have_a_record = !answered.decision.is_a_bare_acceptance()
            || (finding.is_by_a_rule() && !account.unrecorded.is_empty());
        let list = if may_have_a_record { &mut unsent } else { &mut typed };
        list.push(finding.id.to_string());
    }
    if !unsent.is_empty() {
        let base = repositories.base.as_ref().map_or("this repository", |remote| remote.label());
        let ids = unsent.join(", ");
        let mut why =
            format!("the answer to {ids} does not count: it is not in the notes of {base}");
        if repositories.forks.is_empty() {
            why += "; whoever gave it sends it with: git vow-notes push";
        }
        reasons.push(Reason::note(why));
    }
    if !typed.is_empty() {
        reasons.push(Reason::note(format!(
            "the trailer that accepts {} does not count: a person answers with `git vow decide`",
            typed.join(", ")
        )));
    }
    if let Some(pull_ref) = &forge.pull_ref
        && forge.is_from_a_fork()
        && !open.is_empty()
    {
        reasons.push(Reason::note(format!(
            "it comes from a fork, so a maintainer answers: `git fetch origin {} && git switch \
            --detach FETCH_HEAD`, then `git vow decide`, then `git vow-notes push`",
            text::shell_word(pull_ref)
        )));
    }
    reasons
}
