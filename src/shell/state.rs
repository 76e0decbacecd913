//! All that is known while a script is visited.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use shuck_ast::Stmt;

use super::script::{FollowOptions, ReadFile, Script};
use super::word::Word;
use crate::base::env::Env;

/// No longer script is read.
pub const MAX_SCRIPT_BYTES: usize = 1 << 20;

pub struct Walker<'a> {
    pub env: &'a Env,
    /// The text being visited.
    pub source: Rc<str>,
    /// Whether that text mentions `pipefail`.
    pub has_pipefail: bool,
    pub scope: ShellScope,
    pub script: Script,
    /// Present when the script is followed, and not only read.
    pub guide: Option<FollowOptions<'a>>,
    /// Where it reads files from, if not from the disk.
    pub files: Option<ReadFile<'a>>,
    /// Whether a rule names this program.
    pub is_ruled: fn(&str) -> bool,
    pub trail: ScriptHistory,
    pub effort: LimitsUsed,
}

impl<'a> Walker<'a> {
    pub fn new(cwd: &Path, env: &'a Env, guide: Option<FollowOptions<'a>>) -> Self {
        Self {
            env,
            source: "".into(),
            has_pipefail: false,
            scope: ShellScope { cwd: Some(cwd.to_owned()), ..ShellScope::default() },
            script: Script::default(),
            guide,
            files: None,
            is_ruled: |program| program == "git",
            trail: ScriptHistory { start: cwd.to_owned(), ..ScriptHistory::default() },
            effort: LimitsUsed::default(),
        }
    }

    pub fn follows(&self) -> bool {
        self.guide.is_some()
    }

    pub fn is_agent(&self, program: &str) -> bool {
        self.guide.is_some_and(|guide| (guide.is_agent)(program))
    }

    pub fn is_regenerated(&self, path: &Path) -> bool {
        self.guide.is_some_and(|guide| (guide.is_regenerated)(path))
    }

    /// What a command prints counts only where the script is followed.
    pub fn if_followed(&self, printed: Option<Word>) -> Option<Word> {
        if self.follows() { printed } else { None }
    }

    /// The path that a word names, seen from the working folder.
    pub fn path_of(&self, word: &Word) -> Option<PathBuf> {
        word.path(self.scope.cwd.as_deref())
    }
}

/// Variables, each with a value.
pub type ShellVariables = Vec<(String, Word)>;
/// Variables with the values to give back to them, where `None` is no value.
pub type Shadowed = Vec<(String, Option<Word>)>;

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
pub struct ShellScope {
    pub cwd: Option<PathBuf>,
    /// Where it works instead, had another branch been taken or a `cd` failed.
    pub other_cwd: Option<PathBuf>,
    pub folder_stack: Vec<Option<PathBuf>>,
    pub variables: HashMap<String, Word>,
    /// What a variable holds instead, had another branch been taken.
    pub other_values: ShellVariables,
    /// What `local` hides until its function returns.
    pub shadowed: Shadowed,
    pub aliases: HashMap<String, Word>,
    /// `$1` and on, where they are known.
    pub parameters: Option<Vec<Word>>,
    /// A sourced file may have set any variable.
    pub sourced: bool,
    /// The variables set for the command being visited alone.
    pub assigned: Vec<String>,
    /// Those of `GIT_CONFIG_PLACES` that `env` keeps from the command being visited.
    pub withheld: Vec<&'static str>,
    /// What is piped into the loop or group being visited.
    pub input: Option<Word>,
    /// The scripts that run when this shell ends.
    pub traps: Vec<Word>,
    /// What `git -c` hands down.
    pub git_settings: Vec<(String, Word)>,
    pub machine: Machine,
    /// Each with the text that defines it.
    pub functions: HashMap<String, (Rc<str>, Rc<Stmt>)>,
}

/// Where a command runs.
#[derive(Clone, Default)]
pub enum Machine {
    #[default]
    This,
    Remote,
    /// A container that was running before.
    Container,
    /// A new container. Only its mounts outlast it.
    NewContainer(Vec<Mount>),
}

impl Machine {
    pub fn is_this_one(&self) -> bool {
        matches!(self, Self::This)
    }
}

#[derive(Clone)]
pub struct Mount {
    pub inside: PathBuf,
    /// The folder of ours that it is. `None` for a named volume.
    pub outside: Option<PathBuf>,
}

/// What the script has done so far, in any subshell.
#[derive(Default)]
pub struct ScriptHistory {
    /// The folder that it started in.
    pub start: PathBuf,
    /// The text of the files that it wrote.
    pub written: HashMap<PathBuf, Word>,
    pub git_aliases: HashMap<String, String>,
    /// The symlinks that it has made, each with where it leads.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// The folders that it has made repositories of, and that did not exist before.
    pub new_repositories: Vec<PathBuf>,
    /// The script files and tasks being followed, so that one that calls itself ends.
    pub open: Vec<Followed>,
    pub bytes_read: usize,
    /// What its questions for the current branch were taken to print.
    pub told_branches: Vec<String>,
    /// Whether anything reads what the current command prints.
    pub output_is_used: bool,
}

/// Something that was there before the script, and that it runs.
#[derive(PartialEq)]
pub enum Followed {
    File(PathBuf),
    /// A package's script or a recipe.
    Task {
        folder: Option<PathBuf>,
        name: String,
    },
}

impl ScriptHistory {
    pub fn has_created(&self, folder: &Path) -> bool {
        self.new_repositories.iter().any(|root| folder.starts_with(root))
    }

    /// Whether the path is git's own, in a repository that the script has created.
    pub fn is_in_new_git_folder(&self, path: &Path) -> bool {
        self.new_repositories.iter().any(|root| path.starts_with(root.join(".git")))
    }

    pub fn is_in_file(&self) -> bool {
        !self.open.is_empty()
    }

    /// Where a path leads. A link at its end is followed only if the path was given with a `/`.
    pub fn through_links(&self, path: PathBuf, ends_in_slash: bool) -> PathBuf {
        for (link, target) in self.links.iter().rev() {
            if let Ok(rest) = path.strip_prefix(link)
                && (ends_in_slash || path != *link)
            {
                return target.iter().chain(rest).collect();
            }
        }
        path
    }
}

/// How much of the limits a script has used.
#[derive(Default)]
pub struct LimitsUsed {
    pub depth: usize,
    pub steps: usize,
    /// The texts that have been called unreadable whole.
    pub given_up: Vec<Rc<str>>,
}
