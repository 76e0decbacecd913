//! Copilot's event logs.

use std::path::Path;

use serde_json::Value;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::agents::event::CallEnding;
use crate::agents::send_back::persons_words;
use crate::agents::transcript::{Fact, Format, Lines, ModelRequest, TAILS, Tokens, count, text_of};

pub const FORMAT: Format = Format {
    recognises: |line| {
        line["data"].is_object() && line["type"].as_str().is_some_and(|it| it.contains('.'))
    },
    facts,
    request_mark: "\"session.usage_record\"",
    request,
    totals: None,
    project: None,
};

fn facts(line: &Value) -> Vec<Option<Fact>> {
    let data = &line["data"];
    let is_subagents = data["parentToolCallId"].is_string() || line["agentId"].is_string();
    match line["type"].as_str().unwrap_or_default() {
        "session.start" | "session.resume" => vec![Fact::folder(&data["context"]["cwd"])],
        "session.context_changed" => vec![Fact::folder(&data["cwd"])],
        "user.message" if !is_subagents => {
            vec![persons_words(&text_of(&data["content"])).map(|_| Fact::Prompt)]
        }
        "assistant.message" if !is_subagents => {
            vec![Fact::said(text_of(&data["content"])), Fact::model(&data["model"])]
        }
        "tool.execution_start" => {
            vec![Fact::called(&data["toolCallId"], &data["toolName"], &data["arguments"])]
        }
        "tool.execution_complete" => vec![Fact::answered(&data["toolCallId"], completion(data))],
        _ => Vec::new(),
    }
}

fn completion(data: &Value) -> CallEnding {
    let is_shell = data["toolTelemetry"]["properties"]["executionMode"].is_string();
    let code = data["shellExecution"]["exitCode"].as_i64();
    if code.is_some() {
        CallEnding::of_status(code)
    } else if data["success"] != true {
        CallEnding::Unknown
    } else if is_shell {
        ending(data["result"]["content"].as_str().unwrap_or_default())
    } else {
        CallEnding::Succeeded
    }
}

/// From the last line of what the model is told: `<shellId: 0 completed with exit code 1>`.
pub fn ending(report: &str) -> CallEnding {
    let last = report.trim_end().lines().next_back().unwrap_or_default();
    let Some(status) = last.strip_prefix('<').and_then(|it| it.strip_suffix('>')) else {
        return CallEnding::Unknown;
    };
    match status.rsplit_once("exit code ") {
        Some((_, code)) => CallEnding::of_status(code.parse().ok()),
        None => CallEnding::StillRunning,
    }
}

/// Of a line or a payload, which gives it as text or in milliseconds.
pub fn time_of(event: &Value) -> Option<OffsetDateTime> {
    match &event["timestamp"] {
        Value::String(text) => OffsetDateTime::parse(text, &Rfc3339).ok(),
        number => {
            OffsetDateTime::from_unix_timestamp_nanos(i128::from(number.as_i64()?) * 1_000_000).ok()
        }
    }
}

/// Whether the log has been written up to a hook that started at `time`.
pub fn reaches(log: &Path, time: OffsetDateTime) -> bool {
    let starts = Lines::last(log, TAILS[0]).map(|lines| lines.holding("\"hook.start\""));
    starts.is_ok_and(|mut lines| lines.any(|line| time_of(&line) >= Some(time)))
}

/// `session.shutdown` gives the totals again.
fn request(line: &Value) -> Option<ModelRequest> {
    if line["type"] != "session.usage_record" {
        return None;
    }
    let usage = line["data"].get("usage")?;
    let tokens = Tokens {
        input: count(&usage["inputTokens"]),
        output: count(&usage["outputTokens"]),
        cache_read: count(&usage["cacheReadTokens"]),
        cache_write: count(&usage["cacheWriteTokens"]),
        reasoning: count(&usage["reasoningTokens"]),
        ..Tokens::default()
    };
    Some(ModelRequest::new(&line["id"], &usage["model"], tokens.without_cached_input()))
}
