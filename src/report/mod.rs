//! Results as people read them. Nothing here prints.

pub mod commit;
mod page;
pub mod verdict;

pub use page::{Page, Tone};
