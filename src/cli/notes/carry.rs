use crate::base::error::Result;
use crate::cli::report::notes;
use crate::cli::ui;
use crate::git::Repo;
use crate::notes::carry;

/// Copy records to the commits that a forge's squash or rebase merge made of them
///
/// Commits are matched by what they change, so it works whatever became of the message, and after
/// the branch was deleted. Fetch the merge first, and publish the result with `git vow-notes push`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  git fetch && git vow-notes carry --fetch origin/main && git vow-notes push"
)]
pub struct Args {
    /// The branch that was merged into; its last 500 commits are looked at [default: HEAD and the
    /// default branches]
    branch: Option<String>,
    /// First fetch the records, and the commits of the latest pull requests, from the remote that
    /// `git fetch` uses; this uses the network
    #[arg(long)]
    fetch: bool,
}

impl Args {
    pub fn run(self, repo: &Repo, json: bool) -> Result<()> {
        let tip = self.branch.map(|branch| repo.resolve(&branch)).transpose()?;
        let tip = tip.map(|commit| commit.id);
        let carried = if self.fetch {
            let remotes = repo.remotes()?;
            carry::carry_from(&remotes.source(&remotes.usual_for_fetch()?), tip)?
        } else {
            carry::carry(repo, tip)?
        };
        ui::report(&carried, json, |it| notes::carried(it))
    }
}
