//! What a language's folder fills in.

use super::checks::Tools;
use super::data::{Generated, ProjectFiles, Sources, Toolchain};
use super::installed::Installed;
use super::manifest::Manifests;
use super::setup::Setup;
use super::syntax::Dialect;
use crate::base::words::Words;

/// The extensions of files that have to be built before a test can run.
pub(super) const COMPILED: Words =
    Words("rs go c h cc cpp cxx hpp m mm java kt scala cs fs swift zig hs ml ex erl dart");

pub struct Language {
    /// As people write it.
    pub name: &'static str,
    /// Of its source files.
    pub extensions: Words,
    pub sources: Sources,
    pub project: ProjectFiles,
    pub generated: Generated,
    pub toolchain: Toolchain,
    pub installed: Installed,
    pub tools: &'static Tools,
    /// Without it, a change to its dependencies cannot be judged.
    pub manifests: Option<&'static dyn Manifests>,
    /// Without it, its code and tests are run but not read.
    pub dialect: Option<&'static dyn Dialect>,
    /// Without it, only a recipe can build it a clean environment.
    pub setup: Option<&'static Setup>,
}

impl Language {
    /// One of which we know nothing more.
    pub const fn named(name: &'static str, extensions: &'static str) -> Self {
        Self {
            name,
            extensions: Words(extensions),
            sources: Sources::NONE,
            project: ProjectFiles::NONE,
            generated: Generated::NONE,
            toolchain: Toolchain::NONE,
            installed: Installed::NONE,
            tools: &Tools::NONE,
            manifests: None,
            dialect: None,
            setup: None,
        }
    }

    pub fn is_compiled(&self) -> bool {
        self.extensions.iter().any(|extension| COMPILED.contains(extension))
    }

    pub fn has_runners(&self) -> bool {
        !self.tools.runners.is_empty()
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Language {}

impl std::fmt::Debug for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
