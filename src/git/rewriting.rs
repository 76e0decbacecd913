//! What git is rewriting, and what became of each commit.
