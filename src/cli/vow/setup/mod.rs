//! Setting up.

mod install;

use crate::env::Env;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Install(install::Install),
    Uninstall(install::Uninstall),
}

impl Command {
    pub fn run(self, env: &Env) -> Result<u8> {
        match self {
            Self::Install(args) => args.run(env).map(|()| 0),
            Self::Uninstall(args) => args.run(env).map(|()| 0),
        }
    }
}
