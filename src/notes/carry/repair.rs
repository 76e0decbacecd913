//! Putting records back on request.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::search::{Search, unrecorded_steps};
use super::{requests, squashes};
use crate::base::env;
use crate::base::error::Result;
use crate::git::remote::Remote;
use crate::git::{Commit, Oid, Repo};
use crate::record::{self, Anchor, Record, Records, Store, write_ahead};
use crate::redact::Redactor;
use crate::session::{self, Journal};

/// How far back from each tip commits are looked at.
pub const MAX_COMMITS: usize = 500;
const MAX_BRANCHES: usize = 20;
/// Where merged work lands.
const TRUNKS: [&str; 5] = [
    "refs/remotes/*/HEAD",
    "refs/remotes/*/main",
    "refs/remotes/*/master",
    "refs/heads/main",
    "refs/heads/master",
];

/// A commit that gained records.
#[derive(Debug, Serialize)]
pub struct Carried {
    pub commit: Oid,
    pub subject: Option<String>,
    pub records: usize,
}

/// What is known of the commits that one was made of.
#[derive(Default)]
pub struct Traced {
    /// Theirs, which it lacks.
    pub records: Vec<Record>,
    /// Where none were found or yet fetched: the pull request that a forge says it merged.
    pub request: Option<u64>,
}

/// The records that each commit lacks.
pub type Due = BTreeMap<Oid, Vec<Record>>;

/// How many records each commit gained.
type Gains = BTreeMap<Oid, usize>;

/// To the commits that lead to `tip`, or else to `HEAD` and the default branches.
pub fn carry(repo: &Repo, tip: Option<Oid>) -> Result<Vec<Carried>> {
    listed(repo, [by_content(repo, &branches(repo, tips_or_usual(repo, tip)?)?, &[])?])
}

/// As `carry`, after fetching the records and the commits that they were written for.
pub fn carry_from(remote: &Remote, tip: Option<Oid>) -> Result<Vec<Carried>> {
    let repo = remote.repo();
    let tips = tips_or_usual(repo, tip)?;
    let heads = requests::fetch(remote, &tips)?;
    listed(repo, [by_content(repo, &branches(repo, tips)?, &heads)?])
}

/// Finds what `carry` would put on one commit, and writes nothing.
pub fn trace(repo: &Repo, commit: &Commit) -> Result<Traced> {
    // From the commit itself, all that came after it would be searched as another branch.
    let mut tip = commit.id;
    for usual in usual_tips(repo)? {
        if repo.common_ancestor(commit.id, usual)? == Some(commit.id) {
            tip = usual;
            break;
        }
    }
    let mut due = due_to(&Records::for_carrying(repo)?, tip, &[commit.id], &[])?;
    let records = due.remove(&commit.id).unwrap_or_default();
    let may_be_elsewhere = records.is_empty() && !requests::fetched_for(repo).contains(&commit.id);
    let request = if may_be_elsewhere { requests::that_merged(repo, commit, tip)? } else { None };
    Ok(Traced { records, request })
}

/// What `carry` would put on `commits`, which lead to `tip`. `heads` are those of pull requests.
pub fn due_to(records: &Records, tip: Oid, commits: &[Oid], heads: &[Oid]) -> Result<Due> {
    let mut search = Search::new(records)?;
    search.unnamed_tips = heads;
    let mut due = Due::new();
    let mut seen = HashSet::new();
    for (commit, record) in found_for(&search, tip, commits)? {
        let is_new = search.on(commit).iter().all(|own| own.id != record.id);
        if is_new && seen.insert((commit, &record.id)) {
            due.entry(commit).or_default().push(record.clone());
        }
    }
    Ok(due)
}

/// From the write-ahead log and the sessions' steps, and by content to the latest local branches as well.
pub fn repair(store: Store) -> Result<Vec<Carried>> {
    let repo = store.repo;
    super::origin::release_held(repo)?;
    let written = write_ahead::read(repo)?;
    let restored = record::place(repo, written.iter().map(|(on, record)| (*on, record)))?;
    let tips = [usual_tips(repo)?, repo.latest_tips(&["refs/heads"], MAX_BRANCHES)?].concat();
    let branches = branches(repo, tips)?;
    listed(repo, [restored, by_content(repo, &branches, &[])?, rebuilt(store, &branches)?])
}

fn tips_or_usual(repo: &Repo, tip: Option<Oid>) -> Result<Vec<Oid>> {
    tip.map_or_else(|| usual_tips(repo), |tip| Ok(vec![tip]))
}

fn usual_tips(repo: &Repo) -> Result<Vec<Oid>> {
    let mut tips = repo.latest_tips(&TRUNKS, MAX_BRANCHES)?;
    tips.extend(repo.head()?.map(|head| head.id));
    Ok(tips)
}

/// Each tip with its latest commits, but for those that an earlier tip has.
fn branches(repo: &Repo, tips: Vec<Oid>) -> Result<Vec<(Oid, Vec<Oid>)>> {
    let mut branches = Vec::new();
    let mut seen = HashSet::new();
    for tip in tips {
        let mut commits = repo.commits_between(&[tip], &[], MAX_COMMITS)?;
        commits.retain(|&commit| seen.insert(commit));
        if !commits.is_empty() {
            branches.push((tip, commits));
        }
    }
    Ok(branches)
}

fn by_content(repo: &Repo, branches: &[(Oid, Vec<Oid>)], unnamed_tips: &[Oid]) -> Result<Gains> {
    let records = Records::for_carrying(repo)?;
    let mut search = Search::new(&records)?;
    search.unnamed_tips = unnamed_tips;
    let mut found = Vec::new();
    for (tip, commits) in branches {
        found.extend(found_for(&search, *tip, commits)?);
    }
    record::place(repo, found)
}

/// Each record with the one of `commits` that it belongs on. Those lead to `tip`.
fn found_for<'a>(search: &'a Search, tip: Oid, commits: &[Oid]) -> Result<Vec<(Oid, &'a Record)>> {
    let mut found = Vec::new();
    if search.notes.is_empty() {
        return Ok(found);
    }
    for (commit, same_change) in squashes::matches(search, tip, commits)? {
        if search.can_be_rewrite(commit, &same_change)? {
            found.extend(same_change.into_iter().map(|record| (commit, record)));
        }
    }
    for &commit in commits {
        let named = search.by_trailers(&search.repo.commit(commit)?)?;
        found.extend(named.into_iter().map(|record| (commit, record)));
    }
    Ok(found)
}

/// For a commit whose `post-commit` never ran, from what its session wrote before committing.
fn rebuilt(store: Store, branches: &[(Oid, Vec<Oid>)]) -> Result<Gains> {
    let repo = store.repo;
    let mut found = Vec::new();
    let records = Records::open(repo)?;
    for &id in branches.iter().flat_map(|(_, commits)| commits) {
        let commit = repo.commit(id)?;
        for (session, step) in unrecorded_steps(&records, &commit)? {
            let begun = Journal::open(repo, &session)?.steps;
            if begun.iter().any(|it| it.number == step && it.tree == commit.tree)
                && let Some(body) = session::rebuild(repo, &session, step, &commit)?
            {
                found.push((id, store.dated(Anchor::of(repo, &commit)?, &body, env::now())?));
            }
        }
    }
    record::place(repo, found.iter().map(|(on, record)| (*on, record)))
}

fn listed(repo: &Repo, gains: impl IntoIterator<Item = Gains>) -> Result<Vec<Carried>> {
    let mut total = Gains::new();
    for (commit, count) in gains.into_iter().flatten() {
        *total.entry(commit).or_default() += count;
    }
    let describe = |(commit, records)| {
        let subject = repo.find_commit(commit)?.map(|it| Redactor::default().text(it.subject()));
        Ok(Carried { commit, subject, records })
    };
    total.into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notes::testing::{commit, id, record, recorded};
    use crate::testing::Project;

    /// On `main`, which has moved on since a branch `topic` of two recorded commits left it.
    fn diverged() -> Project {
        let project = Project::new("");
        project.sh("git switch -qc topic");
        record(&project, commit(&project, "echo one > a"), "one");
        record(&project, commit(&project, "echo two > b"), "two");
        project.sh("git switch -q main");
        commit(&project, "echo other > c");
        project
    }

    #[test]
    fn a_squash_gets_the_records_of_a_deleted_branch_once() {
        let project = diverged();
        let squash = commit(&project, "git merge -q --squash topic; git branch -qD topic");
        let carried = carry(&project.repo(), None).unwrap();
        assert_eq!(Vec::from_iter(carried.iter().map(|it| (it.commit, it.records))), [(squash, 2)]);
        assert_eq!(recorded(&project, squash), ["one", "two"]);
        assert!(carry(&project.repo(), None).unwrap().is_empty());
    }

    #[test]
    fn a_squash_is_traced_from_behind_later_commits_and_nothing_is_written() {
        let project = diverged();
        let squash = commit(&project, "git merge -q --squash topic; git branch -qD topic");
        let later = commit(&project, "echo later > d");
        let repo = project.repo();
        let found = |id| trace(&repo, &repo.commit(id).unwrap()).unwrap().records.len();
        assert_eq!((found(squash), found(later)), (2, 0));
        assert_eq!(recorded(&project, squash), [""; 0]);
    }

    #[test]
    fn each_commit_of_a_rebase_merge_gets_its_own_records() {
        let project = diverged();
        project.sh("git cherry-pick main..topic");
        carry(&project.repo(), Some(id(&project, "main"))).unwrap();
        assert_eq!(recorded(&project, id(&project, "main~")), ["one"]);
        assert_eq!(recorded(&project, id(&project, "main")), ["two"]);
    }

    #[test]
    fn a_change_that_was_made_twice_is_no_rewrite() {
        let project = Project::new("");
        record(&project, commit(&project, "echo one > a"), "first time");
        commit(&project, "rm a");
        commit(&project, "echo one > a");
        assert!(carry(&project.repo(), None).unwrap().is_empty());
    }
}
