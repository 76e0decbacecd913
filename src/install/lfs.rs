//! Git LFS adds its `pre-push` hook to a repository on first use, and cannot while ours is in the
//! way. Without that hook, a push succeeds and uploads nothing.

use std::path::Path;

use super::plan::{EXECUTABLE, File, Plan, is_writable};
use super::site::{Site, is_repositorys_hooks, top_of};
use crate::base::error::Result;
use crate::git::{GlobalConfig, Repo};

/// A form that Git LFS knows as its own, and brings up to date.
const HOOK: &str = "#!/bin/sh\ngit lfs pre-push \"$@\"\n";

/// For an installation whose first version left that hook out.
pub const ADVICE: &str = "A repository that you last used under an earlier git-vow may lack the \
    hook of Git LFS.\nBefore you next push large files from one, run this in it: git lfs install";

/// Gives a repository that has large files the hook, if it would have none once `plan` is applied.
/// `earlier` is the hooks path that the user's installation replaced.
pub fn keep_uploading(
    repo: &Repo,
    site: &Site,
    earlier: Option<&str>,
    plan: &mut Plan,
) -> Result<()> {
    if !repo.common_dir().join("lfs/objects").is_dir() || site.env.which("git-lfs").is_none() {
        return Ok(());
    }
    let root = top_of(repo);
    let user = Site::user(site.env)?;
    let mut folder = repo.common_dir().join("hooks");
    for path in repo.hooks_paths()? {
        if Path::new(&path).starts_with(&user.folder) {
            if let Some(earlier) = earlier {
                folder = root.join(GlobalConfig(site.env).expanded(earlier));
            }
        } else if !is_repositorys_hooks(&path) {
            folder = root.join(if path.is_empty() { "/dev/null" } else { &path });
        }
    }
    let hook = folder.join("pre-push");
    let has_place = folder.is_dir() || folder.starts_with(repo.common_dir());
    if has_place && is_writable(&hook) && plan.file(&hook)?.is_none() {
        let file = File { content: HOOK.into(), mode: EXECUTABLE };
        plan.put(&hook, Some(file), "Git LFS's hook, which uploads large files")?;
    }
    Ok(())
}
