//! Ways to take one part out of a change, to see whether a test notices.

mod alteration;
mod functions;
mod hunks;
mod live;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::source_file::{SourceFile, is_generated};
use super::{Change, is_module_for_tests};
use crate::base::text;
use crate::git::Replacement;
use crate::languages::Files;
use crate::languages::checks::is_incidental;
pub use alteration::{Alteration, AlterationKind};
use hunks::Versions;

/// The functions first, and of each kind the longest first. `edits_of` gives a file's edits.
pub fn alterations(
    change: &Change,
    edits_of: &dyn Fn(&Path) -> Vec<Replacement>,
) -> Vec<Alteration> {
    let mut known = functions::Known::default();
    let mut gone = Vec::new();
    for path in change.sources() {
        if let Some(file) = SourceFile::read_exact(change.base, path) {
            known.learn(&file);
        }
        if !change.head.holds(path) {
            gone.extend(change.base.read(path));
        }
    }
    let mut all = Vec::new();
    for path in change.sources() {
        let Some(new) = written_by_hand(change.head, path).filter(|it| !gone.contains(it)) else {
            continue;
        };
        let parsed = SourceFile::read_exact(change.head, path);
        all.extend(parsed.iter().flat_map(|file| functions::emptied(file, &known)));
        let old = change.base.read(path).unwrap_or_default();
        let versions = Versions { path, old: &old, new: &new, parsed: parsed.as_ref() };
        all.extend(versions.reverted(&edits_of(path)));
    }
    all.sort_by_key(|it| (it.kind, std::cmp::Reverse(it.lines.end() - it.lines.start())));
    all
}

/// The text of a file of the product's own code, if writing it back would change nothing.
fn written_by_hand(files: &dyn Files, path: &Path) -> Option<String> {
    if is_incidental(path) || is_module_for_tests(files, path) {
        return None;
    }
    let text = files.read(path)?;
    (!is_generated(&text) && text::check_decoded(&text).is_ok()).then_some(text)
}
