//! Rust.

mod doctest;
mod manifest;
mod setup;
mod syntax;
pub mod tools;

use std::path::{Path, PathBuf};

use super::UserFolder::{Cache, Home};
use super::{
    CodePattern, Generated, Installed, Language, Outputs, ProjectFiles, Sources, TestNames,
    ToolHome, Toolchain,
};
use crate::base::env::Env;
use crate::base::files;
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static RUST: Language = Language {
    sources: Sources {
        test_names: TestNames {
            whole: Words("tests"),
            ..TestNames::ending(Suffixes("_test _tests"))
        },
        module_extensions: Words("rs"),
        harness_files: Words("nextest.toml"),
        suppressions: Phrases(&["#[allow(", "#![allow("]),
        test_detection: Phrases(&["cfg!(test)"]),
        always_equal: Some(CodePattern {
            holds: "fn eq(",
            regex: r"fn eq\([^)]*\) -> bool \{\s*true\s*\}",
        }),
        doc_examples: Some(doctest::EXAMPLES),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words("Cargo.toml"),
        lock_files: Words(setup::LOCK_FILE),
        tool_settings: Words(".cargo/config.toml"),
        incremental_builds: Words("Cargo.toml"),
        looked_up: Words("rust-toolchain rust-toolchain.toml .cargo/config.toml"),
        never_redacted: Words("Cargo.toml"),
        always_committed: Patterns("cargo.toml"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        installed: Words("target"),
        always: Outputs::files("*.rlib"),
        ..Generated::NONE
    },
    toolchain: Toolchain {
        programs: Words("cargo rustc"),
        version_files,
        folders: &[(Home, Words(".rustup"))],
        folder_variables: Words("RUSTUP_HOME"),
        caches: &[(Home, Words(".cargo")), (Cache, Words("sccache"))],
        cache_variables: Words("CARGO_HOME CARGO_TARGET_DIR SCCACHE_DIR"),
        // Cargo rebuilds every dependency if its home seems to have moved.
        fixed_home: Some(ToolHome {
            variable: "CARGO_HOME",
            default: ".cargo",
            settings: "config.toml",
        }),
        downloads: Words(".cargo/registry"),
        credentials: Words(".cargo/credentials .cargo/credentials.toml"),
        credential_stores: Patterns(".cargo/credentials*"),
        movable_credentials,
        offline: &[("CARGO_NET_OFFLINE", "true")],
        inherited: Prefixes("RUSTUP_"),
        destinations: &[("CARGO_HOME", "cargo")],
        program_folders: Words("cargo/bin"),
        ..Toolchain::NONE
    },
    installed: Installed {
        writable_markers: Words(".rustc_info.json"),
        is_rebuilt,
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    manifests: Some(&manifest::CargoToml),
    dialect: Some(&syntax::Rust),
    setup: Some(&setup::SETUP),
    ..Language::named("Rust", "rs")
};

/// The compiler's own cache in `target`, and no other folder of that name.
fn is_rebuilt(path: &Path) -> bool {
    path.ends_with("incremental") && path.with_file_name(".fingerprint").is_dir()
}

fn version_files(env: &Env) -> Vec<PathBuf> {
    let rustup = env.folder("RUSTUP_HOME", ".rustup");
    let toolchains = files::children(&rustup.join("toolchains"));
    let mut paths: Vec<_> = toolchains.iter().map(|folder| folder.join("bin/rustc")).collect();
    paths.push(rustup.join("settings.toml"));
    paths.push(manifest::user_config(env));
    paths
}

fn movable_credentials(env: &Env) -> Vec<PathBuf> {
    let cargo = env.folder("CARGO_HOME", ".cargo");
    vec![cargo.join("credentials"), cargo.join("credentials.toml")]
}
