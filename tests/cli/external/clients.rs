//! Scenarios: clients.
