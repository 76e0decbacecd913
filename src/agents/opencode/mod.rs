//! OpenCode. It has no command hooks, so a plugin of ours, `plugin.mjs`, calls us in Claude Code's
//! terms.

mod script;
mod transcript;

use super::claude;
use super::client::{Client, CommitMarks, HookSettings, Hooks, SettingsLayout, Shell};
use super::event::{CallEnding, Moment};
use super::payload::Payload;
use super::places::{Moved, Places};
use super::tool::{self, ToolCall};
use crate::base::words::{Openings, Prefixes, Words};

const OWN_TOOLS_WITH_UNDERSCORES: Words = Words("apply_patch plan_enter plan_exit");

pub const CLIENT: Client = Client {
    is_tested: true,
    places: Places {
        home: ".config/opencode",
        home_variable: Some(Moved::under("XDG_CONFIG_HOME", "opencode")),
        other_homes: &[Moved::to("OPENCODE_CONFIG_DIR")],
        guarded: Words(
            ".opencode/plugin .opencode/plugins .config/opencode/plugin .config/opencode/plugins",
        ),
        private_in_home: Words(".local/share/opencode"),
        private_elsewhere: &[
            Moved::to("OPENCODE_CONFIG"),
            Moved::under("XDG_DATA_HOME", "opencode"),
            Moved::under("XDG_STATE_HOME", "opencode"),
        ],
        private_in_project: Words(".opencode opencode.json opencode.jsonc"),
        ..Places::USUAL
    },
    settings: HookSettings {
        user_file: "plugins/git-vow.js",
        project_file: ".opencode/plugins/git-vow.js",
        layout: SettingsLayout::Plugin(include_str!("plugin.mjs")),
        ..claude::ALIKE_SETTINGS
    },
    shell: Shell {
        // Set by the plugin.
        session_variable: Some("GIT_VOW_SESSION"),
        marker: Some("OPENCODE"),
        variable_prefixes: Prefixes("OPENCODE"),
        runs_git_hooks: true,
    },
    hooks: Hooks {
        mcp_name,
        events: &[
            ("SessionStart", Moment::SessionStart),
            ("UserPromptSubmit", Moment::Prompt),
            ("PreToolUse", Moment::BeforeTool),
            ("PostToolUse", Moment::AfterTool),
            ("PostToolUseFailure", Moment::FailedTool),
            ("Stop", Moment::TurnEnd),
            ("Verdict", Moment::Verdict),
        ],
        headless_words: Words("run"),
        ending,
        was_sent_back: |payload| payload.json["stop_hook_active"] != false,
        tells_at: |moment| moment != Moment::FailedTool,
        transcript_path: transcript::path,
        transcript_lines: transcript::lines,
        ..claude::hooks::ALIKE
    },
    commit_marks: CommitMarks {
        addresses: Words("noreply@opencode.ai"),
        logins: Words("opencode-agent[bot]"),
        footers: Openings(&["Generated with [opencode]"]),
        ..CommitMarks::NONE
    },
    script: script::SCRIPT,
    ..Client::like_claude("opencode", "OpenCode", "opencode")
};

fn ending(call: &ToolCall, payload: &Payload) -> CallEnding {
    if payload.json["tool_response"]["status"] == "running" {
        return CallEnding::StillRunning;
    }
    claude::hooks::ending_by_exit_code(call, payload)
}

/// `SERVER_TOOL`.
fn mcp_name(name: &str, _: &Payload) -> Option<String> {
    if name.starts_with("mcp__") || OWN_TOOLS_WITH_UNDERSCORES.contains(name) {
        return None;
    }
    let (server, tool) = name.split_once('_')?;
    Some(tool::mcp_name(server, tool))
}
