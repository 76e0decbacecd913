//! Putting a question to a program that a policy names.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use super::Action;
use crate::agent::ToolCall;
use crate::env::Env;
use crate::error::{Context, Error, Result};
use crate::text;

const MAX_REPLY_BYTES: u64 = 1 << 20;
const CLASSIFIER_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Reply {
    pub text: String,
    pub status: ExitStatus,
}

impl Reply {
    pub fn if_successful(&self) -> Result<&str> {
        let failure = || Error::new(format!("it ended with {}", self.status));
        self.status.success().then_some(&*self.text).ok_or_else(failure)
    }
}

/// With no shell. Past the timeout it is killed, with all that it started.
pub fn run(
    line: &str,
    input: &Value,
    timeout: Duration,
    folder: &Path,
    env: &Env,
) -> Result<Reply> {
    let words = shlex::split(line).unwrap_or_default();
    let (program, args) = words
        .split_first()
        .ok_or_else(|| Error::new("its command is empty or has an open quote"))?;
    let mut command = env.command(program);
    command.args(args).current_dir(folder).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().trying_to(format_args!("start {program}"))?;

    let (group, stdin, input) = (Pid::from_child(&child), child.stdin.take(), format!("{input}\n"));
    // A program may answer without reading the question.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let (sender, replied) = mpsc::channel();
    thread::spawn(move || drop(sender.send(collect(child))));
    let Ok(reply) = replied.recv_timeout(timeout) else {
        let _ = kill_process_group(group, Signal::KILL);
        return Err(Error::new(format!("it gave no answer in {:.1} s", timeout.as_secs_f64())));
    };
    reply.trying_to("read its answer")
}

fn collect(mut child: Child) -> io::Result<Reply> {
    let mut bytes = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(MAX_REPLY_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(Reply { text: text::decode(&bytes), status: child.wait()? })
}

/// The classifier's objection, if it has one. Anything but a clean `ALLOW` is one.
pub fn classify(line: &str, call: &ToolCall, folder: &Path, env: &Env) -> Option<(Action, String)> {
    let input = json!({"tool_name": call.tool, "tool_input": call.input});
    run(line, &input, CLASSIFIER_TIMEOUT, folder, env)
        .and_then(|reply| verdict(&reply))
        .unwrap_or_else(|why| Some((Action::Ask, format!("classifier unavailable: {why}"))))
}

fn verdict(reply: &Reply) -> Result<Option<(Action, String)>> {
    let said = text::one_line(&reply.text);
    let (word, reason) = said.split_once(' ').unwrap_or((&said, "it gave no reason"));
    let reason = format!("classifier: {}", text::head(reason, 200));
    match word.trim_end_matches(':').to_uppercase().as_str() {
        "DENY" => Ok(Some((Action::Deny, reason))),
        "CONFIRM" => Ok(Some((Action::Ask, reason))),
        "ALLOW" => reply.if_successful().map(|_| None),
        _ => reply.if_successful().and(Err(Error::new("it said none of ALLOW, CONFIRM and DENY"))),
    }
}
