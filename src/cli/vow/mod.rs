//! `git vow`, a file for each command.

mod audit_env;
mod capture;
mod check;
mod ci;
mod claims;
mod demo;
mod documents;
mod install;
mod message;
mod redact;
mod reproduce;
mod show;
mod verdict;
mod verify;

use crate::claim::Status;
use crate::env::Env;
use crate::error::Result;

/// Know from git alone what a coding agent did, and whether what it says is true
#[derive(clap::Parser)]
#[command(name = "git-vow", bin_name = "git vow", version)]
pub enum Cli {
    Verify(Box<verify::Args>),
    Verdict(verdict::Args),
    Claims(claims::Args),
    Capture(capture::Args),
    AuditEnv(audit_env::Args),
    Show(show::Args),
    Check(check::Args),
    Redact(redact::Args),
    Install(install::Install),
    Uninstall(install::Uninstall),
    Demo(demo::Args),
}

impl Cli {
    pub fn run(self, env: &Env) -> Result<u8> {
        match self {
            Self::Verify(args) => args.run(env),
            Self::Verdict(args) => args.run(env),
            Self::Check(args) => args.run(env),
            Self::Claims(args) => args.run(env).map(|()| 0),
            Self::Capture(args) => args.run(env).map(|()| 0),
            Self::AuditEnv(args) => args.run(env),
            Self::Show(args) => args.run(env).map(|()| 0),
            Self::Redact(args) => args.run(env).map(|()| 0),
            Self::Install(args) => args.run(env).map(|()| 0),
            Self::Uninstall(args) => args.run(env).map(|()| 0),
            Self::Demo(args) => args.run(env).map(|()| 0),
        }
    }
}

fn exit_code(status: Status) -> u8 {
    match status {
        Status::NoContradiction => 0,
        Status::ReviewRequired => 1,
        Status::InsufficientEvidence => 2,
    }
}
