//! Factory Droid.

mod script;
mod transcript;

use super::claude;
use super::client::{Client, CommitMarks, HookSettings, Hooks, OffSwitch, Shell};
use super::event::{CallEnding, Missed, Moment};
use super::payload::Payload;
use super::places::{Moved, Places};
use super::tool::{self, ToolAction, ToolCall};
use crate::base::words::{Prefixes, Words};

pub const CLIENT: Client = Client {
    is_tested: true,
    places: Places {
        home: ".factory",
        other_homes: &[Moved::under("FACTORY_HOME_OVERRIDE", ".factory")],
        guarded: Words(".factory/settings.local.json"),
        private_in_project: Words(".factory"),
        ..Places::USUAL
    },
    settings: HookSettings {
        project_file: ".factory/settings.json",
        hooks_only_file: Some("hooks.json"),
        off_switches: &[OffSwitch { key: "hooksDisabled", value: true }],
        ..claude::ALIKE_SETTINGS
    },
    // Its shell has no variable that names it or the session.
    shell: Shell {
        // Not all of `FACTORY_`, which projects use for their own ends.
        variable_prefixes: Prefixes("FACTORY_HOME_OVERRIDE"),
        ..Shell::PLAIN
    },
    hooks: Hooks {
        headless_words: Words("exec"),
        mcp_name,
        ending,
        missed,
        ..claude::hooks::ALIKE
    },
    transcript: transcript::FORMAT,
    commit_marks: CommitMarks { logins: Words("factory-droid[bot]"), ..CommitMarks::NONE },
    script: script::SCRIPT,
    ..Client::like_claude("factory", "Factory Droid", "droid")
};

fn ending(call: &ToolCall, payload: &Payload) -> CallEnding {
    match call.action {
        ToolAction::Shell(_) => transcript::ending(&call.output),
        _ => claude::hooks::ending_by_exit_code(call, payload),
    }
}

fn missed(moment: Moment, payload: &Payload) -> Vec<Missed> {
    match (moment, payload.transcript()) {
        (Moment::BeforeTool | Moment::TurnEnd | Moment::SessionEnd, Some(path)) => {
            transcript::missed(&path)
        }
        _ => Vec::new(),
    }
}

/// `SERVER___TOOL`, though its documentation gives Claude Code's form.
fn mcp_name(name: &str, _: &Payload) -> Option<String> {
    if name.starts_with("mcp__") {
        return None;
    }
    let (server, tool) = name.split_once("___")?;
    Some(tool::mcp_name(server, tool))
}
