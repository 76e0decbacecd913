//! The commit that git is making now.
