//! Scenarios: managers.
