//! Where a check's command came from.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A person wrote it for us, in an option, a setting or a promise.
    Given,
    /// An agent ran the tests in this way.
    Session,
    /// This file of the tree runs them in this way.
    Declared(PathBuf),
    Detected,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Given => f.write_str("from verify.commands.test"),
            Self::Session => f.write_str("as a session ran it"),
            Self::Declared(file) => write!(f, "from {}", file.display()),
            Self::Detected => f.write_str("detected"),
        }
    }
}
