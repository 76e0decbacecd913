//! Cargo and its subcommands.

pub mod libtest;
pub mod nextest;
mod runners;

use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::checks::{Check, Control, ErrorSigns, Launch, Project, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::languages::declared::Declarations;
use crate::shell::wildcard::Patterns;
use runners::{CargoTest, Nextest};

pub static TOOLS: Tools = Tools {
    detect,
    runners: &[&CargoTest, &Nextest],
    declared: Declarations {
        tool_variables: Patterns(
            "CARGO_* RUSTFLAGS RUSTDOCFLAGS RUSTC* RUSTUP_* RUST_BACKTRACE RUST_LOG \
            NEXTEST_* SCCACHE_* MIRIFLAGS INSTA_* LLVM_PROFILE_FILE",
        ),
        unless_chosen: Some("not(feature"),
        ..Declarations::NONE
    },
    prepare,
    instrument_line: runners::without_fail_fast,
    programs: Programs {
        test: Words("nextest"),
        lint: Words("clippy rustfmt"),
        toolchains: Words("cargo"),
        subcommands: &[("cargo check", Some(Purpose::Build))],
        other_names: &[("cargo clippy", &["clippy"]), ("cargo fmt", &["rustfmt", "fmt"])],
        ..Programs::NONE
    },
    linter_settings: Prefixes("clippy.toml .clippy.toml"),
    errors: ErrorSigns {
        has_run: Phrases(&["panicked at"]),
        does_not_load: Phrases(&["could not compile"]),
        compiler_errors: Phrases(&["error[E"]),
        summaries: Phrases(&["could not compile"]),
        not_installed: Phrases(&["no such command"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

/// Cargo cannot work in a folder that is read-only.
fn prepare(launch: &mut Launch) {
    if !launch.overlays {
        launch.remove("CARGO_TARGET_DIR");
    }
}

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let Some(manifest) = project.read("Cargo.toml") else { return Vec::new() };
    let scope = scope(&manifest);
    let commands = match purpose {
        Purpose::Test => return tests(project, scope),
        Purpose::Lint => {
            vec![format!("cargo clippy{scope} -- -D warnings"), "cargo fmt --all --check".into()]
        }
        Purpose::Build => vec![format!("cargo build{scope}")],
        Purpose::Types => vec![format!("cargo check{scope}")],
    };
    commands.into_iter().map(|command| Check::plain(purpose, project.folder, command)).collect()
}

fn tests(project: &Project, scope: &str) -> Vec<Check> {
    let command = |verb: &str| format!("cargo {verb}{scope} --no-fail-fast");
    if !uses_nextest(project) {
        return vec![Check::detected(&CargoTest, project.folder, command("test"))];
    }
    let mut checks = vec![Check::detected(&Nextest, project.folder, command("nextest run"))];
    // nextest does not run a library's doc tests.
    let is_workspace = !scope.is_empty();
    if project.has("src/lib.rs")
        || (is_workspace && project.files().any(|path| path.ends_with("src/lib.rs")))
    {
        let doc_tests = Check::plain(Purpose::Test, project.folder, command("test --doc"));
        checks.push(doc_tests.run_by(&CargoTest, Control::Options));
    }
    checks
}

fn uses_nextest(project: &Project) -> bool {
    let is_installed = project.env.which("cargo-nextest").is_some()
        || project.env.folder("CARGO_HOME", ".cargo").join("bin/cargo-nextest").exists();
    is_installed && project.has(".config/nextest.toml")
}

/// The option that makes cargo take in the whole project.
fn scope(manifest: &str) -> &'static str {
    let has_line = |start| manifest.lines().any(|line| line.trim_start().starts_with(start));
    if has_line("[workspace") && !has_line("default-members") { " --workspace" } else { "" }
}
