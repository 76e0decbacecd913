//! Clients' transcripts. Each format's lines become the same few facts, and each question is a
//! fold over those, so no reader holds more than a line.

mod fact;
mod format;
mod lines;
mod tokens;
mod usage;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::event::CallEnding;
use super::tool::ToolAction;
use crate::base::error::Result;
pub use fact::{Fact, text_of};
pub use format::Format;
pub use lines::Lines;
pub use tokens::{ModelRequest, Tokens, count};
pub use usage::{Lot, Usage};

/// How much of the end is read: a little, and more if that does not hold the answer.
pub const TAILS: [u64; 2] = [1 << 20, 16 << 20];
/// Several times what a model's context holds.
pub const RECENT_BYTES: u64 = 4 << 20;

/// What the end of a transcript says.
#[derive(Debug, Default)]
pub struct Transcript {
    /// The latest thing the agent said.
    pub last_text: Option<String>,
    pub model: Option<String>,
    /// Tool calls that have their result, even if that is the person's refusal.
    pub answered_calls: Vec<String>,
    /// Whether the person has spoken since `last_text`.
    has_new_prompt: bool,
}

impl Transcript {
    pub fn said_this_turn(&self) -> Option<String> {
        if self.has_new_prompt { None } else { self.last_text.clone() }
    }
}

/// One thing that happened in a session.
#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Prompt,
    Edit(PathBuf),
    /// A command that ran to its end, which one that was refused or sent to the background did not.
    Shell {
        command: String,
        cwd: PathBuf,
        failed: bool,
    },
}

pub fn read_end(path: &Path, format: &Format) -> Result<Transcript> {
    let mut end = Transcript::default();
    for bytes in TAILS {
        let lines = Lines::last(path, bytes)?;
        let is_whole = lines.offset() == 0;
        end.answered_calls.clear();
        for fact in format.facts_in(lines) {
            match fact {
                Fact::Prompt => end.has_new_prompt = true,
                Fact::Said(text) => {
                    end.last_text = Some(text);
                    end.has_new_prompt = false;
                }
                Fact::Model(name) => end.model = Some(name),
                Fact::Answered { id, .. } => end.answered_calls.push(id),
                _ => {}
            }
        }
        if is_whole || end.last_text.is_some() {
            break;
        }
    }
    Ok(end)
}

/// How a recent call ended.
pub fn ending_of(call: &str, path: &Path, format: &Format) -> Option<CallEnding> {
    for bytes in TAILS {
        let mut last = None;
        for fact in format.facts_in(Lines::last(path, bytes).ok()?.holding(call)) {
            if let Fact::Answered { id, ending } = fact
                && id == call
            {
                last = Some(ending);
            }
        }
        if last.is_some() {
            return last;
        }
    }
    None
}

/// From the last `bytes` of a transcript.
pub fn read_activity(path: &Path, format: &Format, bytes: u64) -> Result<Vec<Activity>> {
    let mut activity = Vec::new();
    let mut awaited = HashMap::new();
    let mut folder = format.starting_folder(path).unwrap_or_default();
    for fact in format.facts_in(Lines::last(path, bytes)?) {
        match fact {
            Fact::Prompt => activity.push(Activity::Prompt),
            Fact::Folder(path) => folder = path,
            Fact::Called { id, action, subfolder } => {
                let cwd = subfolder.map_or_else(|| folder.clone(), |it| folder.join(it));
                awaited.insert(id, (action, cwd));
            }
            Fact::Answered { id, ending } => {
                if let Some((action, cwd)) = awaited.remove(&id) {
                    activity.extend(activity_of(action, cwd, ending));
                }
            }
            Fact::Said(_) | Fact::Model(_) => {}
        }
    }
    Ok(activity)
}

fn activity_of(action: ToolAction, cwd: PathBuf, ending: CallEnding) -> Vec<Activity> {
    match (action, ending) {
        (ToolAction::Edit(paths), CallEnding::Succeeded) => {
            paths.iter().map(|path| Activity::Edit(cwd.join(path))).collect()
        }
        (ToolAction::Shell(command), CallEnding::Succeeded | CallEnding::Failed) => {
            vec![Activity::Shell { command, cwd, failed: ending == CallEnding::Failed }]
        }
        _ => Vec::new(),
    }
}
