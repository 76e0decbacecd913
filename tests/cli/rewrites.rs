//! Scenarios: rewrites.
