//! Snapshots of the work tree, and bringing one back.
