//! What one file defines or imports, each with its text.

use std::collections::HashSet;
use std::path::Path;

use super::source_file::SourceFile;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::Meaning;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Definition {
    pub name: String,
    /// The type or the inline module that it is in.
    pub owner: Option<String>,
    pub is_function: bool,
    pub text: String,
}

impl Definition {
    pub fn mentions(&self, name: &str) -> bool {
        self.name == name || identifiers(&self.text).any(|word| word == name)
    }
}

pub struct ChangedDefinitions {
    /// Both versions of each.
    pub definitions: Vec<Definition>,
    /// Whether any text outside them changed, such as a statement or an attribute.
    pub has_other_changes: bool,
}

/// `None` for a file that cannot be parsed.
pub fn definitions(path: &Path, text: &str) -> Option<Vec<Definition>> {
    Some(split(path, text)?.0)
}

pub fn changed_definitions(path: &Path, old: &str, new: &str) -> Option<ChangedDefinitions> {
    let ((old, old_rest), (new, new_rest)) = (split(path, old)?, split(path, new)?);
    let (in_old, in_new) = (HashSet::<_>::from_iter(&old), HashSet::<_>::from_iter(&new));
    let changed = new.iter().chain(&old).filter(|it| !in_old.contains(it) || !in_new.contains(it));
    let definitions = changed.cloned().collect();
    Some(ChangedDefinitions { definitions, has_other_changes: old_rest != new_rest })
}

/// Also without docstrings and empty lines. `None` for a file that cannot be parsed.
pub fn without_comments(path: &Path, text: &str) -> Option<String> {
    let file = SourceFile::parse(path, text.to_owned()).filter(|file| !file.has_errors)?;
    let mut code = text.as_bytes().to_vec();
    for comment in file.root().descendants().filter(|node| node.is_comment()) {
        let letters = code.get_mut(comment.bytes())?.iter_mut();
        letters.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    let code = String::from_utf8(code).ok()?;
    Some(Vec::from_iter(code.lines().map(str::trim_end).filter(|it| !it.is_empty())).join("\n"))
}

/// The definitions, and the letters and digits that are in none.
fn split(path: &Path, text: &str) -> Option<(Vec<Definition>, Vec<u8>)> {
    let file = SourceFile::parse(path, text.to_owned()).filter(|file| !file.has_errors)?;
    let mut rest = text.as_bytes().to_vec();
    let mut definitions = Vec::new();
    for binding in file.outline().bindings {
        rest.get_mut(binding.bytes.clone())?.fill(b' ');
        definitions.push(Definition {
            owner: binding.scope.rsplit('.').find(|it| !it.is_empty()).map(str::to_owned),
            is_function: matches!(binding.meaning, Meaning::Function(_)),
            text: text.get(binding.bytes)?.to_owned(),
            name: binding.name,
        });
    }
    rest.retain(u8::is_ascii_alphanumeric);
    Some((definitions, rest))
}
