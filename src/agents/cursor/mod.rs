//! Cursor, from its documentation.

mod script;

use serde_json::{Value, json};

use super::client::{Client, CommitMarks, Events, HookSettings, Hooks, SettingsLayout, Shell};
use super::event::{Missed, Moment, Reply};
use super::payload::Payload;
use super::places::{Moved, Places};
use super::transcript::{Lines, text_of};
use super::{claude, tool};
use crate::base::words::{Openings, Prefixes, Words};

const SOME_SERVER: &str = "unknown";
/// Not installed, since `preToolUse` sees every tool.
const SINGLE_TOOL_GATES: Events =
    &[("beforeShellExecution", Moment::BeforeTool), ("beforeMCPExecution", Moment::BeforeTool)];

pub const CLIENT: Client = Client {
    places: Places {
        home: ".cursor",
        other_homes: &[Moved::to("CURSOR_CONFIG_DIR")],
        private_elsewhere: &[
            Moved::under("XDG_CONFIG_HOME", "cursor"),
            Moved::under("XDG_DATA_HOME", "cursor"),
            Moved::under("XDG_STATE_HOME", "cursor"),
        ],
        private_in_project: Words(".cursor"),
        ..Places::USUAL
    },
    settings: HookSettings {
        user_file: "hooks.json",
        project_file: ".cursor/hooks.json",
        layout: SettingsLayout::Entries {
            entry: |command, seconds| json!({"command": command, "timeout": seconds}),
            version_key: Some("version"),
        },
        ..claude::ALIKE_SETTINGS
    },
    shell: Shell {
        session_variable: None,
        marker: Some("CURSOR_AGENT"),
        variable_prefixes: Prefixes("CURSOR_"),
        runs_git_hooks: true,
    },
    hooks: Hooks {
        events: &[
            ("sessionStart", Moment::SessionStart),
            ("beforeSubmitPrompt", Moment::Prompt),
            ("preToolUse", Moment::BeforeTool),
            ("postToolUse", Moment::AfterTool),
            ("postToolUseFailure", Moment::FailedTool),
            ("afterAgentResponse", Moment::TurnEnd),
            ("stop", Moment::TurnEnd),
            ("sessionEnd", Moment::SessionEnd),
        ],
        also_understood: &[claude::hooks::EVENTS, SINGLE_TOOL_GATES],
        is_own_payload: |payload| payload.has("cursor_version"),
        translate,
        headless_words: Words("-p --print"),
        mcp_name,
        was_sent_back: |payload| {
            payload.json["loop_count"].as_u64() != Some(0) || payload.json["status"] == "aborted"
        },
        answer,
        tells_at,
        survives_failure: true,
        // With exit code 0, anything but a permission may block the call, and `allow` may skip
        // the person's approval. Any code but 0 and 2 has it go on as if there were no hook.
        abstention: 1,
        missed,
        ..claude::hooks::ALIKE
    },
    commit_marks: CommitMarks {
        addresses: Words("cursoragent@cursor.com"),
        logins: Words("cursor[bot]"),
        footers: Openings(&["Made-with: Cursor"]),
        ..CommitMarks::NONE
    },
    script: script::SCRIPT,
    ..Client::like_claude("cursor", "Cursor", "cursor-agent")
};

fn translate(event: &str, mut payload: Value) -> (String, Value) {
    let general = match event {
        "beforeShellExecution" | "afterShellExecution" => {
            let input = json!({"command": payload["command"]});
            set_call(&mut payload, "Shell", input);
            if event == "beforeShellExecution" { "preToolUse" } else { "postToolUse" }
        }
        "afterFileEdit" => {
            let input = json!({"file_path": payload["file_path"], "edits": payload["edits"]});
            set_call(&mut payload, "Edit", input);
            "postToolUse"
        }
        "beforeMCPExecution" if payload["tool_name"].is_string() => {
            let name = payload["tool_name"].as_str().unwrap_or_default();
            let tool = format!("MCP:{}", name.trim_start_matches("MCP:"));
            let input = payload["tool_input"].clone();
            set_call(&mut payload, &tool, input);
            "preToolUse"
        }
        // With a transcript, `stop` finds the message there, and can send the turn back.
        "afterAgentResponse" if payload["transcript_path"].is_string() => "",
        "afterAgentResponse" if payload.is_object() => {
            payload["last_assistant_message"] = payload["text"].take();
            event
        }
        _ => event,
    };
    (general.to_owned(), payload)
}

fn set_call(payload: &mut Value, tool: &str, input: Value) {
    if payload.is_object() {
        payload["tool_name"] = tool.into();
        payload["tool_input"] = input;
    }
}

/// `MCP:TOOL` by the documentation, and `MCP:SERVER:TOOL` by some accounts.
fn mcp_name(name: &str, _: &Payload) -> Option<String> {
    let name = name.strip_prefix("MCP:")?;
    let (server, tool) = name.rsplit_once(':').unwrap_or((SOME_SERVER, name));
    Some(tool::mcp_name(server, tool))
}

/// `cursor-agent -p` has no event for its prompt, and none for the end of its turn.
fn missed(moment: Moment, payload: &Payload) -> Vec<Missed> {
    match moment {
        Moment::BeforeTool => Vec::from_iter(first_prompt(payload).map(Missed::FirstPrompt)),
        Moment::SessionEnd if payload.json["reason"] == "completed" => {
            vec![Missed::TurnEnd]
        }
        _ => Vec::new(),
    }
}

fn first_prompt(payload: &Payload) -> Option<String> {
    let first = Lines::from(&payload.transcript()?, 0).ok()?.next()?;
    let text = (first["role"] == "user").then(|| text_of(&first["message"]["content"]))?;
    let query = text.split_once("<user_query>").and_then(|(_, it)| it.rsplit_once("</user_query>"));
    Some(query.map_or(text.as_str(), |(words, _)| words).trim().to_owned())
}

fn tells_at(moment: Moment) -> bool {
    matches!(moment, Moment::SessionStart | Moment::AfterTool)
}

/// Never `ask`, which `preToolUse` does not enforce.
fn answer(event: &str, reply: &Reply) -> Option<Value> {
    Some(match (reply, CLIENT.hooks.moment(event)) {
        (Reply::Ask(reason) | Reply::Deny(reason), _) => {
            json!({"permission": "deny", "user_message": reason, "agent_message": reason})
        }
        (Reply::SendBack(reason), _) => json!({"followup_message": reason}),
        (_, Some(Moment::BeforeTool)) => return None,
        (_, Some(Moment::Prompt)) => json!({"continue": true}),
        (_, Some(moment)) if tells_at(moment) => match reply.words()? {
            ("", "") => json!({}),
            (line, context) => json!({"additional_context": through_the_agent(line, context)}),
        },
        _ => json!({}),
    })
}

/// Cursor shows the person a hook's words only when it refuses something.
fn through_the_agent(line: &str, context: &str) -> String {
    if line.is_empty() {
        return context.to_owned();
    }
    let context = if context == line { "" } else { context };
    let request = "git-vow cannot show this to the person here. Quote it in your next message:";
    format!("{context}\n\n{request}\n{line}").trim_start().to_owned()
}
