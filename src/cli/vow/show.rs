use crate::base::env::Env;
use crate::base::error::Result;
use crate::cli::report::commit::{self, ShownCommit};
use crate::cli::ui;
use crate::config::Config;
use crate::findings::{self, AnswerRules};
use crate::git::Repo;
use crate::notes::carry::{self, Traced};
use crate::notes::history::Reader;
use crate::pull_request::ListedFinding;

/// Show who made a commit and why, its findings, who agreed, and the evidence about it
///
/// The records of a commit that a forge squashed or rebased are found by its content.
///
/// Example: git vow show HEAD~2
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
        let commit = repo.resolve(&self.rev)?;
        let reader = Reader::open(&repo)?;
        let mut account = reader.account(&commit)?;
        let Traced { records, request } =
            if account.is_recorded() { Traced::default() } else { carry::trace(&repo, &commit)? };
        let found_by_content = !records.is_empty();
        if found_by_content {
            account = reader.account_with(&commit, records)?;
        }
        let config = Config::of_repo(&repo);
        let rules = AnswerRules { rules: &config.settings.decisions, target: None };
        let redactor = config.lenient_redactor()?;
        let mut findings = Vec::new();
        for mut standing in findings::of_commit(&repo, (&commit, &account), rules)? {
            standing.answer.iter_mut().for_each(|answer| answer.mask(redactor));
            findings.push(ListedFinding::on(standing, commit.id, None));
        }
        account.mask(redactor);
        let shown = ShownCommit { account, findings, found_by_content, request };
        ui::report(&shown, self.json, commit::page)
    }
}
