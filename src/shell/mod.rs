//! From shell text to the commands that it would really run. Nothing here runs anything.
//!
//! `walk` visits a script's statements, and `follow` looks through the commands that start others.
//! Both take what they know of each program from the tables in `programs`.

mod arguments;
mod follow;
mod invocation;
mod makefile;
mod programs;
mod script;
mod state;
mod statements;
pub mod status;
mod walk;
pub mod wildcard;
mod word;
mod write;

pub use arguments::Arguments;
pub use invocation::{GIT_CONFIG_PLACES, Invocation, Unseen};
pub use makefile::{MakeStep, Makefile};
pub use programs::program_named;
pub use script::{FollowOptions, Script};
pub use statements::statements;
pub use word::Word;
pub use write::{Write, WriteKind};

#[cfg(test)]
mod tests;
