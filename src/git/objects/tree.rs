//! Reading, searching and editing trees.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::base::error::{Context, Result};
use crate::base::{paths, text};
use crate::git::output::items;
use crate::git::{Leaf, Oid, Repo};

#[derive(Clone, Debug)]
pub struct TreeFile {
    pub path: PathBuf,
    pub(in crate::git) leaf: Leaf,
}

impl TreeFile {
    /// From `git ls-tree`: `MODE TYPE ID`, a tab and the path.
    fn parse(entry: &[u8]) -> Option<Self> {
        let (details, path) = entry.split_once_str("\t")?;
        let mode = u32::from_str_radix(details.fields().next()?.to_str().ok()?, 8).ok()?;
        let id = Oid::parse(details.fields().last()?).ok()?;
        Some(Self { path: paths::from_bytes(path), leaf: Leaf::try_from((mode, id)).ok()? })
    }

    pub fn at(self, path: PathBuf) -> Self {
        Self { path, ..self }
    }

    pub fn is_submodule(&self) -> bool {
        self.leaf.is_submodule()
    }
}

impl Repo {
    pub fn files(&self, tree: Oid) -> Result<Vec<TreeFile>> {
        let listing = self.git(["ls-tree", "-r", "-z", &tree.to_string()]).bytes()?;
        Ok(items(&listing).filter_map(TreeFile::parse).collect())
    }

    pub fn content(&self, file: &TreeFile) -> Result<Vec<u8>> {
        if file.is_submodule() { Ok(Vec::new()) } else { self.blob(file.leaf.id) }
    }

    /// `None` if the tree has no such file.
    pub fn read_file(&self, tree: Oid, path: &Path) -> Result<Option<String>> {
        let blob = self.leaf(tree, path)?.and_then(Leaf::file);
        blob.map(|id| self.blob(id).map(|bytes| text::decode(&bytes))).transpose()
    }

    pub fn rewritten(&self, file: &TreeFile, content: &str) -> Result<TreeFile> {
        let leaf = Leaf { id: self.store_blob(content)?, ..file.leaf };
        Ok(TreeFile { path: file.path.clone(), leaf })
    }

    pub fn edited_tree(&self, tree: Oid, removed: &[TreeFile], added: &[TreeFile]) -> Result<Oid> {
        let removed = removed.iter().map(|it| (it.path.clone(), None));
        let added = added.iter().map(|it| (it.path.clone(), Some(it.leaf)));
        self.with_leaves(tree, &Vec::from_iter(removed.chain(added)))
    }

    /// Each file and line that holds `word` as a whole word.
    pub fn find_word(&self, tree: Oid, word: &str) -> Result<Vec<(PathBuf, usize)>> {
        let found = self.grep(tree, &["-I", "-n", "-w", "-F", "-o"], word)?;
        let place = |hit: &[u8]| {
            let mut fields = items(hit.split_once_str(":")?.1);
            Some((paths::from_bytes(fields.next()?), fields.next()?.to_str().ok()?.parse().ok()?))
        };
        Ok(found.lines().filter_map(place).collect())
    }

    /// Also in text that git takes for binary, such as UTF-16. This searches the tree twice.
    pub fn find_word_in_any_encoding(
        &self,
        tree: Oid,
        word: &str,
    ) -> Result<Vec<(PathBuf, usize)>> {
        let mut places = self.find_word(tree, word)?;
        let searched: HashSet<_> = places.iter().map(|(path, _)| path.clone()).collect();
        let runs = word.split(|letter: char| !letter.is_ascii_alphanumeric());
        let longest = runs.max_by_key(|run| run.len()).unwrap_or_default();
        // In UTF-16 a zero byte lies between the letters, which a dot would not match.
        let spaced = Vec::from_iter(longest.chars().map(String::from)).join("[[:cntrl:]]?");
        for hit in items(&self.grep(tree, &["-a", "-l", "-E"], &spaced)?) {
            let path = paths::from_bytes(hit.split_once_str(":").unwrap_or_default().1);
            if !searched.contains(&path)
                && let Some(text) = self.read_file(tree, &path)?.filter(|it| !it.contains('\0'))
            {
                let lines = text.lines().zip(1..).filter(|(line, _)| has_word(line, word));
                places.extend(lines.map(|(_, number)| (path.clone(), number)));
            }
        }
        Ok(places)
    }

    /// Each hit starts with the tree and a colon.
    fn grep(&self, tree: Oid, options: &[&str], pattern: &str) -> Result<Vec<u8>> {
        let mut grep =
            self.git(["grep", "-z", "--no-column", "--no-color", "--no-recurse-submodules"]);
        match grep.args(options).args(["-e", pattern, &tree.to_string()]).attempt()? {
            // It fails without a word when it finds nothing.
            Err(why) if why.is_empty() => Ok(Vec::new()),
            found => found.trying_to(format_args!("search for {pattern}")),
        }
    }
}

fn has_word(line: &str, word: &str) -> bool {
    line.match_indices(word).any(|(at, _)| {
        !line[..at].ends_with(is_in_a_word) && !line[at + word.len()..].starts_with(is_in_a_word)
    })
}

fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
