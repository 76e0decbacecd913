//! What an agent's client tells a hook, and what the hook says back.

use std::path::PathBuf;

use serde_json::Value;

use super::tool::ToolCall;

#[derive(Debug)]
pub struct Event {
    pub session: String,
    /// For a tool call, the folder that it runs in.
    pub cwd: PathBuf,
    pub transcript: Option<PathBuf>,
    /// Whether an ask is certain to reach a person as a dialog.
    pub has_dialog: bool,
    /// Whether the client passes on what the answer tells the person or the agent.
    pub can_tell: bool,
    pub kind: EventKind,
    /// What came before it, and may have had no event.
    pub missed: Vec<Missed>,
    /// To be added to the transcript, for a client that keeps none.
    pub transcript_lines: Vec<Value>,
}

/// What only a client's transcript may show.
#[derive(Debug, PartialEq)]
pub enum Missed {
    /// The one that has just begun a turn.
    Prompt(String),
    /// The session's first, however long ago.
    FirstPrompt(String),
    Failure(ToolCall),
    TurnEnd,
}

#[derive(Debug, PartialEq)]
pub enum EventKind {
    SessionStart,
    /// The person's own words.
    Prompt(String),
    /// The client has begun a turn by itself, as when a command in the background ends.
    Notified,
    /// The client has given the agent our words, in the place of a prompt.
    Woken,
    BeforeTool(ToolCall),
    AfterTool {
        call: ToolCall,
        ending: CallEnding,
    },
    TurnEnd(TurnEnd),
    /// The same end of a turn, for the hook that the client runs in the background.
    Waiter(TurnEnd),
    /// After a turn, the client waits in the background for a line to show the person.
    Verdict,
    SessionEnd,
}

#[derive(Debug, PartialEq)]
pub struct TurnEnd {
    pub message: Option<String>,
    /// The turn may not be sent back: it was once, or the client cannot do it.
    pub continued: bool,
    /// Whether the client starts our waiter too, which can wake the agent later.
    pub has_waiter: bool,
    /// Whether the client is known to run with nobody watching.
    pub is_unattended: bool,
}

/// When a hook fires, whatever its client calls that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    SessionStart,
    Prompt,
    BeforeTool,
    AfterTool,
    FailedTool,
    TurnEnd,
    Waiter,
    Verdict,
    SessionEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallEnding {
    Succeeded,
    Failed,
    /// It ended, and the client did not say how.
    Unknown,
    /// It goes on in the background.
    StillRunning,
}

impl CallEnding {
    pub(super) fn of_status(code: Option<i64>) -> Self {
        match code {
            Some(0) => Self::Succeeded,
            Some(_) => Self::Failed,
            None => Self::Unknown,
        }
    }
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
    /// Words for the agent, and a line for the person, which may be empty.
    Inform {
        line: String,
        context: String,
    },
    /// Has the agent go on with its turn.
    SendBack(String),
}

impl Reply {
    /// Either may be empty.
    pub fn telling(line: String, context: String) -> Self {
        match (line.is_empty(), context.is_empty()) {
            (true, true) => Self::Silent,
            (false, true) => Self::Notice(line),
            (_, false) => Self::Inform { line, context },
        }
    }

    pub fn to_both(line: String) -> Self {
        Self::telling(line.clone(), line)
    }

    /// Both in one, if they only tell. Otherwise the graver.
    pub fn and(self, other: Self) -> Self {
        let (Some(first), Some(second)) = (self.words(), other.words()) else {
            return std::cmp::max_by_key(self, other, Self::gravity);
        };
        let join = |first: &str, second: &str| format!("{first}\n{second}").trim().to_owned();
        Self::telling(join(first.0, second.0), join(first.1, second.1))
    }

    /// For the person, and for the agent.
    pub(super) fn words(&self) -> Option<(&str, &str)> {
        match self {
            Self::Silent => Some(("", "")),
            Self::Notice(line) => Some((line, "")),
            Self::Inform { line, context } => Some((line, context)),
            _ => None,
        }
    }

    fn gravity(&self) -> u8 {
        match self {
            Self::Silent => 0,
            Self::Notice(_) => 1,
            Self::Inform { .. } => 2,
            Self::SendBack(_) => 3,
            Self::Ask(_) => 4,
            Self::Deny(_) => 5,
        }
    }
}

/// All that a hook gives back to the client.
#[derive(Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default)]
pub struct Response {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
}
