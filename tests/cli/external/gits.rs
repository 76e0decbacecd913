//! Scenarios: gits.
