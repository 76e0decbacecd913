//! A project's or a session's line, followed through the tree's scripts and task files.

use std::path::{Path, PathBuf};

use super::{Origin, Project};
use crate::base::env::{Env, Vars};
use crate::languages::declared::{Declared, ROOT};
use crate::shell::Script;

pub(super) struct Source {
    pub origin: Origin,
    pub job: String,
    pub folder: PathBuf,
    pub line: String,
    pub script: Script,
}

impl Source {
    pub fn all(lines: &[Declared], root: &Project) -> Vec<Self> {
        let follow = |it: &Declared| Self {
            origin: it.origin.clone(),
            job: it.job.clone(),
            folder: it.folder.clone(),
            line: it.line.clone(),
            script: Self::follow(&it.line, &it.folder, root),
        };
        lines.iter().map(follow).collect()
    }

    pub fn is_in_the_job_of(&self, other: &Self) -> bool {
        self.origin == other.origin && self.job == other.job
    }

    /// `folder` is where the line starts, from the repository's root.
    pub fn follow(line: &str, folder: &Path, root: &Project) -> Script {
        // This machine's variables are none of the project's word.
        let env = Env { vars: Vars::new(), ..root.env.clone() };
        let read = |path: &Path| root.tree.read(path.strip_prefix(ROOT).ok()?);
        Script::follow_in(line, Path::new(ROOT).join(folder).components().as_path(), &env, &read)
    }
}
