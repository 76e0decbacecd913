//! `git vow`, a file for each command.

mod agent_instructions;
mod audit_env;
mod blame;
mod capture;
mod check;
mod ci;
mod claims;
mod consent;
mod decide;
mod decisions;
mod demo;
mod inbox;
mod install;
mod intent;
mod options;
mod redact;
mod report;
mod restore;
mod review;
mod revisit;
mod revoke;
mod rules;
mod scan;
mod selftest;
mod sessions;
mod show;
mod snapshots;
mod status;
mod status_line;
mod trust;
mod undo;
mod uninstall;
mod verdict;
mod verify;

use crate::base::env::Env;
use crate::base::error::Result;
use crate::card::{Decide, Revisit};
use crate::cli::ui;

/// Know from git alone what a coding agent did, and whether what it says is true
#[derive(clap::Parser)]
#[command(name = "git-vow", bin_name = "git vow", version)]
pub enum Cli {
    Inbox(inbox::Args),
    Verify(Box<verify::Args>),
    Ci(Box<ci::Args>),
    Verdict(verdict::Args),
    Claims(claims::Args),
    Capture(capture::Args),
    AuditEnv(audit_env::Args),
    Check(check::Args),
    Trust(trust::Args),
    Revoke(revoke::Args),
    Decisions(decisions::Args),
    Decide(Decide),
    Revisit(Revisit),
    Rules(rules::Args),
    Review(review::Args),
    Consent(consent::Args),
    Show(show::Args),
    Scan(scan::Args),
    Report(report::Args),
    Redact(redact::Args),
    Blame(blame::Args),
    Snapshots(snapshots::Args),
    Restore(restore::Args),
    Undo(undo::Args),
    Sessions(sessions::Args),
    Intent(intent::Args),
    #[command(alias = "init")]
    Install(install::Args),
    Uninstall(uninstall::Args),
    #[command(visible_alias = "doctor")]
    Status(status::Args),
    StatusLine(status_line::Args),
    Demo(demo::Args),
    Selftest(selftest::Args),
    AgentInstructions(agent_instructions::Args),
}

impl Cli {
    /// The others plan their own changes, keep to a throwaway home, or are not run by a person.
    fn follows_an_upgrade(&self) -> bool {
        use Cli::{Demo, Install, Selftest, StatusLine, Uninstall};
        !matches!(self, Install(_) | Uninstall(_) | Demo(_) | Selftest(_) | StatusLine(_))
    }

    /// Returns the exit code, which is 0 for a command that gives no verdict.
    pub fn run(self, env: &Env) -> Result<u8> {
        if self.follows_an_upgrade() {
            match crate::install::follow_upgrade(env) {
                Ok(line) => line.iter().for_each(|line| ui::aside(line)),
                Err(error) => ui::warning(&error),
            }
        }
        match self {
            Self::Inbox(args) => args.run(env),
            Self::Verify(args) => args.run(env),
            Self::Ci(args) => args.run(env),
            Self::Verdict(args) => args.run(env),
            Self::Claims(args) => args.run(env).map(|()| 0),
            Self::Capture(args) => args.run(env).map(|()| 0),
            Self::AuditEnv(args) => args.run(env),
            Self::Check(args) => args.run(env),
            Self::Trust(args) => args.run(env),
            Self::Revoke(args) => args.run(env).map(|()| 0),
            Self::Decisions(args) => args.run(env).map(|()| 0),
            Self::Decide(args) => decide::run(args, env).map(|()| 0),
            Self::Revisit(args) => revisit::run(args, env).map(|()| 0),
            Self::Rules(args) => args.run(env).map(|()| 0),
            Self::Review(args) => args.run(env),
            Self::Consent(args) => args.run(env),
            Self::Show(args) => args.run(env).map(|()| 0),
            Self::Scan(args) => args.run(env).map(|()| 0),
            Self::Report(args) => args.run(env),
            Self::Redact(args) => args.run(env).map(|()| 0),
            Self::Blame(args) => args.run(env).map(|()| 0),
            Self::Snapshots(args) => args.run(env).map(|()| 0),
            Self::Restore(args) => args.run(env),
            Self::Undo(args) => args.run(env),
            Self::Sessions(args) => args.run(env).map(|()| 0),
            Self::Intent(args) => args.run(env).map(|()| 0),
            Self::Install(args) => args.run(env),
            Self::Uninstall(args) => args.run(env).map(|()| 0),
            Self::Status(args) => args.run(env),
            Self::StatusLine(args) => args.run(env).map(|()| 0),
            Self::Demo(args) => args.run(env).map(|()| 0),
            Self::Selftest(args) => args.run(env),
            Self::AgentInstructions(args) => args.run(env).map(|()| 0),
        }
    }
}
