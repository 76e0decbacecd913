//! Snapshots of a checkout, and going back to one.

mod restore;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use time::{Duration, OffsetDateTime};

use crate::authorship::Watch;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::git::shelf::{PAGE_SIZE, Shelf};
use crate::git::{Oid, Repo};
use crate::{env, files};
pub use restore::{Restored, restore};

const LIFETIME: Duration = Duration::days(14);
const MAX_SNAPSHOTS: usize = 2000;
const NAMED_PATHS: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub id: u32,
    pub tree: Oid,
    #[serde(with = "time::serde::rfc3339")]
    pub at: OffsetDateTime,
    pub checkout: String,
    /// The commit that the checkout was on.
    pub head: Option<Oid>,
    pub session: Option<String>,
    /// Such as `after Edit`.
    pub occasion: String,
    /// How many files had changed since the checkout was last seen, and the first few.
    pub changed: usize,
    pub paths: Vec<String>,
}

/// Keeps what a watch has seen, if that is new and snapshots are on, and saves the watch.
pub fn keep(watch: &mut Watch, session: &str, occasion: &str) -> Result<()> {
    let tree = watch.take_unkept().filter(|_| watch.settings.snapshots.enabled);
    let kept = tree.map(|tree| add(watch, tree, Some(session), occasion)).transpose();
    watch.save().and(kept.map(drop))
}

/// Those that have not expired, oldest first, of all the repository's worktrees.
pub fn list(repo: &Repo, settings: &Settings) -> Result<Vec<Snapshot>> {
    let trees = Shelf::open(repo)?.trees()?;
    let logged = files::read_json_lines::<Snapshot>(&log_file(repo))?.into_iter();
    let held = logged.filter(|it| trees.get(&it.id) == Some(&it.tree));
    let by_id: BTreeMap<_, _> = held.map(|it| (it.id, it)).collect();

    let (oldest, mut counts) = (env::now() - LIFETIME, BTreeMap::new());
    let live = by_id.into_values().rev().filter(|it| {
        let count = counts.entry(it.session.clone()).or_insert(0);
        *count += 1;
        it.at > oldest && (it.session.is_none() || *count <= settings.snapshots.max_per_session)
    });
    let mut live: Vec<_> = live.take(MAX_SNAPSHOTS).collect();
    live.reverse();
    Ok(live)
}

pub fn find(repo: &Repo, settings: &Settings, id: u32) -> Result<Snapshot> {
    list(repo, settings)?.into_iter().find(|it| it.id == id).ok_or_else(|| {
        Error::new(format!("there is no snapshot {id}"))
            .because("it was never taken, or it has expired")
            .hint("list them with: git vow snapshots")
    })
}

/// Lets git collect the snapshots that have expired.
pub fn expire(repo: &Repo, settings: &Settings) -> Result<()> {
    if !log_file(repo).exists() {
        return Ok(());
    }
    let _lock = lock(repo)?;
    let (live, mut shelf) = (list(repo, settings)?, Shelf::open(repo)?);
    let live_ids: BTreeSet<_> = live.iter().map(|it| it.id).collect();
    let mut expired = shelf.trees()?;
    expired.retain(|id, _| !live_ids.contains(id));
    if expired.is_empty() {
        return Ok(());
    }
    shelf.remove(expired.into_keys())?;
    let log: String = live.iter().map(|it| format!("\n{}", serde_json::json!(it))).collect();
    files::replace(&log_file(repo), log.as_bytes())
}

fn add(watch: &Watch, tree: Oid, session: Option<&str>, occasion: &str) -> Result<u32> {
    let repo = watch.repo;
    let held = lock(repo)?;
    let mut shelf = Shelf::open(repo)?;
    let paths = watch.changed.iter().take(NAMED_PATHS);
    let snapshot = Snapshot {
        id: shelf.next_number()?,
        tree,
        at: env::now(),
        checkout: repo.work_tree()?.to_string_lossy().into_owned(),
        head: repo.target_of("HEAD")?,
        session: session.map(String::from),
        occasion: occasion.to_owned(),
        changed: watch.changed.len(),
        paths: paths.map(|path| path.to_string_lossy().into_owned()).collect(),
    };
    // The log comes first: a line whose tree never reached the shelf is passed over.
    files::append_json_line(&log_file(repo), &snapshot)?;
    shelf.put(snapshot.id, tree)?;
    drop(held);
    if snapshot.id.is_multiple_of(PAGE_SIZE) {
        expire(repo, &watch.settings)?;
    }
    Ok(snapshot.id)
}

fn lock(repo: &Repo) -> Result<File> {
    files::lock_with(&repo.shared_state().join("snapshots.lock"), || repo.env().may_wait())
}

fn log_file(repo: &Repo) -> PathBuf {
    repo.shared_state().join("snapshots.jsonl")
}
