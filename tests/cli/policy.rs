//! Scenarios: policy.
