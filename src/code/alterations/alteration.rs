//! One part of a change, and the text that stands in its place while it is out.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Alteration {
    pub path: PathBuf,
    pub kind: AlterationKind,
    /// In the head, from 1.
    pub lines: RangeInclusive<usize>,
    pub function: Option<String>,
    pub(super) bytes: Range<usize>,
    pub(super) with: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlterationKind {
    /// A function returns at once.
    Emptied,
    /// A hunk is as it was in the base.
    Reverted,
}

impl Alteration {
    /// `text` is the head's version of its file.
    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.bytes.start], &self.with, &text[self.bytes.end..]].concat()
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.path == other.path
            && self.lines.contains(other.lines.start())
            && self.lines.contains(other.lines.end())
    }
}
