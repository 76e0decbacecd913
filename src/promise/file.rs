//! Where the promises are kept: in a file, or under a ref.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::tree::unusable;
use super::{Promise, Promises, model, yaml};
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::{files, state, text};
use crate::git::{Oid, Repo};

/// From the root, in the order in which they are tried.
const FILE_NAMES: [&str; 2] = [FILE_NAME, IN_GITVOW_FOLDER];
const FILE_NAME: &str = "promises.yaml";
const IN_GITVOW_FOLDER: &str = ".gitvow/promises.yaml";
const PRIVATE_REF: &str = "refs/vow/promises";
const MAX_MIB: usize = 64;
const MAX_BYTES: usize = MAX_MIB * 1024 * 1024;
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// Absolute, except in a bare repository.
    File(PathBuf),
    Private,
}

/// The text of the promises, not yet parsed.
pub struct PromiseFile {
    location: Location,
    /// The checkout's; empty if there is none.
    pub(super) root: PathBuf,
    /// Where verifiers run unless they say otherwise.
    pub(super) base: PathBuf,
    pub(super) text: String,
}

impl Location {
    /// The nearest `promises.yaml` from here up to the root, else the other usual places, else
    /// where a new file would go.
    pub fn usual(repo: Option<&Repo>, env: &Env) -> Result<Self> {
        let root = match repo {
            Some(repo) => repo.work_tree()?,
            None => &env.cwd,
        };
        let below_root = env.cwd.ancestors().take_while(|it| it.starts_with(root) && *it != root);
        let mut files: Vec<_> = below_root.map(|folder| folder.join(FILE_NAME)).collect();
        files.extend(FILE_NAMES.iter().map(|name| root.join(name)));
        if let Some(file) = files.into_iter().find(|file| file.exists()) {
            return Ok(Self::File(file));
        }
        match repo {
            Some(repo) if repo.target_of(PRIVATE_REF)?.is_some() => Ok(Self::Private),
            _ => Ok(Self::File(root.join(FILE_NAME))),
        }
    }

    pub fn open(&self, repo: Option<&Repo>) -> Result<PromiseFile> {
        self.try_open(repo)?.ok_or_else(|| self.missing(repo))
    }

    pub fn open_or_empty(&self, repo: Option<&Repo>) -> Result<PromiseFile> {
        self.try_open(repo)?.map_or_else(|| self.holding(repo, String::new()), Ok)
    }

    /// As a commit has it, if the file is in there.
    pub fn open_in(&self, repo: &Repo, tree: Oid) -> Result<Option<PromiseFile>> {
        let Self::File(path) = self else { return Ok(None) };
        let Ok(inside) = path.strip_prefix(root_of(Some(repo))) else { return Ok(None) };
        repo.read_file(tree, inside)?.map(|text| self.holding(Some(repo), text)).transpose()
    }

    fn try_open(&self, repo: Option<&Repo>) -> Result<Option<PromiseFile>> {
        let text = match self {
            Self::File(path) => read_file(path)?.map(|bytes| text::decode(&bytes)),
            Self::Private => read_private(required(repo)?)?.map(|(_, text)| text),
        };
        text.map(|text| self.holding(repo, text)).transpose()
    }

    /// Changes the promises, one editor at a time, and writes them whole or not at all.
    pub fn edit<T>(
        &self,
        repo: Option<&Repo>,
        change: impl FnOnce(&Promises, &mut Vec<Promise>) -> Result<T>,
    ) -> Result<T> {
        let rewritten = |text: &str| {
            let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
            let text = &text[mark.len()..];
            let promises = self.holding(repo, text.to_owned())?.promises()?;
            let mut wanted = promises.all.clone();
            let answer = change(&promises, &mut wanted)?;
            let text = yaml::rewrite(text, &promises.all, &wanted).ok_or_else(|| {
                Error::new(format!("{} was left as it is", promises.name))
                    .because("its layout does not allow this change alone, as with a YAML anchor")
                    .hint("make it in an editor, then run: git promise check")
            })?;
            Ok((answer, format!("{mark}{text}")))
        };
        match self {
            Self::File(path) => edit_file(path, rewritten),
            Self::Private => edit_private(required(repo)?, rewritten),
        }
    }

    fn holding(&self, repo: Option<&Repo>, text: String) -> Result<PromiseFile> {
        let root = root_of(repo).to_owned();
        let base = match self {
            Self::File(path) if *path != root.join(IN_GITVOW_FOLDER) => {
                path.parent().unwrap_or(path)
            }
            _ => &root,
        };
        let file = PromiseFile { location: self.clone(), base: base.to_owned(), root, text };
        check_size(file.text.len(), &file.name())?;
        Ok(file)
    }

    pub fn name(&self, root: &Path) -> String {
        match self {
            Self::File(path) => path.strip_prefix(root).unwrap_or(path).display().to_string(),
            Self::Private => PRIVATE_REF.into(),
        }
    }

    fn missing(&self, repo: Option<&Repo>) -> Error {
        Error::new(format!("there is no {}", self.name(root_of(repo))))
            .hint("name another file with --file, or start one with: git promise init")
    }
}

impl PromiseFile {
    /// The one that counts for the whole checkout, if it has any.
    pub fn of_checkout(repo: &Repo) -> Result<Option<Self>> {
        let root = repo.work_tree()?;
        let file = FILE_NAMES.iter().map(|name| root.join(name)).find(|file| file.is_file());
        file.map_or(Location::Private, Location::File).try_open(Some(repo))
    }

    /// The one that counts for a tree.
    pub fn of_tree(repo: &Repo, tree: Oid) -> Result<Option<Self>> {
        for name in FILE_NAMES {
            let location = Location::File(root_of(Some(repo)).join(name));
            if let Some(file) = location.open_in(repo, tree)? {
                return Ok(Some(file));
            }
        }
        Location::Private.try_open(Some(repo))
    }

    #[cfg(test)]
    pub(super) fn of_text(text: &str) -> Self {
        Location::File(FILE_NAME.into()).holding(None, text.into()).unwrap()
    }

    pub fn name(&self) -> String {
        self.location.name(&self.root)
    }

    /// `None` for the private promises, which are in no file.
    pub fn path_in_checkout(&self) -> Option<&Path> {
        match &self.location {
            Location::File(path) => path.strip_prefix(&self.root).ok(),
            Location::Private => None,
        }
    }

    /// They may not form a tree.
    pub fn promises(&self) -> Result<Promises> {
        self.arrange(model::read(&self.text).map_err(|fault| unusable(&self.name(), fault))?)
    }

    /// An error unless every promise leads up to a root.
    pub fn sound_promises(&self) -> Result<Promises> {
        self.promises()?.sound()
    }

    /// Each promise comes with its line.
    pub(super) fn arrange(&self, promises: Vec<(Promise, u64)>) -> Result<Promises> {
        Promises::arrange(promises, self.name(), self.root.clone(), self.base.clone())
    }
}

fn root_of(repo: Option<&Repo>) -> &Path {
    repo.and_then(|repo| repo.work_tree().ok()).unwrap_or(Path::new(""))
}

fn required(repo: Option<&Repo>) -> Result<&Repo> {
    repo.ok_or_else(|| {
        Error::new("--private needs a git repository").hint("make one with: git init")
    })
}

fn check_size(bytes: usize, name: &str) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::new(format!("{name} is larger than the limit of {MAX_MIB} MiB")));
    }
    Ok(())
}

fn read_file(path: &Path) -> Result<Option<Vec<u8>>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        file => file.reading(path)?,
    };
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).reading(path)?;
    check_size(bytes.len(), &path.to_string_lossy())?;
    Ok(Some(bytes))
}

/// The commit that the ref points at, and its text.
fn read_private(repo: &Repo) -> Result<Option<(Oid, String)>> {
    let Some(tip) = repo.target_of(PRIVATE_REF)? else { return Ok(None) };
    Ok(Some((tip, repo.ref_file(tip, FILE_NAME)?)))
}

fn edit_file<T>(path: &Path, rewritten: impl FnOnce(&str) -> Result<(T, String)>) -> Result<T> {
    // The file itself is replaced, so its folder bears the lock.
    let folder = File::open(files::create_parent(path)?).writing(path)?;
    folder.lock().writing(path)?;
    let old = read_file(path)?.map(String::from_utf8).transpose().map_err(|_| {
        Error::new(format!("{} was left as it is", path.display()))
            .because("it is not in UTF-8, so writing it back would change other text")
            .hint("save it as UTF-8 first")
    })?;
    let (answer, new) = rewritten(old.as_deref().unwrap_or_default())?;
    if old.is_none() {
        // So that it gets the mode of any new file, which replacing it then keeps.
        fs::write(path, "").writing(path)?;
    }
    files::replace(path, new.as_bytes())?;
    Ok(answer)
}

fn edit_private<T>(repo: &Repo, rewritten: impl FnOnce(&str) -> Result<(T, String)>) -> Result<T> {
    let _lock = files::take_lock(&state::PROMISES_LOCK.path(repo), repo.env())?;
    let (tip, old) = read_private(repo)?.unzip();
    let (answer, new) = rewritten(old.as_deref().unwrap_or_default())?;
    repo.commit_ref_file(PRIVATE_REF, tip, FILE_NAME, &new)?;
    Ok(answer)
}
