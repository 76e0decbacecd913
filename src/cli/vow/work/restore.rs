use std::path::PathBuf;

use crate::authorship::Watch;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::{report, ui, undo};

/// Bring a snapshot's files back, after taking a snapshot of what is there now
///
/// The index, the branch, ignored files and credentials stay as they are. Exits with 1 if a file
/// could not be brought back.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git vow restore 12\n  git vow restore 12 src/cache.py")]
pub struct Args {
    /// The snapshot's number, from `git vow snapshots`
    snapshot: u32,
    /// Only these files and folders
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let repo = Repo::current(env)?;
        let within = self.paths.iter().map(|path| super::in_checkout(&repo, path));
        let within = within.collect::<Result<Vec<_>>>()?;
        let mut watch = Watch::open_for_command(&repo)?;
        let snapshot = undo::find(&repo, &watch.settings, self.snapshot)?;
        let restored = undo::restore(&mut watch, &snapshot, &within)?;
        ui::report(&restored, self.json, report::work::restored)?;
        Ok(u8::from(!restored.left_alone.is_empty()))
    }
}
