//! Languages of which we know only names: enough to understand a message or a session, and to say
//! that their tests were left out.

use super::UserFolder::{Cache, Home};
use super::checks::Tools;
use super::commands::Programs;
use super::{Generated, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static OTHERS: &[Language] = &[
    Language {
        sources: Sources {
            test_folders: Words("t xt"),
            test_extensions: Words("t"),
            ..Sources::NONE
        },
        toolchain: Toolchain { folders: &[(Home, Words("perl5"))], ..Toolchain::NONE },
        tools: &Tools {
            programs: Programs { test: Words("prove"), ..Programs::NONE },
            ..Tools::NONE
        },
        ..Language::named("Perl", "pl pm")
    },
    Language {
        project: ProjectFiles {
            manifests: Words("pubspec.yaml"),
            unread_dependencies: Suffixes("pubspec.yaml"),
            ..ProjectFiles::NONE
        },
        generated: Generated { rebuilt: Words(".dart_tool"), ..Generated::NONE },
        toolchain: Toolchain {
            signs: Words("bin/cache"),
            caches: &[(Home, Words(".pub-cache/hosted"))],
            ..Toolchain::NONE
        },
        tools: &Tools {
            programs: Programs { package_managers: Words("dart flutter"), ..Programs::NONE },
            ..Tools::NONE
        },
        ..Language::named("Dart", "dart")
    },
    Language {
        sources: Sources { test_names: TestNames::OF_CLASSES, ..Sources::NONE },
        project: ProjectFiles { unread_dependencies: Suffixes("build.sbt"), ..ProjectFiles::NONE },
        generated: Generated { always: Outputs::folders(".bloop .metals"), ..Generated::NONE },
        toolchain: Toolchain {
            caches: &[(Home, Words(".ivy2/cache .sbt/boot")), (Cache, Words("coursier"))],
            ..Toolchain::NONE
        },
        tools: &Tools {
            programs: Programs { task_runners: Words("sbt"), ..Programs::NONE },
            ..Tools::NONE
        },
        ..Language::named("Scala", "scala")
    },
    Language {
        project: ProjectFiles { manifests: Words("build.zig.zon"), ..ProjectFiles::NONE },
        toolchain: Toolchain { caches: &[(Cache, Words("zig"))], ..Toolchain::NONE },
        tools: &Tools {
            programs: Programs { hosts: Words("zig"), ..Programs::NONE },
            ..Tools::NONE
        },
        ..Language::named("Zig", "zig")
    },
    Language {
        project: ProjectFiles {
            manifest_suffixes: Suffixes(".fsproj"),
            unread_dependencies: Suffixes(".fsproj"),
            ..ProjectFiles::NONE
        },
        ..Language::named("F#", "fs")
    },
    Language {
        project: ProjectFiles {
            manifest_suffixes: Suffixes(".cabal"),
            unread_dependencies: Suffixes(".cabal"),
            path_settings: Words("cabal.project"),
            ..ProjectFiles::NONE
        },
        generated: Generated {
            always: Outputs { folders: Patterns(".stack-work"), files: Patterns("*.hi") },
            ..Generated::NONE
        },
        toolchain: Toolchain {
            folders: &[(Home, Words(".ghcup"))],
            caches: &[(
                Home,
                Words(".cabal/packages .cabal/store .stack/programs .stack/snapshots"),
            )],
            ..Toolchain::NONE
        },
        ..Language::named("Haskell", "hs")
    },
    Language {
        toolchain: Toolchain {
            folders: &[(Home, Words(".juliaup"))],
            caches: &[(Home, Words(".julia/artifacts .julia/compiled .julia/packages"))],
            ..Toolchain::NONE
        },
        ..Language::named("Julia", "jl")
    },
    Language {
        toolchain: Toolchain { folders: &[(Home, Words(".opam"))], ..Toolchain::NONE },
        ..Language::named("OCaml", "ml mli")
    },
    Language::named("Astro", "astro"),
    Language::named("Clojure", "clj"),
    Language::named("CUDA", "cu"),
    Language::named("Erlang", "erl"),
    Language::named("Groovy", "groovy"),
    Language::named("Lua", "lua"),
    Language::named("Nim", "nim"),
    Language::named("Objective-C", "m mm"),
    Language::named("PowerShell", "ps1"),
    Language::named("Protocol Buffers", "proto"),
    Language::named("R", "r"),
    Language::named("Solidity", "sol"),
    Language::named("SQL", "sql"),
    Language::named("Svelte", "svelte"),
    Language::named("Vue", "vue"),
];
