//! Results as people read them. Nothing here prints.

pub mod commit;
pub mod environment;
mod page;
pub mod verdict;

pub use page::{Page, Tone};
