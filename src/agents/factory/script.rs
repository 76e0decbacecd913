//! Factory Droid, as the scripted agent plays it.

use serde_json::{Value, json};

use crate::agents::claude;
use crate::agents::script::{ScriptedClient, ScriptedTool};

pub const SCRIPT: ScriptedClient = ScriptedClient {
    call,
    result: |code| json!({"tool_response": format!("[Process exited with code {code}]")}),
    turn_end: |_| json!({"stop_hook_active": false}),
    ..claude::script::ALIKE
};

fn call(_id: &str, tool: ScriptedTool) -> Value {
    let (name, input) = match tool {
        ScriptedTool::Shell(command) => ("Execute".into(), json!({"command": command})),
        ScriptedTool::Write { path, content } => {
            ("Create".into(), json!({"file_path": path, "content": content}))
        }
        ScriptedTool::Mcp { server, name } => (format!("{server}___{name}"), json!({})),
    };
    json!({"tool_name": name, "tool_input": input})
}
