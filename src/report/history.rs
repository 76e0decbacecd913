//! Pages about history.
