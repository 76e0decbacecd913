//! Scenarios: history.
