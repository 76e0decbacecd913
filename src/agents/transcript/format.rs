//! How one client writes its transcripts.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fact::Fact;
use super::lines::Lines;
use super::tokens::{ModelRequest, Tokens};

pub struct Format {
    /// Whether a line can only be in this format.
    pub recognises: fn(line: &Value) -> bool,
    /// With `None` for each fact that the line might have held and does not.
    pub facts: fn(line: &Value) -> Vec<Option<Fact>>,
    /// Is in every line that `request` reads, so that the others need not be parsed.
    pub request_mark: &'static str,
    pub request: fn(line: &Value) -> Option<ModelRequest>,
    /// All the tokens so far, for a client that keeps only those, beside the transcript.
    pub totals: Option<fn(transcript: &Path) -> Option<Tokens>>,
    /// The folder that the session started in, if the first line does not give it.
    pub project: Option<fn(transcript: &Path) -> Option<PathBuf>>,
}

impl Format {
    pub(super) fn facts_in(&self, lines: Lines) -> impl Iterator<Item = Fact> {
        lines.flat_map(|line| (self.facts)(&line)).flatten()
    }

    pub(super) fn starting_folder(&self, transcript: &Path) -> Option<PathBuf> {
        if let Some(project) = self.project {
            return project(transcript);
        }
        let first_line = Lines::from(transcript, 0).ok()?.next()?;
        (self.facts)(&first_line).into_iter().find_map(|fact| match fact {
            Some(Fact::Folder(folder)) => Some(folder),
            _ => None,
        })
    }
}
