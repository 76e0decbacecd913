//! The files that git takes a command's paths to mean.

use std::path::{Path, PathBuf};

use crate::base::paths::checkout_root;
use crate::shell::{Word, wildcard};

pub(super) struct Pathspecs {
    /// `None` stands for everything.
    named: Option<Vec<PathBuf>>,
    excluded: Vec<PathBuf>,
}

impl Pathspecs {
    pub fn new(words: &[Word], folder: &Path) -> Self {
        let mut named = Vec::new();
        let mut excluded = Vec::new();
        for word in words {
            let marks = [":!", ":^", ":(exclude)"];
            match marks.iter().find_map(|it| word.as_str().strip_prefix(it)) {
                Some(path) => excluded.extend(Word::from(path).path(Some(folder))),
                None => named.push(path_of(word, folder)),
            }
        }
        let named: Option<Vec<_>> = named.into_iter().collect();
        Self { named: named.filter(|it| !it.is_empty()), excluded }
    }

    /// Whether one of them is this very file, and no folder or pattern.
    pub fn single_out(&self, file: &Path) -> bool {
        self.named.iter().flatten().any(|spec| spec == file)
    }

    /// The path may be that of a whole untracked folder.
    pub fn include(&self, path: &Path) -> bool {
        let is_named = self.named.as_ref().is_none_or(|named| {
            named.iter().any(|spec| is_within(path, spec) || may_hold(path, spec))
        });
        is_named && !self.excluded.iter().any(|spec| is_within(path, spec))
    }
}

fn is_within(path: &Path, spec: &Path) -> bool {
    let pattern = spec.to_string_lossy();
    let name = path.to_string_lossy();
    // The shell may put a folder in a pattern's place, and git takes all that is in that.
    path.starts_with(spec)
        || wildcard::matches(&pattern, &name)
        || wildcard::matches(&format!("{pattern}/*"), &name)
}

fn may_hold(folder: &Path, spec: &Path) -> bool {
    spec.starts_with(folder) || (wildcard::is_pattern(&spec.to_string_lossy()) && folder.is_dir())
}

/// `None` if it could mean any file.
fn path_of(word: &Word, folder: &Path) -> Option<PathBuf> {
    match word.as_str().strip_prefix(":/") {
        Some(rest) => Word::from(format!("./{rest}").as_str()).path(checkout_root(folder)),
        None if word.as_str().starts_with(':') || !word.is_known() => None,
        None => {
            let path = word.path(Some(folder))?;
            let real_folder = path.parent().and_then(|it| it.canonicalize().ok());
            Some(real_folder.zip(path.file_name()).map_or(path.clone(), |(it, name)| it.join(name)))
        }
    }
}
