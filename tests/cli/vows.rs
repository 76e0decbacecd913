//! Scenarios: vows.
