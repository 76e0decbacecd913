//! Pages about work.
