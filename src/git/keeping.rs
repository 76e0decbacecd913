//! Trees that we write and keep ourselves.
