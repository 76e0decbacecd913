//! Pages about promise.
