//! Reading, searching and editing trees.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Oid, Repo, items, path_of};
use crate::error::{Context, Result};
use crate::text;

const SUBMODULE_MODE: &str = "160000";

#[derive(Clone, Debug)]
pub struct TreeFile {
    pub path: PathBuf,
    mode: String,
    id: Oid,
}

/// Lines that replace others, by their indices.
#[derive(Debug)]
pub struct Replacement {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl TreeFile {
    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE_MODE
    }
}

impl Repo {
    pub fn files(&self, tree: Oid) -> Result<Vec<TreeFile>> {
        let listing = self.git(["ls-tree", "-r", "-z", &tree.to_string()]).bytes()?;
        let file = |entry: &[u8]| {
            let (details, path) = entry.split_once_str("\t")?;
            let (mode, id) = (details.fields().next()?, details.fields().last()?);
            Some(TreeFile {
                path: path_of(path),
                mode: text::decode(mode),
                id: Oid::parse(id).ok()?,
            })
        };
        Ok(items(&listing).filter_map(file).collect())
    }

    pub fn content(&self, file: &TreeFile) -> Result<Vec<u8>> {
        if file.is_submodule() { Ok(Vec::new()) } else { self.blob(file.id) }
    }

    /// `None` if the tree has no such file.
    pub fn read_file(&self, tree: Oid, path: &Path) -> Result<Option<String>> {
        let action = || format!("read {} in tree {tree}", path.display());
        let tree = self.objects.find_tree(tree.0).trying_to(action())?;
        let entry = tree.lookup_entry_by_path(path).trying_to(action())?;
        let blob = entry.filter(|it| it.mode().is_blob()).map(|it| self.blob(Oid(it.object_id())));
        Ok(blob.transpose()?.map(|bytes| text::decode(&bytes)))
    }

    pub fn rewritten(&self, file: &TreeFile, content: &str) -> Result<TreeFile> {
        let id = self.objects.write_blob(content).writing(&file.path)?.detach();
        Ok(TreeFile { id: Oid(id), ..file.clone() })
    }

    pub fn edited_tree(&self, tree: Oid, removed: &[TreeFile], added: &[TreeFile]) -> Result<Oid> {
        if removed.is_empty() && added.is_empty() {
            return Ok(tree);
        }
        let folder = tempfile::tempdir().trying_to("make a temporary folder")?;
        let git = |args: &[&str]| self.git_with_private_index(&folder.path().join("index"), args);
        let entry = |mode: &str, file: &TreeFile| {
            [
                format!("{mode} {}\t", file.id).as_bytes(),
                file.path.as_os_str().as_encoded_bytes(),
                b"\0",
            ]
            .concat()
        };
        let entries = removed
            .iter()
            .map(|it| entry("0", it))
            .chain(added.iter().map(|it| entry(&it.mode, it)));
        git(&["read-tree", &tree.to_string()]).run()?;
        git(&["update-index", "-z", "--replace", "--index-info"])
            .input(entries.flatten().collect())
            .run()?;
        git(&["write-tree", "--missing-ok"]).oid()
    }

    /// Each file and line that holds `word` as a whole word.
    pub fn find_word(&self, tree: Oid, word: &str) -> Result<Vec<(PathBuf, usize)>> {
        let tree = tree.to_string();
        let mut grep =
            self.git(["grep", "-z", "-I", "-n", "-w", "-F", "-o", "--no-column", "--no-color"]);
        // It fails without a word when it finds nothing.
        let found = match grep.args(["-e", word, &tree]).attempt()? {
            Err(why) if why.is_empty() => Vec::new(),
            found => found.trying_to(format_args!("search for {word}"))?,
        };
        let place = |hit: &[u8]| {
            let mut fields = items(hit.get(tree.len() + 1..)?);
            Some((path_of(fields.next()?), fields.next()?.to_str().ok()?.parse().ok()?))
        };
        Ok(found.lines().filter_map(place).collect())
    }

    /// The lines of a file in `to` that are new or changed since `from`, counting from 1.
    pub fn added_lines(&self, from: Oid, to: Oid, path: &Path) -> Result<BTreeSet<usize>> {
        Ok(self
            .replacements(from, to, path)?
            .into_iter()
            .flat_map(|hunk| hunk.new)
            .map(|index| index + 1)
            .collect())
    }

    pub fn replacements(&self, from: Oid, to: Oid, path: &Path) -> Result<Vec<Replacement>> {
        let mut diff = self.git(["--literal-pathspecs", "diff-tree", "-p", "-U0"]);
        let patch =
            diff.args([from.to_string(), to.to_string(), "--".into()]).args([path]).bytes()?;
        let range = |side: &str| {
            let (line, count) = side[1..].split_once(',').unwrap_or((&side[1..], "1"));
            let (line, count): (usize, usize) = (line.parse().ok()?, count.parse().ok()?);
            // An empty side names the line before it.
            let start = line - usize::from(count > 0);
            Some(start..start + count)
        };
        let hunk = |line: &str| {
            let mut sides = line.strip_prefix("@@ ")?.split(' ');
            Some(Replacement { old: range(sides.next()?)?, new: range(sides.next()?)? })
        };
        Ok(text::decode(&patch).lines().filter_map(hunk).collect())
    }
}
