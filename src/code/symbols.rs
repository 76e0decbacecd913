//! Which definitions a change touched.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::source_file::SourceFile;
use super::{Change, Place};
use crate::languages::syntax::Binding;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    /// The type that it is a member of.
    pub owner: Option<String>,
    /// In head, or in the base if it was removed.
    pub place: Place,
    pub removed: bool,
}

impl std::fmt::Display for Symbol {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.owner {
            Some(owner) => write!(f, "{owner}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// Definitions outside tests that were removed or whose code changed. One that only moved to
/// another file is neither.
pub fn changed_symbols(change: &Change) -> Vec<Symbol> {
    let mut outlines = Vec::new();
    for path in change.sources() {
        if let Some(base) = SourceFile::read_exact(change.base, path)
            && let Some(head) = SourceFile::read_exact(change.head, path)
        {
            outlines.push((path, base.outline(), head.outline()));
        }
    }
    let in_head: HashSet<_> =
        outlines.iter().flat_map(|(.., head)| head.definitions().map(identity)).collect();

    let mut symbols = Vec::new();
    for (path, base, head) in &outlines {
        let kept: HashSet<_> = head.definitions().map(identity).collect();
        let lines: BTreeMap<_, _> =
            head.definitions().map(|it| (it.full_name(), it.line)).collect();
        let bound: BTreeMap<_, _> =
            head.bindings.iter().map(|it| (it.full_name(), it.line)).collect();
        for old in base.definitions() {
            let line = lines.get(&old.full_name());
            let survivors = if line.is_some() { &kept } else { &in_head };
            if !survivors.contains(&identity(old)) {
                // It may live on as an import or a field.
                let line = line.or_else(|| bound.get(&old.full_name()));
                symbols.push(Symbol {
                    name: old.name.clone(),
                    owner: base.owner(old).map(str::to_owned),
                    place: Place { path: (*path).clone(), line: *line.unwrap_or(&old.line) },
                    removed: line.is_none(),
                });
            }
        }
    }
    symbols.dedup();
    symbols
}

fn identity(definition: &Binding) -> (String, Option<u64>) {
    (definition.full_name(), definition.code)
}

/// Whether nothing but comments, docstrings and layout changed. `None` if the file cannot be read.
pub fn only_comments_changed(change: &Change, path: &Path) -> Option<bool> {
    let code = |files| SourceFile::read_exact(files, path).map(|file| file.root().fingerprint());
    Some(code(change.base)? == code(change.head)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::testing::{changed, edited};

    #[test]
    fn edited_and_removed_definitions_are_listed() {
        let base =
            "@a.py\nclass A:\n  def f(self): 1\n  def g(self): 1\ndef gone(): 1\ndef moved(): 1";
        let head =
            "@a.py\nclass A:\n  def f(self): 2\n  def g(self): 1 # so\n@b.py\ndef moved(): 1";
        let symbols = changed(base, head, changed_symbols);
        let found: Vec<_> = symbols.iter().map(|it| format!("{it} {}", it.removed)).collect();
        assert_eq!(found, ["A.f false", "gone true"]);
    }

    #[test]
    fn comments_are_told_from_code() {
        for (path, base, head, expected) in [
            ("a.py", "def f():\n  'old'\n  g('é')", "def f():\r\n  # so\r\n  g(\"é\")", Some(true)),
            ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", Some(false)),
            ("a.py", "a = 'x\\n# y'", "a = 'x\\n# z'", Some(false)),
            ("a.py", "", "# new", Some(true)),
            ("a.rs", "/// Old.\nfn f() {}", "/** New. */ fn f() {}", Some(true)),
            ("a.rs", "fn f() { m!(a + b) }", "fn f() { m!(a - b) }", Some(false)),
            ("a.ts", "(a + b) * c", "a + b * c", Some(false)),
            ("a.go", "package a", "//go:build x\npackage a", Some(false)),
            ("a.py", "a = 1", "a = (", None),
            ("a.lua", "a", "b", None),
        ] {
            let found = edited(path, base, head, |it| only_comments_changed(it, Path::new(path)));
            assert_eq!(found, expected, "{head}");
        }
    }
}
