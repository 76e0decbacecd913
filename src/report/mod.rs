//! Results as people read them. Nothing here prints.

pub mod commit;
mod diff;
pub mod environment;
pub mod html;
pub mod markdown;
mod outline;
mod page;
#[cfg(test)]
mod tests;
pub mod verdict;

pub use page::{Page, Tone};
