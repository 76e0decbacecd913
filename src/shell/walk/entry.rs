//! The ways to read a script.

use std::path::Path;

use crate::base::env::Env;
use crate::shell::script::ReadFile;
use crate::shell::state::Walker;
use crate::shell::{FollowOptions, Script};

impl Script {
    /// The commands as they are written, without a look at any file.
    pub fn read(text: &str, cwd: &Path, env: &Env) -> Self {
        Walker::new(cwd, env, None).finish(text)
    }

    /// Also what those commands start in turn, through scripts, tasks, aliases, other languages
    /// and other machines; and what each of them writes.
    pub fn follow(text: &str, cwd: &Path, env: &Env, guide: FollowOptions) -> Self {
        Walker::new(cwd, env, Some(guide)).finish(text)
    }

    /// As `follow`, among these files in place of those on disk, and with no word from git.
    pub fn follow_in(text: &str, cwd: &Path, env: &Env, files: ReadFile) -> Self {
        let guide = FollowOptions {
            wrappers: &[],
            git_alias: &|_, _| None,
            git_branch: &|_| None,
            is_agent: |_| false,
            is_regenerated: |_| false,
        };
        Walker { files: Some(files), ..Walker::new(cwd, env, Some(guide)) }.finish(text)
    }

    /// As `follow`, and also finds the programs that rules name behind wrappers that we do not know.
    pub fn follow_ruled(
        text: &str,
        cwd: &Path,
        env: &Env,
        guide: FollowOptions,
        is_ruled: fn(&str) -> bool,
    ) -> Self {
        Walker { is_ruled, ..Walker::new(cwd, env, Some(guide)) }.finish(text)
    }
}
