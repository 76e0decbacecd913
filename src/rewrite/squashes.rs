//! Matching commits on one branch to the commits and runs of commits, elsewhere, that make the same
//! change: what a forge's rebase merge and squash merge leave behind.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::search::Search;
use crate::error::Result;
use crate::git::Oid;
use crate::record::Record;

/// How many commits off the branch are searched, and how many places to look for them from.
const MAX_ASIDE: usize = 2000;

/// Commits that are not on the branch, with their parents.
struct Aside(BTreeMap<Oid, Vec<Oid>>);

/// The commits that lead to `end` and not to `base`.
struct Run {
    end: Oid,
    base: Option<Oid>,
    commits: BTreeSet<Oid>,
}

/// For any of `commits`, which lead to `tip`, sets of records that were written for the same change.
pub fn matches<'a>(
    search: &'a Search,
    tip: Oid,
    commits: &[Oid],
) -> Result<Vec<(Oid, Vec<&'a Record>)>> {
    let (repo, mut by_patch) = (search.repo, HashMap::<_, Vec<_>>::new());
    for (commit, patch) in repo.patch_ids(&Vec::from_iter(commits.iter().map(|&it| (it, None))))? {
        by_patch.entry(patch).or_default().push(commit);
    }
    let making = |patch| by_patch.get(&patch).into_iter().flatten().copied();
    let (aside, mut found) = (Aside::of(search, tip)?, Vec::new());
    let has_records = |run: &Run| run.commits.iter().any(|&it| !search.on(it).is_empty());

    let single = |&end: &Oid| Run { end, base: None, commits: [end].into() };
    let mut rounds = vec![aside.0.keys().map(single).collect(), aside.runs_from_fork(search, tip)?];
    let mut merged = BTreeSet::new();
    while let Some(runs) = rounds.pop() {
        let runs: BTreeMap<_, _> =
            runs.into_iter().filter(has_records).map(|it: Run| (it.end, it)).collect();
        for (end, patch) in
            repo.patch_ids(&Vec::from_iter(runs.values().map(|it| (it.end, it.base))))?
        {
            let Some(run) = runs.get(&end) else { continue };
            for commit in making(patch) {
                found.push((commit, run.commits.iter().flat_map(|&it| search.on(it)).collect()));
                // A branch stacked on this one is squashed from here.
                rounds.extend(merged.insert(end).then(|| aside.runs_after(end)));
            }
        }
    }

    // Of a commit that is gone, or was never fetched, only what its records say is known.
    let trees: HashMap<_, _> = by_patch
        .values()
        .flatten()
        .map(|&it| Ok((repo.commit(it)?.tree, it)))
        .collect::<Result<_>>()?;
    for (on, record) in search.all() {
        let same_tree = record.tree.and_then(|tree| trees.get(&tree).copied());
        for commit in record.patch_id.into_iter().flat_map(making).chain(same_tree) {
            if commit != on && !repo.has(on) {
                found.push((commit, search.with_siblings(on, record).collect()));
            }
        }
    }
    Ok(found)
}

impl Aside {
    /// A merged branch is often deleted, so this looks in the reflog and at the notes too.
    fn of(search: &Search, tip: Oid) -> Result<Self> {
        let repo = search.repo;
        let mut noted: Vec<_> = search
            .notes
            .iter()
            .map(|(&id, note)| (note.records.last().map(|it| it.at), id))
            .collect();
        noted.sort();
        let mut ends = repo.latest_tips(&["refs/heads", "refs/remotes"], MAX_ASIDE)?;
        ends.extend(repo.moves_of("HEAD", MAX_ASIDE)?.iter().map(|it| it.to));
        ends.extend(noted.iter().rev().map(|it| it.1).filter(|&it| repo.has(it)).take(MAX_ASIDE));
        let commits = repo.commits_between(&ends, &[tip], MAX_ASIDE)?.into_iter();
        commits.map(|id| Ok((id, repo.commit(id)?.parents))).collect::<Result<_>>().map(Self)
    }

    fn leading_to(&self, end: Oid) -> BTreeSet<Oid> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![end]);
        while let Some(id) = pending.pop() {
            pending.extend(self.0.get(&id).filter(|_| found.insert(id)).into_iter().flatten());
        }
        found
    }

    /// To each commit, from where it last met the branch.
    fn runs_from_fork(&self, search: &Search, tip: Oid) -> Result<Vec<Run>> {
        let (mut runs, mut bases) = (Vec::new(), BTreeMap::new());
        for &end in self.0.keys() {
            let commits = self.leading_to(end);
            let parents = commits.iter().flat_map(|it| &self.0[it]);
            let edge: BTreeSet<_> =
                parents.filter(|it| !self.0.contains_key(it)).copied().collect();
            let base = match bases.get(&edge) {
                _ if edge.len() < 2 => edge.first().copied(),
                Some(&known) => known,
                None => search.repo.common_ancestor(end, tip)?,
            };
            bases.insert(edge, base);
            runs.extend(base.map(|_| Run { end, base, commits }));
        }
        Ok(runs)
    }

    fn runs_after(&self, base: Oid) -> Vec<Run> {
        let earlier = self.leading_to(base);
        let reaching =
            self.0.keys().map(|&end| (end, self.leading_to(end))).filter(|it| it.1.contains(&base));
        reaching
            .map(|(end, commits)| Run { end, base: Some(base), commits: &commits - &earlier })
            .collect()
    }
}
