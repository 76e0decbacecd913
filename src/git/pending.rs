//! Work that exists only here, and where a push would go.
