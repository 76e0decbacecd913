//! Results as people read them. Nothing here prints.

pub mod answers;
pub mod commit;
mod diff;
pub mod environment;
mod finding;
pub mod for_tools;
pub mod history;
pub mod html;
pub mod inbox;
pub mod markdown;
pub mod notes;
mod outline;
mod page;
pub mod policy;
mod probes;
pub mod promise;
pub mod pull_request;
mod runs;
pub mod status;
pub mod status_line;
#[cfg(test)]
mod tests;
pub mod undo;
pub mod verdict;
mod words;
pub mod work;

pub use page::{Page, Tone};
