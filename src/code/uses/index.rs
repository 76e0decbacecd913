//! Parsed files, indexed by the names that are being looked for.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::code::Place;
use crate::code::role::{Role, role};
use crate::code::source_file::{SourceFile, is_parsed};
use crate::languages::syntax::{Binding, Import, Node, Outline};
use crate::languages::{self, Files, Language};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub place: Place,
    pub in_test: bool,
    /// If not, it may as well mean a namesake, or be mere text.
    pub is_sure: bool,
}

pub struct Indexed<'a> {
    pub file: &'a SourceFile,
    pub outline: Outline,
    definitions: HashMap<String, Vec<Binding>>,
    identifiers: HashMap<&'a str, Vec<Node<'a>>>,
    quotations: HashMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Indexed<'a> {
    pub fn all(parsed: &'a [SourceFile], names: &HashSet<&str>) -> Vec<Self> {
        parsed.iter().map(|file| Self::new(file, names)).collect()
    }

    fn new(file: &'a SourceFile, names: &HashSet<&str>) -> Self {
        let outline = file.outline();
        let mut definitions = HashMap::<_, Vec<_>>::new();
        for binding in outline.definitions().filter(|it| names.contains(it.name.as_str())) {
            definitions.entry(binding.name.clone()).or_default().push(binding.clone());
        }
        let mut identifiers = HashMap::<_, Vec<_>>::new();
        let mut quotations = HashMap::<_, Vec<_>>::new();
        for node in file.root().descendants() {
            for word in words_in(file.dialect.quoted_code(node)).filter(|it| names.contains(it)) {
                quotations.entry(word).or_default().push(node);
            }
            if node.is_identifier() && names.contains(node.text()) {
                identifiers.entry(node.text()).or_default().push(node);
            }
        }
        Self { file, outline, definitions, identifiers, quotations }
    }

    pub fn definitions_of(&self, name: &str) -> &[Binding] {
        self.definitions.get(name).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn identifiers(&self, name: &str) -> &[Node<'a>] {
        self.identifiers.get(name).map(Vec::as_slice).unwrap_or_default()
    }

    /// The strings and macros that hold a name.
    pub fn quotations(&self, name: &str) -> &[Node<'a>] {
        self.quotations.get(name).map(Vec::as_slice).unwrap_or_default()
    }

    /// Leaves out aliases, which are definitions that also stand for something else.
    pub fn plain_imports(&self) -> impl Iterator<Item = (&Binding, &Import)> {
        self.outline.imports().filter(|(binding, _)| binding.code.is_none())
    }

    pub fn use_at(&self, node: Node) -> Use {
        let in_test = matches!(role(&self.file.path), Role::Test | Role::Harness)
            || self.file.dialect.is_test_code(node);
        Use { place: Place::of(node), in_test, is_sure: true }
    }
}

/// The name of a method may end in `?` or `!`.
fn words_in(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|it: char| !it.is_alphanumeric() && !"_?!".contains(it));
    words.map(|it| it.trim_start_matches('!')).filter(|it| !it.is_empty())
}

/// A short word such as `get` is a method of much that the tree does not define.
pub fn is_distinctive(name: &str) -> bool {
    name.len() > 8 || name.chars().skip(1).any(|c| c == '_' || c.is_uppercase())
}

/// The files whose text holds any of these names.
pub fn parse_holders(
    files: &dyn Files,
    names: &HashSet<&str>,
    language: Option<&Language>,
) -> Vec<SourceFile> {
    let mut parsed = Vec::new();
    for path in files.paths().iter().filter(|path| is_in(path, language)) {
        if let Some(text) = files.read(path)
            && names.iter().any(|name| text.contains(name))
        {
            parsed.extend(SourceFile::parse(path, text));
        }
    }
    parsed
}

/// `None` for a file that we have no grammar for.
pub fn language_of(path: &Path) -> Option<&'static Language> {
    if is_parsed(path) { languages::of_file(path) } else { None }
}

/// With no `language`, any that we parse will do.
pub fn is_in(path: &Path, language: Option<&Language>) -> bool {
    language_of(path).is_some_and(|own| language.is_none_or(|wanted| own == wanted))
}

/// The separator and the token before it, in `a.name` and `a::name`.
pub fn qualifier(node: Node<'_>) -> Option<(&str, &str)> {
    if node.parent().is_some_and(|it| it.position().0 == "relative_import") {
        return None;
    }
    let mut before = node.tokens_before().map(Node::text);
    let separator = before.next().filter(|it| matches!(*it, "." | "?." | "::"))?;
    Some((separator, before.next()?))
}
