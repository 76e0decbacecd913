//! The files that git takes a command's paths to mean.

use std::path::{Path, PathBuf};

use crate::shell::{Word, is_regenerated, wildcard};

pub(super) struct Pathspecs {
    /// `None` stands for everything, as does any path that is not there yet.
    named: Option<Vec<PathBuf>>,
    excluded: Vec<PathBuf>,
}

impl Pathspecs {
    pub fn new(words: &[Word], folder: &Path) -> Self {
        let (mut named, mut excluded) = (Vec::new(), Vec::new());
        for word in words {
            let marks = [":!", ":^", ":(exclude)"];
            match marks.iter().find_map(|it| word.as_str().strip_prefix(it)) {
                Some(path) => excluded.extend(Word::from(path).path(Some(folder))),
                None => {
                    let is_output = is_regenerated(Path::new(word.as_str()));
                    named.push(word.path(Some(folder)).filter(|it| is_output || is_there(it)));
                }
            }
        }
        let named: Option<Vec<_>> = named.into_iter().collect();
        Self { named: named.filter(|it| !it.is_empty()), excluded }
    }

    /// The path may be that of a whole untracked folder.
    pub fn include(&self, path: &Path) -> bool {
        let is_within = |spec: &PathBuf| {
            let (pattern, name) = (spec.to_string_lossy(), path.to_string_lossy());
            path.starts_with(spec) || wildcard::matches(&pattern, &name)
        };
        let may_hold = |spec: &PathBuf| spec.starts_with(path) || (is_glob(spec) && path.is_dir());
        let is_named = |specs: &Vec<_>| specs.iter().any(|it| is_within(it) || may_hold(it));
        self.named.as_ref().is_none_or(is_named) && !self.excluded.iter().any(is_within)
    }
}

fn is_glob(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?', '['])
}

/// For a pattern: whether an entry of its folder matches it.
fn is_there(path: &Path) -> bool {
    let has_match = || {
        let pattern = path.file_name()?.to_string_lossy();
        let mut entries = path.parent()?.read_dir().ok()?.flatten();
        // The shell may put a folder in its place, and git then takes all that is in that.
        let is_file_pattern = pattern.starts_with("*.") && !pattern[2..].contains(['*', '?', '[']);
        entries.find(|it| {
            is_file_pattern && wildcard::matches(&pattern, &it.file_name().to_string_lossy())
        })
    };
    path.exists() || (is_glob(path) && has_match().is_some())
}
