//! Reading the record: of one commit, of a range of them, and of a whole history.

mod account;
mod evidence;
mod findings;
pub mod gitvow;
mod marks;
mod range;
mod requirement;
mod scan;
mod timeline;

pub use account::{Account, Answered, Reader, SessionPart, Source};
pub use evidence::Evidence;
pub use findings::{Obstacle, OpenFinding};
pub use range::{Change, Placed, Range, SessionSummary};
pub use requirement::{Check, Requirement};
pub use scan::{Counts, Scan};

/// The keys and values of a message's trailers. Any line counts, not only those of the closing
/// block, because a squash leaves earlier trailers in the middle.
fn trailers(message: &str) -> impl Iterator<Item = (&str, &str)> {
    message.lines().filter_map(|line| line.split_once(':')).map(|(key, value)| (key, value.trim()))
}

/// The starts of the ids of the commits whose findings a message answers anew.
fn revisited(message: &str) -> impl Iterator<Item = &str> {
    trailers(message).filter(|(key, id)| *key == "Gitvow-Revisits" && id.len() >= 7).map(|it| it.1)
}
