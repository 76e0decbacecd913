use std::path::{Path, PathBuf};

use super::options::repository::RepositoryOption;
use crate::agents::{Activity, Agent};
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::cli::report::environment::Part;
use crate::cli::ui;
use crate::config::Config;
use crate::git::Repo;
use crate::record::Store;
use crate::replay::setup::{Audit, Recipe};
use crate::session::{self, Ledger};

/// List what a session installed or exported that nothing declares
///
/// The session is the one that this command runs in, or else the latest that worked in this
/// repository. Its commands are read, never run.
///
/// Exits with 1 if something is undeclared.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow audit-env --session ~/session.jsonl")]
pub struct Args {
    #[command(flatten)]
    repository: RepositoryOption,
    /// Read this .jsonl transcript
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,
    /// Count what this recipe installs and sets as declared
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let repo = self.repository.open(env)?;
        let recipe = self.recipe.as_deref().map(Recipe::read).transpose()?;
        let activity = activity(&repo, self.session.as_deref())?.ok_or_else(|| {
            Error::new("there is no session to audit")
                .because("none on record worked in this repository, or its transcript is gone")
                .hint("name a transcript with: git vow audit-env --session FILE.jsonl")
        })?;
        let config = Config::load(env, Some(repo.work_tree()?));
        let store = Store { repo: &repo, redactor: config.redactor()? };
        let tree = repo.snapshot_without(&config.settings.exclusions())?.tree;
        let audit = Audit::of(store, tree, &activity, recipe.as_ref())?;
        ui::report(&audit, self.json, |audit| Part::audit(audit).page())?;
        Ok(u8::from(!audit.undeclared.is_empty()))
    }
}

/// Of the transcript named, else of the inherited session, else of the latest here.
pub(super) fn activity(repo: &Repo, transcript: Option<&Path>) -> Result<Option<Vec<Activity>>> {
    if let Some(path) = transcript {
        let activity = Agent::of_transcript(path)?.read_activity(path)?;
        if activity.is_empty() {
            return Err(Error::new(format!("{} holds no prompt or tool call", path.display()))
                .hint("name the .jsonl transcript that the agent's client wrote"));
        }
        return Ok(Some(activity));
    }
    let session = match session::inherited(repo.env()) {
        Some(ledger) => Some(ledger.read()?),
        None => Ledger::latest_in(repo),
    };
    Ok(session.and_then(|it| it.activity()))
}
