//! The build tools of C and C++.

pub mod cmake;
mod ctest;
mod googletest;
pub mod meson;

use std::path::Path;

use crate::base::text;
use crate::base::words::{Phrases, Words};
use crate::languages::BuildSystem;
use crate::languages::checks::{Check, ErrorSigns, Launch, Project, Purpose, Tools, operand};
use crate::languages::commands::Programs;

const BUILD_FAILURES: Phrases = Phrases(&[
    ".dir/build.make:",
    "ninja: build stopped",
    "Could not rebuild",
    "Configuring incomplete, errors occurred",
]);

pub static TOOLS: Tools = Tools {
    detect,
    runners: &[&ctest::CTest, &meson::Meson],
    prepare,
    programs: Programs {
        test: Words("ctest"),
        lint: Words("clang-format clang-tidy"),
        build: Words("ninja"),
        package_managers: Words("meson"),
        hosts: Words("cmake"),
        subcommands: &[("meson setup", None)],
        ..Programs::NONE
    },
    errors: ErrorSigns {
        does_not_load: BUILD_FAILURES,
        summaries: BUILD_FAILURES,
        compiler_errors: Phrases(&["undefined reference to", "not declared in", "undeclared"]),
        wrong_arguments: Phrases(&["arguments to function", "no matching function for call"]),
        not_installed: Phrases(&["could not find a package configuration file", " (missing: "]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

/// Where a project has both build systems, the one that the user has configured comes first.
fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    if purpose != Purpose::Test {
        return Vec::new();
    }
    let folders = |system: &BuildSystem| {
        let mut own = Vec::new();
        if project.has(system.manifest) {
            own = system.folders_in(project.checkout);
            own.retain(|it| it.source == project.folder && it.folder.starts_with(project.folder));
        }
        own
    };
    let (of_cmake, of_meson) = (folders(&cmake::CMAKE), folders(&meson::MESON));
    // Deeper down, one that nobody has configured is a copy of some library.
    if project.folder.iter().count() > 1 && of_cmake.is_empty() && of_meson.is_empty() {
        return Vec::new();
    }
    let mut checks = [cmake::detect(project, &of_cmake), meson::detect(project, &of_meson)];
    if of_cmake.is_empty() && !of_meson.is_empty() {
        checks.reverse();
    }
    checks.into_iter().flatten().take(1).collect()
}

fn prepare(launch: &mut Launch) {
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    launch.vars.entry("CMAKE_BUILD_PARALLEL_LEVEL".into()).or_insert(processors.to_string().into());
}

/// The folder to build in, from the project's: the configured one, or a name that its sources lack.
fn folder_name(project: &Project, configured: Option<&Path>) -> String {
    let name = match configured.and_then(|it| it.strip_prefix(project.folder).ok()?.to_str()) {
        Some("") => ".",
        Some(name) => name,
        None if project.files().any(|file| file.starts_with("build")) => "_build",
        None => "build",
    };
    text::shell_word(&operand(name))
}
