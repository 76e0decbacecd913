//! The verdict on a pull request's head, and whether it speaks for the whole change.

use serde::Serialize;

use crate::base::error::Result;
use crate::findings::{Standing, Work, settle_in};
use crate::git::{Oid, Repo};
use crate::record::{Note, Seal};
use crate::replay::Conclusion;
use crate::verify::claims::ClaimKind;
use crate::verify::{self, Failure, Judgement, RunRole, Status, SuiteRun, Verdict};

const NAMED_COMMITS: usize = 10;

pub(super) const NO_VERDICT: &str = "the head's tree has no verdict; get one with: git vow ci";

#[derive(Serialize)]
pub struct HeadVerdict {
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(flatten)]
    pub seal: Seal,
}

impl HeadVerdict {
    /// The one that stands among a tree's, whose findings join those that are `standing`.
    pub(super) fn on_record(
        note: &Note,
        work: &Work,
        standing: &mut Vec<Standing>,
    ) -> Result<Option<Self>> {
        let mut all: Vec<(Verdict, _)> =
            note.bodies().map(|(record, verdict)| (verdict, record.seal.clone())).collect();
        // Once the gravest one's findings turn out to be accepted, the next may have others.
        loop {
            all.iter_mut().for_each(|(verdict, _)| settle_in(verdict, standing));
            let Some((mut verdict, seal)) = Verdict::standing(all.clone()) else { return Ok(None) };
            let known = standing.len();
            work.take_in(&mut verdict, standing)?;
            if standing.len() == known {
                return Ok(Some(Self { verdict, seal }));
            }
        }
    }

    pub fn ran_the_suite(&self) -> bool {
        ran_the_suite(&self.verdict)
    }

    /// How many of the head's tests passed.
    pub fn passed(&self) -> usize {
        let own = self.verdict.runs.iter().filter(|run| run.role == RunRole::Head);
        own.map(|run| run.passed).fold(0, usize::saturating_add)
    }

    /// Why it does not show that the change as a whole breaks nothing, its findings aside.
    pub(super) fn doubt(
        &self,
        work: &Work,
        standing: &[Standing],
        already_failing: &[String],
    ) -> Option<String> {
        let verdict = &self.verdict;
        if !self.seal.is_verified() {
            return Some(format!("the head's verdict is {}", self.seal));
        }
        if verdict.status != Status::NoContradiction {
            return Some(format!("the head's verdict is {}", verdict.headline()));
        }
        if !self.ran_the_suite() {
            return Some("the head's verdict did not run the project's whole suite".into());
        }
        if verdict.base_tree == Some(work.base) {
            return None;
        }
        // What already failed when a turn began may have been broken by an earlier one.
        let is_listed = |it: &Failure| {
            standing.iter().any(|known| known.finding.test == it.test)
                || it.test.as_ref().is_some_and(|test| already_failing.contains(test))
        };
        let failure = verdict.failures.iter().find(|it| it.is_certain() && !is_listed(it))?;
        let name = failure.name();
        Some(format!("{name} fails, and was not compared with the merge base; {}", cure(work)))
    }
}

/// What measures the whole range.
pub(super) fn cure(work: &Work) -> String {
    let verify = work.fork.map(|fork| format!(", or: git vow verify --base {}", fork.short()));
    format!("check the whole range with: git vow ci{}", verify.unwrap_or_default())
}

/// A verdict of the first release does not say, and only lists its runs.
pub(super) fn ran_the_suite(verdict: &Verdict) -> bool {
    if let Some(suite) = verdict.suite {
        return suite == SuiteRun::Whole;
    }
    let mut claims = verdict.claims.iter().filter(|it| it.judgement == Judgement::Supported);
    let has_passed = claims.any(|it| it.claim.kind == ClaimKind::TestsPass);
    verdict.runs.iter().any(|run| {
        let has_ended = matches!(run.conclusion, Conclusion::Passed | Conclusion::Failed);
        run.role == RunRole::Head && has_ended && (run.passed > 0 || has_passed)
    })
}

/// Why no suite has anything to say about its commits, if that is so.
pub(super) fn needs_no_suite(work: &Work) -> Result<Option<&'static str>> {
    if work.commits.is_empty() || !differ_only_in_docs(work.store.repo, work.base, work.tree)? {
        return Ok(None);
    }
    Ok(Some(if work.base == work.tree { "the commits cancel out" } else { "only docs changed" }))
}

/// Docs that a test or the code reads are more than docs. A verdict from another machine can name
/// a tree that is not here.
pub(super) fn differ_only_in_docs(repo: &Repo, from: Oid, to: Oid) -> Result<bool> {
    if from == to {
        return Ok(true);
    }
    let is_here = |tree| tree == repo.empty_tree() || repo.has(tree);
    Ok(is_here(from)
        && is_here(to)
        && verify::are_only_read_by_people(repo, to, &repo.changed_paths(from, to)?)?)
}

/// The first few by their short ids.
pub(super) fn named(commits: &[Oid]) -> String {
    let (named, rest) = commits.split_at(commits.len().min(NAMED_COMMITS));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Vec::from_iter(named.iter().map(|id| id.short())).join(", ") + &more
}
