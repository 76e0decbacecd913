//! How a replay gets what a language's tools have installed or built in the checkout.

use std::io;
use std::path::{Path, PathBuf};

use super::build_system::BuildSystem;
use super::imported::ImportedPackages;
use crate::base::env::{Env, Vars};
use crate::base::words::Words;

pub struct Installed {
    /// Files that mark an environment. Its scripts name it by its path, so a copy does not work.
    pub environment_markers: Words,
    /// Files that mark a folder of no use while it is read-only, and quicker to copy than to build.
    pub writable_markers: Words,
    /// Whether a folder is always copied, since its tools write their reports there, and what is
    /// written to an overlay is lost.
    pub holds_reports: fn(&Path) -> bool,
    /// Whether a path is one that every replay must build afresh.
    pub is_rebuilt: fn(&Path) -> bool,
    /// The tools whose folders a replay configures and builds again.
    pub build_systems: &'static [BuildSystem],
    pub package_folder: Option<PackageFolder>,
    pub imported: Option<ImportedPackages>,
    /// Where its installed packages lie, given the checkout and its ignored paths.
    pub packages: fn(&Path, &[PathBuf], &Env) -> Vec<PathBuf>,
    /// Sets the variables that lead its tools to the replay's tree.
    pub redirect: fn(&Placement, &mut Vars),
}

impl Installed {
    pub const NONE: Self = Self {
        environment_markers: Words(""),
        writable_markers: Words(""),
        holds_reports: |_| false,
        is_rebuilt: |_| false,
        build_systems: &[],
        package_folder: None,
        imported: None,
        packages: |_, _, _| Vec::new(),
        redirect: |_, _| {},
    };
}

/// A folder in a project that holds nothing but packages.
pub struct PackageFolder {
    pub name: &'static str,
    /// The file beside it that lists them.
    pub manifest: &'static str,
    /// The packages that fail unless they can write in it.
    pub writers: Words,
    /// What tools write in it as they run.
    pub caches: Words,
    /// Shows it at another path, where nothing can be mounted.
    pub link: fn(&Path, &Path) -> io::Result<()>,
}

/// Where a replay's tree lies.
pub struct Placement<'a> {
    pub checkout: &'a Path,
    pub ignored: &'a [PathBuf],
    pub env: &'a Env,
    /// Its path, if it uses the checkout's installations and cannot lie where the checkout does.
    pub moved_to: Option<&'a Path>,
}
