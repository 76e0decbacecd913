//! A tree's projects, by ecosystem.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

use crate::error::Result;
use crate::files;
use crate::git::{Oid, Repo};

/// A project inside one of these is a sample or someone else's.
const ASIDES: &str = "test tests testdata fixtures examples example samples docs doc vendor \
    third_party benches benchmarks fuzz templates node_modules";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ecosystem {
    Python,
    Node,
    Rust,
    Go,
}

impl Ecosystem {
    pub const ALL: [Self; 4] = [Self::Python, Self::Node, Self::Rust, Self::Go];

    fn manifests(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"],
            Self::Node => &["package.json"],
            Self::Rust => &["Cargo.toml"],
            Self::Go => &["go.mod"],
        }
    }

    /// Files that set a project apart from the one around it.
    fn own_locks(self) -> &'static [&'static str] {
        match self {
            Self::Python => &[],
            Self::Node => &["package-lock.json", "pnpm-lock.yaml", "yarn.lock"],
            Self::Rust => &["Cargo.lock"],
            Self::Go => &["go.mod"],
        }
    }
}

pub struct Layout<'a> {
    pub repo: &'a Repo,
    tree: Oid,
    pub paths: BTreeSet<PathBuf>,
}

impl<'a> Layout<'a> {
    pub fn of(repo: &'a Repo, tree: Oid) -> Result<Self> {
        Ok(Self { repo, tree, paths: repo.files(tree)?.into_iter().map(|it| it.path).collect() })
    }

    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.paths.contains(path.as_ref())
    }

    /// Empty if there is no such file.
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        self.repo.read_file(self.tree, path.as_ref()).ok().flatten().unwrap_or_default()
    }

    /// Empty if it does not parse: its own client says what is wrong with it, and says it better.
    pub fn toml(&self, path: impl AsRef<Path>) -> DocumentMut {
        self.read(path).parse().unwrap_or_default()
    }

    pub fn projects(&self, ecosystem: Ecosystem) -> Vec<&Path> {
        let is_aside = |folder: &Path| {
            folder.iter().any(|part| ASIDES.split_whitespace().any(|it| part == it))
        };
        let manifests =
            self.paths.iter().filter(|it| ecosystem.manifests().contains(&files::name(it)));
        let folders: BTreeSet<_> =
            manifests.filter_map(|it| it.parent()).filter(|it| !is_aside(it)).collect();
        let stands_alone = |folder: &&Path| {
            !folder.ancestors().skip(1).any(|outer| folders.contains(outer))
                || ecosystem.own_locks().iter().any(|lock| self.has(folder.join(lock)))
        };
        // A few scripts with their tests need no manifest.
        let is_python_test = |path: &PathBuf| {
            let stem = files::name(path).strip_suffix(".py").unwrap_or_default();
            stem.starts_with("test") || stem.ends_with("_test")
        };
        if ecosystem == Ecosystem::Python
            && folders.is_empty()
            && self.paths.iter().any(is_python_test)
        {
            return vec![Path::new("")];
        }
        folders.iter().copied().filter(stands_alone).collect()
    }
}
