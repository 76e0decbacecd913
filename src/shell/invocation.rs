//! One command of a script.

use std::path::PathBuf;

use super::{Word, Write};
use crate::base::text;

/// The variables by which git finds the user's config.
pub const GIT_CONFIG_PLACES: [&str; 4] =
    ["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"];

/// One program with its arguments, after expansion and with wrappers such as `sudo` taken off.
/// In a followed script, a redirection to a file is an invocation of `>`, and one from a file of `<`.
#[derive(Debug, Default)]
pub struct Invocation {
    /// Without its folder.
    pub program: String,
    /// In a followed script, the program's file if it is named by a path.
    pub file: Option<PathBuf>,
    /// In a followed script, its file if a shell is given that to read.
    pub shell_file: Option<PathBuf>,
    pub args: Vec<Word>,
    /// Where it works, which for git follows `-C`. `None` after a `cd` to an unknown place.
    pub cwd: Option<PathBuf>,
    /// Whether its failure would not show in the script's exit status, as before `| tail`.
    pub status_hidden: bool,
    /// The names of the variables set for it alone, as by `A=1 program` or `env A=1 program`.
    pub assigned: Vec<String>,
    /// The variables that the script hands to it, and git's `-c` keys in lower case.
    pub settings: Vec<(String, Word)>,
    /// The text that it is fed.
    pub input: Option<Word>,
    /// Whether what it prints goes to a pipe, a file, a substitution or a calling program.
    pub output_is_used: bool,
    pub writes: Vec<Write>,
    /// Whether it runs on another machine or in a container.
    pub remote: bool,
    /// Whether it works in a repository that the script itself has created.
    pub in_new_repository: bool,
    /// Whether it stands in a script file or a task that was there before.
    pub in_file: bool,
    /// Whether its arguments are another command, which is an invocation too.
    pub starts_others: bool,
    /// Whether it was only found among the arguments of a program that may not be a wrapper.
    pub is_guessed: bool,
    /// The same for the commands of one `a && b`, of which each runs only if those before succeed.
    pub chain: Option<usize>,
    /// Whether it runs only if something before it fails, or in one branch of an `if` or a `case`.
    pub is_alternative: bool,
    /// Whether it runs a program that cannot be seen beforehand.
    pub runs: Option<Unseen>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unseen {
    Download,
    /// What another program pipes in.
    Generated,
}

impl Invocation {
    /// As one would type it.
    pub fn line(&self) -> String {
        let mut words = vec![self.program.clone()];
        words.extend(self.args.iter().map(|arg| text::shell_word(&arg.shown())));
        words.join(" ")
    }

    /// The program and its arguments.
    pub fn words(&self) -> Vec<&str> {
        [self.program.as_str()].into_iter().chain(self.args.iter().map(Word::as_str)).collect()
    }

    /// The first argument, which for git is always the subcommand.
    pub fn subcommand(&self) -> &str {
        self.args.first().map_or("", Word::as_str)
    }

    /// `None` for any other program than git.
    pub fn git_subcommand(&self) -> Option<&str> {
        (self.program == "git").then(|| self.subcommand())
    }

    /// The path that a word names, seen from where it works.
    pub fn path_of(&self, word: &Word) -> Option<PathBuf> {
        word.path(self.cwd.as_deref())
    }

    /// The name in `git switch -c NAME` or `git checkout -b NAME`, which start it at `HEAD`.
    pub fn new_branch(&self) -> Option<&str> {
        if self.program != "git" || self.is_alternative || !self.args.iter().all(Word::is_known) {
            return None;
        }
        let mut words: Vec<_> = self.args.iter().map(Word::as_str).collect();
        words.retain(|word| !matches!(*word, "-q" | "--quiet"));
        match words[..] {
            ["switch", "-c" | "-qc", name] | ["checkout", "-b" | "-qb", name] => Some(name),
            _ => None,
        }
    }

    pub fn setting(&self, name: &str) -> Option<&Word> {
        self.settings.iter().rfind(|(given, _)| given == name).map(|(_, value)| value)
    }
}
