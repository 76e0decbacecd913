//! Scenarios: sharing.
