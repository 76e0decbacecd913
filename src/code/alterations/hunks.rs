//! The hunks of a change, each taken back. A grammar is not needed, and only spares idle runs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::{Alteration, AlterationKind, functions, live};
use crate::base::words::{Prefixes, Words};
use crate::code::source_file::SourceFile;
use crate::git::Replacement;

/// Edits with no more lines than this between them are one hunk.
const MAX_GAP: usize = 1;
/// So many hunks may be needed for the file to parse, as where a block was put around old code.
const MAX_JOINED: usize = 4;
/// Each costs a parse of its file.
const MAX_HUNKS: usize = 40;
/// How comments and imports start in most languages.
const IDLE_LINES: Prefixes = Prefixes("// /* */");
const IDLE_WORDS: Words = Words("# ## * -- import #include using require require_relative");

pub struct Versions<'a> {
    pub path: &'a Path,
    pub old: &'a str,
    pub new: &'a str,
    /// The new one, if it has a grammar.
    pub parsed: Option<&'a SourceFile>,
}

impl Versions<'_> {
    pub fn reverted(&self, edits: &[Replacement]) -> Vec<Alteration> {
        let hunks: Vec<_> =
            edits.chunk_by(|one, next| next.new.start <= one.new.end + MAX_GAP).collect();
        let mut alterations = Vec::new();
        let mut at = 0;
        while at < hunks.len().min(MAX_HUNKS) {
            let first = &hunks[at][0];
            let mut lasts = hunks[at..].iter().take(MAX_JOINED).filter_map(|it| it.last());
            let mut taken = 0;
            let found = lasts.find_map(|last| {
                taken += 1;
                let alteration =
                    self.taking_back(first.old.start..last.old.end, first.new.start..last.new.end)?;
                Some((self.is_telling(&alteration)?, alteration))
            });
            at += if found.is_some() { taken } else { 1 };
            if let Some((true, alteration)) = found {
                alterations.push(alteration);
            }
        }
        alterations
    }

    fn taking_back(&self, old: Range<usize>, new: Range<usize>) -> Option<Alteration> {
        // What was only deleted is shown at the line before it.
        let last = new.end.max(1);
        Some(Alteration {
            path: self.path.to_owned(),
            kind: AlterationKind::Reverted,
            lines: last.min(new.start + 1)..=last,
            function: None,
            bytes: bytes_of(new, self.new)?,
            with: self.old[bytes_of(old, self.old)?].to_owned(),
        })
    }

    /// Whether a run without the hunk could tell anything. `None` if the file would not parse.
    fn is_telling(&self, alteration: &Alteration) -> Option<bool> {
        let Some(head) = self.parsed else {
            return Some(code_in(&self.new[alteration.bytes.clone()]) != code_in(&alteration.with));
        };
        let without = SourceFile::parse(self.path, alteration.applied_to(self.new))
            .filter(|file| !file.has_errors)?;
        // Nothing misses code that is gone, and what uses a new name does not load without it.
        let only_deletes = alteration.bytes.is_empty();
        Some(
            live::differs(head, &without)
                && binds_all_of(head, &without)
                && binds_all_of(&without, head)
                && (!only_deletes || functions::holds(head, alteration.bytes.start)),
        )
    }
}

fn bytes_of(lines: Range<usize>, text: &str) -> Option<Range<usize>> {
    let lengths: Vec<_> = text.split_inclusive('\n').map(str::len).collect();
    let start: usize = lengths.get(..lines.start)?.iter().sum();
    Some(start..start + lengths.get(lines)?.iter().sum::<usize>())
}

/// Whether `file` has each name that `other` defines, be it by an import.
fn binds_all_of(file: &SourceFile, other: &SourceFile) -> bool {
    let bound: BTreeSet<_> = file.outline().bindings.iter().map(|it| it.full_name()).collect();
    other.outline().definitions().all(|it| bound.contains(&it.full_name()))
}

/// Without a grammar: all but white space, and the lines that look like comments or imports.
fn code_in(text: &str) -> String {
    let is_code = |line: &&str| {
        let first = line.split_whitespace().next().unwrap_or_default();
        !IDLE_LINES.matches(first) && !IDLE_WORDS.contains(first)
    };
    text.lines().filter(is_code).flat_map(str::split_whitespace).collect()
}
