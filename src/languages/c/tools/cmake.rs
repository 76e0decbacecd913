//! CMake: finding a project's tests, and configuring a tree as the checkout is configured.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::ctest::CTest;
use super::folder_name;
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::languages::checks::{Check, Project};
use crate::languages::declared::{self, Declared};
use crate::languages::manifest::read_plain;
use crate::languages::{BuildFolder, BuildSystem};
use crate::shell::wildcard::Patterns;

pub const CMAKE: BuildSystem = BuildSystem {
    manifest: "CMakeLists.txt",
    programs: Words("cmake ctest ninja"),
    configured_with,
    is_fetched,
    products_among_sources: Words("CMakeCache.txt CMakeFiles CTestTestfile.cmake"),
    rebuild,
};

const CONAN_FILES: Patterns =
    Patterns("conan* cmakedeps_* *-Target-*.cmake *-data.cmake *Targets.cmake *onfig*.cmake");
const ENABLES_TESTS: Phrases = Phrases(&["enable_testing(", "include(ctest)"]);
/// As `CALC_BUILD_TESTS`, but not `CALC_SLOW_TESTS`, which adds more of them.
const TEST_SWITCH: &str = r"(?:\w*(?:BUILD|ENABLE|WITH)_?(?:UNIT_?)?|[a-z0-9]+_)TEST(?:S|ING)?";

pub fn detect(project: &Project, configured: &[BuildFolder]) -> Option<Check> {
    let lists = project.read(CMAKE.manifest)?;
    let squeezed = |text: &str| text.to_lowercase().replace([' ', '\t'], "");
    let is_script = |file: &&Path| {
        file.ends_with(CMAKE.manifest) || file.extension().is_some_and(|it| it == "cmake")
    };
    // CTest finds tests only if the top folder's own scripts turn them on.
    let mut scripts = project
        .files()
        .filter(is_script)
        .filter(|file| !file.ends_with(CMAKE.manifest) || file.iter().count() == 1);
    let enables =
        |file| project.read(file).is_some_and(|it| ENABLES_TESTS.found_in(&squeezed(&it)));
    if !squeezed(&lists).contains("project(") || !scripts.any(enables) {
        return None;
    }
    let with_tests = configured.iter().find(|it| it.real.join("CTestTestfile.cmake").is_file());
    let folder = folder_name(project, with_tests.or(configured.first()).map(|it| &*it.folder));
    let options = if with_tests.is_some() {
        String::new()
    } else {
        test_options(&lists, &declared::in_project(project))
    };
    let command = format!(
        "cmake -B {folder}{options} && cmake --build {folder} && \
        ctest --test-dir {folder} --output-on-failure"
    );
    Some(Check::detected(&CTest, project.folder, command))
}

/// Turns on the switches for tests that are not on by default: the options, the variables that are
/// only asked about, and those that the project's own lines turn on.
fn test_options(lists: &str, lines: &[Declared]) -> String {
    let names = |text: &str, before: &str, after: &str| -> Vec<String> {
        let pattern = Regex::new(&format!("(?im){before}({TEST_SWITCH}){after}")).expect("tested");
        pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
    };
    let mut settled = names(lists, r"^\s*option\s*\(\s*", r"\s[^\n]*\bON\s*\)\s*$");
    let mut switches = names(lists, r"^\s*option\s*\(\s*", r"\s");
    switches.retain(|name| !settled.contains(name));
    // CTest's own is on by default.
    settled.extend(
        names(lists, r"^\s*set\s*\(\s*", r"\s").into_iter().chain(["BUILD_TESTING".into()]),
    );
    let asked = names(lists, r"^\s*if\s*\(\s*", r"\s*\)");
    let declared =
        lines.iter().flat_map(|it| names(&it.line, r"\s-D\s?", r"(?::BOOL)?=(?:1|ON|TRUE|YES)\b"));
    for name in asked.into_iter().chain(declared) {
        if !settled.contains(&name) && !switches.contains(&name) {
            switches.push(name);
        }
    }
    let turns_off = |name: &str| name.split('_').any(|it| Words("NO DISABLE SKIP").contains(it));
    switches.retain(|name| !turns_off(name));
    switches.into_iter().flat_map(|it| [" -D".into(), it, "=ON".into()]).collect()
}

/// Each is a name, a type and a value.
fn entries(cache: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    cache.lines().filter(|line| !line.starts_with(['#', '/', '"'])).filter_map(|line| {
        let (key, value) = line.split_once('=')?;
        let (name, kind) = key.rsplit_once(':')?;
        // A value that ends in a space is quoted.
        let unquoted = value.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
        Some((name, kind, unquoted.unwrap_or(value)))
    })
}

fn configured_with(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let cache = read_plain(&folder.join("CMakeCache.txt"))?;
    let path = |wanted| entries(&cache).find(|it| it.0 == wanted).map(|it| PathBuf::from(it.2));
    path("CMAKE_HOME_DIRECTORY").zip(path("CMAKE_CACHEFILE_DIR"))
}

/// By `FetchContent`, CPM, vcpkg or Conan.
fn is_fetched(path: &Path) -> bool {
    let mut parts = path.iter().filter_map(|part| part.to_str());
    match (parts.next().unwrap_or_default(), parts.next()) {
        ("_deps", inside) => inside.is_none_or(|name| name.ends_with("-src")),
        ("cmake", inside) => inside.is_none_or(|name| name.starts_with("CPM")),
        ("vcpkg_installed" | "generators", _) => true,
        (name, _) => CONAN_FILES.matches(name),
    }
}

fn rebuild(folder: &BuildFolder, root: &Path, line: &str) -> Vec<Vec<String>> {
    let in_tree = |path: &Path| root.join(path).to_string_lossy().into_owned();
    let built_in = in_tree(&folder.folder);
    let mut configure = ["cmake", "-Wno-dev", "-S", &in_tree(&folder.source), "-B", &built_in]
        .map(String::from)
        .to_vec();
    let cache = read_plain(&folder.real.join("CMakeCache.txt")).unwrap_or_default();
    for (name, kind, value) in entries(&cache) {
        if name == "CMAKE_GENERATOR" {
            configure.push(format!("-G{value}"));
        } else if !matches!(kind, "INTERNAL" | "STATIC") && !value.ends_with("-NOTFOUND") {
            configure.push(format!("-D{name}:{kind}={}", folder.moved(value, root)));
        }
    }
    for fetched in files::children(&folder.real.join("_deps")) {
        let Some(name) = files::name(&fetched).strip_suffix("-src") else { continue };
        let variable = format!("FETCHCONTENT_SOURCE_DIR_{}", name.to_uppercase());
        if !entries(&cache).any(|(name, _, value)| name == variable && !value.is_empty()) {
            configure.push(format!("-D{variable}={built_in}/_deps/{name}-src"));
        }
    }
    // The `test` target builds nothing.
    if line.contains("cmake --build") && line.contains("ctest") {
        return vec![configure];
    }
    vec![configure, vec!["cmake".into(), "--build".into(), built_in]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_switches_of_the_ordinary_tests_are_turned_on() {
        let lists = "option(CALC_BUILD_TESTS \"Build them\" OFF)\noption(CALC_TEST \"\" ${TOP})\n\
            option(BUILD_TESTING \"\" ON)\noption(CALC_SLOW_TESTS \"\" OFF)\noption(NO_TESTS \"\")";
        assert_eq!(test_options(lists, &[]), " -DCALC_BUILD_TESTS=ON -DCALC_TEST=ON");
        let asked = "if(ENABLE_TESTS)\nif(BUILD_TESTING)\nset(HAS_TESTS 0)\nif(HAS_TESTS)";
        assert_eq!(test_options(asked, &[]), " -DENABLE_TESTS=ON");
    }
}
