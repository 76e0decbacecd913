//! Keeping each record on its commit when history is rewritten.
