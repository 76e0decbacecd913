//! Scenarios: agents.
