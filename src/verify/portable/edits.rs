//! The ignored files that an agent has written by hand.

use std::path::{Path, PathBuf};

use super::suspect::Suspect;
use crate::base::error::Result;
use crate::base::words::{Suffixes, Words};
use crate::base::{files, text};
use crate::code::{self, Role};
use crate::git::Oid;
use crate::languages::paths::is_third_party;
use crate::record::Store;
use crate::replay::{Earlier, HandEdit};

const TEMPLATES: Words = Words("example sample template dist default defaults");
const PATCHES: Suffixes = Suffixes(".patch .diff");

/// `None` if a clone of `tree` could have the file as it is, or if its earlier content is unknown.
pub(super) fn suspect(store: Store, tree: Oid, edit: &HandEdit) -> Result<Option<Suspect>> {
    let Store { repo, redactor } = store;
    let (root, path) = (repo.work_tree()?, &edit.path);
    let Some(now) = edit.in_effect(root) else { return Ok(None) };
    if code::role(path) == Role::Docs || (is_third_party(path) && is_patched(store, tree, path)?) {
        return Ok(None);
    }
    let without = match (edit.earlier(repo, &now, redactor), template(store, tree, path)?) {
        (Earlier::Unknown, _) => return Ok(None),
        (Earlier::Absent, template) => template.map(String::into_bytes),
        (Earlier::Held(earlier), None) => Some(earlier),
        (Earlier::Held(earlier), Some(template)) => {
            Some(with_shared_lines(&text::decode(&earlier), &text::decode(&now), &template).into())
        }
    };
    if without.as_ref() == Some(&now) {
        return Ok(None);
    }
    Ok(Some(Suspect { version: text::digest(now), ..Suspect::ignored(root, path, without) }))
}

/// The committed file that a clone would copy to this path, such as `.env.example`.
pub(super) fn template(store: Store, tree: Oid, path: &Path) -> Result<Option<String>> {
    for word in TEMPLATES.iter() {
        let mut names: Vec<PathBuf> = vec![path.with_added_extension(word)];
        if let Some(extension) = path.extension() {
            names.push(path.with_extension(word).with_added_extension(extension));
        }
        for name in names {
            if let Some(text) = store.repo.read_file(tree, &name)? {
                return Ok(Some(text));
            }
        }
    }
    Ok(None)
}

/// A line that the template has too is one that a clone gets.
fn with_shared_lines(earlier: &str, now: &str, template: &str) -> String {
    let has = |text: &str, line: &str| text.lines().any(|it| it == line);
    let shared: Vec<_> = now.lines().filter(|it| has(template, it) && !has(earlier, it)).collect();
    let key = |line: &str| line.split_once(['=', ':']).map(|(key, _)| key.to_owned());
    let is_replaced =
        |line: &str| key(line).is_some() && shared.iter().any(|it| key(it) == key(line));
    let kept = earlier.lines().filter(|line| !is_replaced(line));
    kept.chain(shared.iter().copied()).flat_map(|line| [line, "\n"]).collect()
}

/// Whether the tree has a patch for an installed file, as package managers apply them.
fn is_patched(store: Store, tree: Oid, path: &Path) -> Result<bool> {
    let naming = store.repo.find_word(tree, files::name(path))?;
    Ok(naming.iter().any(|(file, _)| PATCHES.matches(files::name(file))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_template_also_says_is_kept_of_an_edit() {
        let (earlier, now) = ("KEY=mine\nMODE=a\n", "KEY=mine\nMODE=b\nRATE=3\nNEW=1\n");
        let template = "KEY=\nMODE=b\nRATE=4\nNEW=1\n";
        assert_eq!(with_shared_lines(earlier, now, template), "KEY=mine\nMODE=b\nNEW=1\n");
    }
}
