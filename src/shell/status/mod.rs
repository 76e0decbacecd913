//! What becomes of a command's exit status.
//!
//! `reveal` rewrites a line so that it hides none. `scripts` tells whether a script can still fail.

mod quoted;
mod reveal;
mod scripts;
mod statements;
#[cfg(test)]
mod tests;

pub use reveal::{PIPED_FILE, STATUS_FILE, revealed};
pub use scripts::{cannot_fail, only_adds_steps};
