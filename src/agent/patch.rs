//! The patch format of Codex's `apply_patch`, which other clients use with the same models.

use std::path::PathBuf;

use super::Texts;

const FILE_HEADS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

pub fn is_patch(text: &str) -> bool {
    text.contains("*** Begin Patch")
}

/// Indented heads count, because Codex accepts them.
pub fn paths(patch: &str) -> Vec<PathBuf> {
    let path = |line: &str| {
        FILE_HEADS.iter().find_map(|head| Some(line.trim().strip_prefix(head)?.trim().into()))
    };
    patch.lines().filter_map(path).collect()
}

pub fn texts(patch: &str) -> Texts {
    let marked = |mark: char| {
        patch.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n")
    };
    Texts { added: marked('+'), removed: marked('-') }
}
