use super::options::range::Revisions;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::cli::report::history::scan;
use crate::cli::ui;
use crate::git::Repo;
use crate::notes::history::{Scan, recorded_costs};
use crate::session::Costs;

/// Measure how much of a history agents wrote, and how much of that anyone agreed to
///
/// Works in any repository. It needs no installation, writes nothing and fetches nothing. Where
/// commits have records, it also totals their cost by agent and by week.
///
/// Example: git vow scan v1.0..main
#[derive(clap::Args)]
pub struct Args {
    /// A commit, for all of its history, or BASE..HEAD [default: HEAD]
    range: Option<Revisions>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    scan: Scan,
    cost: Costs,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        let repo = Repo::offline(env)?;
        let (base, head) = match &self.range {
            Some(Revisions::Range { base, head }) => {
                (Some(repo.resolve(base)?.id), Some(repo.resolve(head)?))
            }
            Some(Revisions::Single(head)) => (None, Some(repo.resolve(head)?)),
            None => (None, repo.head()?),
        };
        let log = head.map(|head| repo.log(base, head.id)).transpose()?.unwrap_or_default();
        let report =
            Report { scan: Scan::of(&repo, &log)?, cost: recorded_costs(&repo, &log, base) };
        ui::report(&report, self.json, |it| scan::page(&it.scan, &it.cost))
    }
}
