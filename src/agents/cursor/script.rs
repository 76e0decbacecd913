//! Cursor, as the scripted agent plays it.

use serde_json::{Value, json};

use crate::agents::claude;
use crate::agents::script::{ScriptedClient, ScriptedTool};

pub const SCRIPT: ScriptedClient = ScriptedClient {
    envelope,
    call,
    result: |code| json!({"tool_output": json!({"exitCode": code}).to_string()}),
    saying,
    turn_end: |_| json!({"status": "completed", "loop_count": 0}),
    decision_at: "/permission",
    reason_at: "/agent_message",
    harmless_exit_code: 1,
    shell_variables: |_| vec![("CURSOR_AGENT", "1")],
    ..claude::script::ALIKE
};

fn envelope(session: &str, cwd: &str, transcript: &str) -> Value {
    json!({"conversation_id": session, "workspace_roots": [cwd], "transcript_path": transcript})
}

fn call(id: &str, tool: ScriptedTool) -> Value {
    let (name, input) = match tool {
        ScriptedTool::Shell(command) => ("Shell".into(), json!({"command": command})),
        ScriptedTool::Write { path, content } => {
            ("Write".into(), json!({"file_path": path, "content": content}))
        }
        ScriptedTool::Mcp { name, .. } => (format!("MCP:{name}"), json!({})),
    };
    json!({"tool_name": name, "tool_input": input, "tool_use_id": id})
}

fn saying(text: &str) -> Value {
    json!({"role": "assistant", "message": {"content": [{"type": "text", "text": text}]}})
}
