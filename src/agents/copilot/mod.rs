//! Copilot CLI, and Copilot in VS Code, which reads the same hooks.

mod script;
pub mod transcript;
mod vs_code;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::claude;
use super::client::{Client, CommitMarks, HookSettings, Hooks, SettingsLayout, Shell, Tolerance};
use super::event::{CallEnding, Moment, Reply};
use super::json::first_text;
use super::payload::Payload;
use super::places::{Moved, Places};
use super::tool::{self, ToolAction, ToolCall};
use crate::base::words::{Prefixes, Words};
use crate::base::{env, files};

const BUILT_IN_SERVER: &str = "github-mcp-server";
const LONGEST_LAG: Duration = Duration::from_secs(3);

pub const CLIENT: Client = Client {
    is_tested: true,
    places: Places {
        home: ".copilot",
        home_variable: Some(Moved::to("COPILOT_HOME")),
        guarded: Words(".copilot/hooks .copilot/config.json .copilot/settings.json .github/hooks"),
        private_elsewhere: &[
            Moved::under("XDG_CONFIG_HOME", ".copilot"),
            Moved::under("XDG_DATA_HOME", ".copilot"),
            Moved::under("XDG_STATE_HOME", ".copilot"),
        ],
        private_in_project: Words(".copilot"),
        ..Places::USUAL
    },
    settings: HookSettings {
        user_file: "hooks/git-vow.json",
        project_file: ".github/hooks/git-vow.json",
        layout: SettingsLayout::Entries { entry, version_key: Some("version") },
        tolerance: Some(Tolerance::PLAIN_JSON),
        ..claude::ALIKE_SETTINGS
    },
    shell: Shell {
        session_variable: Some("COPILOT_AGENT_SESSION_ID"),
        marker: Some("COPILOT_CLI"),
        variable_prefixes: Prefixes("COPILOT_"),
        runs_git_hooks: true,
    },
    hooks: Hooks {
        events: &[
            ("sessionStart", Moment::SessionStart),
            ("userPromptSubmitted", Moment::Prompt),
            ("preToolUse", Moment::BeforeTool),
            ("postToolUse", Moment::AfterTool),
            ("postToolUseFailure", Moment::FailedTool),
            ("agentStop", Moment::TurnEnd),
            ("sessionEnd", Moment::SessionEnd),
        ],
        headless_words: Words("-p --prompt"),
        is_own_payload,
        cwd,
        honours_ask: true,
        mcp_name,
        ending,
        answer,
        line_for_person,
        transcript_path,
        await_transcript,
        ..claude::hooks::ALIKE
    },
    transcript: transcript::FORMAT,
    commit_marks: CommitMarks {
        addresses: Words("copilot@github.com"),
        logins: Words("copilot copilot-swe-agent[bot]"),
        trailers: Words("Agent-Logs-Url"),
        ..CommitMarks::NONE
    },
    script: script::SCRIPT,
    ..Client::like_claude("copilot", "Copilot CLI", "copilot")
};

fn entry(command: &str, seconds: u32) -> Value {
    json!({"type": "command", "bash": command, "timeoutSec": seconds})
}

fn home(payload: &Payload) -> PathBuf {
    CLIENT.places.home_in(payload.env)
}

/// Its payloads have a time, and do not name another client.
fn is_own_payload(payload: &Payload) -> bool {
    if !payload.has("timestamp") || payload.has("cursor_version") {
        return false;
    }
    vs_code::has_sent(payload) || payload.transcript().is_none_or(|it| it.ends_with("events.jsonl"))
}

/// VS Code may name no folder, and then we have only the one that it started the hook in.
fn cwd(payload: &Payload) -> Option<PathBuf> {
    payload.cwd().or_else(|| vs_code::has_sent(payload).then(|| payload.env.cwd.clone()))
}

/// Only the last event of a turn names it.
fn transcript_path(payload: &Payload) -> Option<PathBuf> {
    payload.transcript().or_else(|| {
        let session = payload.session().ok().filter(|id| !id.contains('/'))?;
        Some(home(payload).join("session-state").join(session).join("events.jsonl"))
    })
}

/// Copilot writes its log about a tenth of a second late, and logs the start of each hook.
fn await_transcript(payload: &Payload) {
    if vs_code::has_sent(payload) {
        return;
    }
    let fired = transcript::time_of(&payload.json);
    let log = transcript_path(payload).filter(|it| it.parent().is_some_and(Path::exists));
    let Some((fired, path)) = fired.zip(log) else { return };
    let is_recent = || (env::now() - fired).abs() < LONGEST_LAG;
    while is_recent() && !transcript::reaches(&path, fired) {
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// `SERVER-TOOL`, where either may hold hyphens. Copilot's own tools have none. In VS Code it is
/// `mcp_SERVER_TOOL`.
fn mcp_name(name: &str, payload: &Payload) -> Option<String> {
    if name.starts_with("mcp__") {
        return None;
    }
    if let Some(rest) = name.strip_prefix("mcp_")
        && vs_code::has_sent(payload)
    {
        return rest.split_once('_').map(|(server, tool)| tool::mcp_name(server, tool));
    }
    let at_first_hyphen = name.split_once('-')?;
    let at_last_hyphen = name.rsplit_once('-')?;
    let config = files::read_json(&home(payload).join("mcp-config.json"));
    let config: Value = config.ok().flatten().unwrap_or_default();
    let configured = config["mcpServers"].as_object().into_iter().flat_map(|it| it.keys());
    let servers = configured.map(String::as_str).chain([BUILT_IN_SERVER]);
    let splits = servers.filter_map(|it| Some((it, name.strip_prefix(it)?.strip_prefix('-')?)));
    let guess = if at_last_hyphen.1.contains('_') { at_last_hyphen } else { at_first_hyphen };
    let (server, tool) = splits.max_by_key(|(server, _)| server.len()).unwrap_or(guess);
    Some(tool::mcp_name(server, tool))
}

/// The result's type is `success` even when a command fails.
fn ending(call: &ToolCall, payload: &Payload) -> CallEnding {
    let result = payload.json.get("toolResult").unwrap_or(&payload.json["tool_result"]);
    let output = first_text(result, Words("textResultForLlm text_result_for_llm"));
    match (first_text(result, Words("resultType result_type")), &call.action) {
        (Some("failure" | "denied" | "rejected"), _) => CallEnding::Failed,
        (_, ToolAction::Shell(_)) if vs_code::has_sent(payload) => vs_code::ending(call),
        (_, ToolAction::Shell(_)) => transcript::ending(output.unwrap_or_default()),
        _ => CallEnding::Succeeded,
    }
}

/// The CLI reads the top level, and VS Code only `hookSpecificOutput` and `systemMessage`.
fn answer(event: &str, reply: &Reply) -> Option<Value> {
    let mut answer = match reply {
        Reply::Silent | Reply::Notice(_) => return claude::hooks::answer(event, reply),
        Reply::Ask(reason) => decision("ask", reason),
        Reply::Deny(reason) => decision("deny", reason),
        Reply::Inform { context, .. } => json!({"additionalContext": context}),
        Reply::SendBack(_) => claude::hooks::answer(event, reply)?,
    };
    let mut specific = answer.clone();
    let moment = CLIENT.hooks.moment(event);
    if let Some((name, _)) = claude::hooks::EVENTS.iter().find(|(_, it)| Some(*it) == moment) {
        specific["hookEventName"] = json!(name);
    }
    answer["hookSpecificOutput"] = specific;
    if let Some((line, _)) = reply.words().filter(|(line, _)| !line.is_empty()) {
        answer["systemMessage"] = json!(line);
    }
    Some(answer)
}

/// The CLI ignores `systemMessage`, and shows a report of progress. VS Code takes only one object.
fn line_for_person(line: &str, payload: &Payload) -> Option<Value> {
    let is_cli = payload.has("timestamp") && !vs_code::has_sent(payload);
    is_cli.then(|| json!({"type": "progress", "message": line}))
}

fn decision(decision: &str, reason: &str) -> Value {
    json!({"permissionDecision": decision, "permissionDecisionReason": reason})
}
