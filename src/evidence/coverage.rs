//! Which lines a run executed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Check;
use super::runner::Traces;

/// For each file, from the repository's root: its lines that hold code, and whether each ran.
pub type Coverage = BTreeMap<PathBuf, BTreeMap<usize, bool>>;

pub(super) fn read(_check: &Check, _traces: &Traces) -> Option<Coverage> {
    None
}
