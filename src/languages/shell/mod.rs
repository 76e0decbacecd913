//! Shell scripts.

use super::checks::Tools;
use super::commands::Programs;
use super::{Language, Sources, Toolchain};
use crate::base::words::Words;

pub static SHELL: Language = Language {
    sources: Sources { test_extensions: Words("bats"), ..Sources::NONE },
    toolchain: Toolchain { programs: Words("sh"), ..Toolchain::NONE },
    tools: &Tools {
        programs: Programs {
            test: Words("bats"),
            lint: Words("shellcheck"),
            hosts: Words("bash sh"),
            ..Programs::NONE
        },
        ..Tools::NONE
    },
    ..Language::named("Shell", "sh bash zsh")
};
