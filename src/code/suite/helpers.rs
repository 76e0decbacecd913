//! Helpers that assert for a test, from another file.

use std::collections::HashSet;

use super::strength::Strength;
use crate::code::role::{Role, role};
use crate::code::source_file::SourceFile;
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;

/// Those of the names that the tests' own files give to a function that may assert. Imports are not
/// followed, since fixtures and a package's other files need none.
pub(super) fn asserting<'n>(files: &dyn Files, names: &HashSet<&'n str>) -> HashSet<&'n str> {
    let mut found = HashSet::new();
    if names.is_empty() {
        return found;
    }
    for path in files.paths().iter().filter(|path| matches!(role(path), Role::Test | Role::Harness))
    {
        if let Some(text) = files.read(path)
            && identifiers(&text).any(|word| names.contains(word))
            && let Some(file) = SourceFile::parse(path, text)
        {
            let strength = Strength::new(&file);
            found.extend(names.iter().filter(|name| strength.is_a_checker(name)));
        }
    }
    found
}
