//! Claude Code's transcripts: a line for each block of a message.

use serde_json::Value;

use crate::agents::event::CallEnding;
use crate::agents::json::items;
use crate::agents::transcript::{Fact, Format, ModelRequest, Tokens, count, text_of};

pub const FORMAT: Format = Format {
    recognises: |line| line["message"].is_object(),
    facts,
    request_mark: "\"usage\"",
    request,
    totals: None,
    project: None,
};

fn facts(line: &Value) -> Vec<Option<Fact>> {
    let message = &line["message"];
    let content = &message["content"];
    // The clients that copy this format keep the role elsewhere.
    let role = [&message["role"], &line["role"], &line["type"]].into_iter().find_map(Value::as_str);
    let mut facts = vec![Fact::folder(&line["cwd"])];
    match role {
        Some("assistant") => {
            facts.extend([Fact::said(text_of(content)), Fact::model(&message["model"])]);
            let calls = items(content).map(|it| Fact::called(&it["id"], &it["name"], &it["input"]));
            facts.extend(calls);
        }
        Some("user") if items(content).any(|block| block["tool_use_id"].is_string()) => {
            let answer = |block: &Value| Fact::answered(&block["tool_use_id"], ending(block, line));
            facts.extend(items(content).map(answer));
        }
        Some("user") if message.is_object() && is_typed(line) => {
            facts.push(Some(Fact::Prompt));
        }
        _ => {}
    }
    facts
}

/// The client also writes in the person's role.
fn is_typed(line: &Value) -> bool {
    line["isMeta"] != true
        && line["isCompactSummary"] != true
        && line["origin"]["kind"] != "task-notification"
}

fn ending(result: &Value, line: &Value) -> CallEnding {
    if line["toolUseResult"].get("backgroundTaskId").is_some() {
        CallEnding::StillRunning
    } else if result["is_error"] != true {
        CallEnding::Succeeded
    } else if text_of(&result["content"]).starts_with("Exit code") {
        CallEnding::Failed
    } else {
        CallEnding::Unknown
    }
}

fn request(line: &Value) -> Option<ModelRequest> {
    let message = &line["message"];
    if line["type"] != "assistant" || message["model"] == "<synthetic>" {
        return None;
    }
    let usage = message.get("usage")?;
    let tokens = Tokens {
        input: count(&usage["input_tokens"]),
        output: count(&usage["output_tokens"]),
        cache_read: count(&usage["cache_read_input_tokens"]),
        cache_write: count(&usage["cache_creation_input_tokens"]),
        cache_write_1h: count(&usage["cache_creation"]["ephemeral_1h_input_tokens"]),
        reasoning: count(&usage["output_tokens_details"]["thinking_tokens"]),
        ..Tokens::default()
    };
    Some(ModelRequest::new(&message["id"], &message["model"], tokens))
}
