//! `git promise`.

mod add;
mod check;
mod context;
mod edit;
mod impact;
mod init;
mod list;
mod mv;
mod options;
mod rm;
mod skill;
mod verify;

use std::path::{Path, PathBuf};

use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::paths;
use crate::git::Repo;
use crate::promise::Location;
use context::PromiseContext;

/// Keep a tree of promises, each backed by a check
///
/// A REF is a promise's id, the start of its id, or a part of its title. Bad usage, a bad file or
/// a bad REF exits with 2.
#[derive(clap::Parser)]
#[command(name = "git-promise", bin_name = "git promise", version)]
#[command(after_long_help = "Example:
  git promise init
  git promise add 'Totals round half to even' --verify 'pytest tests/test_money.py'
  git promise verify")]
pub struct Cli {
    /// The promises [default: the nearest promises.yaml, else .gitvow/promises.yaml, else as
    /// --private]
    #[arg(short, long, value_name = "PATH", global = true)]
    file: Option<PathBuf>,
    /// Keep the promises under refs/vow/promises, and not in the work tree
    #[arg(long, global = true, conflicts_with = "file")]
    private: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Init(init::Args),
    Add(add::Args),
    Rm(rm::Args),
    Mv(mv::Args),
    Edit(edit::Args),
    List(list::Args),
    Check(check::Args),
    Verify(verify::Args),
    Impact(impact::Args),
    Skill(skill::Args),
}

impl Cli {
    pub fn run(self, env: &Env) -> Result<u8> {
        let file = self.file.map(|file| paths::resolve_parent(&env.cwd.join(file)));
        let repo = match file.as_deref().and_then(Path::parent) {
            Some(folder) => Repo::containing(folder, env),
            None => Repo::current(env),
        };
        let only_checks = matches!(self.command, Command::Verify(_));
        let repo = if only_checks { repo.and_then(Repo::even_if_read_only) } else { repo };
        let chosen = if self.private { Some(Location::Private) } else { file.map(Location::File) };
        let context = &PromiseContext::new(env, repo.as_ref().ok(), chosen)?;
        match self.command {
            Command::Init(args) => args.run(context),
            Command::Add(args) => args.run(context),
            Command::Rm(args) => args.run(context),
            Command::Mv(args) => args.run(context),
            Command::Edit(args) => args.run(context),
            Command::List(args) => args.run(context),
            Command::Check(args) => args.run(context),
            Command::Verify(args) => args.run(context),
            Command::Impact(args) => args.run(context),
            Command::Skill(args) => args.run(context),
        }
    }
}
