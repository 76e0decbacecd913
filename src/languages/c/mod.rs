//! C and C++, which share their headers and their build tools.

use super::UserFolder::{Cache, Home};
use super::checks::Tools;
use super::commands::Programs;
use super::{Generated, Language, Outputs, ProjectFiles, Toolchain};
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static C: Language = Language {
    project: ProjectFiles {
        manifests: Words("CMakeLists.txt"),
        unread_dependencies: Suffixes("conanfile.txt conanfile.py vcpkg.json"),
        incremental_builds: Words("CMakeLists.txt build.ninja"),
        always_committed: Patterns("cmakelists.txt"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        build_markers: Words("CMakeCache.txt build.ninja"),
        always: Outputs {
            folders: Patterns(".cxx"),
            files: Patterns("*.o *.lo *.la *.gch *.gcda *.gcno *.gcov"),
        },
        if_ignored: Outputs {
            folders: Patterns("cmake-build-*"),
            files: Patterns("*.d compile_commands.json config.status"),
        },
        ..Generated::NONE
    },
    toolchain: Toolchain {
        programs: Words("cc"),
        caches: &[(Home, Words(".ccache")), (Cache, Words("ccache"))],
        cache_variables: Words("CCACHE_DIR"),
        ..Toolchain::NONE
    },
    tools: &Tools {
        programs: Programs {
            test: Words("ctest"),
            lint: Words("clang-format clang-tidy"),
            build: Words("ninja"),
            hosts: Words("cmake"),
            ..Programs::NONE
        },
        ..Tools::NONE
    },
    ..Language::named("C and C++", "c h cc cpp cxx hh hpp")
};
