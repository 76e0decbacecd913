//! `git vow-notes prune`.

use crate::error::Result;
use crate::git::Repo;
use crate::report::notes;
use crate::{rewrite, sharing, ui};

/// Drop the notes of commits and trees that git no longer has
///
/// It runs `carry` first, so that merged work keeps its records. No remote is changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git gc && git vow-notes prune")]
pub struct Args {}

impl Args {
    pub fn run(self, repo: &Repo, json: bool) -> Result<()> {
        rewrite::carry(repo, None)?;
        ui::report(&sharing::prune(repo)?, json, notes::pruned)
    }
}
