//! The phrases by which a language's errors show their cause.

use crate::base::words::Phrases;

pub struct ErrorSigns {
    /// The test never got as far as running.
    pub does_not_load: Phrases,
    /// The test ran, whatever else its output says.
    pub has_run: Phrases,
    /// A file is written for one module system and loaded by another.
    pub wrong_module_system: Phrases,
    /// A name is missing, which a bug causes just as well as a rename does.
    pub lacks_a_name: Phrases,
    /// The name is missing from a built-in type, which no change can rename.
    pub built_in_types: Phrases,
    /// Starts a compiler's complaint.
    pub compiler_errors: Phrases,
    /// Only says that something did not load, and not what it lacks.
    pub summaries: Phrases,
    /// A function does not take the arguments of a call.
    pub wrong_arguments: Phrases,
    /// In lower case: a package or a tool is missing.
    pub not_installed: Phrases,
}

impl ErrorSigns {
    pub const NONE: Self = Self {
        does_not_load: Phrases(&[]),
        has_run: Phrases(&[]),
        wrong_module_system: Phrases(&[]),
        lacks_a_name: Phrases(&[]),
        built_in_types: Phrases(&[]),
        compiler_errors: Phrases(&[]),
        summaries: Phrases(&[]),
        wrong_arguments: Phrases(&[]),
        not_installed: Phrases(&[]),
    };
}
