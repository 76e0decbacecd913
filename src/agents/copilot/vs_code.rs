//! Where Copilot in VS Code differs from the CLI, by the extension's source.

use crate::agents::event::CallEnding;
use crate::agents::payload::Payload;
use crate::agents::tool::ToolCall;

/// It speaks in Claude Code's terms but for a time, and has tools of its own.
pub fn has_sent(payload: &Payload) -> bool {
    if !payload.json["timestamp"].is_string() {
        return false;
    }
    match payload.transcript() {
        Some(log) => log.parent().is_some_and(|it| it.ends_with("transcripts")),
        None => payload.has("tool_use_id") || !payload.has("cwd"),
    }
}

/// It names a failure at the end of the output. A command with no such line may have passed, or
/// have run in a terminal that tells no exit codes.
pub fn ending(call: &ToolCall) -> CallEnding {
    let last = call.output.trim_end().lines().next_back().unwrap_or_default();
    if call.input["isBackground"] == true {
        CallEnding::StillRunning
    } else {
        let code = last.strip_prefix("Command exited with code ");
        CallEnding::of_status(code.and_then(|it| it.parse().ok()))
    }
}
