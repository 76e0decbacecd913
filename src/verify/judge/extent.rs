//! Judges claims about how far a change reaches: its files, its dependencies, what it removed.

use std::ffi::OsStr;
use std::path::Path;

use super::{Ruling, contradicted, some_of, supported, unknown};
use crate::base::error::Result;
use crate::base::files;
use crate::base::text::counted;
use crate::base::words::Prefixes;
use crate::code::{self, Role, TestChangeKind, manifest};
use crate::languages::Files;
use crate::verify::claims::{Claim, ClaimScope};
use crate::verify::diff::Diff;
use crate::verify::diff::test_side::TestSide;

/// How the names start of files whose job is to go on naming what was removed.
const HISTORIES: Prefixes = Prefixes("changelog changes history news release migrat upgrad");

pub(super) fn scope(claim: &Claim, diff: &Diff) -> Ruling {
    match &claim.scope {
        None => only_so_many_files(claim.count, diff),
        Some(ClaimScope::Docs) => all_within(diff, |path| only_docs_changed(path, diff)),
        Some(ClaimScope::Comments) => all_within(diff, |path| only_comments_changed(path, diff)),
        Some(ClaimScope::Tests) => all_within(diff, |path| only_tests_changed(path, diff)),
        Some(ClaimScope::Ci) => all_within(diff, |path| Some(code::role(path) == Role::Ci)),
        Some(ClaimScope::Paths(written)) => {
            all_within(diff, |path| Some(written.iter().any(|name| names(name, path))))
        }
        Some(ClaimScope::NotTests) => tests_untouched(diff),
        Some(ClaimScope::NotExistingTests) => existing_tests_untouched(diff),
    }
}

fn only_so_many_files(count: Option<usize>, diff: &Diff) -> Ruling {
    let Some(count) = count else { return unknown("it does not say which files") };
    let why = format!("the change touches {}", counted(diff.paths.len(), "file"));
    if diff.paths.len() > count { contradicted(why) } else { supported(why) }
}

/// `is_within` gives `None` for a file of which that cannot be told.
fn all_within(diff: &Diff, is_within: impl Fn(&Path) -> Option<bool>) -> Ruling {
    let mut outside = Vec::new();
    let mut unread = Vec::new();
    for path in &diff.paths {
        match is_within(path) {
            Some(true) => {}
            Some(false) => outside.push(path.display()),
            None => unread.push(path.display()),
        }
    }
    if let Some(outside) = some_of(outside) {
        contradicted(format!("it also changes {outside}"))
    } else if let Some(unread) = some_of(unread) {
        unknown(format!("what {unread} is for, or what changed in it, could not be told"))
    } else if diff.paths.is_empty() {
        unknown("nothing differs from the base")
    } else {
        let changed = counted(diff.paths.len(), "file");
        supported(format!("the change touches {changed}, all within it"))
    }
}

fn tests_untouched(diff: &Diff) -> Ruling {
    let changes_a_test = |path: &Path| diff.tests.iter().any(|test| test.place.path == path);
    let is_of_tests = |path: &Path| code::role(path) == Role::Test && !diff.is_shipped(path);
    let touched = diff.paths.iter().filter(|it| is_of_tests(it) || changes_a_test(it));
    let (doubtful, sure): (Vec<_>, Vec<_>) =
        touched.partition(|path| code::is_role_in_doubt(path) && !changes_a_test(path));
    match [sure, doubtful].map(|paths| some_of(paths.iter().map(|path| path.display()))) {
        [Some(sure), _] => contradicted(format!("it changes {sure}")),
        [None, Some(doubtful)] => {
            unknown(format!("it changes {doubtful}, which may be of the tests"))
        }
        [None, None] => touches_none(diff),
    }
}

fn existing_tests_untouched(diff: &Diff) -> Ruling {
    let touched = diff.tests.iter().filter(|test| test.kind != TestChangeKind::Added);
    if let Some(touched) = some_of(touched.map(|test| format!("{} ({})", test.name, test.place))) {
        return contradicted(format!("it changes {touched}"));
    }
    let edited = diff.in_role(Role::Test).filter(|path| diff.base.file(path).is_some());
    let unread = edited.filter(|path| !code::is_parsed(path));
    match some_of(unread.map(|path| path.display())) {
        Some(unread) => unknown(format!("{unread} changed and could not be read as code")),
        None => touches_none(diff),
    }
}

fn touches_none(diff: &Diff) -> Ruling {
    if diff.paths.is_empty() {
        return unknown("nothing differs from the base");
    }
    supported("the change touches none of them")
}

/// A file that is surely not source, and that we cannot read, counts as more than docs.
fn only_docs_changed(path: &Path, diff: &Diff) -> Option<bool> {
    let only_comments = only_comments_changed(path, diff);
    let may_be_docs = code::role(path) == Role::Source || code::is_role_in_doubt(path);
    if may_be_docs { only_comments } else { only_comments.or(Some(false)) }
}

/// A document counts as a comment.
fn only_comments_changed(path: &Path, diff: &Diff) -> Option<bool> {
    let only_comments = || code::only_comments_changed(&diff.change(), path);
    match code::role(path) {
        Role::Docs if diff.is_shipped(path) => only_comments(),
        Role::Docs if code::is_role_in_doubt(path) => only_comments().filter(|&is_so| is_so),
        Role::Docs => Some(true),
        _ => only_comments(),
    }
}

fn only_tests_changed(path: &Path, diff: &Diff) -> Option<bool> {
    let changes_a_test = diff.tests.iter().any(|test| test.place.path == path);
    match code::role(path) {
        Role::Test if diff.is_shipped(path) && !changes_a_test => Some(false),
        Role::Test | Role::Other if code::is_role_in_doubt(path) && !changes_a_test => None,
        Role::Test | Role::Harness => Some(true),
        _ if only_inline_tests_changed(path, diff) => Some(true),
        // A helper or a file of data that lies outside the tests' folders.
        _ if TestSide::of(diff, &[]).holds(path) => None,
        _ => Some(false),
    }
}

fn only_inline_tests_changed(path: &Path, diff: &Diff) -> bool {
    let (Some(base), Some(head)) = (diff.base.read(path), diff.head.read(path)) else {
        return false;
    };
    without_tests_or_spaces(path, base) == without_tests_or_spaces(path, head)
}

fn without_tests_or_spaces(path: &Path, source: String) -> String {
    code::with_test_parts(path, &source, "").unwrap_or(source).split_whitespace().collect()
}

/// People write a path from any folder, and a glob for a kind of file.
pub(super) fn names(written: &str, path: &Path) -> bool {
    if let Some((folder, rest)) = written.split_once("**/") {
        return names(folder, path) && names(rest, path);
    }
    if written.starts_with('/') && Path::new(written).ends_with(path) {
        return true;
    }
    let wanted: Vec<_> =
        written.split('/').filter(|part| !matches!(*part, "" | "." | "**")).collect();
    if wanted.is_empty() {
        return true;
    }
    let parts: Vec<_> = path.iter().filter_map(OsStr::to_str).collect();
    let mut stretches = parts.windows(wanted.len());
    stretches.any(|stretch| wanted.iter().zip(stretch).all(|(wanted, part)| fits(wanted, part)))
}

/// Only a star makes a glob, since real names hold brackets: `[id].tsx`.
fn fits(written: &str, name: &str) -> bool {
    if written.contains('*') { fast_glob::glob_match(written, name) } else { written == name }
}

pub(super) fn dependencies(diff: &Diff) -> Ruling {
    let added = manifest::added_dependencies(&diff.change());
    let added = some_of(added.iter().map(|(path, name)| format!("{} adds {name}", path.display())));
    match (added, some_of(manifest::unread(&diff.change()).iter().map(|it| it.display()))) {
        (Some(added), _) => contradicted(added),
        (None, Some(unread)) => unknown(format!("{unread} changed and could not be read")),
        (None, None) => supported("no manifest gains a dependency"),
    }
}

pub(super) fn removal(claim: &Claim, diff: &Diff) -> Result<Ruling> {
    let Some(name) = claim.subject.as_deref().map(|it| it.trim_end_matches("()")) else {
        return Ok(unknown("it does not say what was removed"));
    };
    let left = diff.repo.find_word_in_any_encoding(diff.head.id, name)?;
    let left = left.iter().filter(|(path, _)| !is_history(path));
    Ok(match some_of(left.map(|(path, line)| format!("{}:{line}", path.display()))) {
        Some(places) => contradicted(format!("{name} is still at {places}")),
        None if diff.repo.find_word_in_any_encoding(diff.base.id, name)?.is_empty() => {
            unknown(format!("{name} is not in the base either"))
        }
        None => supported(format!("{name} is nowhere in the tree")),
    })
}

pub(super) fn is_history(path: &Path) -> bool {
    let is_named_so = |path: &Path| HISTORIES.matches(&files::name(path).to_lowercase());
    code::role(path) != Role::Source
        && (is_named_so(path) || path.parent().is_some_and(is_named_so))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_named_as_people_write_it() {
        let path = Path::new("src/auth/session.ts");
        for written in [
            "session.ts",
            "./src/auth/",
            "auth",
            "*.ts",
            "*ess*",
            "auth/*.{js,ts}",
            "src/**/*.ts",
            "/home/dev/p/src/auth/session.ts",
        ] {
            assert!(names(written, path), "{written}");
        }
        for written in ["ion.ts", "src/session.ts", "*.js", "lib/**/*.ts"] {
            assert!(!names(written, path), "{written}");
        }
    }

    #[test]
    fn brackets_in_a_name_are_no_glob() {
        assert!(names("app/[id]/*.tsx", Path::new("app/[id]/page.tsx")));
        assert!(!names("[id].tsx", Path::new("i.tsx")));
    }
}
