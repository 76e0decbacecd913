//! Where a path really leads, and which checkout holds it. Both are told by looking, with no child
//! process. Paths are absolute, and need not exist.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The path without links, `.` or `..`. A link to a file that does not exist yet is followed, as a
/// write would follow it.
pub fn resolve(path: &Path) -> PathBuf {
    Resolver::default().resolve(path)
}

/// As [`resolve`], but if the path itself names a link, it still does.
pub fn resolve_parent(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => resolve(path),
    }
}

/// A relative path without `.` and `..`, by its text alone. `None` if it leaves its folder.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::CurDir => {}
            Component::ParentDir if inside.pop() => {}
            _ => return None,
        }
    }
    Some(inside)
}

/// Resolves many paths, and looks at the folders that they share only once.
#[derive(Default)]
pub struct Resolver {
    link_targets: HashMap<OsString, Option<PathBuf>>,
}

impl Resolver {
    pub fn resolve(&mut self, path: &Path) -> PathBuf {
        let mut resolved = PathBuf::new();
        let mut links_left = MAX_LINKS;
        self.descend(&mut resolved, path, &mut links_left);
        resolved
    }

    fn descend(&mut self, resolved: &mut PathBuf, path: &Path, links_left: &mut usize) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => {
                    resolved.pop();
                }
                Component::RootDir | Component::Prefix(_) => resolved.push(component),
                Component::Normal(name) => {
                    resolved.push(name);
                    if *links_left > 0
                        && let Some(target) = self.link_target(resolved)
                    {
                        *links_left -= 1;
                        resolved.pop();
                        self.descend(resolved, &target, links_left);
                    }
                }
            }
        }
    }

    fn link_target(&mut self, path: &Path) -> Option<PathBuf> {
        self.link_targets.entry(path.into()).or_insert_with(|| path.read_link().ok()).clone()
    }
}

/// The root of the nearest checkout at or above a path, spelled as the path spells it.
pub fn checkout_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| git_dir_at(folder).is_some())
}

/// The git folder of the checkout whose root this is. As git does, it passes over a `.git` that is
/// no repository, such as a sandbox's empty placeholder.
pub fn git_dir_at(root: &Path) -> Option<PathBuf> {
    let dot_git = root.join(".git");
    let git_dir = if dot_git.metadata().ok()?.is_file() {
        root.join(read_from(&dot_git, "gitdir:")?)
    } else {
        dot_git
    };
    git_dir.join("HEAD").symlink_metadata().is_ok().then_some(git_dir)
}

/// For the root of a linked worktree, that of the checkout which holds their git folder.
pub fn main_checkout(root: &Path) -> Option<PathBuf> {
    let git_dir = git_dir_at(root)?;
    let shared = resolve(&git_dir.join(read_from(&git_dir.join("commondir"), "")?));
    if shared.ends_with(".git") { shared.parent().map(Path::to_owned) } else { None }
}

/// The path that follows `label` in one of git's one-line files.
pub fn read_from(file: &Path, label: &str) -> Option<PathBuf> {
    let line = fs::read(file).ok()?;
    Some(from_bytes(line.strip_prefix(label.as_bytes())?.trim()))
}

pub fn from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn links_are_followed_whether_or_not_the_file_exists() {
        let project = Project::new(
            "mkdir -p real/deep; ln -s real/deep link; ln -s ../missing real/deep/dangling
            ln -s \"$PWD/link\" absolute",
        );
        let root = &project.env.cwd;
        let mut resolver = Resolver::default();
        for (given, real) in [
            ("link/./new/file", "real/deep/new/file"),
            ("link/../file", "real/file"),
            ("absolute/dangling", "real/missing"),
            ("missing/../link", "real/deep"),
        ] {
            assert_eq!(resolve(&root.join(given)), root.join(real), "{given}");
            assert_eq!(resolver.resolve(&root.join(given)), root.join(real), "{given}");
        }
    }

    #[test]
    fn a_circle_of_links_ends() {
        let project = Project::new("ln -s circle circle");
        let path = project.env.cwd.join("circle/file");
        assert_eq!(resolve(&path), path);
    }

    #[test]
    fn resolving_the_parent_leaves_a_last_link_alone() {
        let project = Project::new("mkdir real; ln -s real link; ln -s other real/last");
        let root = &project.env.cwd;
        assert_eq!(resolve_parent(&root.join("link/last")), root.join("real/last"));
        assert_eq!(resolve_parent(&root.join("link/..")), *root);
    }

    #[test]
    fn the_root_of_a_checkout_is_the_one_that_git_finds() {
        let project = Project::new("");
        project.sh("mkdir -p plain placeholder/.git; git init -q nested
            git worktree add -q --detach linked");
        for folder in ["plain", "placeholder", "nested", "linked"] {
            let found = project.sh(&format!("git -C {folder} rev-parse --show-toplevel"));
            let file = project.env.cwd.join(folder).join("new/file");
            assert_eq!(checkout_root(&file), Some(Path::new(found.trim())), "{folder}");
        }
        let git_dir = git_dir_at(&project.env.cwd.join("linked"));
        assert_eq!(git_dir, Some(project.env.cwd.join(".git/worktrees/linked")));
        assert_eq!(git_dir_at(&project.env.cwd.join("plain")), None);
    }
}
