//! Trying git-vow out, and telling agents of it.

mod demo;

use crate::env::Env;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Args),
}

impl Command {
    pub fn run(self, env: &Env) -> Result<u8> {
        match self {
            Self::Demo(args) => args.run(env).map(|()| 0),
        }
    }
}
