//! PHP's tools.

mod phpunit;

use crate::base::words::{Phrases, Words};
use crate::languages::checks::{ErrorSigns, Tools};
use crate::languages::commands::Programs;
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    other_project_files: phpunit::SETTINGS,
    detect: phpunit::detect,
    test_files: Patterns("*Test.php"),
    runners: &[&phpunit::PhpUnit],
    programs: Programs {
        test: Words("phpunit"),
        lint: Words("phpcs"),
        types: Words("phpstan"),
        package_managers: Words("composer"),
        launchers: Words("php"),
        ..Programs::NONE
    },
    errors: ErrorSigns {
        does_not_load: Phrases(&["PHP Parse error", "ParseError: ", "Failed opening required"]),
        lacks_a_name: Phrases(&["Call to undefined ", "Error: Class \""]),
        wrong_arguments: Phrases(&["ArgumentCountError", "Unknown named parameter"]),
        not_installed: Phrases(&["autoload.php): failed to open", "cannot open bootstrap script"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};
