//! Records: immutable lines of JSON, kept in notes. `docs/formats.md` specifies them.
//!
//! [`Store`] writes them and [`Records`] reads them. A [`Seal`] says who vouches for one, and
//! `published` decides what of one may leave this machine.

pub mod decision;
mod forgotten;
pub mod git_ai;
mod key;
mod line;
mod merkle;
mod note;
mod notes_ref;
mod published;
mod reader;
mod seal;
mod signature;
mod signing;
mod ssh;
mod store;
#[cfg(test)]
mod tests;
pub mod trailers;
pub mod write_ahead;

pub use forgotten::Forgotten;
pub use key::own_seal;
pub use line::{Body, Record, WITHHELD};
pub use note::Note;
pub use notes_ref::{COMMIT_NOTES, EVIDENCE_NOTES, NotesRef, TRACKING};
pub use published::{Extent, Outgoing, checked_trees};
pub use reader::{Records, is_within_limit};
pub use seal::Seal;
pub use signing::sign_evidence;
pub use store::{Anchor, Store, place};
