//! Rules of the source that the compiler does not hold.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        (path.strip_prefix(&root).unwrap().to_owned(), fs::read_to_string(path).unwrap())
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(read).collect()
}

fn module_of(path: &Path) -> &str {
    path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
}

/// The first name after each `crate::`, and every name in a `crate::{…}`.
fn modules_used(source: &str) -> Vec<&str> {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.split(is_boundary).next()).collect()
}

#[test]
fn modules_depend_in_one_direction() {
    let groups: Vec<_> = include_str!("../../src/lib.rs").split("\n\n").collect();
    let level =
        |module: &str| groups.iter().position(|group| group.contains(&format!("mod {module};")));
    let mut edges = 0;
    for (path, source) in sources("src") {
        let user = module_of(&path);
        // Samples of Rust in strings name modules that are not ours.
        for used in modules_used(&source)
            .into_iter()
            .filter(|it| ![user, "testing"].contains(it) && level(it).is_some())
        {
            assert!(level(used).unwrap() < level(user).unwrap(), "{} uses {used}", path.display());
            edges += 1;
        }
    }
    assert!(edges > 100, "the scan found only {edges} uses");
}

#[test]
fn each_outside_dependency_has_one_user() {
    let owners = [
        ("gix::", "git"),
        ("command(\"git\")", "git"),
        ("shuck_", "shell"),
        ("::stdout()", "ui"),
        ("::stderr()", "ui"),
    ];
    for (path, source) in sources("src") {
        for (mark, owner) in owners {
            assert!(
                !source.contains(mark) || module_of(&path) == owner,
                "{} uses {mark}",
                path.display()
            );
        }
    }
}

#[test]
fn no_test_file_is_left_out() {
    let sources = sources("tests/cli");
    for (path, _) in &sources {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let declared = sources.iter().any(|(_, source)| source.contains(&format!("mod {name};")));
        assert!(declared || ["main", "mod"].contains(&name), "{}", path.display());
    }
}
