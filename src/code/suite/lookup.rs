//! Finding a test in the source.

use std::path::{Path, PathBuf};

use crate::code::Place;
use crate::code::source_file::{SourceFile, may_hold_tests};
use crate::languages::Files;

/// The name and the place of each test in these files.
pub fn tests_in(files: &dyn Files, paths: &[PathBuf]) -> Vec<(String, Place)> {
    let paths = paths.iter().filter(|path| may_hold_tests(path));
    paths.flat_map(|path| tests_of(path, files.read(path).unwrap_or_default())).collect()
}

/// The name and the place of each test in this source.
pub fn tests_of(path: &Path, source: String) -> Vec<(String, Place)> {
    let Some(file) = SourceFile::parse(path, source) else { return Vec::new() };
    file.tests().into_iter().map(|test| (test.name, Place::of(test.node))).collect()
}

/// With its attributes and its namesakes, and without spaces, which a formatter may change.
pub fn text_of_test(path: &Path, source: String, name: &str) -> Option<String> {
    let file = SourceFile::parse(path, source)?;
    let mut text = String::new();
    for test in file.tests().iter().filter(|test| test.name == name) {
        text += &test.skips.to_string();
        for node in test.extras.iter().chain([&test.node]) {
            text.extend(node.text().split_whitespace());
        }
    }
    (!text.is_empty()).then_some(text)
}
