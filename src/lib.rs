//! The three executables of git-vow. Their commands are the interface; this library has none.
//!
//! Each group of modules below may use the groups before it, and no others. A test holds that.

mod env;
mod error;
mod text;

mod files;
mod formats;
mod message;
mod process;
mod shell;

mod redact;

mod agent;
mod git;
mod source;

mod record;
mod sandbox;

mod config;

mod checkout;
mod evidence;

mod session;

mod authorship;
mod environment;
mod forge;
mod policy;
mod promise;
mod rewrite;
mod sharing;

mod actor;
mod claim;
mod install;
mod undo;

mod card;
mod history;

mod demo;
mod gate;
mod selftest;

mod report;

mod ui;

mod cli;

#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::{notes, promise, vow};
