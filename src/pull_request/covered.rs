//! How much of a range its verdicts have measured. Each may start where an earlier one ended.

use std::collections::HashSet;

use crate::base::error::Result;
use crate::findings::Work;
use crate::git::{Oid, Repo};
use crate::record::Records;
use crate::verify::{SignalKind, Status, Verdict, are_only_read_by_people};

use super::verdict::{differ_only_in_docs, ran_the_suite};

#[derive(Default)]
pub(super) struct Covered {
    /// Those whose verdicts lead to the head, the latest first.
    pub trees: Vec<Oid>,
    /// The commits that no verdict has measured, oldest first.
    pub gaps: Vec<Oid>,
    /// The tests that were seen to fail on the merge base.
    pub already_failing: Vec<String>,
}

impl Covered {
    pub fn of(work: &Work, records: &Records) -> Result<Self> {
        let repo = work.store.repo;
        let mut covered = Self::default();
        let mut reached = vec![work.tree];
        let mut next = 0;
        while let Some(&tree) = reached.get(next) {
            next += 1;
            if differ_only_in_docs(repo, work.base, tree)? {
                return Ok(covered);
            }
            let known = reached.len();
            let (mut is_whole, mut is_measured) = (false, false);
            for verdict in records.of_tree(tree)?.verified::<Verdict>() {
                let start = start_of(&verdict, repo)?;
                if is_sound(&verdict) {
                    is_measured = true;
                    if differ_only_in_docs(repo, work.base, start)? {
                        is_whole = true;
                        covered.already_failing.extend(already_failing(verdict));
                    }
                } else if !differ_only_in_docs(repo, start, tree)? {
                    continue;
                }
                if !reached.contains(&start) {
                    reached.push(start);
                }
            }
            covered.trees.extend(is_measured.then_some(tree));
            if is_whole {
                return Ok(covered);
            }
            if reached.len() == known {
                for other in judged_trees(work) {
                    if !reached.contains(&other) && differ_only_in_docs(repo, other, tree)? {
                        reached.push(other);
                    }
                }
            }
        }
        covered.gaps = gaps(work, records, &reached)?;
        Ok(covered)
    }
}

fn is_sound(verdict: &Verdict) -> bool {
    ran_the_suite(verdict) && verdict.status != Status::InsufficientEvidence
}

/// A verdict of the first release names only a commit.
fn start_of(verdict: &Verdict, repo: &Repo) -> Result<Oid> {
    Ok(match (verdict.base_tree, verdict.base) {
        (Some(tree), _) => tree,
        (None, Some(base)) => repo.find_commit(base)?.map_or(base, |it| it.tree),
        (None, None) => repo.empty_tree(),
    })
}

fn already_failing(verdict: Verdict) -> impl Iterator<Item = String> {
    let signals = verdict.signals.into_iter().filter(|it| it.kind == SignalKind::AlreadyFailing);
    signals.filter_map(|it| it.test)
}

/// The commits' own that have a verdict, and those that were checked in their place.
fn judged_trees<'w>(work: &'w Work) -> impl Iterator<Item = Oid> + 'w {
    let evidence = work.commits.iter().rev().flat_map(|change| &change.account.evidence);
    evidence.filter(|it| it.gist.status.is_some()).map(|it| it.tree)
}

/// For a range whose verdicts lead back from the head only to the trees that were `reached`.
fn gaps(work: &Work, records: &Records, reached: &[Oid]) -> Result<Vec<Oid>> {
    let repo = work.store.repo;
    let mut trees = vec![work.base];
    for change in &work.commits {
        trees.push(repo.commit(change.account.commit)?.tree);
    }
    let place_of = |tree| trees.iter().position(|&it| it == tree);
    let mut measured = HashSet::new();
    for tree in judged_trees(work) {
        for verdict in records.of_tree(tree)?.verified::<Verdict>().filter(is_sound) {
            if let (Some(start), Some(end)) = (place_of(start_of(&verdict, repo)?), place_of(tree))
            {
                measured.extend(start..end);
            }
        }
    }
    let end = reached.iter().filter_map(|&it| place_of(it)).min().unwrap_or(work.commits.len());
    let mut gaps = Vec::new();
    for (place, change) in work.commits.iter().enumerate().take(end) {
        if !measured.contains(&place)
            && !are_only_read_by_people(repo, trees[place + 1], &change.files)?
        {
            gaps.push(change.account.commit);
        }
    }
    // What a merge brought in is in no commit's own files.
    if gaps.is_empty() {
        gaps.extend(work.commits.iter().take(end).map(|it| it.account.commit));
    }
    Ok(gaps)
}
