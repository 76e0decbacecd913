//! The executables, against real git and real runners, each test in a scratch home.
//!
//! `external` holds the tests that need more than Rust, a C compiler and git.

#![cfg(test)]

mod agent_hook;
mod architecture;
mod ci;
mod claims;
mod containment;
mod documents;
mod environment;
mod external;
mod install;
mod promise;
mod record;
mod seals;
mod seatbelt;
mod shapes;
mod support;
mod verify;
