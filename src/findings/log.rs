//! Where findings and answers are kept: in the worktree while their work is uncommitted, and then
//! as records on the commit that holds it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::finding::{Between, Finding};
use super::secrets;
use crate::base::error::Result;
use crate::base::{env, files, state};
use crate::code::{self, Role};
use crate::config::Configs;
use crate::git::{Commit, Oid, Repo};
use crate::record::decision::Decision;
use crate::record::{Body, Store};
use crate::verify::SignalKind;

/// So many files are enough to know a change by.
const MAX_FILES: usize = 200;

/// That a tree showed a finding, or no longer did. Of those with one id, the latest stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub finding: Finding,
    pub mended: bool,
    /// The branch that it was made on.
    pub branch: Option<String>,
    #[serde(with = "time::serde::rfc3339")]
    pub seen_at: OffsetDateTime,
}

impl Body for Sighting {
    const KIND: &'static str = "finding";
}

/// What no commit holds yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Log {
    sightings: Vec<Uncommitted>,
    pub answers: Vec<(Finding, Decision)>,
}

/// A sighting, with the change that brought it about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Uncommitted {
    sighting: Sighting,
    files: Vec<ChangedFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ChangedFile {
    path: String,
    before: Option<Oid>,
    after: Option<Oid>,
}

impl ChangedFile {
    fn in_tree(&self, repo: &Repo, tree: Oid) -> Result<Option<Oid>> {
        repo.entry_at(tree, self.path.as_ref())
    }
}

impl Uncommitted {
    pub fn found(repo: &Repo, finding: Finding) -> Result<Self> {
        let changed = repo.changed_paths(finding.base, finding.tree)?;
        let paths = match finding.kind {
            SignalKind::Secret => finding.path.iter().map(PathBuf::from).collect(),
            // The commit that is at fault may hold only the docs.
            SignalKind::LeftOutFile => changed,
            _ => beyond_docs(changed),
        };
        Self::new(repo, finding.base, &paths, finding, false)
    }

    /// The mend is known by the files of the finding's own change, if it touched any of those.
    pub fn mended(repo: &Repo, finding: Finding, tree: Oid) -> Result<Self> {
        let shown_on = finding.tree;
        // Its trees may have been pruned, or be another clone's.
        let mut paths = beyond_docs(repo.changed_paths(shown_on, tree).unwrap_or_default());
        let own = repo.changed_paths(finding.base, shown_on).unwrap_or_default();
        if paths.iter().any(|path| own.contains(path)) {
            paths.retain(|path| own.contains(path));
        }
        let mut finding = finding.on(repo, tree)?;
        finding.tree = tree;
        Self::new(repo, shown_on, &paths, finding, true)
    }

    fn new(
        repo: &Repo,
        before: Oid,
        paths: &[PathBuf],
        finding: Finding,
        mended: bool,
    ) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths.iter().take(MAX_FILES) {
            files.push(ChangedFile {
                path: path.to_string_lossy().into_owned(),
                before: repo.entry_at(before, path)?,
                after: repo.entry_at(finding.tree, path)?,
            });
        }
        let branch = repo.checked_out_branch()?;
        Ok(Self { sighting: Sighting { finding, mended, branch, seen_at: env::now() }, files })
    }

    /// For one that was made on a branch other than the one checked out.
    pub fn put_on(&mut self, branch: &str) {
        self.sighting.branch = Some(branch.to_owned());
    }

    /// Whether `tree` has this change where `committed` has not. One file of a finding's change is
    /// enough. A mend has to be whole, but for new files, which may be litter.
    fn is_added_by(&self, repo: &Repo, committed: Oid, tree: Oid) -> Result<bool> {
        let (mut adds_some, mut is_whole) = (false, true);
        for file in &self.files {
            let now = file.in_tree(repo, tree)?;
            adds_some |= now != file.before && now != file.in_tree(repo, committed)?;
            is_whole &= now != file.before || file.before.is_none();
        }
        Ok(if self.sighting.mended { is_whole } else { adds_some })
    }

    /// Whether a commit that was made before the sighting has this very change.
    fn is_held_by(&self, repo: &Repo, commit: &Commit) -> Result<bool> {
        if self.sighting.mended {
            return self.is_added_by(repo, commit.tree, commit.tree);
        }
        for file in &self.files {
            if file.in_tree(repo, commit.tree)? == file.after {
                return Ok(true);
            }
        }
        Ok(self.files.is_empty())
    }

    /// A secret that was taken out before the commit is none of that commit's.
    fn belongs_on_new(&self, repo: &Repo, commit: &Commit) -> Result<bool> {
        if self.sighting.finding.kind == SignalKind::Secret {
            return self.is_held_by(repo, commit);
        }
        self.is_added_by(repo, repo.parent_tree(commit)?, commit.tree)
    }
}

/// Whether a commit has what an answer to the finding is bound to.
fn has_content(store: Store, commit: &Commit, finding: &Finding) -> Result<bool> {
    let repo = store.repo;
    let has_it = |tree| finding.content_in(repo, tree).map(|it| it == finding.content);
    // The commit that changes the behaviour may also update the test whose failure was accepted.
    if finding.kind == SignalKind::Regression && has_it(repo.parent_tree(commit)?)? {
        return Ok(true);
    }
    if finding.kind != SignalKind::Secret {
        return has_it(commit.tree);
    }
    let change = Between { repo, base: repo.parent_tree(commit)?, tree: commit.tree };
    let added = secrets::added(change, store.redactor)?;
    Ok(added.iter().any(|it| (&it.id, &it.content) == (&finding.id, &finding.content)))
}

/// All of them, if they are all docs.
fn beyond_docs(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let (docs, others): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| code::role(path) == Role::Docs);
    if others.is_empty() { docs } else { others }
}

impl Log {
    pub fn read(repo: &Repo) -> Result<Self> {
        Ok(files::read_json(&state::FINDINGS.path(repo))?.unwrap_or_default())
    }

    pub fn change<T>(repo: &Repo, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = state::FINDINGS.path(repo);
        let _lock = files::take_lock(&path.with_extension("lock"), repo.env())?;
        let mut log = Self::read(repo)?;
        let result = edit(&mut log)?;
        files::save_json(&path, &log)?;
        Ok(result)
    }

    /// Those that bear on `tree`, where the last commit has the tree `committed`.
    pub fn sightings_on(&self, repo: &Repo, committed: Oid, tree: Oid) -> Result<Vec<Sighting>> {
        let mut sightings = Vec::new();
        for entry in &self.sightings {
            if entry.is_added_by(repo, committed, tree)? {
                sightings.push(entry.sighting.clone());
            }
        }
        Ok(sightings)
    }

    /// Each goes on the first of these commits that holds its change, and else waits here. `tree` is
    /// the checkout's: what it no longer has is forgotten, unless it may have been stashed.
    pub fn add(store: Store, entries: Vec<Uncommitted>, tips: &[Commit], tree: Oid) -> Result<()> {
        let repo = store.repo;
        if entries.is_empty() && !are_waiting(repo) {
            return Ok(());
        }
        Self::change(repo, |log| {
            for entry in entries {
                log.sightings.retain(|it| it.sighting.finding.id != entry.sighting.finding.id);
                log.sightings.push(entry);
            }
            for tip in tips {
                log.move_held_to(store, tip)?;
            }
            if repo.target_of("refs/stash")?.is_none() {
                let committed = repo.head_tree()?;
                log.sightings.retain(|it| it.is_added_by(repo, committed, tree).unwrap_or(true));
                if tree == committed {
                    log.answers.clear();
                }
            }
            Ok(())
        })
    }

    /// For a commit that was made earlier, or that no hook of ours saw.
    fn move_held_to(&mut self, store: Store, commit: &Commit) -> Result<()> {
        let repo = store.repo;
        self.move_to(store, commit, |entry| entry.is_held_by(repo, commit))?;
        // An answer about an untouched test has its content in every commit, so the change must be there.
        self.move_answers_to(store, commit, |finding| {
            let change = Uncommitted::found(repo, finding.clone());
            let is_changed =
                finding.content_in(repo, finding.base).is_ok_and(|it| it != finding.content);
            is_changed || change.and_then(|it| it.is_held_by(repo, commit)).unwrap_or(false)
        })
    }

    fn move_answers_to(
        &mut self,
        store: Store,
        commit: &Commit,
        belongs: impl Fn(&Finding) -> bool,
    ) -> Result<()> {
        let mut decisions = Vec::new();
        for (finding, decision) in std::mem::take(&mut self.answers) {
            let waits = self.sightings.iter().any(|it| it.sighting.finding.id == finding.id);
            if !waits && has_content(store, commit, &finding)? && belongs(&finding) {
                decisions.push(decision);
            } else {
                self.answers.push((finding, decision));
            }
        }
        store.add_all_to_commit(commit, &decisions, Vec::new())
    }

    fn move_to(
        &mut self,
        store: Store,
        commit: &Commit,
        belongs: impl Fn(&Uncommitted) -> Result<bool>,
    ) -> Result<()> {
        let mut moved = Vec::new();
        for entry in std::mem::take(&mut self.sightings) {
            if belongs(&entry)? {
                moved.push(entry.sighting);
            } else {
                self.sightings.push(entry);
            }
        }
        store.add_all_to_commit(commit, &moved, Vec::new())
    }
}

/// Whether this worktree has ever had a finding or an answer for a commit to take.
pub fn are_waiting(repo: &Repo) -> bool {
    state::FINDINGS.path(repo).exists()
}

/// Puts on a commit that has just been made the findings and the answers whose work it holds.
pub fn note_commit(store: Store, commit: &Commit) -> Result<()> {
    let repo = store.repo;
    if !are_waiting(repo) {
        return Ok(());
    }
    Log::change(repo, |log| {
        log.move_to(store, commit, |entry| entry.belongs_on_new(repo, commit))?;
        // The card records the answers that it gave the message as trailers.
        let in_message = Decision::in_message(&commit.message);
        log.answers.retain(|(finding, answer)| {
            let is_same = |it: &Decision| (it.id(), it.answer) == (answer.id(), answer.answer);
            let has_content =
                finding.content_in(repo, commit.tree).is_ok_and(|it| it == finding.content);
            !(finding.is_by_a_rule() && has_content && in_message.iter().any(is_same))
        });
        log.move_answers_to(store, commit, |_| true)
    })
}

/// Puts on `HEAD` what it holds of those that wait, in case it was made where no hook of ours ran.
pub fn catch_up(repo: &Repo, configs: &Configs) -> Result<()> {
    if !are_waiting(repo) {
        return Ok(());
    }
    let Some(head) = repo.head()? else { return Ok(()) };
    let store = Store { repo, redactor: configs.of_repo(repo).lenient_redactor()? };
    Log::change(repo, |log| log.move_held_to(store, &head))
}
