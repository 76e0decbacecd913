//! What a sandboxed command sees of the file system.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::files;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// Empty or unreadable.
    Hidden,
    ReadOnly,
    /// Readable, and where there are overlays writable, with the writes thrown away.
    Throwaway,
    Writable,
    /// A writable folder from elsewhere appears here. Needs a back end that can mount.
    Replaced(PathBuf),
    /// A folder from elsewhere appears here, read-only. Needs a back end that can mount.
    Borrowed(PathBuf),
    /// A symlink to put back inside a hidden folder.
    Link(PathBuf),
}

/// The deepest rule above a path decides. With none, the path is read-only.
#[derive(Clone, Debug, Default)]
pub struct View {
    rules: BTreeMap<PathBuf, Access>,
    /// Hidden files, each with the text that stands in for it.
    redacted: BTreeMap<PathBuf, String>,
}

impl View {
    /// `path` must hold no symlink, except as the last part of a `Link`.
    pub fn set(&mut self, path: impl Into<PathBuf>, access: Access) {
        self.rules.insert(path.into(), access);
    }

    pub fn unset(&mut self, path: &Path) {
        self.rules.remove(path);
    }

    /// Like `set`, and drops every rule beneath the path.
    pub fn cover(&mut self, path: &Path, access: Access) {
        for ruled in Vec::from_iter(self.within(path).map(|(ruled, _)| ruled.clone())) {
            self.rules.remove(&ruled);
        }
        self.redacted.retain(|file, _| !file.starts_with(path));
        self.set(path, access);
    }

    /// Hides a file, and offers `text` in its place.
    pub(super) fn redact(&mut self, file: PathBuf, text: String) {
        self.set(&file, Access::Hidden);
        self.redacted.insert(file, text);
    }

    pub(super) fn redacted(&self, file: &Path) -> Option<&str> {
        self.redacted.get(file).map(String::as_str)
    }

    /// Whether this is a redacted file, or a folder around one.
    pub(super) fn redacts_part_of(&self, path: &Path) -> bool {
        self.redacted.keys().any(|file| file.starts_with(path))
    }

    /// These rules, each in place of all that `beneath` says about its folder.
    pub fn over(&self, mut beneath: Self) -> Self {
        for (path, access) in self.rules() {
            beneath.cover(path, access.clone());
        }
        beneath
    }

    /// Outer paths before the ones inside them.
    pub(super) fn rules(&self) -> impl Iterator<Item = (&Path, &Access)> {
        self.rules.iter().map(|(path, access)| (path.as_path(), access))
    }

    /// The rules, less those that make read-only what is so already.
    pub(super) fn changes(&self) -> impl Iterator<Item = (&Path, &Access)> {
        self.rules().filter(|(path, access)| {
            let around = path.parent().map(|parent| self.access(parent));
            **access != Access::ReadOnly || around != Some(&Access::ReadOnly)
        })
    }

    fn access(&self, path: &Path) -> &Access {
        path.ancestors().find_map(|it| self.rules.get(it)).unwrap_or(&Access::ReadOnly)
    }

    pub fn hides(&self, path: &Path) -> bool {
        *self.access(path) == Access::Hidden
    }

    /// Whether a command finds the machine's own file at this path.
    pub(super) fn shows_as_it_is(&self, path: &Path) -> bool {
        *self.access(path) == Access::ReadOnly && !path.starts_with("/dev")
    }

    /// Whether a rule shows this path, or something inside it.
    pub fn opens_part_of(&self, path: &Path) -> bool {
        self.within(path).any(|(_, access)| *access != Access::Hidden)
    }

    fn within(&self, path: &Path) -> impl Iterator<Item = (&PathBuf, &Access)> {
        self.rules.range(path.to_owned()..).take_while(move |(it, _)| it.starts_with(path))
    }

    pub fn has_rule(&self, path: &Path) -> bool {
        self.rules.contains_key(path)
    }

    fn shown(&self) -> impl Iterator<Item = PathBuf> {
        let shown = self.rules().filter(|(_, it)| !matches!(it, Access::Hidden | Access::Link(_)));
        shown.map(|(path, _)| path.to_owned())
    }

    /// The fewest paths that hold all that is readable and nothing that is hidden. Landlock can
    /// only allow, so a folder with something hidden inside is allowed entry by entry.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        let mut pending: Vec<_> = self.shown().collect();
        pending.push("/".into());
        let mut readable = Vec::new();
        while let Some(path) = pending.pop() {
            if self.within(&path).any(|(_, access)| *access == Access::Hidden) {
                let entries = files::children(&path).into_iter();
                pending
                    .extend(entries.filter(|entry| !self.has_rule(entry) && !entry.is_symlink()));
            } else {
                readable.push(path);
            }
        }
        readable
    }

    /// The folders whose entries may be listed, at any depth. Programs list the folders that they
    /// load from, so a secret inside one that is shown keeps its name in sight.
    pub(super) fn listable(&self) -> Vec<PathBuf> {
        let mut listable: Vec<_> =
            self.shown().chain(self.readable()).chain(["/etc".into()]).collect();
        listable.sort();
        listable.dedup_by(|inner, outer| inner.starts_with(outer));
        listable.retain(|path| path.is_dir());
        listable
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_rule_that_changes_something_needs_a_mount() {
        let mut view = View::default();
        view.set("/home", Access::Hidden);
        view.set("/home/work/secret", Access::Hidden);
        for path in ["/opt", "/home/work", "/home/work/bin", "/home/work/secret/shown"] {
            view.set(path, Access::ReadOnly);
        }
        let changes: Vec<_> = view.changes().map(|(path, _)| path.to_str().unwrap()).collect();
        let expected = ["/home", "/home/work", "/home/work/secret", "/home/work/secret/shown"];
        assert_eq!(changes, expected);
    }
}
