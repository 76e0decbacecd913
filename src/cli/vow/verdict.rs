use super::options::documents::Documents;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::cli::report::verdict::VerdictReport;
use crate::cli::ui;
use crate::config::Configs;
use crate::findings::Search;
use crate::git::Repo;
use crate::record::Store;
use crate::verify::{Verdict, background, portable};

/// Show the last verdict given in this worktree
///
/// One is given when an agent ends its turn with a claim, and by `git vow verify`. Exits as
/// `verify` does.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow verdict --wait --short")]
pub struct Args {
    /// Wait for a replay that is running in the background
    #[arg(long)]
    wait: bool,
    /// Print one line
    #[arg(long, conflicts_with = "json")]
    short: bool,
    #[command(flatten)]
    documents: Documents,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let repo = Repo::current(env)?;
        if self.wait {
            if background::is_running(&repo) {
                ui::progress("waiting for the replay");
            }
            background::wait(&repo)?;
        }
        let configs = &Configs::new(env);
        let report = latest_report(&repo, configs)?.ok_or_else(|| {
            Error::new("there is no verdict yet")
                .because("no agent has ended a turn here with a claim")
                .hint("check one by hand with: echo \"All tests pass\" | git vow verify")
        })?;
        let page = if self.short { VerdictReport::one_line } else { VerdictReport::page };
        self.documents.report(&repo, configs.of_repo(&repo), &report, self.json, page)?;
        Ok(report.status().exit_code())
    }
}

/// The worktree's last verdict, and how it stands now.
pub(super) fn latest_report(repo: &Repo, configs: &Configs) -> Result<Option<VerdictReport>> {
    let running = background::is_running(repo);
    let Some((verdict, seal)) = Verdict::latest(repo)? else { return Ok(None) };
    let config = configs.of_repo(repo);
    let verdict = Search { repo, configs }.with_answers(verdict)?;
    let checkout = repo.snapshot_without(&config.settings.exclusions())?;
    let store = Store { repo, redactor: config.lenient_redactor()? };
    let stale = checkout.tree != verdict.tree || portable::is_outdated(&verdict, store, &checkout)?;
    Ok(Some(VerdictReport { verdict, pack: None, stale, running, seal, is_fresh: false }))
}
