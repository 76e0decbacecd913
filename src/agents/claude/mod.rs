//! Claude Code.

pub mod hooks;
pub mod script;
pub mod transcript;
mod worktree;

use serde_json::{Value, json};

use super::client::{
    Client, CommitMarks, HookSettings, OffSwitch, SettingsLayout, Shell, Tolerance,
};
use super::places::{Moved, Places};
use crate::base::words::{Openings, Prefixes, Words};

pub const CLIENT: Client = Client {
    is_tested: true,
    places: Places {
        home: ".claude",
        home_variable: Some(Moved::to("CLAUDE_CONFIG_DIR")),
        guarded: Words(".claude/plugins/cache/git-vow"),
        logins: Words(".claude/.credentials.json"),
        private_in_home: Words(".claude.json"),
        private_in_project: Words(".claude .claude.json *.local.md"),
        skills: ".claude/skills",
        ..Places::USUAL
    },
    settings: HookSettings {
        project_file: ".claude/settings.json",
        local_file: Some(".claude/settings.local.json"),
        tolerance: Some(Tolerance { byte_order_mark: true, comments: false }),
        off_switches: &[OffSwitch { key: "disableAllHooks", value: true }],
        has_status_line: true,
        plugins_key: Some("enabledPlugins"),
        ..ALIKE_SETTINGS
    },
    shell: Shell {
        session_variable: Some("CLAUDE_CODE_SESSION_ID"),
        marker: Some("CLAUDECODE"),
        variable_prefixes: Prefixes(
            "CLAUDE COREPACK_ENABLE_AUTO_PIN NODEFAULTCURRENTDIRECTORYINEXEPATH",
        ),
        runs_git_hooks: true,
    },
    hooks: hooks::HOOKS,
    commit_marks: CommitMarks {
        addresses: Words("noreply@anthropic.com"),
        logins: Words("claude[bot]"),
        trailers: Words("Claude-Session"),
        footers: Openings(&[
            "Generated with [Claude Code]",
            "Generated with Claude Code",
            "https://claude.ai/code/session_",
        ]),
    },
    script: script::SCRIPT,
    ..Client::like_claude("claude", "Claude Code", "claude")
};

impl Client {
    /// One that follows Claude Code, and of which we know nothing more. It has yet to be given a
    /// `home` among its places and a `project_file` among its settings.
    pub const fn like_claude(
        name: &'static str,
        title: &'static str,
        program: &'static str,
    ) -> Self {
        Self {
            name,
            title,
            program,
            is_tested: false,
            places: Places::USUAL,
            settings: ALIKE_SETTINGS,
            shell: Shell::PLAIN,
            hooks: hooks::ALIKE,
            transcript: transcript::FORMAT,
            commit_marks: CommitMarks::NONE,
            script: script::ALIKE,
        }
    }
}

/// What we may assume of a client that follows Claude Code's settings, and no more.
pub const ALIKE_SETTINGS: HookSettings = HookSettings {
    user_file: "settings.json",
    project_file: "",
    local_file: None,
    hooks_only_file: None,
    layout: SettingsLayout::Entries { entry: hook_group, version_key: None },
    tolerance: None,
    off_switches: &[],
    approval: None,
    has_status_line: false,
    plugins_key: None,
};

pub fn hook_group(command: &str, timeout: u32) -> Value {
    json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]})
}
