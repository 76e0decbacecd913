//! The three command lines. Each command gathers its input, calls the layers below and renders.

#[cfg(test)]
mod generated;
mod hook;
mod notes;
mod promise;
mod vow;

use std::io::Read;
use std::process::ExitCode;

use clap::Parser;

use crate::env::Env;
use crate::error::{Context, Error, Result};
use crate::{text, ui};

/// For `git vow` and `git vow-notes`, where 1 and 2 are verdicts.
const TOOL_ERROR: u8 = 3;

pub fn vow() -> ExitCode {
    as_hook().unwrap_or_else(|| run(TOOL_ERROR, vow::Cli::run))
}

pub fn promise() -> ExitCode {
    // The sandbox's helpers are whichever executable is running.
    as_hook().unwrap_or_else(|| run(2, promise::Cli::run))
}

pub fn notes() -> ExitCode {
    run(TOOL_ERROR, notes::Cli::run)
}

/// Hooks bypass the parser, whose exit code for a usage error is an agent's "block".
fn as_hook() -> Option<ExitCode> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let (first, rest) = args.split_first()?;
    (first == "hook").then(|| hook::run(rest).into())
}

fn run<Cli: Parser>(failure: u8, command: fn(Cli, &Env) -> Result<u8>) -> ExitCode {
    let code = match Cli::try_parse() {
        Ok(cli) => environment().and_then(|env| command(cli, &env)).unwrap_or_else(|error| {
            ui::error(&error);
            failure
        }),
        Err(usage) => {
            ui::usage(&usage);
            if usage.use_stderr() { failure } else { 0 }
        }
    };
    code.into()
}

fn environment() -> Result<Env> {
    Env::of_process().trying_to("start")
}

fn read_limited(source: impl Read, what: &str, limit_mib: u64) -> Result<String> {
    let mut bytes = Vec::new();
    source
        .take((limit_mib << 20) + 1)
        .read_to_end(&mut bytes)
        .trying_to(format_args!("read {what}"))?;
    if bytes.len() as u64 > limit_mib << 20 {
        return Err(Error::new(format!("{what} is longer than the limit of {limit_mib} MiB")));
    }
    Ok(text::decode(&bytes))
}
