//! Helpers that assert for a test, from another file.

use std::collections::HashSet;
use std::path::Path;

use super::strength::Strength;
use crate::code::Change;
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

/// The functions of a file, other than its tests, that could assert and now do nothing.
pub fn emptied_helpers(change: &Change, path: &Path) -> Vec<String> {
    let Some(old) = SourceFile::read(change.base, path) else { return Vec::new() };
    let Some(new) = SourceFile::read(change.head, path) else { return Vec::new() };
    let (before, now, tests) = (Strength::new(&old), Strength::new(&new), new.tests());
    let functions = new.root().descendants().filter_map(|it| new.function(it));
    functions
        .filter(|it| before.is_a_checker(it.name) && !now.is_a_checker(it.name))
        .filter(|it| new.is_constant(it.body) && tests.iter().all(|test| test.own_name != it.name))
        .map(|it| it.name.to_owned())
        .collect()
}
