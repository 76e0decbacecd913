//! A person's share of an uncommitted change.

use super::take_back::with_edits;
use crate::base::error::Result;
use crate::code::{TestChange, TestChangeKind};
use crate::git::{Oid, Repo};
use crate::session::authorship::PersonsEdit;
use crate::verify::diff::Diff;
use crate::verify::{Line, Signal, SignalKind};

/// `base` with what a person has done by hand to the files that differ in `tree`.
pub fn with_hand_edits(repo: &Repo, base: Oid, tree: Oid) -> Result<Oid> {
    let mut edits = PersonsEdit::all(repo);
    let leaf = |tree, edit: &PersonsEdit| repo.leaf(tree, &edit.path).ok();
    edits.retain(|edit| leaf(base, edit) != leaf(tree, edit));
    with_edits(repo, base, &edits)
}

/// For each test that a change touches, the signal that a replay might give about it.
pub fn about_changed_tests(repo: &Repo, base: Oid, tree: Oid) -> Result<Vec<Signal>> {
    let signal = |TestChange { name, place, kind, .. }: &TestChange| {
        let line = Line { number: place.line, in_base: *kind == TestChangeKind::Removed };
        let signal = Signal::review(SignalKind::OldTestFails, "");
        signal.about(Some(name)).at_line(&place.path, Some(line))
    };
    Ok(Diff::between(repo, base, tree)?.tests.iter().map(signal).collect())
}
