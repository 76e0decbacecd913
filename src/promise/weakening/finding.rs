//! One way in which a change takes something away from a promise.

use std::path::{Path, PathBuf};

use crate::base::text;
use crate::promise::Promises;

#[derive(Clone, Debug)]
pub struct Weakening {
    /// A short name that stays the same for the same weakening.
    pub finding: String,
    pub path: PathBuf,
    /// In the file as it was, if that is the promises' own.
    pub old_line: Option<usize>,
    pub reason: String,
    /// The titles of the promise and of its ancestors, nearest first.
    pub breaks: Vec<String>,
}

impl Weakening {
    /// That of the finding about a promise that is still there.
    pub fn name_for(title: &str) -> String {
        format!("promise weakened: {}", text::one_line(title))
    }

    pub(super) fn deleted(promises: &Promises, index: usize) -> Self {
        let title = &promises.all[index].title;
        let reason = "it is no longer promised".to_owned();
        let finding = format!("promise deleted: {}", text::one_line(title));
        Self { finding, ..Self::reworded(promises, index, reason) }
    }

    /// By a change to the promise itself.
    pub(super) fn reworded(promises: &Promises, index: usize, reason: String) -> Self {
        let old_line = Some(promises.line_of(index));
        Self { old_line, ..Self::by_file(promises, index, Path::new(&promises.name), reason) }
    }

    pub(super) fn by_file(promises: &Promises, index: usize, path: &Path, reason: String) -> Self {
        let title = &promises.all[index].title;
        Self {
            finding: Self::name_for(title),
            path: path.to_owned(),
            old_line: None,
            reason,
            breaks: std::iter::once(title.clone()).chain(promises.breaks(index)).collect(),
        }
    }

    /// `promises` are those from before the file was damaged.
    pub(super) fn unreadable(promises: &Promises, reason: String) -> Self {
        let roots = promises.all.iter().filter(|promise| promise.parent.is_none());
        Self {
            finding: "promises unreadable".into(),
            path: promises.name.clone().into(),
            old_line: None,
            reason,
            breaks: roots.map(|root| root.title.clone()).collect(),
        }
    }
}
