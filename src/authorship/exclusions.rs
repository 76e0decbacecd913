//! The files that are never read into a snapshot.

use std::path::Path;

use crate::git::Patterns;

const CREDENTIALS: &str = include_str!("credentials.txt");

pub struct Exclusions([Patterns; 2]);

impl Exclusions {
    /// Apart from the built-in list, so that no pattern of a repository's can undo that.
    pub fn new(further: &[String]) -> Self {
        Self([Patterns::of(CREDENTIALS), Patterns::of(&further.join("\n"))])
    }

    pub fn cover(&self, file: &Path) -> bool {
        self.0.iter().any(|patterns| patterns.cover(file))
    }
}
