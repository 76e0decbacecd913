//! Gemini's chats. A message is written again as its calls proceed; each result is written once.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agents::event::CallEnding;
use crate::agents::json::items;
use crate::agents::send_back::persons_words;
use crate::agents::transcript::{Fact, Format, ModelRequest, Tokens, count, text_of};
use crate::base::files;

pub const FORMAT: Format = Format {
    recognises: |line| line["projectHash"].is_string() || line["type"] == "gemini",
    facts,
    request_mark: "\"tokens\"",
    request,
    totals: None,
    project: Some(project),
};

fn facts(line: &Value) -> Vec<Option<Fact>> {
    let content = &line["content"];
    match line["type"].as_str() {
        Some("gemini") => {
            let calls = items(&line["toolCalls"]);
            let calls = calls.map(|call| Fact::called(&call["id"], &call["name"], &call["args"]));
            let message = [Fact::said(text_of(content)), Fact::model(&line["model"])];
            message.into_iter().chain(calls).collect()
        }
        Some("user") if items(content).any(|part| part["functionResponse"].is_object()) => {
            items(content).map(|part| answer(&part["functionResponse"])).collect()
        }
        Some("user") => {
            let text = text_of(content);
            let words = persons_words(&text).filter(|it| !it.starts_with("<session_context>"));
            vec![words.map(|_| Fact::Prompt)]
        }
        _ => Vec::new(),
    }
}

fn answer(result: &Value) -> Option<Fact> {
    let ending = match (result["response"]["output"].as_str(), result["name"].as_str()) {
        (Some(output), Some("run_shell_command")) => ending(output),
        (Some(_), _) => CallEnding::Succeeded,
        (None, _) => CallEnding::Unknown,
    };
    Fact::answered(&result["id"], ending)
}

/// From what the model is told of a command: its output, then a line for each thing that is amiss.
pub fn ending(report: &str) -> CallEnding {
    let report = report.trim_start_matches("<untrusted_context>").trim_start();
    if report.starts_with("Command moved to background")
        || report.starts_with("Command is running in background")
    {
        return CallEnding::StillRunning;
    }
    if !report.starts_with("Output:") {
        return CallEnding::Unknown;
    }
    let labels = ["</untrusted", "Process Group", "Background PIDs:", "Signal:", "Exit Code:"];
    let is_labelled = |line: &&str| labels.iter().any(|label| line.starts_with(label));
    let mut footer = report.lines().rev().take_while(is_labelled);
    let failed = footer.any(|line| {
        line.starts_with("Signal:") || (line.starts_with("Exit Code:") && line != "Exit Code: 0")
    });
    if failed { CallEnding::Failed } else { CallEnding::Succeeded }
}

/// The folder that the session ran in, which is noted beside the folder of chats.
fn project(transcript: &Path) -> Option<PathBuf> {
    let note = transcript.parent()?.parent()?.join(".project_root");
    Some(files::text_if_readable(&note)?.trim_end().into())
}

fn request(line: &Value) -> Option<ModelRequest> {
    let counts = line.get("tokens").filter(|it| it.is_object())?;
    let reasoning = count(&counts["thoughts"]);
    let tokens = Tokens {
        input: count(&counts["input"]).saturating_add(count(&counts["tool"])),
        output: count(&counts["output"]).saturating_add(reasoning),
        cache_read: count(&counts["cached"]),
        reasoning,
        ..Tokens::default()
    };
    Some(ModelRequest::new(&line["id"], &line["model"], tokens.without_cached_input()))
}
