//! Visits every statement of a script, following `cd`, variables and functions. Every branch that
//! may be taken counts as taken. Each file adds to `Walker` the methods for one part of the syntax.

mod braces;
mod branches;
mod compound;
mod entry;
mod expand;
mod launch;
pub(super) mod limits;
mod parameters;
mod redirects;
mod shells;
mod statements;
mod variables;
mod wrappers;
