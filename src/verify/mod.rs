//! Judges what a message claims against the evidence about a tree.
//!
//! A [`Verification`] turns a [`Question`] into a [`Verdict`]. `steps` is the place to start
//! reading, since it calls the rest in order:
//!
//! - `claims` finds the claims in a message, and `question` the base that they are measured from.
//! - `diff` reads the change, and `runs` replays the checks on it.
//! - `tampering` finds out what the change did to the tests, and `promises` what it did to those.
//! - `shortcuts` finds code that is there for a test alone, and hollow work.
//! - `budget` narrows the runs of a turn, and `background` gives each turn's replay its turn.
//! - `portable` finds out whether a clone would have the same pass.
//! - `probes` takes parts of the change out, to see which of them no test notices.
//! - `ci` asks the forge.
//! - `judge` weighs each claim against all that, and `verdict` holds the result.

pub mod background;
mod budget;
pub mod ci;
pub mod claims;
mod diff;
mod first_look;
mod judge;
mod made;
pub mod portable;
mod probes;
mod promises;
mod question;
mod range;
mod runs;
mod shortcuts;
mod steps;
mod tampering;
#[cfg(test)]
pub(crate) mod testing;
mod turn;
mod verdict;
mod verification;
mod wording;

pub use diff::docs::are_only_read_by_people;
pub use judge::held_by_git;
pub use made::Made;
pub use promises::BrokenPromise;
pub use question::{
    Base, LeftBranch, Merge, Question, SessionTests, TestRun, by_hand, footprint, turns,
};
pub use range::sharpen;
pub use tampering::edits::{base_of_signals, losses_of_added_tests, signals_without_a_run};
pub use verdict::{
    Cause, ChangedTest, Failure, JudgedClaim, Judgement, Line, OnBase, Probe, ProbeOutcome, Probes,
    RunRole, RunSummary, Signal, SignalKind, Status, SuiteRun, TestFate, Verdict, Weight,
};
pub use verification::{
    CoverageSource, DEFAULT_TIMEOUT_SECONDS, Effort, RangeReplay, Verification, Waiting,
};
