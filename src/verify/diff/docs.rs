//! Tells docs that only people read from those that code opens, such as a prompt.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::error::Result;
use crate::base::files;
use crate::code::{self, Role};
use crate::git::{Oid, Repo};
use crate::shell::wildcard;

/// What stands for a part of a name that is filled in later.
const PLACEHOLDERS: [char; 3] = ['{', '$', '%'];

/// Whether all of these are docs that no code in the tree names.
pub fn are_only_read_by_people(repo: &Repo, tree: Oid, paths: &[impl AsRef<Path>]) -> Result<bool> {
    if paths.iter().any(|path| code::role(path.as_ref()) != Role::Docs) {
        return Ok(false);
    }
    Ok(named_by_code(repo, tree, paths)?.is_empty())
}

/// The docs among these that may be code themselves, or that a test, a script or the code names,
/// singly or by a pattern.
pub fn named_by_code<'p>(
    repo: &Repo,
    tree: Oid,
    paths: &'p [impl AsRef<Path>],
) -> Result<Vec<&'p Path>> {
    let mut docs: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
    docs.retain(|path| code::role(path) == Role::Docs);
    let mut named: BTreeSet<_> = docs.extract_if(.., |doc| code::is_role_in_doubt(doc)).collect();
    for ending in BTreeSet::from_iter(docs.iter().map(|doc| ending_of(doc))) {
        let holders = repo.find_word(tree, ending)?.into_iter().map(|(holder, _)| holder);
        for holder in BTreeSet::from_iter(holders) {
            let role = code::role(&holder);
            if matches!(role, Role::Docs | Role::Ci) {
                continue;
            }
            let text = repo.read_file(tree, &holder)?.unwrap_or_default();
            let holder =
                Holder { text: &text, is_a_test: matches!(role, Role::Test | Role::Harness) };
            if role == Role::Other && !holder.is_a_script() {
                continue;
            }
            for mention in holder.mentions(ending) {
                let same_kind = docs.iter().copied().filter(|doc| ending_of(doc) == ending);
                named.extend(same_kind.filter(|doc| holder.may_mean(mention, doc)));
            }
        }
    }
    Ok(Vec::from_iter(named))
}

/// Its extension, or its name if it has none.
fn ending_of(doc: &Path) -> &str {
    files::name(doc).rsplit('.').next().unwrap_or_default()
}

/// A file that may name docs.
struct Holder<'a> {
    text: &'a str,
    is_a_test: bool,
}

impl Holder<'_> {
    fn is_a_script(&self) -> bool {
        self.text.starts_with("#!")
    }

    /// The paths and patterns with this ending. Source code opens only those that end a string.
    fn mentions(&self, ending: &str) -> Vec<&str> {
        let is_comment = |line: &str| ["#", "//", "/*", "* "].iter().any(|it| line.starts_with(it));
        let parts_words = |c: char| c.is_whitespace() || "\"'`=(),;<>|[]".contains(c);
        let needs_no_quotes = self.is_a_test || self.is_a_script();
        let lines = self.text.lines().filter(|line| !is_comment(line.trim_start()));
        let mut mentions = Vec::new();
        for piece in lines.flat_map(|line| line.split_inclusive(parts_words)) {
            let word = piece.trim_end_matches(parts_words);
            if word.ends_with(ending) && (needs_no_quotes || piece.ends_with(['"', '\'', '`'])) {
                mentions.push(word);
            }
        }
        mentions
    }

    fn may_mean(&self, mention: &str, doc: &Path) -> bool {
        let (place, name) = mention.rsplit_once('/').unwrap_or(("", mention));
        let is_put_together = name.contains(PLACEHOLDERS) || name.starts_with('.');
        if !is_put_together && !wildcard::matches(name, files::name(doc)) {
            return false;
        }
        if !is_put_together && !wildcard::is_pattern(name) {
            return true;
        }
        // It could be any file of its kind, and so the folder has to tell.
        let is_any_folder = place.chars().all(|c| "./*".contains(c));
        let folder = doc.parent().map_or("", files::name);
        (self.is_a_test && is_any_folder && !is_put_together)
            || (!folder.is_empty() && self.names_the_folder(folder))
    }

    fn names_the_folder(&self, folder: &str) -> bool {
        self.text.match_indices(folder).any(|(at, _)| {
            self.text[..at].ends_with(['"', '\'', '`', '/', ' '])
                && self.text[at + folder.len()..].starts_with(['"', '\'', '`', '/'])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::Changed;

    #[test]
    fn a_file_that_code_opens_is_more_than_docs() {
        let base = r#"mkdir prompts; echo a | tee README.md > prompts/system.md
            echo 'open("prompts/system.md")  # see README.md' > app.py"#;
        for (path, expected) in
            [("README.md", true), ("prompts/system.md", false), ("docs/views.py", false)]
        {
            let changed = Changed::by(base, &format!("mkdir docs; echo b > {path}"));
            let diff = changed.diff();
            let are_docs = are_only_read_by_people(diff.repo, diff.head.id, &diff.paths);
            assert_eq!(are_docs.unwrap(), expected, "{path}");
        }
    }

    #[test]
    fn a_test_names_docs_by_a_word_a_pattern_or_a_folder() {
        let docs = ["README.md", "docs/use.md", "prompts/tone.md"];
        for (holder, text, expected) in [
            ("tests/test_a.sh", "grep -q kind README.md", &docs[..1]),
            ("suite", "#!/bin/sh\ncat docs/*.md", &docs[1..2]),
            ("pytest.ini", "addopts = --doctest-glob=*.md", &docs[..]),
            ("app.py", r#"open(f"prompts/{name}.md")"#, &docs[2..]),
            ("app.js", r#"read(join("prompts", name + ".md"))"#, &docs[2..]),
            ("tests/test_a.py", "# As README.md says", &[]),
            ("tests/test_a.py", r#"assert is_markdown(name + ".md")"#, &[]),
            ("app.py", r#"glob("*.md"); print("README.md has more")"#, &[]),
            ("pyproject.toml", r#"readme = "README.md""#, &[]),
        ] {
            let changed = Changed::by("mkdir tests; touch a", &format!("echo '{text}' > {holder}"));
            let diff = changed.diff();
            let named = named_by_code(diff.repo, diff.head.id, &docs).unwrap();
            assert_eq!(named, Vec::from_iter(expected.iter().map(Path::new)), "{text}");
        }
    }
}
