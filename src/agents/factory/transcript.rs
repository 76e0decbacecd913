//! Factory Droid's transcripts. They follow Claude Code's, and also log each run of a hook.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::agents::event::{CallEnding, Missed};
use crate::agents::json::items;
use crate::agents::send_back::persons_words;
use crate::agents::tool::{self, ToolCall};
use crate::agents::transcript::{Fact, Format, Lines, ModelRequest, TAILS, Tokens, count, text_of};
use crate::base::files;

pub const FORMAT: Format = Format {
    recognises: |line| line["type"] == "session_start",
    facts,
    request_mark: "\"modelId\"",
    request,
    totals: Some(totals),
    project: None,
};

fn facts(line: &Value) -> Vec<Option<Fact>> {
    let message = &line["message"];
    let content = &message["content"];
    let mut facts = vec![Fact::folder(&line["cwd"]), prompt(message).map(|_| Fact::Prompt)];
    if message["role"] == "assistant" {
        facts.extend([Fact::said(text_of(content)), Fact::model(&message["modelId"])]);
        facts.extend(items(content).map(|it| Fact::called(&it["id"], &it["name"], &it["input"])));
    } else {
        facts.extend(items(content).map(|it| Fact::answered(&it["tool_use_id"], outcome(it))));
    }
    facts
}

/// What the client writes in the person's role says whom it is for.
fn prompt(message: &Value) -> Option<String> {
    let is_typed = message["role"] == "user" && message.get("visibility").is_none();
    let words = is_typed.then(|| text_of(&message["content"]))?;
    persons_words(&words).filter(|it| !it.is_empty())
}

fn outcome(result: &Value) -> CallEnding {
    match ending(&text_of(&result["content"])) {
        // A file that was read may end in any words.
        CallEnding::Unknown | CallEnding::Failed if result["is_error"] != true => {
            CallEnding::Succeeded
        }
        ending => ending,
    }
}

/// From what the model is told of a command, whose last line is `[Process exited with code 1]`.
pub fn ending(report: &str) -> CallEnding {
    let last = report.trim_end().lines().next_back().unwrap_or_default();
    match last.strip_prefix("[Process exited with code ").and_then(|it| it.strip_suffix(']')) {
        Some(code) => CallEnding::of_status(code.parse().ok()),
        None if report.starts_with("Background process started") => CallEnding::StillRunning,
        None => CallEnding::Unknown,
    }
}

/// What has happened since the last hook before a call or at the end of a turn: a command that
/// fails has no event, and neither has the prompt of `droid exec`.
pub fn missed(transcript: &Path) -> Vec<Missed> {
    let mut missed = Vec::new();
    let mut calls = HashMap::new();
    // Within a turn, what looks like a prompt may be any hook's reason for sending it back.
    let mut is_between_turns = false;
    for line in Lines::last(transcript, TAILS[0]).into_iter().flatten() {
        let message = &line["message"];
        let hook = message["hookEventName"].as_str();
        if line["type"] == "session_start" || line["type"] == "agent_turn_outcome" {
            is_between_turns = true;
        } else if message["hookStatus"] == "completed"
            && matches!(hook, Some("PreToolUse" | "Stop"))
        {
            missed.clear();
        } else if is_between_turns && let Some(words) = prompt(message) {
            is_between_turns = false;
            missed = vec![Missed::Prompt(words)];
        }
        for block in items(&message["content"]) {
            if let Some(id) = block["id"].as_str() {
                calls.insert(id.to_owned(), block.clone());
            } else if let Some(call) = block["tool_use_id"].as_str().and_then(|id| calls.remove(id))
            {
                missed.retain(|it| !matches!(it, Missed::Prompt(_)));
                missed.extend(failure(&call, block));
            }
        }
    }
    missed
}

fn failure(call: &Value, result: &Value) -> Option<Missed> {
    if outcome(result) != CallEnding::Failed {
        return None;
    }
    let (name, input) = (call["name"].as_str()?, &call["input"]);
    Some(Missed::Failure(ToolCall {
        id: tool::stand_in_id(name, input),
        tool: name.to_owned(),
        input: input.clone(),
        action: tool::action(name, input).ok()?,
        output: text_of(&result["content"]),
    }))
}

/// Only the totals have its tokens.
fn request(line: &Value) -> Option<ModelRequest> {
    let model = line["message"].get("modelId")?;
    Some(ModelRequest::new(&line["id"], model, Tokens::default()))
}

fn totals(transcript: &Path) -> Option<Tokens> {
    let settings: Value = files::json_if_readable(&transcript.with_extension("settings.json"))?;
    let usage = settings.get("tokenUsage")?;
    Some(Tokens {
        input: count(&usage["inputTokens"]),
        output: count(&usage["outputTokens"]),
        cache_read: count(&usage["cacheReadTokens"]),
        cache_write: count(&usage["cacheCreationTokens"]),
        reasoning: count(&usage["thinkingTokens"]),
        ..Tokens::default()
    })
}
