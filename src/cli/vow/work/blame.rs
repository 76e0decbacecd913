use std::path::PathBuf;

use crate::authorship::{Blame, real_path};
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::{report, ui};

/// Show who wrote each line of a file: an agent, with its session and intent, or a person
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git vow blame src/cache.py")]
pub struct Args {
    /// The file, as it is in the work tree
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        let repo = Repo::current(env)?;
        let path = super::in_checkout(&repo, &real_path(&env.cwd.join(self.file)))?;
        ui::report(&Blame::of(&repo, &path)?, self.json, report::work::blame)
    }
}
