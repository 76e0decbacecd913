//! Reading the record: of one commit, of each in a range, and of a whole history.

mod account;
mod change;
mod costs;
mod evidence;
pub mod gitvow;
mod marks;
mod scan;
mod timeline;

pub use account::{Answered, CommitAccount, Reader, SessionPart, SessionSource};
pub use change::{CommitChange, is_marked_as_agents};
pub use costs::recorded_costs;
pub use evidence::Evidence;
pub use scan::{Counts, Scan};
