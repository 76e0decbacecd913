//! The option that names a repository, as agentvow's commands take it.

use std::path::PathBuf;

use crate::base::env::Env;
use crate::base::error::Result;
use crate::git::Repo;

#[derive(clap::Args)]
pub struct RepositoryOption {
    /// Use the repository that holds this folder
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
}

impl RepositoryOption {
    pub fn open(&self, env: &Env) -> Result<Repo> {
        match &self.repo {
            Some(folder) => Repo::containing(folder, env),
            None => Repo::current(env),
        }
    }

    /// As seen from that folder, for a command that also works outside a repository.
    pub fn surroundings(&self, env: &Env) -> Result<Env> {
        Ok(if self.repo.is_some() { self.open(env)?.env().clone() } else { env.clone() })
    }
}
