//! Coding agents' hook payloads, answers and transcripts, in one vocabulary.
//!
//! All that we know of one agent's client is in the folder of its name, as a [`client::Client`].
//! Every other list of agents, of their files or of their variables is derived from [`CLIENTS`].

mod claude;
mod codex;
mod copilot;
mod cursor;
mod factory;
mod gemini;
mod opencode;

mod adapter;
mod agent;
mod client;
mod declaration;
mod event;
mod hook;
pub mod instructions;
mod json;
mod mcp;
mod obstacle;
mod patch;
mod payload;
mod places;
mod plugin;
mod script;
mod send_back;
mod settings;
#[cfg(test)]
mod tests;
mod tool;
mod transcript;
mod waiter;

pub use agent::{
    Agent, inherited_session, inherited_sessions, is_client, is_in_shell, is_own_variable,
    shell_variables, skill_folders,
};
pub use client::CommitMarks;
pub use declaration::{Declaration, SettingsScope};
pub use event::{CallEnding, Event, EventKind, Missed, Moment, Reply, Response, TurnEnd};
pub use hook::HookCall;
pub use mcp::FileChange;
pub use obstacle::Obstacle;
pub use script::ScriptedTool;
pub use tool::{ToolAction, ToolCall};
pub use transcript::{Activity, Lot, Tokens, Transcript, Usage};

/// In the order in which they are shown.
const CLIENTS: &[client::Client] = &[
    claude::CLIENT,
    codex::CLIENT,
    gemini::CLIENT,
    copilot::CLIENT,
    cursor::CLIENT,
    factory::CLIENT,
    opencode::CLIENT,
];
