//! Options that several commands share.

use std::str::FromStr;

use crate::base::error::Result;
use crate::promise::VerifierScope;
use crate::promise::edit::Draft;

#[derive(clap::Args)]
pub struct VerifierOptions {
    /// The shell command that backs it; status 0 passes
    #[arg(long, value_name = "COMMAND", value_parser = not_blank)]
    verify: Option<String>,
    /// What the command looks at [default: repo]
    #[arg(long)]
    scope: Option<VerifierScope>,
    /// Its failure makes `verify` exit with 1
    #[arg(long, conflicts_with = "no_blocking")]
    blocking: bool,
    /// Its failure is only reported
    #[arg(long)]
    no_blocking: bool,
    /// Where it runs, counted from where verifiers run by default
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
    /// Stop it after this long [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = positive::<u64>)]
    timeout: Option<u64>,
}

impl From<VerifierOptions> for Draft {
    fn from(options: VerifierOptions) -> Self {
        let VerifierOptions { verify, scope, blocking, no_blocking, cwd, timeout } = options;
        let is_given = blocking || no_blocking;
        Self { run: verify, scope, blocking: is_given.then_some(blocking), cwd, timeout }
    }
}

pub fn positive<T: FromStr + Default + PartialOrd>(text: &str) -> Result<T, &'static str> {
    match text.parse() {
        Ok(number) if number > T::default() => Ok(number),
        _ => Err("give a whole number, 1 or more"),
    }
}

pub fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text.to_owned()) }
}
