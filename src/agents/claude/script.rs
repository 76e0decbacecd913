//! Claude Code, as the scripted agent plays it.

use serde_json::{Value, json};

use crate::agents::script::{ScriptedClient, ScriptedTool};

pub(super) const SCRIPT: ScriptedClient = ScriptedClient {
    has_failure_event: true,
    shell_variables: |session| vec![("CLAUDECODE", "1"), ("CLAUDE_CODE_SESSION_ID", session)],
    hook_variables: &[("CLAUDE_CODE_SESSION_ATTENDED", "0")],
    ..ALIKE
};

/// For a client that follows Claude Code.
pub const ALIKE: ScriptedClient = ScriptedClient {
    envelope: |session, cwd, transcript| json!({"session_id": session, "cwd": cwd, "transcript_path": transcript}),
    call,
    result: |_| json!({}),
    has_failure_event: false,
    saying,
    turn_end: |message| json!({"last_assistant_message": message}),
    decision_at: "/hookSpecificOutput/permissionDecision",
    reason_at: "/hookSpecificOutput/permissionDecisionReason",
    harmless_exit_code: 0,
    shell_variables: |_| Vec::new(),
    hook_variables: &[],
};

fn call(id: &str, tool: ScriptedTool) -> Value {
    let (name, input) = match tool {
        ScriptedTool::Shell(command) => ("Bash".into(), json!({"command": command})),
        ScriptedTool::Write { path, content } => {
            ("Write".into(), json!({"file_path": path, "content": content}))
        }
        ScriptedTool::Mcp { server, name } => (format!("mcp__{server}__{name}"), json!({})),
    };
    json!({"tool_name": name, "tool_input": input, "tool_use_id": id})
}

fn saying(text: &str) -> Value {
    json!({"type": "assistant", "message": {
        "role": "assistant", "model": "scripted", "content": [{"type": "text", "text": text}],
    }})
}
