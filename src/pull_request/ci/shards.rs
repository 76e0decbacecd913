//! What one shard has found, as a record on the head's tree, and what all of them come to.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::text;
use crate::config::REPOSITORY_POLICY;
use crate::findings::{Finding, Replayed, Work};
use crate::git::Oid;
use crate::promise::Shard;
use crate::pull_request::{Range, Reason};
use crate::record::decision::FindingId;
use crate::record::{Body, Note};
use crate::replay::Conclusion;
use crate::verify::{RunRole, SuiteRun, Verdict};

/// It is no verdict, so that nothing takes a share for the whole.
#[derive(Serialize, Deserialize)]
struct ShardResult {
    shard: Shard,
    /// The base's policy file, by which it was judged.
    policy: Option<Oid>,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(rename = "finding")]
    found: Vec<Finding>,
    cleared: Vec<FindingId>,
}

impl Body for ShardResult {
    const KIND: &'static str = "shard";
}

pub fn keep(work: &Work, range: &Range, shard: Shard, replayed: &Replayed) -> Result<()> {
    let Replayed { verdict, found, cleared } = replayed.clone();
    let result = ShardResult { shard, policy: policy_of(work, range)?, verdict, found, cleared };
    work.store.add_to_tree(work.tree, &result).map(drop)
}

/// What these many shards have found together, or else why some are missing.
pub fn gather(work: &Work, range: &Range, count: usize) -> Result<Result<Replayed, Vec<Reason>>> {
    let policy = policy_of(work, range)?;
    let note = Note::of_tree(work.store.repo, work.tree)?;
    let mut known: Vec<_> = note.bodies::<ShardResult>().collect();
    known.retain(|(_, it)| it.verdict.base_tree == Some(work.base) && it.policy == policy);

    let mut results = Vec::new();
    let (mut missing, mut unverified) = (Vec::new(), Vec::new());
    for shard in (1..=count).map(|number| Shard { number, count }) {
        let latest =
            known.iter().rposition(|(record, it)| it.shard == shard && record.seal.is_verified());
        match latest {
            Some(place) => results.push(known.remove(place).1),
            None if known.iter().any(|(_, it)| it.shard == shard) => unverified.push(shard),
            None => missing.push(shard),
        }
    }
    let mut doubts = Vec::new();
    doubts.extend(doubt_about(
        &missing,
        "has no result for this range; run it with: git vow ci --shard I/N --publish",
    ));
    doubts.extend(doubt_about(
        &unverified,
        "has a result that is neither sealed with this machine's key nor signed by an allowed \
        signer; give every job the same seal key",
    ));
    Ok(match results.into_iter().reduce(ShardResult::with) {
        Some(all) if doubts.is_empty() => Ok(all.into_whole()),
        _ => Err(doubts),
    })
}

fn doubt_about(shards: &[Shard], what: &str) -> Option<Reason> {
    let names: Vec<_> = shards.iter().map(Shard::to_string).collect();
    let subject = if shards.len() == 1 { "shard" } else { "each of the shards" };
    let names = text::head(&names.join(", "), 200);
    (!shards.is_empty()).then(|| Reason::doubt(format!("{subject} {names} {what}")))
}

fn policy_of(work: &Work, range: &Range) -> Result<Option<Oid>> {
    work.store.repo.entry_at(range.base.tree, REPOSITORY_POLICY.as_ref())
}

/// Whether a shard was dealt none, and nothing kept it from running some.
fn has_no_tests(verdict: &Verdict) -> bool {
    let mut runs = verdict.runs.iter().filter(|run| run.role == RunRole::Head);
    runs.all(|run| run.conclusion == Conclusion::NoTests) && !verdict.is_open()
}

impl ShardResult {
    fn with(mut self, other: Self) -> Self {
        // A finding on record is cleared only if no shard still shows it, or was unable to look.
        self.cleared.retain(|id| other.cleared.contains(id));
        self.found.extend(other.found);
        let is_whole = |it: &Verdict| it.suite == Some(SuiteRun::Whole);
        let has_run_its_share = |it: &Verdict| is_whole(it) || has_no_tests(it);
        let (all, part) = (&mut self.verdict, other.verdict);
        if !has_run_its_share(all) || !has_run_its_share(&part) {
            all.suite = Some(SuiteRun::NotRun);
        } else if is_whole(&part) {
            all.suite = part.suite;
        }
        let new: Vec<_> = part.signals.into_iter().filter(|it| !all.signals.contains(it)).collect();
        all.signals.extend(new);
        all.failures.extend(part.failures);
        all.runs.extend(part.runs);
        all.promises.extend(part.promises);
        self
    }

    fn into_whole(mut self) -> Replayed {
        self.verdict.conclude();
        Replayed { verdict: self.verdict, found: self.found, cleared: self.cleared }
    }
}
