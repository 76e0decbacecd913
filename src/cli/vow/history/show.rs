use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::report::commit::CommitView;
use crate::ui;

/// Show who made a commit and why, and the evidence about it
#[derive(clap::Args)]
pub struct Args {
    /// The commit
    #[arg(default_value = "HEAD")]
    rev: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        let repo = Repo::current(env)?;
        ui::report(&CommitView::of(&repo, &repo.resolve(&self.rev)?)?, self.json, CommitView::page)
    }
}
