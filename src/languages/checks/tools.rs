//! What we know of a language's tools.

use super::{Check, ErrorSigns, Launch, Project, Purpose, Runner};
use crate::base::words::{Prefixes, Words};
use crate::languages::commands::Programs;
use crate::languages::declared::Declarations;
use crate::shell::wildcard::Patterns;

pub struct Tools {
    /// Files that mark a project's folder, as the language's manifests do.
    pub other_project_files: Words,
    /// Whether a project's commands also take care of the projects inside its folder.
    pub encloses: fn(&Project) -> bool,
    /// Whether a Makefile's target comes first. It may do more, and the runner is read through it.
    pub yields_to_make: bool,
    /// A project's checks for one purpose. Where no project has any, it is also asked about the
    /// repository's root, whatever that holds.
    pub detect: fn(&Project, Purpose) -> Vec<Check>,
    /// The names of the files that its runners collect, by which we notice a suite that no check
    /// runs. `Sources::test_names` is wider, since a helper belongs to the tests but is no suite.
    pub test_files: Patterns,
    pub runners: &'static [&'static dyn Runner],
    pub declared: Declarations,
    /// Sets the variables that any check needs which may start these tools.
    pub prepare: fn(&mut Launch),
    /// Rewrites a line of several commands, so that each runner in it reports all of its tests.
    pub instrument_line: fn(&str) -> String,
    pub programs: Programs,
    /// The files that say how strict its linters and type checkers are.
    pub linter_settings: Prefixes,
    pub errors: ErrorSigns,
}

impl Tools {
    pub const NONE: Self = Self {
        other_project_files: Words(""),
        encloses: |_| true,
        yields_to_make: false,
        detect: |_, _| Vec::new(),
        test_files: Patterns(""),
        runners: &[],
        declared: Declarations::NONE,
        prepare: |_| {},
        instrument_line: str::to_owned,
        programs: Programs::NONE,
        linter_settings: Prefixes(""),
        errors: ErrorSigns::NONE,
    };
}
