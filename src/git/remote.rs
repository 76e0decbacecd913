//! Exchanging refs with a remote.
