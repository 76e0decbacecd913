//! The executables, against real git and real runners, each test in a scratch home.
//!
//! `external` holds the tests that need more than Rust, a C compiler and git.

#![cfg(test)]

mod agent_hook;
mod agents;
mod answers;
mod architecture;
mod authorship;
mod blame;
mod by_hand;
mod card;
mod card_findings;
mod ci;
mod claims;
mod containment;
mod credentials;
mod deeds;
mod documents;
mod environment;
mod external;
mod faults;
mod feedback;
mod gate;
mod history;
mod hooks;
mod inbox;
mod install;
mod intended;
mod intent;
mod launchers;
mod learnt;
mod manual;
mod merges;
mod output;
mod permission;
mod planted;
mod policy;
mod portable;
mod probes;
mod promise;
mod pull_request_ci;
mod pushes;
mod recaps;
mod record;
mod red_tests;
mod replay;
mod reports;
mod rewrites;
mod sandbox_view;
mod seals;
mod seatbelt;
mod shapes;
mod sharing;
mod shortcuts;
mod stale;
mod status;
mod support;
mod tools;
mod turns;
mod undo;
mod unhooked;
mod unhooked_rewrites;
mod verify;
mod vows;
