//! Reading, searching and editing trees.

use std::collections::BTreeSet;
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

    /// The lines of a file in `to` that are new or changed since `from`.
    pub fn added_lines(&self, from: Oid, to: Oid, path: &Path) -> Result<BTreeSet<usize>> {
        let mut diff = self.git(["--literal-pathspecs", "diff-tree", "-p", "-U0"]);
        let patch =
            diff.args([from.to_string(), to.to_string(), "--".into()]).args([path]).bytes()?;
        let range = |line: &str| {
            let added = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
            let (start, count) = added.split_once(',').unwrap_or((added, "1"));
            let (start, count): (usize, usize) = (start.parse().ok()?, count.parse().ok()?);
            Some(start..start + count)
        };
        Ok(text::decode(&patch).lines().filter_map(range).flatten().collect())
    }
}
