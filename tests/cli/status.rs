//! Scenarios: status.
