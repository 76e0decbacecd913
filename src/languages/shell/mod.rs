//! Shell scripts.

mod tools;

use super::{Language, Sources, Toolchain};
use crate::base::words::Words;

pub static SHELL: Language = Language {
    sources: Sources { test_extensions: Words("bats"), ..Sources::NONE },
    toolchain: Toolchain { programs: Words("sh"), ..Toolchain::NONE },
    tools: &tools::TOOLS,
    ..Language::named("Shell", "sh bash zsh")
};
