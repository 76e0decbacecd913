//! Something that only this checkout has.

use std::path::{Path, PathBuf};

use crate::git::Oid;
use crate::replay::Omissions;
use crate::verify::SignalKind;

pub(super) struct Suspect {
    pub kind: SignalKind,
    /// From the root.
    pub path: PathBuf,
    pub line: Option<usize>,
    /// To follow "passes only with".
    pub what: String,
    /// It differs once the thing has changed.
    pub version: String,
    /// What a run has to do without, to be rid of it.
    pub omissions: Omissions,
    /// The tree to run in place of the question's.
    pub tree: Option<Oid>,
    /// It was there before the session, which has had no hand in it.
    pub is_a_persons: bool,
}

impl Suspect {
    pub fn new(kind: SignalKind, path: &Path, what: String) -> Self {
        let (path, omissions) = (path.to_owned(), Omissions::default());
        Self {
            kind,
            path,
            line: None,
            what,
            version: String::new(),
            omissions,
            tree: None,
            is_a_persons: false,
        }
    }

    /// An ignored file that would be absent, or else have this content.
    pub fn ignored(root: &Path, path: &Path, content: Option<Vec<u8>>) -> Self {
        let what = match content {
            Some(_) => format!("an edit to {}, which git ignores", path.display()),
            None => format!("{}, which git ignores", path.display()),
        };
        let mut suspect = Self::new(SignalKind::IgnoredFile, path, what);
        suspect.omissions.files.insert(root.join(path), content);
        suspect
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// One submodule can be both dirty and left out.
    pub fn key(&self) -> String {
        format!("{:?} {}", self.kind, self.name())
    }
}
