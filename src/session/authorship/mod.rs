//! Who wrote each line: tracked in a checkout, counted at each commit, and read back.

mod align;
mod blame;
mod by_git_ai;
mod by_hand;
mod calls;
mod changer;
mod clock;
mod commit_authors;
mod common;
mod lineage;
mod recorded;
mod renames;
mod target;
mod trace;
mod tracker;
mod turn_log;
mod uncommitted;
mod words;

pub use blame::{Blame, BlameSource, BlamedLine};
pub use by_hand::PersonsEdit;
pub use calls::{OpenCall, Reach};
pub use commit_authors::CommitAuthors;
pub use target::{Ownership, Target};
pub use tracker::{MAX_FOLLOWED_FILES, SinceSnapshot, Tracker, Work};
pub use turn_log::{Certainty, TurnChange, TurnLog};
pub use uncommitted::{agents_changes, is_changed_only_by};
pub use words::SpelledWords;
