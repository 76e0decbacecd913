//! What there is to know of an agent's client. Most clients copy Claude Code, so each folder
//! starts from [`Client::like_claude`] and says only how its client differs. Each part has such a
//! start too, among the `ALIKE` values in `claude/`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::event::{CallEnding, EventKind, Missed, Moment, Reply};
use super::payload::Payload;
use super::places::Places;
use super::script::ScriptedClient;
use super::tool::{ToolAction, ToolCall};
use super::transcript::Format;
use crate::base::env::Env;
use crate::base::words::{Openings, Prefixes, Words};

pub struct Client {
    /// For `--agent` and in records, so it never changes.
    pub name: &'static str,
    pub title: &'static str,
    pub program: &'static str,
    /// Whether our tests run the real client.
    pub is_tested: bool,
    pub places: Places,
    pub settings: HookSettings,
    pub shell: Shell,
    pub hooks: Hooks,
    pub transcript: Format,
    pub commit_marks: CommitMarks,
    pub script: ScriptedClient,
}

/// Where and how the client is told to call us.
pub struct HookSettings {
    /// From the client's home.
    pub user_file: &'static str,
    /// From the root of a checkout, and shared through the repository.
    pub project_file: &'static str,
    /// The same, for one checkout alone.
    pub local_file: Option<&'static str>,
    /// Beside any of those. Where it exists, only it is read, and it has events at its top level.
    pub hooks_only_file: Option<&'static str>,
    pub layout: SettingsLayout,
    /// `None` if we have not seen the client read its settings.
    pub tolerance: Option<Tolerance>,
    pub off_switches: &'static [OffSwitch],
    pub approval: Option<HookTrust>,
    /// Whether they take Claude Code's `statusLine`.
    pub has_status_line: bool,
    /// The key under which they turn plugins on, if we have one for it.
    pub plugins_key: Option<&'static str>,
}

pub enum SettingsLayout {
    /// A list of entries for each event.
    Entries {
        entry: fn(command: &str, timeout_seconds: u32) -> Value,
        /// A key at the top level that has to be 1.
        version_key: Option<&'static str>,
    },
    /// A file of ours, in which the string `"@COMMAND@"` stands for the command.
    Plugin(&'static str),
}

/// What a client takes in its settings beyond plain JSON. None takes a trailing comma.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub byte_order_mark: bool,
    pub comments: bool,
}

impl Tolerance {
    pub const PLAIN_JSON: Self = Self { byte_order_mark: false, comments: false };
}

/// A setting that turns off the hooks of all of the client's files.
pub struct OffSwitch {
    /// With dots between the levels.
    pub key: &'static str,
    pub value: bool,
}

/// What the person has to do before the client runs our hooks.
pub struct HookTrust {
    pub instruction: &'static str,
    pub is_given: fn(settings_file: &Path, &Env) -> bool,
}

/// The shell in which the agent's commands run.
pub struct Shell {
    /// Holds the session's id.
    pub session_variable: Option<&'static str>,
    /// Is set there, to any value.
    pub marker: Option<&'static str>,
    /// Of all the variables that the client sets or reads. A replay gets none of them.
    pub variable_prefixes: Prefixes,
    pub runs_git_hooks: bool,
}

impl Shell {
    /// One that sets no variable that we know of.
    pub const PLAIN: Self = Self {
        session_variable: None,
        marker: None,
        variable_prefixes: Prefixes(""),
        runs_git_hooks: true,
    };
}

/// The client's name for each moment.
pub type Events = &'static [(&'static str, Moment)];

/// Our own name for the end of a turn, in the command of the waiter.
pub const WAITER_EVENT: &str = "Waiter";

/// What the client tells a hook, and which answers it obeys.
pub struct Hooks {
    /// Those that we install.
    pub events: Events,
    pub also_understood: &'static [Events],
    /// Where the client allows a hook fewer seconds than we would ask for.
    pub time_limits: &'static [(Moment, u32)],
    /// Whether it carries on when a hook is missing or crashes.
    pub survives_failure: bool,
    /// Gives a hook the root of the project.
    pub project_variable: Option<&'static str>,
    /// Whether other clients also run the hooks in its settings, with payloads of their own.
    pub are_run_by_others: bool,
    /// Whether a payload that reached another client's hook is from this one.
    pub is_own_payload: fn(&Payload) -> bool,
    /// Puts an event that only this client has in the terms of the general ones.
    pub translate: fn(event: &str, payload: Value) -> (String, Value),
    pub cwd: fn(&Payload) -> Option<PathBuf>,
    /// Whether it holds a call back when told to ask. If not, it is told to deny instead.
    pub honours_ask: bool,
    /// Whether an ask is certain to reach a person as a dialog.
    pub has_dialog: fn(&Payload) -> bool,
    /// Whether it says that nobody is watching.
    pub is_unattended: fn(&Payload) -> bool,
    /// For one that does not say: the arguments that start it with no prompt to come back to.
    pub headless_words: Words,
    /// The entry of a hook that it runs in the background at the end of a turn, and that wakes the
    /// agent by its exit code.
    pub waiter: Option<fn(command: &str, timeout_seconds: u32) -> Value>,
    /// For a tool of an MCP server that is not named `mcp__SERVER__TOOL`.
    pub mcp_name: fn(tool: &str, &Payload) -> Option<String>,
    /// For a tool that is neither a shell nor an editor, and yet does what one does.
    pub special_action: fn(tool: &str, input: &Value, cwd: &Path) -> Option<ToolAction>,
    pub ending: fn(&ToolCall, &Payload) -> CallEnding,
    /// The field that holds all that a turn said, of which only the end is the report.
    pub whole_turn_field: Option<&'static str>,
    pub was_sent_back: fn(&Payload) -> bool,
    /// Whether `was_sent_back` can be false after all, so that we have to remember.
    pub forgets_send_back: bool,
    pub answer: fn(event: &str, &Reply) -> Option<Value>,
    /// Whether it passes on the words in an answer at that moment. If not, they wait for another.
    pub tells_at: fn(Moment) -> bool,
    /// What to print before the answer, if that is how the person gets to see a line.
    pub line_for_person: fn(line: &str, &Payload) -> Option<Value>,
    /// The exit code that leaves a call to the client, when there is no answer.
    pub abstention: u8,
    /// Reads from the transcript what may have had no event.
    pub missed: fn(Moment, &Payload) -> Vec<Missed>,
    /// For one that keeps no transcript: what we add to the one that we keep for it.
    pub transcript_lines: fn(&EventKind, cwd: &Path, &Payload) -> Vec<Value>,
    pub transcript_path: fn(&Payload) -> Option<PathBuf>,
    /// Returns once the transcript holds all that came before this event.
    pub await_transcript: fn(&Payload),
}

impl Hooks {
    pub fn moment(&self, event: &str) -> Option<Moment> {
        if event == WAITER_EVENT {
            return self.waiter.map(|_| Moment::Waiter);
        }
        let mut known = self.events.iter().chain(self.also_understood.iter().copied().flatten());
        known.find(|(name, _)| *name == event).map(|(_, moment)| *moment)
    }
}

/// What an agent leaves on the commits that it makes.
pub struct CommitMarks {
    /// Whole addresses, in lower case: people work at these domains too.
    pub addresses: Words,
    /// Accounts on GitHub, in lower case.
    pub logins: Words,
    /// Keys of trailers.
    pub trailers: Words,
    /// Of a message's lines.
    pub footers: Openings,
}

impl CommitMarks {
    pub const NONE: Self = Self {
        addresses: Words(""),
        logins: Words(""),
        trailers: Words(""),
        footers: Openings(&[]),
    };
}
