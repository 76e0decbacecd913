//! Scenarios: undo.
