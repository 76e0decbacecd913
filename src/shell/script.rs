//! What a script is read as.

use std::path::Path;

use super::{Invocation, Write};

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

/// The text of the file at a path, if there is one.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// What following a script needs from the layers above.
#[derive(Clone, Copy)]
pub struct FollowOptions<'a> {
    /// The leading words of further commands that run the rest of their arguments.
    pub wrappers: &'a [String],
    /// What a git alias stands for in a folder.
    pub git_alias: &'a dyn Fn(&Path, &str) -> Option<String>,
    /// The branch that is checked out in a folder.
    pub git_branch: &'a dyn Fn(&Path) -> Option<String>,
    /// Whether a program is a coding agent's client, whose arguments are a prompt.
    pub is_agent: fn(&str) -> bool,
    /// Whether a path passes through a folder that tools fill and can fill again.
    pub is_regenerated: fn(&Path) -> bool,
}

impl Script {
    /// What a followed script changes on this machine.
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.invocations.iter().flat_map(|command| &command.writes).filter(|it| !it.remote)
    }

    /// Whether a followed script surely changes no file.
    pub fn only_reads(&self) -> bool {
        self.unreadable.is_empty() && self.invocations.iter().all(Invocation::only_reads)
    }
}
