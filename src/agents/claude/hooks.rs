//! Claude Code's hooks, which most other clients have copied.

use serde_json::{Value, json};

use super::worktree;
use crate::agents::client::{Events, Hooks};
use crate::agents::event::{CallEnding, Moment, Reply};
use crate::agents::json::unquoted;
use crate::agents::payload::Payload;
use crate::agents::tool::{ToolAction, ToolCall};
use crate::base::words::Words;

pub const EVENTS: Events = &[
    ("SessionStart", Moment::SessionStart),
    ("UserPromptSubmit", Moment::Prompt),
    ("PreToolUse", Moment::BeforeTool),
    ("PostToolUse", Moment::AfterTool),
    ("PostToolUseFailure", Moment::FailedTool),
    ("Stop", Moment::TurnEnd),
    ("SessionEnd", Moment::SessionEnd),
];

pub(super) const HOOKS: Hooks = Hooks {
    events: EVENTS,
    survives_failure: true,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    are_run_by_others: true,
    honours_ask: true,
    has_dialog,
    is_unattended,
    waiter: Some(waiter),
    ending,
    ..ALIKE
};

/// What we may assume of a client that follows Claude Code's hooks, and no more.
pub const ALIKE: Hooks = Hooks {
    events: &[
        ("SessionStart", Moment::SessionStart),
        ("UserPromptSubmit", Moment::Prompt),
        ("PreToolUse", Moment::BeforeTool),
        ("PostToolUse", Moment::AfterTool),
        ("Stop", Moment::TurnEnd),
        ("SessionEnd", Moment::SessionEnd),
    ],
    also_understood: &[EVENTS],
    time_limits: &[],
    survives_failure: false,
    project_variable: None,
    are_run_by_others: false,
    is_own_payload: |_| false,
    translate: |event, payload| (event.to_owned(), payload),
    cwd: |payload| payload.cwd(),
    // Codex, for one, runs the call.
    honours_ask: false,
    has_dialog: |_| false,
    is_unattended: |_| false,
    headless_words: Words(""),
    waiter: None,
    mcp_name: |_, _| None,
    special_action: worktree::exit_action,
    ending: ending_by_exit_code,
    whole_turn_field: None,
    was_sent_back: |payload| payload.json["stop_hook_active"] == true,
    forgets_send_back: false,
    answer,
    tells_at: |_| true,
    line_for_person: |_, _| None,
    abstention: 0,
    missed: |_, _| Vec::new(),
    transcript_lines: |_, _, _| Vec::new(),
    transcript_path: |payload| payload.transcript(),
    await_transcript: |_| (),
};

/// Where Claude Code cannot ask after all, it refuses, so a call that ran had its dialog.
fn has_dialog(payload: &Payload) -> bool {
    !is_unattended(payload) && payload.json["permission_mode"] != "dontAsk"
}

fn is_unattended(payload: &Payload) -> bool {
    payload.env.var("CLAUDE_CODE_SESSION_ATTENDED") == Some("0")
}

fn waiter(command: &str, timeout: u32) -> Value {
    let hook =
        json!({"type": "command", "command": command, "timeout": timeout, "asyncRewake": true});
    json!({"hooks": [hook]})
}

fn ending(_: &ToolCall, payload: &Payload) -> CallEnding {
    let response = &payload.json["tool_response"];
    if response.get("backgroundTaskId").is_some() {
        CallEnding::StillRunning
    } else if response["interrupted"] == true {
        CallEnding::Unknown
    } else {
        CallEnding::Succeeded
    }
}

pub fn ending_by_exit_code(call: &ToolCall, payload: &Payload) -> CallEnding {
    let response = payload.json.get("tool_response").unwrap_or(&payload.json["tool_output"]);
    let response = unquoted(response);
    if let ToolAction::Shell(_) = call.action {
        CallEnding::of_status(response["exit_code"].as_i64().or(response["exitCode"].as_i64()))
    } else if response["success"] == false {
        CallEnding::Failed
    } else {
        CallEnding::Succeeded
    }
}

pub fn answer(event: &str, reply: &Reply) -> Option<Value> {
    match reply {
        Reply::Silent => None,
        Reply::Ask(reason) => Some(decision("ask", reason)),
        Reply::Deny(reason) => Some(decision("deny", reason)),
        Reply::Notice(line) => Some(json!({"systemMessage": line})),
        Reply::Inform { line, context } => {
            let specific = json!({"hookEventName": event, "additionalContext": context});
            let mut answer = json!({"hookSpecificOutput": specific});
            if !line.is_empty() {
                answer["systemMessage"] = json!(line);
            }
            Some(answer)
        }
        Reply::SendBack(reason) => Some(json!({"decision": "block", "reason": reason})),
    }
}

/// With no other key, or Codex runs the call.
fn decision(decision: &str, reason: &str) -> Value {
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": decision,
        "permissionDecisionReason": reason,
    }})
}
