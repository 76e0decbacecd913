//! Claude Code's hooks.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{CallEnding, Event, EventKind, HookSettings, Reply, ToolAction, ToolCall};
use crate::env::Env;
use crate::error::{Context, Error, Result};

pub const SESSION_VARIABLE: &str = "CLAUDE_CODE_SESSION_ID";
pub const BEFORE_TOOL: &str = "PreToolUse";

pub fn hook_settings(env: &Env) -> HookSettings {
    HookSettings {
        file: env.folder("CLAUDE_CONFIG_DIR", ".claude").join("settings.json"),
        events: &[
            ("SessionStart", 30),
            ("UserPromptSubmit", 30),
            (BEFORE_TOOL, 30),
            ("PostToolUse", 30),
            ("PostToolUseFailure", 30),
            ("Stop", 120),
            ("SessionEnd", 30),
        ],
    }
}

#[derive(Deserialize)]
struct Payload {
    session_id: String,
    cwd: PathBuf,
    transcript_path: Option<PathBuf>,
    prompt: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    last_assistant_message: Option<String>,
    stop_hook_active: Option<bool>,
}

pub fn read_event(event: &str, payload: &str, env: &Env) -> Result<Option<Event>> {
    let action = format!("read Claude Code's {event} payload");
    let payload: Payload = serde_json::from_str(payload).trying_to(&action)?;
    let call = || -> Result<ToolCall> {
        let tool = payload.tool_name.clone().ok_or("it names no tool").trying_to(&action)?;
        let (id, input) = (payload.tool_use_id.clone(), payload.tool_input.clone());
        Ok(ToolCall {
            id: id.unwrap_or_default(),
            action: tool_action(&tool, &input)?,
            tool,
            input,
        })
    };
    let kind = match event {
        "SessionStart" => EventKind::SessionStart,
        "UserPromptSubmit" => EventKind::Prompt(payload.prompt.unwrap_or_default()),
        BEFORE_TOOL => EventKind::BeforeTool(call()?),
        "PostToolUse" | "PostToolUseFailure" => {
            let ending = match payload.tool_response.get("backgroundTaskId") {
                Some(_) => CallEnding::StillRunning,
                None if event == "PostToolUse" => CallEnding::Succeeded,
                None => CallEnding::Failed,
            };
            EventKind::AfterTool { call: call()?, ending }
        }
        "Stop" => EventKind::TurnEnd {
            message: payload.last_assistant_message,
            continued: payload.stop_hook_active.unwrap_or(false),
        },
        "SessionEnd" => EventKind::SessionEnd,
        _ => return Ok(None),
    };
    let Payload { session_id: session, cwd, transcript_path: transcript, .. } = payload;
    let has_dialog = env.var("CLAUDE_CODE_SESSION_ATTENDED") == Some("1");
    Ok(Some(Event { session, cwd, transcript, has_dialog, kind }))
}

pub fn tool_action(tool: &str, input: &Value) -> Result<ToolAction> {
    let edited = input["file_path"].as_str().or(input["notebook_path"].as_str());
    Ok(match (tool, input["command"].as_str(), edited) {
        ("Bash" | "Monitor", Some(command), _) => ToolAction::Shell(command.to_owned()),
        ("Bash", None, _) => return Err(Error::new("the Bash call holds no command")),
        ("Write" | "Edit" | "MultiEdit" | "NotebookEdit", _, Some(path)) => {
            ToolAction::Edit(vec![path.into()])
        }
        _ if tool.starts_with("mcp__") => ToolAction::Mcp(tool.to_owned()),
        _ => ToolAction::Other,
    })
}

pub fn answer(event: &str, reply: &Reply) -> Option<Value> {
    let decide = |decision, reason| {
        json!({"hookSpecificOutput": {
            "hookEventName": BEFORE_TOOL,
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }})
    };
    match reply {
        Reply::Silent => None,
        Reply::Ask(reason) => Some(decide("ask", reason)),
        Reply::Deny(reason) => Some(decide("deny", reason)),
        Reply::Notice(line) => Some(json!({"systemMessage": line})),
        Reply::Inform(line) => Some(json!({
            "systemMessage": line,
            "hookSpecificOutput": {"hookEventName": event, "additionalContext": line},
        })),
        Reply::SendBack(reason) => Some(json!({"decision": "block", "reason": reason})),
    }
}
