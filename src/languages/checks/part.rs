//! Some of a suite's files, for one of several machines that share the suite.

use std::path::Path;

use super::Project;
use crate::base::{files, text};

/// Files are named from the project's folder.
#[derive(Debug, Default)]
pub struct Part {
    pub own: Vec<String>,
    /// Those of the other parts.
    pub others: Vec<String>,
    /// Whether it also runs whatever the runner collects beyond all these.
    pub takes_the_rest: bool,
}

impl Part {
    /// For a runner into which we load code of our own, which then leaves the other files out.
    pub fn told_to(&self, command: &str) -> String {
        let listed = if self.takes_the_rest { &self.others } else { &self.own };
        let part = serde_json::json!({"files": listed, "only": !self.takes_the_rest});
        format!("GIT_VOW_PART={} {command}", text::shell_word(&part.to_string()))
    }
}

impl Project<'_> {
    /// Whether a file that `is_settings` picks by its name holds one of these words.
    pub fn settings_mention(&self, is_settings: fn(&str) -> bool, words: &[&str]) -> bool {
        let is_wanted = |path: &&Path| is_settings(files::name(path));
        let mut texts = self.files().filter(is_wanted).filter_map(|path| self.read(path));
        texts.any(|text| words.iter().any(|word| text.contains(word)))
    }
}
