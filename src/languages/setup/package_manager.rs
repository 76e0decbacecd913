//! What a language's set-up does that data cannot say.

use std::collections::BTreeSet;
use std::path::Path;

use super::package::{Package, PackageSource};
use super::preparation::Preparation;
use super::probe::Probe;
use crate::base::env::Vars;
use crate::languages::Files;
use crate::languages::checks::Project;

/// The purpose of a step that installs a capsule's packages.
pub const RESTORE: &str = "get every captured version";

/// Nothing here may run a program of the checkout's: it is untrusted.
pub trait PackageManager: Sync {
    /// Whether a tree with no manifest is a project all the same.
    fn needs_no_manifest(&self, _tree: &dyn Files) -> bool {
        false
    }

    /// Sets the variables by which a `Probe` finds the version that a tree asks for, and fetches
    /// none.
    fn pin_version(&self, _tree: &dyn Files, _vars: &mut Vars) {}

    /// That of the machine's own toolchain. `None` if it is not installed.
    fn version(&self, probe: &Probe) -> Option<String>;

    fn version_in_use(&self, _project: &Project, probe: &Probe) -> Option<String> {
        self.version(probe)
    }

    /// What a project has in its checkout.
    fn installed(&self, project: &Project, probe: &Probe) -> Vec<Package>;

    /// Where the language has one environment, adds the steps that make it.
    fn create_environment(&self, _plan: &mut Preparation, _version: Option<&str>, _probe: &Probe) {}

    /// The shell line that installs what a project declares. `None` if that is nothing.
    fn install_command(
        &self,
        plan: &mut Preparation,
        tree: &dyn Files,
        folder: &Path,
    ) -> Option<String>;

    /// Adds the steps that install what a capsule holds.
    fn restore(&self, plan: &mut Preparation, tree: &dyn Files, captured: Captured);

    /// The packages that a file of the tree names. `None` if it is no file of this language's.
    fn declared_in(&self, _tree: &dyn Files, _path: &Path) -> Option<Vec<String>> {
        None
    }

    /// The words of one of the `variable_files` that may ask for a package, outside its lists of
    /// dependencies.
    fn wanted_in(&self, _file_name: &str, _text: &str) -> Vec<String> {
        Vec::new()
    }

    fn is_declared(&self, name: &str, declarations: Declarations) -> bool {
        declarations.packages.contains(name)
    }

    /// The package that an installer's argument names.
    fn package_name(&self, argument: &str) -> String {
        without_version(argument).to_owned()
    }

    /// Whether an installer takes an argument with a `/` in it for a path.
    fn takes_bare_paths(&self) -> bool {
        false
    }
}

/// One project of a capsule.
#[derive(Clone, Copy)]
pub struct Captured<'a> {
    pub folder: &'a Path,
    pub packages: &'a [Package],
}

impl Captured<'_> {
    /// A line for each package that an index can give, with `separator` before its version. Those
    /// that nothing can give are noted.
    pub fn pins(self, plan: &mut Preparation, separator: &str) -> String {
        let mut pins = String::new();
        for package in self.packages {
            let Package { name, version, source } = package;
            match source {
                Some(PackageSource::Folder(_)) => {}
                None if package.is_plain() => pins += &format!("{name}{separator}{version}\n"),
                _ => plan.caveats.push(format!(
                    "{name} {version} did not come from an index, so it cannot be had and is \
                    left out"
                )),
            }
        }
        pins
    }

    /// A file of the tree is part of what is being tested, so the versions that it pins win.
    pub fn defer_to(self, plan: &mut Preparation, file: &Path, pinned: &[Package]) {
        if pinned != self.packages {
            let file = file.display();
            plan.caveats
                .push(format!("{file} differs from the capsule, and its versions are used"));
        }
    }
}

/// What a repository says that it needs.
#[derive(Clone, Copy)]
pub struct Declarations<'a> {
    /// By `declared_in`.
    pub packages: &'a BTreeSet<String>,
    /// Of the files that set a machine up.
    pub words: &'a BTreeSet<String>,
}

/// The name in `name@1`, `name=1`, `@scope/name@1` or `channel::name>1`.
pub fn without_version(argument: &str) -> &str {
    let argument = argument.rsplit("::").next().unwrap_or(argument);
    let mut marks = argument.match_indices(['@', '=', '<', '>']).map(|(index, _)| index);
    &argument[..marks.find(|&index| index > 0).unwrap_or(argument.len())]
}

/// What could be a package's name in a script or in settings, outside their comments.
pub fn script_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for code in text.lines().filter_map(|line| line.split('#').next()) {
        for word in code.split(|c: char| !c.is_alphanumeric() && !"-_./+@".contains(c)) {
            // An `@` that does not begin a scope begins a version.
            match word.rsplit_once('@') {
                Some((name, _)) if !name.is_empty() => words.push(name.to_owned()),
                _ => words.push(word.to_owned()),
            }
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
