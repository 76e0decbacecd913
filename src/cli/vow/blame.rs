use std::collections::BTreeSet;
use std::path::PathBuf;

use super::options::paths::in_checkout;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::paths;
use crate::cli::{report, ui};
use crate::config::Config;
use crate::git::Repo;
use crate::record::Records;
use crate::session::authorship::Blame;
use crate::session::{Author, ShortIds};

/// Show who wrote each line of a file: an agent, with its session and intent, or a person
///
/// Where git-vow does not know, git-ai's notes are read, and their answer is marked with *.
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
        let path = in_checkout(&repo, &paths::resolve(&env.cwd.join(self.file)))?;
        let blame = Blame::of_file(&repo, &Config::of_repo(&repo).settings, &path)?;
        let lacks_records = lacks_records(&blame, &repo)?;
        let ids = ShortIds::on_this_machine(env).and(blame.sessions.iter().map(|it| &it.id));
        ui::report(&blame, self.json, |blame| report::work::blame(blame, lacks_records, &ids))
    }
}

/// Whether no line's author is known because none of their commits has a record. With a record, a
/// line can still be unknown, as in a change to very many files.
fn lacks_records(blame: &Blame, repo: &Repo) -> Result<bool> {
    if blame.lines.iter().any(|line| line.author != Author::Unknown) {
        return Ok(false);
    }
    let commits: BTreeSet<_> = blame.lines.iter().filter_map(|line| line.commit).collect();
    let records = Records::open(repo)?;
    for &commit in &commits {
        if !records.of_commit(commit)?.records.is_empty() {
            return Ok(false);
        }
    }
    Ok(!commits.is_empty())
}
