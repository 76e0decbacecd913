//! Matching commits on one branch to the commits and runs of commits, elsewhere, that make the same
//! change: what a forge's rebase merge and squash merge leave behind.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::search::Search;
use crate::base::error::Result;
use crate::git::Oid;
use crate::record::{Note, Record};

/// How many commits off the branch are searched, and how many places to look for them from.
const MAX_OFF_BRANCH: usize = 2000;

/// Commits that are not on the branch, with their parents.
struct OffBranch(BTreeMap<Oid, Vec<Oid>>);

/// The commits that lead to `end` and not to `base`.
struct Run {
    end: Oid,
    base: Option<Oid>,
    commits: BTreeSet<Oid>,
}

/// A commit, and records that were written for the same change as it makes.
type Match<'a> = (Oid, Vec<&'a Record>);

/// The commits that are to get records, by their patch ids.
struct Targets(HashMap<Oid, Vec<Oid>>);

impl Targets {
    fn making(&self, patch_id: Oid) -> impl Iterator<Item = Oid> {
        self.0.get(&patch_id).into_iter().flatten().copied()
    }
}

/// The matches for any of `commits`, which lead to `tip`.
pub fn matches<'a>(search: &'a Search, tip: Oid, commits: &[Oid]) -> Result<Vec<Match<'a>>> {
    let against_parents: Vec<_> = commits.iter().map(|&commit| (commit, None)).collect();
    let mut targets = Targets(HashMap::new());
    for (commit, patch_id) in search.repo.patch_ids(&against_parents)? {
        targets.0.entry(patch_id).or_default().push(commit);
    }
    Ok([with_runs(search, tip, &targets)?, with_lost_commits(search, &targets)?].concat())
}

fn with_runs<'a>(search: &'a Search, tip: Oid, targets: &Targets) -> Result<Vec<Match<'a>>> {
    let off_branch = OffBranch::of(search, tip)?;
    let has_records = |run: &Run| run.commits.iter().any(|&it| !search.on(it).is_empty());
    // The runs of one round have different ends, by which their patch ids are told apart.
    let mut rounds = vec![off_branch.single_commits(), off_branch.runs_from_fork(search, tip)?];
    let mut found = Vec::new();
    let mut merged = BTreeSet::new();
    while let Some(runs) = rounds.pop() {
        let runs: BTreeMap<_, _> =
            runs.into_iter().filter(has_records).map(|run| (run.end, run)).collect();
        let spans: Vec<_> = runs.values().map(|run| (run.end, run.base)).collect();
        for (end, patch_id) in search.repo.patch_ids(&spans)? {
            let Some(run) = runs.get(&end) else { continue };
            for commit in targets.making(patch_id) {
                found.push((commit, run.commits.iter().flat_map(|&it| search.on(it)).collect()));
                // A branch stacked on this one is squashed from here.
                if merged.insert(end) {
                    rounds.push(off_branch.runs_after(end));
                }
            }
        }
    }
    Ok(found)
}

/// Of a commit that is gone, or was never fetched, only what its records say is known.
fn with_lost_commits<'a>(search: &'a Search, targets: &Targets) -> Result<Vec<Match<'a>>> {
    let mut by_tree = HashMap::new();
    for &commit in targets.0.values().flatten() {
        by_tree.insert(search.repo.commit(commit)?.tree, commit);
    }
    let mut found = Vec::new();
    for (on, record) in search.all() {
        let same_patch = record.patch_id.into_iter().flat_map(|id| targets.making(id));
        let same_tree = record.tree.and_then(|tree| by_tree.get(&tree).copied());
        for commit in same_patch.chain(same_tree) {
            if commit != on && !search.repo.has(on) {
                found.push((commit, search.with_siblings(on, record).collect()));
            }
        }
    }
    Ok(found)
}

impl OffBranch {
    /// A merged branch is often deleted, so this looks in the reflog and at the notes too.
    fn of(search: &Search, tip: Oid) -> Result<Self> {
        let repo = search.repo;
        let last_written = |note: &Note| note.records.last().map(|record| record.at);
        let mut noted: Vec<_> =
            search.notes.iter().map(|(&id, it)| (last_written(it), id)).collect();
        noted.sort();
        let mut ends = repo.latest_tips(&["refs/heads", "refs/remotes"], MAX_OFF_BRANCH)?;
        ends.extend(search.unnamed_tips);
        ends.extend(repo.moves_of("HEAD", MAX_OFF_BRANCH)?.iter().map(|it| it.to));
        ends.extend(
            noted.iter().rev().map(|&(_, id)| id).filter(|&it| repo.has(it)).take(MAX_OFF_BRANCH),
        );
        let commits = repo.commits_between(&ends, &[tip], MAX_OFF_BRANCH)?.into_iter();
        commits.map(|id| Ok((id, repo.commit(id)?.parents))).collect::<Result<_>>().map(Self)
    }

    fn leading_to(&self, end: Oid) -> BTreeSet<Oid> {
        let mut found = BTreeSet::new();
        let mut pending = vec![end];
        while let Some(id) = pending.pop() {
            if let Some(parents) = self.0.get(&id)
                && found.insert(id)
            {
                pending.extend(parents);
            }
        }
        found
    }

    fn single_commits(&self) -> Vec<Run> {
        self.0.keys().map(|&end| Run { end, base: None, commits: [end].into() }).collect()
    }

    /// To each commit, from where it last met the branch.
    fn runs_from_fork(&self, search: &Search, tip: Oid) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        let mut bases = BTreeMap::new();
        for &end in self.0.keys() {
            let commits = self.leading_to(end);
            let parents = commits.iter().flat_map(|it| &self.0[it]);
            // Where the run meets the branch. After merges from the branch, that is several places.
            let edge: BTreeSet<_> =
                parents.filter(|it| !self.0.contains_key(it)).copied().collect();
            let base = if edge.len() < 2 {
                edge.first().copied()
            } else if let Some(&known) = bases.get(&edge) {
                known
            } else {
                search.repo.common_ancestor(end, tip)?
            };
            bases.insert(edge, base);
            if base.is_some() {
                runs.push(Run { end, base, commits });
            }
        }
        Ok(runs)
    }

    /// To each commit that descends from `base`, from there.
    fn runs_after(&self, base: Oid) -> Vec<Run> {
        let earlier = self.leading_to(base);
        let mut runs = Vec::new();
        for &end in self.0.keys() {
            let commits = self.leading_to(end);
            if commits.contains(&base) {
                runs.push(Run { end, base: Some(base), commits: &commits - &earlier });
            }
        }
        runs
    }
}
