//! What each git hook does.

use std::ffi::OsString;

use super::{checkpoint, commit, push, rewrites};
use crate::env::Env;
use crate::error::Result;

/// One call from git.
pub struct Hook<'a> {
    pub name: &'a str,
    pub args: &'a [OsString],
    pub input: &'a str,
    pub env: &'a Env,
    /// Says a line to whoever runs git.
    pub tell: &'a dyn Fn(&str),
}

impl Hook<'_> {
    pub fn word(&self, index: usize) -> &str {
        self.args.get(index).and_then(|arg| arg.to_str()).unwrap_or_default()
    }
}

/// Whether git may go on. An error is only a warning.
pub enum Passage {
    Open,
    Refused(String),
}

pub fn run(hook: &Hook) -> Result<Passage> {
    if hook.name == "pre-push" {
        return push::before_push(hook);
    }
    let examined = match hook.name {
        "prepare-commit-msg" => checkpoint::examine(hook),
        _ => Ok(Passage::Open),
    };
    if let Ok(Passage::Refused(_)) = examined {
        return examined;
    }
    // Each step runs even if one before it failed.
    let steps = [commit::on_hook, checkpoint::follow, rewrites::follow].map(|step| step(hook));
    steps.into_iter().collect::<Result<()>>().and(examined)
}
