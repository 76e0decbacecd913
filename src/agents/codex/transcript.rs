//! Codex's rollouts. Calls are read from completed items, because in code mode the model's own
//! lines show only JavaScript.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::agents::event::CallEnding;
use crate::agents::tool::{self, ToolAction};
use crate::agents::transcript::{Fact, Format, ModelRequest, Tokens, count, text_of};

pub const FORMAT: Format = Format {
    recognises: |line| line["payload"].is_object(),
    facts,
    request_mark: "\"token_usage_record\"",
    request,
    totals: None,
    project: None,
};

fn facts(line: &Value) -> Vec<Option<Fact>> {
    let payload = &line["payload"];
    match (line["type"].as_str(), payload["type"].as_str()) {
        (Some("session_meta" | "turn_context" | "token_usage_record"), _) => {
            vec![Fact::folder(&payload["cwd"]), Fact::model(&payload["model"])]
        }
        (Some("response_item"), Some("message")) if payload["role"] == "assistant" => {
            vec![Fact::said(text_of(&payload["content"]))]
        }
        (Some("event_msg"), Some("item_completed")) => completed(&payload["item"]),
        _ => Vec::new(),
    }
}

fn completed(item: &Value) -> Vec<Option<Fact>> {
    let (action, ending) = match item["type"].as_str() {
        Some("UserMessage") => return vec![Some(Fact::Prompt)],
        Some("AgentMessage") => return vec![Fact::said(text_of(&item["content"]))],
        Some("CommandExecution") => {
            let code = if item["status"] == "declined" { None } else { item["exit_code"].as_i64() };
            (tool::command(item).map(ToolAction::Shell), CallEnding::of_status(code))
        }
        Some("FileChange") => {
            let paths = item["changes"].as_object().map(|it| it.keys().map(PathBuf::from));
            let done = item["status"] == "completed";
            let ending = if done { CallEnding::Succeeded } else { CallEnding::Failed };
            (paths.map(|paths| ToolAction::Edit(paths.collect())), ending)
        }
        _ => return Vec::new(),
    };
    let called = item["id"].as_str().zip(action).map(|(id, action)| Fact::Called {
        id: id.to_owned(),
        action,
        subfolder: item["cwd"].as_str().map(path_of),
    });
    vec![called, Fact::answered(&item["id"], ending)]
}

/// From a path or a `file:` URL.
fn path_of(place: &str) -> PathBuf {
    let Some(escaped) = place.strip_prefix("file://") else { return place.into() };
    let mut parts = escaped.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).unwrap_or(("", part));
        bytes.extend(hex::decode(digits).unwrap_or_default());
        bytes.extend(rest.bytes());
    }
    OsString::from_vec(bytes).into()
}

/// The `token_count` lines give the same numbers again.
fn request(line: &Value) -> Option<ModelRequest> {
    if line["type"] != "token_usage_record" {
        return None;
    }
    let record = &line["payload"];
    let usage = record.get("usage")?;
    let tokens = Tokens {
        input: count(&usage["input_tokens"]),
        output: count(&usage["output_tokens"]),
        cache_read: count(&usage["cached_input_tokens"]),
        cache_write: count(&usage["cache_write_input_tokens"]),
        reasoning: count(&usage["reasoning_output_tokens"]),
        ..Tokens::default()
    };
    Some(ModelRequest::new(&record["response_id"], &record["model"], tokens.without_cached_input()))
}
