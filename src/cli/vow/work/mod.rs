//! Agents' work: lines, snapshots and sessions.

use crate::env::Env;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, env: &Env) -> Result<u8> {
        match self {}
    }
}
