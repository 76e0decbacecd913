use super::options::repository::RepositoryOption;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::cli::{report, ui};
use crate::install;

/// Check that git-vow is live in this repository; exit with 1 if it is not
///
/// Fires the git hooks, reads the agents' settings and the policy, tries to get out of the
/// sandbox, and prints the line that mends each failure. None of your own hooks is run.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow status")]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryOption,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let status = install::status::examine(&self.repository.surroundings(env)?)?;
        ui::report(&status, self.json, report::status::page)?;
        Ok(u8::from(!status.live))
    }
}
