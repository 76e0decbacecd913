//! Reading the record.

mod redact;
mod show;

use crate::env::Env;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Show(show::Args),
    Redact(redact::Args),
}

impl Command {
    pub fn run(self, env: &Env) -> Result<u8> {
        match self {
            Self::Show(args) => args.run(env).map(|()| 0),
            Self::Redact(args) => args.run(env).map(|()| 0),
        }
    }
}
