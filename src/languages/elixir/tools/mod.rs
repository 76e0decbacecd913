//! Elixir's tools.

mod exunit;

use crate::base::words::{Phrases, Words};
use crate::languages::checks::{ErrorSigns, Tools};
use crate::languages::commands::Programs;
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    encloses: |project| project.read("mix.exs").is_some_and(|it| it.contains("apps_path")),
    detect: exunit::detect,
    test_files: Patterns("*_test.exs"),
    runners: &[&exunit::ExUnit],
    // Its lock listens on a port, and nothing else builds in a replay's tree.
    prepare: |launch| launch.set("MIX_OS_CONCURRENCY_LOCK", "0"),
    instrument_line: exunit::with_formatter,
    programs: Programs { package_managers: Words("mix"), ..Programs::NONE },
    errors: ErrorSigns {
        does_not_load: Phrases(&["== Compilation error in file"]),
        summaries: Phrases(&["== Compilation error in file"]),
        compiler_errors: Phrases(&["(CompileError)"]),
        lacks_a_name: Phrases(&["(UndefinedFunctionError)"]),
        not_installed: Phrases(&["run \"mix deps.get\"", "could not find hex"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};
