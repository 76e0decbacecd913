//! What a push is about to send, and the settings for signing it.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::{Oid, Repo};
use crate::error::Result;

impl Repo {
    /// The trees of the commits that `remote` is not known to have. `updates` is what git tells a
    /// pre-push hook: on each line a local ref, its id, the remote's ref and its id.
    pub fn pushed_trees(&self, remote: &str, updates: &str) -> Result<BTreeSet<Oid>> {
        let mut range = String::new();
        for update in updates.lines() {
            // From the end, since what was typed for the local side can hold spaces.
            if let [theirs, _, ours, _] = update.rsplitn(4, ' ').collect::<Vec<_>>()[..] {
                range += &format!("{}\n^{}\n", Oid::parse(ours)?, Oid::parse(theirs)?);
            }
        }
        // Missing are the zeros of a new or deleted ref, and a tip that was never fetched.
        let mut list = self.git(["rev-list", "--ignore-missing", "--stdin", "--format=%T"]);
        list.args(["--no-commit-header", "--not", &format!("--remotes={remote}")]);
        list.input(range.into()).bytes()?.lines().map(Oid::parse).collect()
    }

    /// The objects that have a note, without reading any.
    pub fn annotated(&self, notes: &str) -> Result<BTreeSet<Oid>> {
        let listing = self.git(["notes", "--ref", notes, "list"]).bytes()?;
        listing.lines().filter_map(|line| line.fields().nth(1)).map(Oid::parse).collect()
    }

    /// A setting with a leading `~` expanded.
    pub fn path_setting(&self, key: &str) -> Result<Option<String>> {
        self.git(["config", "--type=path", "--get", key]).answer()
    }
}
