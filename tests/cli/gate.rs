//! Scenarios: gate.
