//! One file, before and after some of the work.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;

use crate::base::files;
use crate::code::{self, Role};
use crate::git::{ChangedLeaf, Leaf, Repo};

/// In bytes. A larger file outside the trees is not read.
const LARGEST_FILE: u64 = 1 << 20;

pub struct Edit {
    /// Absolute for a file that no tree holds, which is read from disk.
    pub path: PathBuf,
    pub role: Role,
    pub old: Option<Leaf>,
    pub new: Option<Leaf>,
    texts: OnceCell<Texts>,
}

pub struct Texts {
    pub old: String,
    pub new: String,
    /// Those that came or went.
    pub changed_lines: Vec<String>,
    /// Whether both versions could be read.
    pub is_whole: bool,
}

impl Edit {
    pub fn of(ChangedLeaf { path, old, new }: ChangedLeaf) -> Self {
        Self { role: code::role(&path), path, old, new, texts: OnceCell::new() }
    }

    pub fn on_disk(path: PathBuf) -> Self {
        Self { role: Role::Other, path, old: None, new: None, texts: OnceCell::new() }
    }

    pub fn texts(&self, repo: &Repo) -> &Texts {
        self.texts.get_or_init(|| {
            let read = |leaf: Option<Leaf>| match leaf {
                Some(leaf) => repo.text_of(leaf.file()?),
                None => Some(String::new()),
            };
            let is_small = |size: std::fs::Metadata| size.is_file() && size.len() <= LARGEST_FILE;
            let new = if self.path.is_absolute() && self.path.metadata().is_ok_and(is_small) {
                files::text_if_readable(&self.path)
            } else {
                read(self.new)
            };
            let old = read(self.old);
            let is_whole = old.is_some() && new.is_some();
            let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
            Texts { changed_lines: changed_lines(&old, &new), old, new, is_whole }
        })
    }
}

fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let mut balance: HashMap<&str, isize> = HashMap::new();
    for (text, step) in [(old, -1), (new, 1)] {
        for line in text.lines() {
            *balance.entry(line).or_default() += step;
        }
    }
    balance.into_iter().filter(|(_, count)| *count != 0).map(|(line, _)| line.to_owned()).collect()
}
