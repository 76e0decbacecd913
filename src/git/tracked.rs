//! Files as the index and our own refs hold them.
