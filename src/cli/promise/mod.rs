//! `git promise`.

use std::path::PathBuf;

use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::promise::Promises;
use crate::report::{Page, Tone};
use crate::text::counted;
use crate::ui;

/// Keep a tree of promises, each backed by a check
#[derive(clap::Parser)]
#[command(name = "git-promise", bin_name = "git promise", version)]
pub struct Cli {
    /// The promises [default: promises.yaml, else .gitvow/promises.yaml, at the repository's root]
    #[arg(short, long, value_name = "PATH", global = true)]
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find promises with no backing, a missing parent, or a cycle; exit with 1 if there are any
    Check {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Cli {
    pub fn run(self, env: &Env) -> Result<u8> {
        let Command::Check { json } = self.command;
        let file =
            self.file.map_or_else(|| Promises::usual_file(Repo::current(env)?.work_tree()?), Ok)?;
        let promises = Promises::read(&file)?;
        let problems = promises.problems();
        ui::report(&problems, json, |problems| {
            let mut page = Page::default();
            for problem in problems {
                page.line(
                    Tone::Plain,
                    format!("{:.8}  [{}] {}", problem.id, problem.kind, problem.message),
                );
            }
            if problems.is_empty() {
                page.line(
                    Tone::Good,
                    format!("{}, no problems", counted(promises.count(), "promise")),
                );
            }
            page
        })?;
        Ok(u8::from(!problems.is_empty()))
    }
}
