//! A judgement for each kind of claim.

mod ci;
mod code;
mod deeds;
mod extent;
mod facts;
mod one;
mod passing;
mod recap;
mod ruling;
mod suite;
#[cfg(test)]
mod tests;
mod tools;

use super::wording::some_of;
pub(super) use ci::ci_signal;
pub(super) use deeds::Deeds;
pub use deeds::held_by_git;
pub(super) use facts::Facts;
pub(super) use recap::judge_claims;
use ruling::{Ruling, contradicted, supported, unknown};
pub(super) use tools::is_about;
