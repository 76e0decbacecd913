//! A verdict or a pull request's report, in the formats that forges and CI services read.
//!
//! [`Results`] says what they all hold, and each writer only lays that out.

pub mod annotations;
pub mod code_quality;
pub mod junit;
mod results;
pub mod sarif;
#[cfg(test)]
mod tests;

pub use results::Results;
