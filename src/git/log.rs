//! Many commits at once.
