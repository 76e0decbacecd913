//! The one interruption of a commit: its findings and the vows.
