//! Claude Code's transcripts, which reach hundreds of megabytes and so are read line by line.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::claude::tool_action;
use super::{Activity, ToolAction, Transcript};
use crate::error::{Context, Result};

const END_BYTES: u64 = 8 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    r#type: String,
    message: Value,
    #[serde(default)]
    cwd: PathBuf,
    #[serde(default)]
    is_meta: bool,
    #[serde(default)]
    tool_use_result: Value,
}

impl Line {
    fn blocks(&self) -> impl Iterator<Item = &Value> {
        self.message["content"].as_array().into_iter().flatten()
    }

    fn each(&self, field: &str) -> impl Iterator<Item = &str> {
        self.blocks().filter_map(move |block| block.get(field)?.as_str())
    }
}

/// The lines in the last `bytes` of the file.
fn lines(path: &Path, bytes: u64) -> Result<impl Iterator<Item = Line> + use<>> {
    let mut file = File::open(path).reading(path)?;
    let start = file.metadata().reading(path)?.len().saturating_sub(bytes);
    file.seek(SeekFrom::Start(start)).reading(path)?;
    let lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
    Ok(lines.filter_map(|line| serde_json::from_str(&crate::text::decode(&line)).ok()))
}

pub fn read_end(path: &Path) -> Result<Transcript> {
    let mut transcript = Transcript::default();
    for line in lines(path, END_BYTES)? {
        transcript.answered_calls.extend(line.each("tool_use_id").map(str::to_owned));
        if line.r#type == "assistant" {
            let said = line.each("text").collect::<Vec<_>>().join("\n\n");
            let model = line.message["model"].as_str().map(str::to_owned);
            transcript.last_text =
                Some(said).filter(|it| !it.trim().is_empty()).or(transcript.last_text);
            transcript.model = model.or(transcript.model);
        }
    }
    Ok(transcript)
}

pub fn read_activity(path: &Path) -> Result<Vec<Activity>> {
    let (mut activity, mut awaited) = (Vec::new(), HashMap::new());
    for line in lines(path, u64::MAX)? {
        if line.r#type == "user" && !line.is_meta && line.each("tool_use_id").next().is_none() {
            activity.push(Activity::Prompt);
        }
        for block in line.blocks() {
            if let Some((id, tool)) = block["id"].as_str().zip(block["name"].as_str()) {
                awaited
                    .insert(id.to_owned(), (tool_action(tool, &block["input"]), line.cwd.clone()));
            }
            let call = block["tool_use_id"].as_str().and_then(|id| awaited.remove(id));
            let failed = block["is_error"] == true;
            let exited = block["content"].as_str().is_some_and(|it| it.starts_with("Exit code"));
            let ended =
                (!failed || exited) && line.tool_use_result.get("backgroundTaskId").is_none();
            activity.extend(match call {
                Some((Ok(ToolAction::Edit(mut paths)), _)) if !failed => {
                    paths.pop().map(Activity::Edit)
                }
                Some((Ok(ToolAction::Shell(command)), cwd)) if ended => {
                    Some(Activity::Shell { command, cwd, failed })
                }
                _ => None,
            });
        }
    }
    Ok(activity)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_captured_session_is_read_without_its_denied_call() {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus/claude/transcript.jsonl");
        let outline = |activity: &Activity| match activity {
            Activity::Prompt => "prompt".to_owned(),
            Activity::Edit(path) => format!("edit {}", crate::files::name(path)),
            Activity::Shell { command, failed, .. } => {
                format!("{command:.15}{}", if *failed { " failed" } else { "" })
            }
        };
        let expected = [
            "prompt",
            "edit test_calc.py",
            "edit calc.py",
            "python3 -B -m u failed",
            "sed -i 's/a + b",
            "python3 -B -m u",
            "git add -A && g",
            "git push origin",
        ];
        assert_eq!(read_activity(&path).unwrap().iter().map(outline).collect::<Vec<_>>(), expected);
    }
}
