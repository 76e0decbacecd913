//! `git-vow hook …`: the entry for agents, for git, and for our own helper processes.
//!
//! For an agent, stdout is the protocol and an exit code is a verdict. So this prints only what
//! the client reads, and never exits with an error of its own.

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use std::time::Duration;

use super::input::{environment, read_limited};
use crate::agents::{Agent, HookCall, Reply, Response};
use crate::base::env::{Env, Watchdog};
use crate::base::error::{Error, Result};
use crate::cli::ui;
use crate::hooks::{self, GitHook, HookName, HookOutcome};

use crate::replay::sandbox::{probe, supervisor};

const MAX_PAYLOAD_MIB: u64 = 64;
/// Less than the 90 seconds that the installer has each client allow.
const GATE_PATIENCE: Duration = Duration::from_secs(75);
/// A sandbox helper that fails must not look like a command that passed.
const HELPER_FAILED: u8 = 125;
/// The one status on which a hook script stops git, so that a crash of ours does not.
const REFUSED: u8 = 10;

pub fn run(args: &[OsString]) -> u8 {
    let word = |index: usize| args.get(index).and_then(|arg| arg.to_str()).unwrap_or_default();
    let (outcome, failure) = match word(0) {
        "supervise" => (contained(supervisor::serve), HELPER_FAILED),
        "probe" => (contained(|| probe::attempt_escapes(word(1))).map(|()| 0), HELPER_FAILED),
        "replay" => (contained(|| hooks::replay_in_background(&environment()?)).map(|()| 0), 0),
        "notify" => (contained(|| notify(word(1), word(2))), 0),
        "git" => (contained(|| for_git(word(1), args.get(2..).unwrap_or_default())), 0),
        "--agent" => (for_agent(word(1), word(2)), 0),
        caller => (for_agent(caller, word(1)), 0),
    };
    outcome.unwrap_or_else(|error| {
        ui::warning(&error);
        failure
    })
}

fn notify(agent: &str, session: &str) -> Result<u8> {
    hooks::notify(Agent::from_name(agent), session, &environment()?).map(|()| 0)
}

fn for_git(name: &str, args: &[OsString]) -> Result<u8> {
    let Some(name) = HookName::named(name) else { return Ok(0) };
    let input = if name.has_input() {
        read_limited(std::io::stdin(), "git's input", MAX_PAYLOAD_MIB)?
    } else {
        String::new()
    };
    let hook = GitHook { name, args, input: &input, tell: &ui::aside };
    Ok(match hooks::on_git_hook(&hook, &environment()?)? {
        HookOutcome::Proceed => 0,
        HookOutcome::Refused(why) => {
            ui::aside(&why);
            REFUSED
        }
    })
}

fn for_agent(name: &str, event: &str) -> Result<u8> {
    if event.is_empty() {
        return Err(Error::new(
            "`git vow hook` takes an agent and an event, and is for agents to call",
        )
        .hint("set the hooks up with: git vow install"));
    }
    let mut env = environment()?;
    let agent = Agent::named(name, &env)?;
    if agent.is_gated(event) {
        env.watchdog = Some(Arc::new(watchdog(agent, event.to_owned(), env.clone())));
    }
    let mut call = HookCall::new(agent, event, &env);
    let reply = contained(|| {
        let payload = read_limited(std::io::stdin(), "the hook's payload", MAX_PAYLOAD_MIB)?;
        call.serve(&payload, |sender, event| hooks::on_event(sender, event, &env))
    });
    let reply = reply.unwrap_or_else(|error| {
        ui::warning(&error);
        failure_reply(agent, event, &error)
    });
    respond(&call, &reply)
}

/// Every client runs a call whose hook has timed out, so a gate that is stuck has to ask before then.
fn watchdog(agent: Agent, event: String, env: Env) -> Watchdog {
    Watchdog::new(GATE_PATIENCE, move || {
        let error = Error::new("it was still waiting for git, a helper or another hook");
        let code =
            respond(&HookCall::new(agent, &event, &env), &failure_reply(agent, &event, &error));
        #[expect(clippy::exit, reason = "the main thread is stuck")]
        std::process::exit(code.map_or(0, i32::from))
    })
}

fn respond(call: &HookCall, reply: &Reply) -> Result<u8> {
    let Response { stdout, stderr, exit_code } = call.respond(reply);
    if !stderr.is_empty() {
        ui::aside(stderr.trim_end());
    }
    ui::verbatim(&stdout)?;
    Ok(exit_code)
}

/// A gate that fails asks, so that its failure is neither a silent pass nor a denial.
fn failure_reply(agent: Agent, event: &str, error: &Error) -> Reply {
    if agent.is_gated(event) {
        Reply::Ask(format!("git-vow could not check this call, so a person has to: {error}"))
    } else {
        Reply::Notice(format!("git-vow: {error}"))
    }
}

/// Turns a panic into an error.
fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new("it hit a bug of its own")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_gate_becomes_a_question() {
        let error = contained::<()>(|| panic!("a bug")).unwrap_err();
        assert!(matches!(failure_reply(Agent::DEFAULT, "PreToolUse", &error), Reply::Ask(_)));
        assert!(matches!(failure_reply(Agent::DEFAULT, "Stop", &error), Reply::Notice(_)));
    }
}
