//! Plays a client's part for one tool's hooks.

use std::cell::Cell;

use serde_json::{Value, json};

use crate::harness::{Bench, Result};

pub const OURS: &[&str] = &["git-vow", "hook", "claude"];

/// Measures one run of a program on its input.
pub type Meter = fn(&Bench, &[&str], &str) -> Result<f64>;

#[derive(Clone, Copy)]
pub struct Client<'a> {
    pub bench: &'a Bench,
    pub hook: &'a [&'a str],
    pub meter: Meter,
    pub session: &'a str,
    /// From the project.
    pub checkout: &'a str,
    pub calls: &'a Cell<usize>,
}

impl<'a> Client<'a> {
    pub fn new(bench: &'a Bench, calls: &'a Cell<usize>) -> Self {
        Self { bench, hook: OURS, meter: Bench::time, session: "bench", checkout: "", calls }
    }

    pub fn prompt(&self) -> Result<f64> {
        self.send("UserPromptSubmit", json!({"prompt": "Change the file again"}))
    }

    pub fn edit(&self, file: &str, text: &str) -> Result<(f64, f64)> {
        let path = self.bench.project.join(self.checkout).join(file);
        self.around("Edit", json!({"file_path": path}), file, text)
    }

    pub fn command(&self, file: &str, text: &str) -> Result<(f64, f64)> {
        self.around("Bash", json!({"command": format!("sed -i s/a/b/ {file}")}), file, text)
    }

    /// Commits all that has changed.
    pub fn commit(&self) -> Result<f64> {
        let (count, command) =
            (self.calls.replace(self.calls.get() + 1), "git add -A; git commit -qm Step");
        let call = json!({"tool_name": "Bash", "tool_use_id": count.to_string(), "tool_input": {"command": command}});
        self.send("PreToolUse", call.clone())?;
        let as_the_agent = format!("export CLAUDE_CODE_SESSION_ID={}", self.session);
        let time = self.bench.sh(&format!("{as_the_agent}; {command}"))?;
        self.send("PostToolUse", call).and(Ok(time))
    }

    pub fn end_turn(&self, message: &str) -> Result<f64> {
        self.send("Stop", json!({"last_assistant_message": message}))
    }

    /// The hooks before and after a call that gives a file this text, and a last line of its own.
    fn around(&self, tool: &str, input: Value, file: &str, text: &str) -> Result<(f64, f64)> {
        let count = self.calls.replace(self.calls.get() + 1);
        let call =
            json!({"tool_name": tool, "tool_use_id": count.to_string(), "tool_input": input});
        let before = self.send("PreToolUse", call.clone())?;
        self.bench
            .write(&format!("./{}/{file}", self.checkout), format!("{text}edits = {count}\n"))?;
        Ok((before, self.send("PostToolUse", call)?))
    }

    pub fn send(&self, event: &str, mut payload: Value) -> Result<f64> {
        payload["session_id"] = self.session.into();
        payload["cwd"] = json!(self.bench.project.join(self.checkout).canonicalize()?);
        payload["transcript_path"] = json!(self.bench.home.join("transcript.jsonl"));
        (self.meter)(self.bench, &[self.hook, &[event]].concat(), &payload.to_string())
    }
}
