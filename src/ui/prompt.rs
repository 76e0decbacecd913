//! Questions for a person at a terminal.
