use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use serde_json::Value;

use super::verdict::latest_report;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::{paths, process};
use crate::cli::input::read_limited;
use crate::cli::report::{Page, status_line};
use crate::cli::ui;
use crate::config::Configs;
use crate::git::Repo;
use crate::verify::background;

const MAX_INPUT_MIB: u64 = 1;

/// Print the last verdict for Claude Code's status line
///
/// `git vow install` sets this up. It takes the worktree from "cwd" in the JSON on stdin, or else
/// uses the current one. It starts no replay, prints nothing outside a repository, and exits with 0.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow status-line")]
pub struct Args {}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        let page = page(env).unwrap_or_else(|error| status_line::of_error(&error));
        ui::show_for_a_terminal(&page, env.var_os("NO_COLOR").is_none())
    }
}

fn page(env: &Env) -> Result<Page> {
    let folder = folder_named().unwrap_or_else(|| env.cwd.clone());
    if paths::checkout_root(&folder).is_none() {
        return Ok(Page::default());
    }
    let repo = Repo::containing(&folder, env)?;
    if !repo.is_enabled()? {
        return Ok(Page::default());
    }
    // The client stops a line that it no longer needs, which would leave a temporary index behind.
    let _ = process::interruption()?;
    // It is drawn every few seconds, and would store each passing state of the files.
    let report = repo.without_writing(|repo| latest_report(repo, &Configs::new(env)))?;
    Ok(status_line::page(report.as_ref(), background::is_running(&repo)))
}

fn folder_named() -> Option<PathBuf> {
    if stdin().is_terminal() {
        return None;
    }
    let input = read_limited(stdin(), "the client's input", MAX_INPUT_MIB).ok()?;
    serde_json::from_str::<Value>(&input).ok()?["cwd"].as_str().map(PathBuf::from)
}
