//! Scenarios: manual.
