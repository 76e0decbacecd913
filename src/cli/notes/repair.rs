//! `git vow-notes repair`.

use crate::error::Result;
use crate::git::Repo;
use crate::record::Store;
use crate::report::notes;
use crate::{config, rewrite, ui};

/// Put back records that a failed write, a deleted ref or a rewrite without hooks has lost
///
/// First from the journal, then by trailers and content on the latest branches. It only adds, and
/// never a record that was forgotten.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  git filter-branch --msg-filter 'sed s/teh/the/' && git vow-notes repair"
)]
pub struct Args {}

impl Args {
    pub fn run(self, repo: &Repo, json: bool) -> Result<()> {
        let redactor = &config::redactor(repo.env(), repo.work_tree().ok())?;
        ui::report(&rewrite::repair(Store { repo, redactor })?, json, |it| notes::carried(it))
    }
}
