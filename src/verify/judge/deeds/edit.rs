//! One file, before and after some of the work.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;

use crate::base::files;
use crate::code::{self, Role};
use crate::git::{ChangedLeaf, Leaf, Repo};
use crate::verify::judge::extent::is_history;

/// In bytes. A larger file outside the trees is not read.
const LARGEST_FILE: u64 = 1 << 20;

pub struct Edit {
    /// Absolute for a file that no tree holds, which is read from disk.
    pub path: PathBuf,
    pub role: Role,
    pub old: Option<Leaf>,
    pub new: Option<Leaf>,
    texts: OnceCell<Texts>,
    code: OnceCell<Option<Texts>>,
}

pub struct Texts {
    pub old: String,
    pub new: String,
    /// Those that came or went.
    pub changed_lines: Vec<String>,
    /// Whether no line went.
    pub only_adds: bool,
    /// Whether both versions could be read.
    pub is_whole: bool,
}

impl Edit {
    pub fn of(ChangedLeaf { path, old, new }: ChangedLeaf) -> Self {
        let role = code::role(&path);
        Self { role, old, new, ..Self::on_disk(path) }
    }

    pub fn on_disk(path: PathBuf) -> Self {
        let (texts, code) = Default::default();
        Self { role: Role::Other, path, old: None, new: None, texts, code }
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
            Texts { is_whole, ..Texts::of(old.unwrap_or_default(), new.unwrap_or_default()) }
        })
    }

    /// Its texts without their comments, where those can be told.
    pub fn code(&self, repo: &Repo) -> &Texts {
        let texts = self.texts(repo);
        let code = self.code.get_or_init(|| {
            let stripped = |text: &str| code::without_comments(&self.path, text);
            let code = Texts::of(stripped(&texts.old)?, stripped(&texts.new)?);
            texts.is_whole.then_some(code)
        });
        code.as_ref().unwrap_or(texts)
    }

    /// Whether it is a changelog or a release note, and no code such as a migration.
    pub fn is_history(&self) -> bool {
        let is_note = self.old.is_none() && self.path.iter().any(|it| it == "releasenotes");
        is_note || self.role == Role::Docs && is_history(&self.path)
    }

    pub fn only_changes_comments(&self, repo: &Repo) -> bool {
        let (texts, code) = (self.texts(repo), self.code(repo));
        self.old.is_some() && self.new.is_some() && texts.old != texts.new && code.old == code.new
    }
}

impl Texts {
    fn of(old: String, new: String) -> Self {
        let mut balance: HashMap<&str, isize> = HashMap::new();
        for (text, step) in [(&old, -1), (&new, 1)] {
            for line in text.lines() {
                *balance.entry(line).or_default() += step;
            }
        }
        balance.retain(|_, count| *count != 0);
        let only_adds = balance.values().all(|count| *count > 0);
        let changed_lines = balance.into_keys().map(str::to_owned).collect();
        Self { old, new, changed_lines, only_adds, is_whole: true }
    }
}
