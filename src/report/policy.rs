//! Pages about policy.
