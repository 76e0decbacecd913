//! Coding agents' hook payloads, answers and transcripts, in one vocabulary.

mod claude;
mod claude_transcript;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::env::Env;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    /// Claude Code
    Claude,
}

#[derive(Debug)]
pub struct Event {
    pub session: String,
    pub cwd: PathBuf,
    pub transcript: Option<PathBuf>,
    /// Whether an ask is certain to reach a person as a dialog.
    pub has_dialog: bool,
    pub kind: EventKind,
}

#[derive(Debug, PartialEq)]
pub enum EventKind {
    SessionStart,
    Prompt(String),
    BeforeTool(ToolCall),
    AfterTool {
        call: ToolCall,
        ending: CallEnding,
    },
    /// `continued` when the turn has already been sent back once by a stop hook.
    TurnEnd {
        message: Option<String>,
        continued: bool,
    },
    SessionEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallEnding {
    Succeeded,
    Failed,
    /// It goes on in the background.
    StillRunning,
}

#[derive(Debug, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub tool: String,
    /// As the client gave it.
    pub input: serde_json::Value,
    pub action: ToolAction,
}

#[derive(Debug, PartialEq)]
pub enum ToolAction {
    Shell(String),
    /// Every file that it writes, moves or deletes.
    Edit(Vec<PathBuf>),
    /// Named as Claude Code names it, whatever the client: `mcp__server__tool`.
    Mcp(String),
    Other,
}

/// What a hook tells the agent's client. There is no "allow": it would skip the client's own
/// permission prompt.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Silent,
    Ask(String),
    Deny(String),
    /// A line for the person.
    Notice(String),
    /// A line for the person and the agent.
    Inform(String),
    /// Has the agent go on with its turn.
    SendBack(String),
}

/// What the end of a transcript says.
#[derive(Debug, Default)]
pub struct Transcript {
    /// The latest thing the agent said.
    pub last_text: Option<String>,
    pub model: Option<String>,
    /// Tool calls that have their result, even if that is the person's refusal.
    pub answered_calls: Vec<String>,
}

/// One thing that happened in a session.
#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Prompt,
    Edit(PathBuf),
    /// A command that ran to its end, which one that was refused or sent to the background did not.
    Shell {
        command: String,
        cwd: PathBuf,
        failed: bool,
    },
}

/// Where an agent's hooks are declared, and how.
pub struct HookSettings {
    pub file: PathBuf,
    /// Each event, with the seconds that its hook may take.
    pub events: &'static [(&'static str, u32)],
}

impl Agent {
    pub const ALL: [Self; 1] = [Self::Claude];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
        }
    }

    /// Whether git runs its hook files under this agent's shell.
    pub fn runs_git_hooks(self) -> bool {
        true
    }

    pub fn is_installed(self, env: &Env) -> bool {
        let has_folder = self.hook_settings(env).file.parent().is_some_and(Path::exists);
        has_folder || env.which(self.name()).is_some()
    }

    pub fn hook_settings(self, env: &Env) -> HookSettings {
        match self {
            Self::Claude => claude::hook_settings(env),
        }
    }

    /// Whether this event asks for the gate's answer.
    pub fn is_gated(self, event: &str) -> bool {
        match self {
            Self::Claude => event == claude::BEFORE_TOOL,
        }
    }

    /// `None` for an event that we have no use for.
    pub fn read_event(self, event: &str, payload: &str, env: &Env) -> Result<Option<Event>> {
        match self {
            Self::Claude => claude::read_event(event, payload, env),
        }
    }

    /// The whole of the hook's stdout.
    pub fn answer(self, event: &str, reply: &Reply) -> Option<serde_json::Value> {
        match self {
            Self::Claude => claude::answer(event, reply),
        }
    }

    pub fn read_transcript(self, path: &Path) -> Result<Transcript> {
        match self {
            Self::Claude => claude_transcript::read_end(path),
        }
    }

    /// The whole session, in order.
    pub fn read_activity(self, path: &Path) -> Result<Vec<Activity>> {
        match self {
            Self::Claude => claude_transcript::read_activity(path),
        }
    }
}

/// The session whose shell this process descends from, if any.
pub fn inherited_session(env: &Env) -> Option<&str> {
    env.var(claude::SESSION_VARIABLE)
}
