//! The variables that a project or a session gives its tests.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages;
use crate::languages::declared::{ROOT, is_variable_name};
use crate::shell::Word;
use crate::shell::wildcard::Patterns;

/// These describe a machine or a terminal, and a replay has its own.
const OF_THE_MACHINE: Patterns = Patterns(
    "PATH HOME TMPDIR TERM SHELL COLUMNS BASH_ENV XDG_* GIT_* GITHUB_* *COLOR* *_PROXY *_proxy \
    TURBO_* NX_*",
);
/// By these words, a variable has tests write down what they should compare with.
const REWRITING: Words = Words("update bless overwrite record regen regenerate accept");
/// By these, it leaves tests out.
const NARROWING: Words = Words("skip fast quick short only offline");

/// In a value, [`ROOT`] stands for the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Those of a command's that are known, and that are meant for its tests.
    pub(super) fn of(settings: &[(String, Word)]) -> Self {
        let mut variables = BTreeMap::new();
        for (name, value) in settings {
            let mut parts: Vec<_> = value.as_str().split(':').collect();
            if is_search_path(name) {
                parts.retain(|part| !part.is_empty() && is_known(part));
            }
            let value = parts.join(":");
            let is_a_tools =
                languages::all().any(|it| it.tools.declared.tool_variables.matches(name));
            if is_variable_name(name)
                && !parts.is_empty()
                && is_known(&value)
                && !OF_THE_MACHINE.matches(name)
                && !is_a_tools
                && !has_word(name, REWRITING)
                && !REWRITING.contains(&value)
            {
                variables.insert(name.clone(), value);
            }
        }
        Self(variables)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The names of those that `other` lacks, or has with another value.
    pub(super) fn unlike(&self, other: &Self) -> impl Iterator<Item = &str> {
        let unlike = self.0.iter().filter(|(name, value)| other.0.get(*name) != Some(value));
        unlike.map(|(name, _)| name.as_str())
    }

    /// Where both have one, that of `other` counts.
    pub(super) fn and(mut self, other: &Self) -> Self {
        self.0.extend(other.0.clone());
        self
    }

    /// Without those whose name says that they leave tests out.
    pub(super) fn widest(mut self) -> Self {
        self.0
            .retain(|name, value| !has_word(name, NARROWING) || matches!(&**value, "0" | "false"));
        self
    }

    /// As a shell takes them in this folder of the tree: `A=1 B="$PWD"/b`.
    pub(super) fn assignments(&self, folder: &str) -> String {
        let root = format!("\"$PWD\"{}", "/..".repeat(Path::new(folder).iter().count()));
        let assignment = |(name, value): (&String, &String)| {
            let quoted =
                |part: &str| if part.is_empty() { String::new() } else { shell_word(part) };
            let value = Vec::from_iter(value.split(ROOT).map(quoted)).join(&root);
            if is_search_path(name) {
                format!("{name}={value}\"${{{name}:+:${name}}}\"")
            } else {
                format!("{name}={value}")
            }
        };
        Vec::from_iter(self.0.iter().map(assignment)).join(" ")
    }
}

/// A replay has entries of its own in such a list.
fn is_search_path(name: &str) -> bool {
    languages::is_listed(name, |it| it.toolchain.code_variables)
}

/// A `$` is a reference that the file's own tool would have filled in.
fn is_known(value: &str) -> bool {
    Word::from(value).is_known() && !value.contains('$')
}

fn has_word(name: &str, words: Words) -> bool {
    name.split('_').any(|word| words.contains_in_any_case(word))
}
