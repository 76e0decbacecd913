//! Pages about notes.
