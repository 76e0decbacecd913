//! Agents' sessions: what they did, and which commits are theirs.

mod account;
mod entry;
mod intent;
mod journal;
mod ledger;
mod link;
mod record;
mod spending;
mod state;

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::env::Env;
use crate::error::{Context, Result};
use crate::files;
pub use account::{Account, Outline};
pub use entry::{Call, Entry, Tested};
pub use intent::{IntentSource, as_intent, intent_of};
pub use journal::{Journal, Step};
pub use ledger::{Dated, LIFETIME, Ledger, News};
pub use link::{committing, inherited, register_client};
pub use record::{AttributedFile, AttributedRange, Attribution, Author, Committer, SessionRecord};
pub use record::{listed, rebuild};
pub use spending::Spending;
pub use state::{RunningCall, Session};

/// Removes what is kept of sessions that ended long ago.
pub fn expire(env: &Env) {
    Ledger::expire(env);
    sweep(&link::clients_folder(env));
}

/// Removes the files in a folder that have not been written for as long as a ledger lasts.
pub fn sweep(folder: &Path) {
    for path in files::children(folder).iter().filter(|path| is_older(path, LIFETIME)) {
        let _ = std::fs::remove_file(path);
    }
}

pub fn is_older(path: &Path, age: Duration) -> bool {
    let written = path.metadata().and_then(|it| it.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// Replaces a file of ours with a value in JSON, whole or not at all.
pub fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let draft = files::draft(path, &serde_json::to_vec(value).writing(path)?)?;
    draft.persist(path).map(drop).writing(path)
}
