//! Tests that load what a build makes of the source, such as `dist`, and not the source itself.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::package::PackageJson;
use super::runners::is_test;
use crate::base::paths::inside;
use crate::base::words::Words;
use crate::languages::checks::Project;
use crate::languages::javascript::JAVASCRIPT;
use crate::languages::{self, paths};

const IMPORT: &str = r#"\b(?:from|import|require)[ (]+['"]([^'"]+)['"]"#;
const BUILDING: &str = r"\b(?:build|compile|tsc|tsup|rollup|esbuild|babel)\b";
const BEFORE_PACKING: Words = Words("prepare prepack prepublishOnly");

/// The script that has to come first, or the last build would answer for the change.
pub fn needed_build(project: &Project, package: &PackageJson) -> Option<&'static str> {
    let regex = |pattern| Regex::new(pattern).expect("tested");
    let builds = |name| package.script(name).is_some_and(|it| regex(BUILDING).is_match(it));
    let named = ["build", "compile"].into_iter().find(|name| package.script(name).is_some());
    let script = named.or_else(|| BEFORE_PACKING.iter().find(|name| builds(name)))?;
    if builds("pretest") || builds("test") {
        return None;
    }
    let import = regex(IMPORT);
    let is_needed = project.files().filter(|file| is_a_test(file)).any(|test| {
        let text = project.read(test).unwrap_or_default();
        let mut loaded = import.captures_iter(&text).filter_map(|it| target(test, &it[1], package));
        loaded.any(|path| is_outside_git(project, &path))
    });
    is_needed.then_some(script)
}

fn is_a_test(file: &Path) -> bool {
    languages::of_file(file) == Some(&JAVASCRIPT)
        && (is_test(file) || file.starts_with("test") || file.starts_with("tests"))
        && !paths::is_within(file, paths::FIXTURES)
}

/// From the package's folder. `None` for another package.
fn target(test: &Path, specifier: &str, package: &PackageJson) -> Option<PathBuf> {
    // jest and vitest are often told to find the package's own name in its source.
    let is_mapped = package.depends_on("jest") || package.depends_on("vitest");
    let path = if specifier.starts_with('.') {
        inside(&test.parent()?.join(specifier))?
    } else {
        (package.name() == Some(specifier) && !is_mapped).then(PathBuf::new)?
    };
    if path.as_os_str().is_empty() { inside(Path::new(package.entry()?)) } else { Some(path) }
}

/// Whether no file of the tree has its first name, with whatever extension.
fn is_outside_git(project: &Project, path: &Path) -> bool {
    let top = |path: &Path| {
        path.iter().next().and_then(|it| Path::new(it).file_stem()).map(ToOwned::to_owned)
    };
    !path.starts_with("node_modules") && project.files().all(|file| top(file) != top(path))
}
