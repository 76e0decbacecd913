//! Finding a repository: by looking in the plain cases, and by asking git in all others.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Repo;
use super::output::line_path;
use super::program::Git;
use super::repo::Cache;
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::paths;
use crate::base::words::Words;

/// With one of these set, git does not just walk up to the nearest `.git`.
const STEERING_VARIABLES: Words =
    Words("GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_CEILING_DIRECTORIES");
/// A hook reads the few trees above an edited file several times over.
const OBJECT_CACHE_BYTES: usize = 1 << 20;

impl Repo {
    /// The repository that git would use here, `GIT_DIR` and all.
    pub fn current(env: &Env) -> Result<Self> {
        Self::by_looking(env).map_or_else(|| Self::ask_git(env, Git::inheriting), Ok)
    }

    /// The repository that holds `folder`, whatever a calling hook's variables point at.
    pub fn containing(folder: &Path, env: &Env) -> Result<Self> {
        let env = Env { cwd: env.cwd.join(folder).canonicalize().reading(folder)?, ..env.clone() };
        Self::by_looking(&env).map_or_else(|| Self::ask_git(&env, Git::new), Ok)
    }

    /// A checkout of the user's own, laid out as `git init` or `git worktree add` leaves it.
    fn by_looking(env: &Env) -> Option<Self> {
        if STEERING_VARIABLES.iter().any(|name| env.var_os(name).is_some()) {
            return None;
        }
        let cwd = env.cwd.canonicalize().ok()?;
        let root = paths::checkout_root(&cwd)?;
        // On the way up, git may stop at a folder with a `HEAD`, or at a `.git` that is damaged.
        let mut below_root = cwd.ancestors().take_while(|folder| *folder != root);
        if below_root.any(|folder| folder.join("HEAD").exists() || folder.join(".git").exists()) {
            return None;
        }
        let git_dir = paths::git_dir_at(root)?.canonicalize().ok()?;
        let user = rustix::process::geteuid().as_raw();
        let is_own = |path: &Path| path.metadata().is_ok_and(|it| it.uid() == user);
        let device = |path: &Path| path.metadata().ok().map(|it| it.dev());
        if !is_own(root) || !is_own(&git_dir) || device(root) != device(&cwd) {
            return None;
        }
        let repo = Self::at(env, git_dir, Some(root.to_owned())).ok()?;
        let is_bare = repo.own_switch("core.bare") == Some(true);
        let is_main = repo.git_dir == repo.common_dir;
        (!(is_bare && is_main) && repo.own_setting("core.worktree").is_none()).then_some(repo)
    }

    fn ask_git(env: &Env, git: fn(&Env) -> Git) -> Result<Self> {
        let mut located = git(env);
        located.args(["rev-parse", "--is-inside-work-tree", "--show-cdup", "--absolute-git-dir"]);
        let answer = located.attempt()?.map_err(|why| {
            Error::new(format!("{} is not in a git repository that can be used", env.cwd.display()))
                .because(why)
                .hint("change to a repository's folder, or make one here with: git init")
        })?;
        let (work_tree, git_dir) = match answer.splitn_str(3, "\n").collect::<Vec<_>>()[..] {
            [b"true", up, git_dir] => {
                let root = env.cwd.join(paths::from_bytes(up));
                (Some(root.canonicalize().reading(&root)?), line_path(git_dir))
            }
            _ => (None, line_path(&git(env).args(["rev-parse", "--absolute-git-dir"]).bytes()?)),
        };
        Self::at(env, git_dir, work_tree)
    }

    fn at(env: &Env, git_dir: PathBuf, work_tree: Option<PathBuf>) -> Result<Self> {
        let options = gix::open::Options::isolated().open_path_as_is(true);
        let mut objects = gix::open_opts(&git_dir, options).reading(&git_dir)?;
        objects.object_cache_size(OBJECT_CACHE_BYTES);
        let common_dir = objects.common_dir().canonicalize().reading(&git_dir)?;
        Ok(Self {
            stand_in: None,
            env: env.clone(),
            objects,
            git_dir,
            common_dir,
            work_tree,
            cache: Cache::default(),
        })
    }
}
