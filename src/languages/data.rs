//! What can be said of a language in lists alone. Each `NONE` is the default, so that a language
//! states only what it has.
//!
//! Unless a field says otherwise, it is tried on every file of a tree, whatever its language.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::env::Env;
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

/// What its files are for, and what their text gives away.
pub struct Sources {
    /// Only for files with its own extensions.
    pub test_names: TestNames,
    /// Folders in which files with its own extensions are tests. Others may use such a name too.
    pub test_folders: Words,
    /// Folders that only its tests use, so that every file in one belongs to them. In lower case.
    pub reserved_test_folders: Words,
    /// Extensions that only its tests and their snapshots have.
    pub test_extensions: Words,
    /// Extensions that a test's name lacks where it gives the file as a module.
    pub module_extensions: Words,
    /// What its tests import to assert with, and so no helper of the project's own.
    pub test_frameworks: Words,
    /// Files that exist only to configure a test runner.
    pub harness_files: Words,
    pub harness_prefixes: Prefixes,
    /// Files that configure a test run, and other things too.
    pub run_settings: Prefixes,
    /// In a runner's settings, what leaves tests out.
    pub test_exclusions: Phrases,
    /// What silences a linter or a type checker.
    pub suppressions: Phrases,
    /// By these, code can tell that it is being tested.
    pub test_detection: Phrases,
    /// A comparison that finds a type equal to everything.
    pub always_equal: Option<CodePattern>,
    pub doc_examples: Option<DocExamples>,
}

impl Sources {
    pub const NONE: Self = Self {
        test_names: TestNames::USUAL,
        test_folders: Words(""),
        reserved_test_folders: Words(""),
        test_extensions: Words(""),
        module_extensions: Words(""),
        test_frameworks: Words(""),
        harness_files: Words(""),
        harness_prefixes: Prefixes(""),
        run_settings: Prefixes(""),
        test_exclusions: Phrases(&[]),
        suppressions: Phrases(&[]),
        test_detection: Phrases(&[]),
        always_equal: None,
        doc_examples: None,
    };
}

/// The names of files of tests, without their extension.
pub struct TestNames {
    pub whole: Words,
    pub prefixes: Prefixes,
    pub suffixes: Suffixes,
}

impl TestNames {
    pub const USUAL: Self = Self {
        whole: Words("test tests"),
        prefixes: Prefixes("test_"),
        suffixes: Suffixes("_test _tests -test .test .test-d .spec"),
    };

    /// Where a file is named for its class.
    pub const OF_CLASSES: Self = Self::ending(Suffixes("Test Tests"));

    pub const fn ending(suffixes: Suffixes) -> Self {
        Self { whole: Words(""), prefixes: Prefixes(""), suffixes }
    }

    pub fn matches(&self, stem: &str) -> bool {
        self.whole.contains(stem) || self.prefixes.matches(stem) || self.suffixes.matches(stem)
    }
}

pub struct CodePattern {
    /// Every match holds it, which spares most files the regular expression.
    pub holds: &'static str,
    pub regex: &'static str,
}

impl CodePattern {
    /// The bytes of each match.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        if !text.contains(self.holds) {
            return Vec::new();
        }
        let regex = regex_lite::Regex::new(self.regex).expect("tested");
        regex.find_iter(text).map(|found| found.range()).collect()
    }
}

/// Examples in documentation, which run as tests.
pub struct DocExamples {
    pub openings: Phrases,
    /// How a line of documentation starts, where it is a comment.
    pub comments: Prefixes,
    /// Whether each line is part of an example.
    pub mark: fn(&[&str]) -> Vec<bool>,
}

/// The files that make a folder a project, and that say what it depends on.
pub struct ProjectFiles {
    /// Each makes its folder a package.
    pub manifests: Words,
    pub manifest_suffixes: Suffixes,
    /// Each makes the source files beside it part of what a project ships.
    pub package_markers: Words,
    /// Those of them in which a test runner has a section.
    pub runner_manifests: Words,
    /// Build scripts that also say which tests run, and cannot be parted from the code.
    pub test_lists: Words,
    pub lock_files: Words,
    /// Lists of dependencies that we cannot read.
    pub unread_dependencies: Suffixes,
    /// These can name a package by its path, as a manifest can.
    pub path_settings: Words,
    /// Paths, from a project's folder, of settings that govern its builds and tests. They can too.
    pub tool_settings: Words,
    /// A package in one file.
    pub archives: Suffixes,
    /// A tool that reads one of these goes by the times of files, and opens none that it has built.
    pub incremental_builds: Words,
    /// What tools look for in every folder above the one that they work in.
    pub looked_up: Words,
    /// Without these a package does not load, and their digests can look like keys.
    pub never_redacted: Words,
    /// Files that are written to be committed, so that a secret in one is made up. In lower case.
    pub always_committed: Patterns,
}

impl ProjectFiles {
    pub const NONE: Self = Self {
        manifests: Words(""),
        manifest_suffixes: Suffixes(""),
        package_markers: Words(""),
        runner_manifests: Words(""),
        test_lists: Words(""),
        lock_files: Words(""),
        unread_dependencies: Suffixes(""),
        path_settings: Words(""),
        tool_settings: Words(""),
        archives: Suffixes(""),
        incremental_builds: Words(""),
        looked_up: Words(""),
        never_redacted: Words(""),
        always_committed: Patterns(""),
    };

    pub fn is_manifest(&self, name: &str) -> bool {
        self.manifests.contains(name) || self.manifest_suffixes.matches(name)
    }
}

/// What its tools leave in a project.
pub struct Generated {
    /// Folders that never hold anyone's work, so that snapshots leave them out.
    pub folders: Words,
    /// Files that mark a folder as such a one.
    pub markers: Words,
    /// Files that mark a folder as a tool's, though a build may run among the sources.
    pub build_markers: Words,
    /// Folders that hold what others have published, and much of it.
    pub installed: Words,
    /// Folders that its tools can fill again, so that the gate lets them go by their name alone.
    pub rebuilt: Words,
    /// The same, for the end of a folder's or a file's name.
    pub rebuilt_suffixes: Suffixes,
    /// Caches that a replay must not get, since a tool could trust what is stale in them.
    pub stale_caches: Words,
    /// What a run writes that changes no later result.
    pub by_products: Prefixes,
    /// Temporary folders that have the same name on every machine.
    pub temporary_folders: Prefixes,
    /// Programs that pass over a file that they have seen before, without opening it.
    pub caching_programs: Words,
    /// What is a tool's wherever it lies.
    pub always: Outputs,
    /// What is a tool's where git ignores it. Elsewhere a project may keep sources by such a name.
    pub if_ignored: Outputs,
}

impl Generated {
    pub const NONE: Self = Self {
        folders: Words(""),
        markers: Words(""),
        build_markers: Words(""),
        installed: Words(""),
        rebuilt: Words(""),
        rebuilt_suffixes: Suffixes(""),
        stale_caches: Words(""),
        by_products: Prefixes(""),
        temporary_folders: Prefixes(""),
        caching_programs: Words(""),
        always: Outputs::NONE,
        if_ignored: Outputs::NONE,
    };
}

/// For names in lower case.
pub struct Outputs {
    pub folders: Patterns,
    pub files: Patterns,
}

impl Outputs {
    pub const NONE: Self = Self::folders("");

    pub const fn folders(wildcards: &'static str) -> Self {
        Self { folders: Patterns(wildcards), files: Patterns("") }
    }

    pub const fn files(wildcards: &'static str) -> Self {
        Self { folders: Patterns(""), files: Patterns(wildcards) }
    }
}

/// A folder in the user's home that many programs share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserFolder {
    Home,
    /// `~/.local`.
    Local,
    /// `~/Library`, on macOS.
    Library,
    /// XDG's four, or what stands for them on macOS.
    Config,
    Data,
    State,
    Cache,
}

/// Variables, each with a value.
pub type Variables = &'static [(&'static str, &'static str)];

/// Where its tools live on a machine, and what steers them.
pub struct Toolchain {
    /// A new version of one of these may change a result.
    pub programs: Words,
    /// So may a change to one of these files, which choose or configure a version.
    pub version_files: fn(&Env) -> Vec<PathBuf>,
    /// Only an installation of it holds one of these.
    pub signs: Words,
    /// Those that a checkout may use, given its path and its ignored paths.
    pub installations: fn(&Path, &[PathBuf], &Env) -> Vec<Installation>,
    /// The one around a program that a command names by its path.
    pub installation_of: fn(&Path) -> Option<Installation>,

    /// A replay may read these.
    pub folders: &'static [(UserFolder, Words)],
    pub folder_variables: Words,
    /// From the home folder. It may read those entries of them that show one of the `signs`.
    pub version_folders: Words,
    /// Variables that list folders of the user's own code.
    pub code_variables: Words,
    /// A replay may write to these, and what it writes is thrown away.
    pub caches: &'static [(UserFolder, Words)],
    /// Entries of the cache folder that hold programs or data, which a run needs as they are.
    pub needed_caches: Words,
    pub cache_variables: Words,
    /// Variables that name a folder of which only one entry is a cache, each with that entry.
    pub cache_entries: Variables,
    /// A folder that must keep its path where a replay gets a home folder of its own.
    pub fixed_home: Option<ToolHome>,
    /// From the home folder. They hold nothing that a tool cannot fetch again.
    pub downloads: Words,
    /// From the home folder. A replay never sees them.
    pub credentials: Words,
    /// Those of them that hold nothing else, so that the gate asks about them unread.
    pub credential_stores: Patterns,
    pub credential_variables: Words,
    /// From the home folder. A replay sees only those lines of them that are plainly no login.
    pub settings_with_logins: Words,
    /// Those that lie in a folder which a variable can move.
    pub movable_credentials: fn(&Env) -> Vec<PathBuf>,
    /// Without these, its tools wait for the network before they use what they already have.
    pub offline: Variables,

    /// The variables that a clean environment inherits, since they say where the toolchain is.
    pub inherited: Prefixes,
    /// Those that a clean environment sets.
    pub clean_settings: Variables,
    /// Variables that make its clients install into a clean environment, each with a folder there.
    pub destinations: Variables,
    /// Where that puts their programs.
    pub program_folders: Words,
}

impl Toolchain {
    pub const NONE: Self = Self {
        programs: Words(""),
        version_files: |_| Vec::new(),
        signs: Words(""),
        installations: |_, _, _| Vec::new(),
        installation_of: |_| None,
        folders: &[],
        folder_variables: Words(""),
        version_folders: Words(""),
        code_variables: Words(""),
        caches: &[],
        needed_caches: Words(""),
        cache_variables: Words(""),
        cache_entries: &[],
        fixed_home: None,
        downloads: Words(""),
        credentials: Words(""),
        credential_stores: Patterns(""),
        credential_variables: Words(""),
        settings_with_logins: Words(""),
        movable_credentials: |_| Vec::new(),
        offline: &[],
        inherited: Prefixes(""),
        clean_settings: &[],
        destinations: &[],
        program_folders: Words(""),
    };

    pub fn folders_in(&self, folder: UserFolder) -> impl Iterator<Item = &'static str> + use<> {
        entries_in(self.folders, folder)
    }

    pub fn caches_in(&self, folder: UserFolder) -> impl Iterator<Item = &'static str> + use<> {
        entries_in(self.caches, folder)
    }
}

/// A tool's own folder.
pub struct ToolHome {
    pub variable: &'static str,
    /// From the home folder.
    pub default: &'static str,
    /// The file in it that the tool must be able to read.
    pub settings: &'static str,
}

/// Installed packages, with what they need from elsewhere.
#[derive(Default)]
pub struct Installation {
    /// `None` for the machine's own, which a replay sees anyway.
    pub folder: Option<PathBuf>,
    pub programs: Vec<PathBuf>,
    /// Folders of code that are installed where they lie.
    pub packages: Vec<PathBuf>,
}

fn entries_in(
    rows: &'static [(UserFolder, Words)],
    wanted: UserFolder,
) -> impl Iterator<Item = &'static str> {
    rows.iter().filter(move |(folder, _)| *folder == wanted).flat_map(|(_, entries)| entries.iter())
}
