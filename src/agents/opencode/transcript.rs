//! A transcript for OpenCode, which keeps its own in a database. It is in Claude Code's format, and
//! holds no prompt, no output and no content of a file.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use time::format_description::well_known::Rfc3339;

use crate::agents::event::{CallEnding, EventKind};
use crate::agents::json::items;
use crate::agents::payload::Payload;
use crate::agents::tool::{ToolAction, ToolCall};
use crate::agents::transcript::count;
use crate::base::{env, state, text};

/// Beside the session's ledger, with which it expires.
pub fn path(payload: &Payload) -> Option<PathBuf> {
    let name = text::digest(payload.session().ok()?) + ".transcript";
    Some(state::LEDGERS.path(payload.env).join(name))
}

/// What the plugin has seen since its last call, and then the event itself.
pub fn lines(kind: &EventKind, cwd: &Path, payload: &Payload) -> Vec<Value> {
    let own = match kind {
        EventKind::Prompt(_) => Some(json!({"type": "user", "message": {}})),
        EventKind::BeforeTool(call) => called(call, cwd),
        EventKind::AfterTool { call, ending } => Some(answered(call, *ending)),
        _ => None,
    };
    items(&payload.json["messages"]).map(from_model).chain(own).collect()
}

fn from_model(given: &Value) -> Value {
    let role = if given["subagent"] == true { "subagent" } else { "assistant" };
    let text = if role == "assistant" { &given["text"] } else { &Value::Null };
    let mut message =
        json!({"role": role, "id": given["id"], "model": given["model"], "content": text});
    if let Some(tokens) = given.get("tokens") {
        let thought = count(&tokens["reasoning"]);
        message["usage"] = json!({
            "input_tokens": tokens["input"],
            "output_tokens": count(&tokens["output"]).saturating_add(thought),
            "output_tokens_details": {"thinking_tokens": thought},
            "cache_read_input_tokens": tokens["cache"]["read"],
            "cache_creation_input_tokens": tokens["cache"]["write"],
        });
    }
    json!({"type": "assistant", "timestamp": env::now().format(&Rfc3339).ok(), "message": message})
}

fn called(call: &ToolCall, cwd: &Path) -> Option<Value> {
    let (name, input) = match &call.action {
        ToolAction::Shell(command) => ("Bash", json!({"command": command})),
        ToolAction::Edit(paths) => {
            let edits = paths.iter().map(|path| json!({"file_path": path.to_str()}));
            ("Edit", json!({"edits": Vec::from_iter(edits)}))
        }
        ToolAction::Mcp(_) | ToolAction::Other => return None,
    };
    let content = json!([{"type": "tool_use", "id": call.id, "name": name, "input": input}]);
    Some(json!({"type": "assistant", "cwd": cwd.to_str(), "message": {"content": content}}))
}

fn answered(call: &ToolCall, ending: CallEnding) -> Value {
    let result = json!({
        "type": "tool_result",
        "tool_use_id": call.id,
        "is_error": ending != CallEnding::Succeeded,
        "content": if ending == CallEnding::Failed { "Exit code not 0" } else { "" },
    });
    json!({"type": "user", "message": {"content": [result]}})
}
