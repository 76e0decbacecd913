//! The file that the hooks start. It has to outlast the cache or the project that we were run from.

mod copy;
mod lasting;
mod shortcuts;

pub use copy::{follow_upgrade, lasting_executable, place, release, release_if_unnamed};
pub use shortcuts::why_not_on_path;
