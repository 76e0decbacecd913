//! Copying gitvow's notes into ours. Its own refs stay as they are.

use serde::Serialize;
use time::Duration;

use super::{Entry, Notes};
use crate::error::Result;
use crate::git::Commit;
use crate::record::{Record, Records, Store};

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    /// That have a note of gitvow's.
    pub commits: usize,
    /// That were not here before.
    pub records: usize,
    /// Notes on commits that this clone lacks.
    pub orphaned: usize,
    pub damaged: usize,
}

/// Writes once, so a kill leaves all or nothing.
pub fn import(store: Store) -> Result<Imported> {
    let (theirs, ours) = (Notes::open(store.repo)?, Records::open(store.repo)?);
    let (mut imported, mut records) = (Imported::default(), Vec::new());
    for id in theirs.commits() {
        let Some(commit) = store.repo.find_commit(id)? else {
            imported.orphaned += 1;
            continue;
        };
        let (found, note) = (theirs.of(id), ours.of_commit(id)?);
        imported.commits += 1;
        imported.damaged += found.damaged;
        for (position, entry) in found.entries.iter().enumerate() {
            if !note.bodies::<Entry>().any(|(_, copy)| copy.digest == entry.digest) {
                records.extend(converted(store, &commit, entry, position)?);
            }
        }
    }
    Ok(Imported { records: store.add_all(&records)?, ..imported })
}

/// Dated by the commit, since gitvow's times have no zone. So every clone makes the same ids.
fn converted(store: Store, commit: &Commit, entry: &Entry, position: usize) -> Result<Vec<Record>> {
    let at = store.repo.committed_at(commit.id)? + Duration::microseconds(position as i64);
    let mut records = vec![store.dated(commit, entry, at)?];
    records.extend(entry.session().map(|it| store.dated(commit, &it, at)).transpose()?);
    for (position, decision) in entry.decisions().iter().enumerate() {
        records.push(store.dated(commit, decision, at + Duration::nanoseconds(position as i64))?);
    }
    Ok(records)
}
