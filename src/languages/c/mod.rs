//! C and C++, which share their headers and their build tools.

mod syntax;
mod tools;

use super::UserFolder::{Cache, Home};
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Toolchain};
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static C: Language = Language {
    project: ProjectFiles {
        manifests: Words("CMakeLists.txt meson.build"),
        test_lists: Words("CMakeLists.txt meson.build"),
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
        programs: Words("cc c++ cmake meson"),
        folder_variables: Words("VCPKG_ROOT"),
        caches: &[(Home, Words(".ccache .conan2/p")), (Cache, Words("ccache"))],
        cache_variables: Words("CCACHE_DIR"),
        ..Toolchain::NONE
    },
    installed: Installed {
        build_systems: &[tools::cmake::CMAKE, tools::meson::MESON],
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    dialect: Some(&syntax::DIALECT),
    ..Language::named("C and C++", "c h cc cpp cxx hh hpp")
};
