use std::path::PathBuf;

use super::options::repository::RepositoryOption;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::files;
use crate::cli::report::environment::Part;
use crate::cli::ui;
use crate::config::Config;
use crate::record::Store;
use crate::replay::setup;

/// Record the toolchains and packages that the tests run with
///
/// The record is kept as evidence on the current tree, for `git vow verify --from-capsule`. It
/// holds the names of relevant variables, never their values. No program of the checkout is run.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow capture --export environment.json")]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryOption,
    /// Also write it to this file, as JSON
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        let repo = self.repository.open(env)?;
        let config = Config::load(env, Some(repo.work_tree()?));
        let store = Store { repo: &repo, redactor: config.redactor()? };
        let capsule =
            setup::capture(store, &repo.snapshot_without(&config.settings.exclusions())?)?;
        if let Some(file) = &self.export {
            let json = format!("{:#}\n", serde_json::json!(capsule));
            files::replace(&env.cwd.join(file), json.as_bytes())?;
        }
        let place = format!("tree {}", capsule.tree.short());
        ui::report(&capsule, self.json, |capsule| Part::capsule(capsule, &place).page())
    }
}
