//! From a tool call or a change to the gate's objections. The rules are data, in `policy.json`.

mod commands;
mod rule;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::agent::{ToolAction, ToolCall};
use crate::env::Env;
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::shell::Script;
use commands::Rules;

/// In rising order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Runs, and is recorded.
    Observe,
    /// Runs, and goes on the card of the next commit.
    AskAtCommit,
    Ask,
    Deny,
}

/// Why a call may not simply run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Objection {
    pub action: Action,
    pub rule: String,
    pub reason: String,
    pub safer: Option<String>,
    /// In the grammar of trailers: `run PROGRAM (REASON) @ TARGET` or `edit PATH`.
    pub finding: String,
    /// What a yes is good for: the command with its target, or a push's remote and branch.
    pub covers: String,
}

#[derive(Debug, Default)]
pub struct Ruling {
    /// The strictest first.
    pub objections: Vec<Objection>,
    /// What a shell command was read as.
    pub script: Script,
}

/// Something in a change that waits for the card.
#[derive(Clone, Debug)]
pub struct Concern {
    pub action: Action,
    /// In the grammar of trailers, such as `edit PATH` or `route R in PATH`.
    pub finding: String,
    pub path: PathBuf,
    pub reason: String,
    pub evidence: Vec<String>,
}

pub struct Policy {
    rules: Rules,
}

impl Policy {
    /// The policy in force in a folder.
    pub fn load(_env: &Env, _folder: &Path) -> Result<Self> {
        Ok(Self { rules: Rules::built_in() })
    }

    /// The strictest tier that a change to this file, named from the root, falls under.
    pub fn path_action(&self, _path: &Path) -> Option<Action> {
        None
    }

    pub fn concerns(&self, _repo: &Repo, _from: Oid, _to: Oid) -> Result<Vec<Concern>> {
        Ok(Vec::new())
    }
}

/// What is wrong with the policy in a folder, a line each: faults, mistyped keys, missing trust.
pub fn warnings(env: &Env, folder: &Path) -> Vec<String> {
    let checkout = crate::git::tracked::Checkout::around(folder);
    let config = crate::config::Config::load(env, checkout.as_ref().map(|it| &*it.root));
    let faults = config.faults.iter().map(ToString::to_string);
    faults.chain(config.files.iter().flat_map(|file| file.typos())).collect()
}

pub fn judge(call: &ToolCall, cwd: &Path, env: &Env) -> Ruling {
    let ToolAction::Shell(command) = &call.action else { return Ruling::default() };
    let script = Script::read(command, cwd, env);
    Ruling { objections: Rules::built_in().judge(&script, env).into_iter().collect(), script }
}

#[cfg(test)]
mod tests;
