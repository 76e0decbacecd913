//! From shell text to the commands that it would really run. Nothing here runs anything.

mod expand;
mod launchers;
mod options;
mod walk;

use std::path::{Component, Path, PathBuf};

use crate::env::Env;
pub use options::{Arguments, Grammar};

/// Longer scripts are unreadable: parsing them would take longer than a hook may.
const MAX_SCRIPT_BYTES: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Script {
    pub invocations: Vec<Invocation>,
    /// Stretches of text that may run something, though we cannot tell what.
    pub unreadable: Vec<String>,
    /// Whether words added at the end would be further arguments of its only command.
    pub is_one_command: bool,
    /// The names of the variables that it exports.
    pub exported: Vec<String>,
    /// The commands that run text from elsewhere: `eval`, `source`, `sh FILE` and `$PROGRAM`.
    pub indirect: Vec<String>,
}

/// A change to a file or a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// Absolute. It may hold wildcards, and a mark for each part that only a run would tell.
    pub path: PathBuf,
    pub change: Change,
    /// Whether all that is beneath the path changes too.
    pub recursive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Edit,
    Replace,
    Remove,
    MoveAway,
    Mode,
}

impl Write {
    /// Whether it may change this file or folder, or something in the folder.
    pub fn touches(&self, path: &Path) -> bool {
        self.path.starts_with(path) || (self.recursive && path.starts_with(&self.path))
    }
}

impl Script {
    pub fn read(text: &str, cwd: &Path, env: &Env) -> Self {
        walk::Walker::new(cwd, env).finish(text)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.invocations.iter().flat_map(|it| &it.writes)
    }

    pub fn only_reads(&self) -> bool {
        false
    }
}

/// One program with its arguments, after expansion and with wrappers such as `sudo` taken off.
#[derive(Debug)]
pub struct Invocation {
    /// Without its folder.
    pub program: String,
    pub args: Vec<Word>,
    /// Where it works, which for git follows `-C`. `None` after a `cd` to an unknown place.
    pub cwd: Option<PathBuf>,
    /// Whether its failure would not show in the script's exit status, as before `| tail`.
    pub status_hidden: bool,
    /// The names of the variables set for it alone, as by `A=1 program` or `env A=1 program`.
    pub assigned: Vec<String>,
    pub writes: Vec<Write>,
}

/// An expanded word, with a mark in place of each part whose value only a run would tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word(String);

impl Word {
    /// Stands for a value such as a command's output.
    const UNKNOWN: char = '\u{fffd}';
    /// Stands for a variable that neither the script nor our environment sets.
    const UNSET: char = '\u{fffc}';

    fn unknown() -> Self {
        Self(Self::UNKNOWN.into())
    }

    /// The text, marks included.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_known(&self) -> bool {
        !self.0.contains([Self::UNKNOWN, Self::UNSET])
    }

    /// The path named, with `.` and `..` resolved. An unset variable is empty, as in the shell.
    pub fn path(&self, cwd: Option<&Path>) -> Option<PathBuf> {
        let text = self.0.replace(Self::UNSET, "");
        if text.is_empty() || text.contains(Self::UNKNOWN) {
            return None;
        }
        let start = if text.starts_with('/') { Path::new("/") } else { cwd? };
        let mut path = start.to_owned();
        for component in Path::new(&text).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                Component::Normal(name) => path.push(name),
                _ => {}
            }
        }
        Some(path)
    }
}

#[cfg(test)]
mod tests;
