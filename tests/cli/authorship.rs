//! Scenarios: authorship.
