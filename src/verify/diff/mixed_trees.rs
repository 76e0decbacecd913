//! Trees with the code of one side of a change and the tests of the other.

use std::path::Path;

use super::test_side::{self, MAKEFILES, TestSide};
use super::{Diff, examples};
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Words;
use crate::code::{self, Role};
use crate::git::{Oid, Replacement};
use crate::languages;
use crate::languages::Files;
use crate::languages::checks::Check;
use crate::languages::checks::test_names::identifiers;
use crate::replay::Tree;

/// Variables of a Makefile that say how the product is built.
const BUILD_VARIABLES: Words = Words("CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS LIBS");

/// The head's code with the base's tests, as `checks` run them.
pub fn old_tests_on_new_code(diff: &Diff, checks: &[Check]) -> Result<Oid> {
    let side = TestSide::of(diff, checks);
    let tree = mix(diff, &diff.head, &diff.base, |path| side.holds(path))?;
    let tree = with_new_build_rules(diff, tree)?;
    let tree = with_old_examples(diff, tree)?;
    with_new_names(diff, tree)
}

pub fn new_tests_on_old_code(diff: &Diff) -> Result<Oid> {
    mix(diff, &diff.base, &diff.head, |path| {
        test_side::is_test_by_path(path) && !diff.is_shipped(path)
    })
}

/// From a changed file that is not taken whole, only its inline tests or test settings are taken.
fn mix(
    diff: &Diff,
    code: &Tree,
    tests: &Tree,
    is_taken_whole: impl Fn(&Path) -> bool,
) -> Result<Oid> {
    let mut removed = Vec::new();
    let mut added = Vec::new();
    for path in &diff.paths {
        if is_taken_whole(path) {
            if !code::needs_declaration(path) {
                removed.extend(code.file(path).cloned());
            }
            added.extend(tests.file(path).cloned());
        } else if let Some(file) = code.file(path)
            && let Some(text) = code.read(path)
            && let Some(mixed) =
                code::with_test_parts(path, &text, &counterpart(tests, path, &text))
        {
            added.push(diff.repo.rewritten(file, &mixed)?);
        }
    }
    diff.repo.edited_tree(code.id, &removed, &added)
}

/// The other version of a file. A source file that has none keeps its own tests, since it may
/// be one that moved; a settings file that has none loses its runner's section.
fn counterpart(other: &Tree, path: &Path, text: &str) -> String {
    match other.read(path) {
        Some(version) => version,
        None if languages::is_listed(files::name(path), |it| it.project.runner_manifests) => {
            String::new()
        }
        None => text.to_owned(),
    }
}

/// A Makefile builds the code as well as testing it, and the new code needs its new lines.
fn with_new_build_rules(diff: &Diff, tree: Oid) -> Result<Oid> {
    let came_or_went = diff.in_role(Role::Source).filter(|path| !diff.edits(path));
    let stems: Vec<_> = came_or_went.filter_map(|path| path.file_stem()?.to_str()).collect();
    let mut makefiles = Vec::new();
    for path in diff.paths.iter().filter(|path| MAKEFILES.contains(files::name(path))) {
        if let Some(file) = diff.head.file(path)
            && let Some(new) = diff.head.read(path)
            && let Some(old) = diff.repo.read_file(tree, path)?
        {
            let hunks = diff.repo.replacements(tree, diff.head.id, path)?;
            let mixed = apply_some(&old, &new, hunks, |line| is_about_building(line, &stems));
            makefiles.push(diff.repo.rewritten(file, &mixed)?);
        }
    }
    diff.repo.edited_tree(tree, &[], &makefiles)
}

/// `stems` are the names of the source files that came or went.
fn is_about_building(line: &str, stems: &[&str]) -> bool {
    identifiers(line).next().is_some_and(|first| BUILD_VARIABLES.contains(first))
        || identifiers(line).any(|word| stems.contains(&word))
}

/// `old` with those of the hunks to `new` that take out or put in a wanted line.
fn apply_some(
    old: &str,
    new: &str,
    hunks: Vec<Replacement>,
    is_wanted: impl Fn(&str) -> bool,
) -> String {
    let new: Vec<_> = new.split_inclusive('\n').collect();
    let mut mixed: Vec<_> = old.split_inclusive('\n').collect();
    for hunk in hunks.into_iter().rev() {
        if let Some(before) = mixed.get(hunk.old.clone())
            && let Some(after) = new.get(hunk.new)
            && before.iter().chain(after).any(|line| is_wanted(line))
        {
            mixed.splice(hunk.old, after.iter().copied());
        }
    }
    mixed.concat()
}

fn with_old_examples(diff: &Diff, tree: Oid) -> Result<Oid> {
    let mut documented = Vec::new();
    for path in &diff.paths {
        if let Some(file) = diff.head.file(path)
            && let Some(old) = diff.base.read(path)
            && examples::are_in(&old)
            && let Some(new) = diff.repo.read_file(tree, path)?
        {
            let hunks = diff.repo.replacements(diff.base.id, tree, path)?;
            if let Some(mixed) = examples::restore(&old, &new, &hunks) {
                documented.push(diff.repo.rewritten(file, &mixed)?);
            }
        }
    }
    diff.repo.edited_tree(tree, &[], &documented)
}

/// An old test that cannot even call the new code would show nothing about it.
fn with_new_names(diff: &Diff, tree: Oid) -> Result<Oid> {
    if tree == diff.head.id {
        return Ok(tree);
    }
    let change = diff.change();
    let renames = code::renames(&change);
    let mut fitted = Vec::new();
    for path in diff.repo.changed_paths(tree, diff.head.id)? {
        if code::is_parsed(&path)
            && let Some(file) = diff.base.file(&path)
            && let Some(old) = diff.repo.read_file(tree, &path)?
            && let Some(text) = code::adapt_old_test(&change, &path, &old, &renames)
        {
            fitted.push(diff.repo.rewritten(file, &text)?);
        }
    }
    diff.repo.edited_tree(tree, &[], &fitted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::Changed;

    #[test]
    fn each_mix_has_the_code_of_one_side_and_the_tests_of_the_other() {
        let changed = Changed::by(
            "mkdir tests; echo 'x = 1' | tee calc.py > tests/test_calc.py",
            "echo 'x = 2' | tee calc.py tests/test_new.py > tests/test_calc.py",
        );
        let diff = changed.diff();
        let values = |tree| changed.sh(&format!("git grep x {tree} | cut -d: -f2-"));
        assert_eq!(
            values(old_tests_on_new_code(&diff, &[]).unwrap()),
            "calc.py:x = 2\ntests/test_calc.py:x = 1\n"
        );
        assert_eq!(
            values(new_tests_on_old_code(&diff).unwrap()),
            "calc.py:x = 1\ntests/test_calc.py:x = 2\ntests/test_new.py:x = 2\n"
        );
    }
}
