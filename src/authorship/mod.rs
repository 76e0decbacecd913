//! Who wrote each line: followed in a checkout, tallied at each commit, and read back.

mod align;
mod blame;
mod calls;
mod lineage;
mod recorded;
mod renames;
mod tally;
mod watch;

use std::path::{Component, Path, PathBuf};

pub use blame::{Blame, BlamedLine};
pub use calls::{OpenCall, Reach};
use lineage::{Lineage, Origin};
pub use tally::Tally;
pub use watch::Watch;

/// An absolute path with its links followed, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let existing = path.ancestors().find_map(|it| Some((it.canonicalize().ok()?, it)));
    let Some((mut real, existing)) = existing else { return path.to_owned() };
    for component in path.strip_prefix(existing).into_iter().flat_map(Path::components) {
        match component {
            Component::ParentDir => drop(real.pop()),
            other => real.push(other),
        }
    }
    real
}
