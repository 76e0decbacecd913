//! Ruby's tools.

mod bundler;
mod minitest;
mod report;
mod rspec;

use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::checks::{Check, ErrorSigns, Project, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    other_project_files: Words("gems.rb .rspec"),
    // Each looks only in a folder of the project that it runs in.
    encloses: |_| false,
    detect,
    yields_to_make: true,
    test_files: Patterns("*_spec.rb *_test.rb"),
    runners: &[&rspec::RSpec, &minitest::Minitest],
    programs: Programs {
        test: Words("rspec minitest"),
        lint: Words("rubocop"),
        types: Words("srb"),
        task_runners: Words("rake"),
        package_managers: Words("rails"),
        launchers: Words("bundle"),
        ..Programs::NONE
    },
    linter_settings: Prefixes(".rubocop"),
    errors: ErrorSigns {
        does_not_load: Phrases(&["An error occurred while loading", "cannot load such file"]),
        lacks_a_name: Phrases(&["undefined method", "uninitialized constant"]),
        built_in_types: Phrases(&["for nil"]),
        summaries: Phrases(&["An error occurred while loading"]),
        wrong_arguments: Phrases(&[
            "wrong number of arguments",
            "unknown keyword",
            "missing keyword",
        ]),
        not_installed: Phrases(&["cannot load such file", "gemnotfound", "could not find gem"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    if purpose != Purpose::Test {
        return Vec::new();
    }
    rspec::detect(project).into_iter().chain(minitest::detect(project)).collect()
}
