//! Which of a checkout's uncommitted changes are agents'.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::align::{lines, weight};
use super::changer::LineOrigin;
use super::lineage::Lineage;
use super::renames::{self, Changed};
use crate::base::error::Result;
use crate::git::{Oid, Repo};

/// Each file that differs between two trees through a session's doing, with that session. It goes by
/// what the hooks have seen, and takes no look of its own.
pub fn agents_changes(repo: &Repo, from: Oid, to: Oid) -> Result<BTreeMap<PathBuf, String>> {
    let mut found = BTreeMap::new();
    for change in renames::changes(repo, from, to)? {
        let lineage = Lineage::load(repo, &change.path);
        if let Some(session) = lineage.and_then(|it| session_behind(repo, &change, &it)) {
            found.insert(change.path, session);
        }
    }
    Ok(found)
}

/// Whether nobody but this session has a part in a file's uncommitted change, as it is on disk now.
pub fn is_changed_only_by(repo: &Repo, session: &str, file: &Path) -> bool {
    let path = repo.work_tree().ok().and_then(|root| file.strip_prefix(root).ok());
    let lineage = path.and_then(|path| Lineage::load(repo, path));
    let Some(Lineage { finisher: Some((writer, left)), is_sole_writer: true, .. }) = lineage else {
        return false;
    };
    let is_as_left = match left {
        Some(blob) => {
            repo.text_of(blob).is_some_and(|it| fs::read_to_string(file).ok() == Some(it))
        }
        None => file.symlink_metadata().is_err(),
    };
    writer == session && is_as_left
}

fn session_behind(repo: &Repo, change: &Changed, lineage: &Lineage) -> Option<String> {
    let traced = || lineage.traces.iter().rfind(|it| it.is_in(repo, change));
    if let Some(session) = lineage.finisher_of(change.new).or_else(|| Some(&traced()?.session)) {
        return Some(session.to_owned());
    }
    // A person has edited the file since.
    let [old, seen, new] =
        [change.old, lineage.blob(), change.new].map(|blob| blob.and_then(|it| repo.text_of(it)));
    let [old, new] = [&old, &new].map(|text| HashSet::<_>::from_iter(lines(text)));
    let is_added = |line| weight(line) > 0 && new.contains(line) && !old.contains(line);
    lines(&seen).into_iter().zip(lineage.origins()).find_map(|(line, origin)| match origin {
        LineOrigin::Agent(session) if is_added(line) => Some(session),
        _ => None,
    })
}
