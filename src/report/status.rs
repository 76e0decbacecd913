//! Pages about status.
