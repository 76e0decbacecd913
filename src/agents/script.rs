//! The client's side of the hooks, for the scripted agent of the demo and the self-test.
//!
//! Each `NAME/script.rs` is written apart from the readers beside it, which it is there to test.
//! A client that words all this as Claude Code does needs none.

use serde_json::Value;

#[derive(Clone, Copy)]
pub enum ScriptedTool<'a> {
    Shell(&'a str),
    Write { path: &'a str, content: &'a str },
    Mcp { server: &'a str, name: &'a str },
}

/// How a client words its payloads and transcripts, and which answers it understands.
pub struct ScriptedClient {
    /// What every payload holds.
    pub envelope: fn(session: &str, cwd: &str, transcript: &str) -> Value,
    /// What a call's payloads hold as well.
    pub call: fn(id: &str, ScriptedTool) -> Value,
    /// What they gain once the call has ended.
    pub result: fn(exit_code: i32) -> Value,
    /// Whether a command that fails ends in the event for a failed tool.
    pub has_failure_event: bool,
    /// The transcript's line for something that the agent says.
    pub saying: fn(text: &str) -> Value,
    pub turn_end: fn(message: &str) -> Value,
    /// JSON pointers to the decision and its reason, in the one shape that the client obeys.
    pub decision_at: &'static str,
    pub reason_at: &'static str,
    /// Beside 0, one with which a hook holds nothing up.
    pub harmless_exit_code: i32,
    /// What the client adds to the environment of its shell.
    pub shell_variables: fn(session: &str) -> Vec<(&'static str, &str)>,
    /// What it adds to that of a hook, when nobody is there to answer a dialog.
    pub hook_variables: &'static [(&'static str, &'static str)],
}

impl ScriptedClient {
    /// Why a call may not run, if a hook's answer says so.
    pub fn refusal<'a>(&self, answer: &'a Value) -> Option<&'a str> {
        if answer.pointer(self.decision_at)? != "deny" {
            return None;
        }
        answer.pointer(self.reason_at)?.as_str()
    }
}
