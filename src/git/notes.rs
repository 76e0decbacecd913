//! A notes ref that many processes can add to without losing each other's work.

use std::time::Duration;

use bstr::ByteSlice;
use gix::note::plumbing::State;

use super::{Oid, Repo};
use crate::error::{Context, Error, Result};
use crate::files;

/// Only a writer that ignores our lock, such as git copying notes, makes an attempt fail.
const ATTEMPTS: u32 = 20;

pub struct Notes<'a> {
    repo: &'a Repo,
    name: &'a str,
}

impl Repo {
    pub fn notes<'a>(&'a self, name: &'a str) -> Notes<'a> {
        Notes { repo: self, name }
    }
}

impl Notes<'_> {
    /// Empty if the object has no note.
    pub fn read(&self, object: Oid) -> Result<Vec<u8>> {
        Ok(self.load(self.repo.reference(self.name)?, object)?.1)
    }

    /// Every annotated object, with its note.
    pub fn all(&self) -> Result<Vec<(Oid, Vec<u8>)>> {
        let listing = self.repo.git(["notes", "--ref", self.name, "list"]).bytes()?;
        let pairs = listing.lines().filter_map(|line| line.split_once_str(" "));
        pairs
            .map(|(note, object)| Ok((Oid::parse(object)?, self.repo.blob(Oid::parse(note)?)?)))
            .collect()
    }

    /// Adds a line to an object's note, unless it is there already.
    pub fn append(&self, object: Oid, line: &str) -> Result<()> {
        let _lock = files::lock(&self.repo.shared_state().join("notes.lock"))?;
        let mut refusal = String::new();
        for attempt in 0..ATTEMPTS {
            let tip = self.repo.reference(self.name)?;
            let (mut state, mut note) = self.load(tip, object)?;
            if note.lines().any(|existing| existing == line.as_bytes()) {
                return Ok(());
            }
            if note.last().is_some_and(|&byte| byte != b'\n') {
                note.push(b'\n');
            }
            note.extend(line.bytes().chain([b'\n']));
            let commit = self.commit(&mut state, tip, object, &note)?;
            let expected = tip.map_or_else(String::new, |tip| tip.to_string());
            let mut swap = self.repo.git(["update-ref", self.name, &commit.to_string(), &expected]);
            match swap.attempt()? {
                Ok(_) => return Ok(()),
                Err(why) => refusal = why,
            }
            std::thread::sleep(Duration::from_millis(2) * attempt);
        }
        Err(Error::new(format!("could not update {}", self.name)).because(refusal))
    }

    fn load(&self, tip: Option<Oid>, object: Oid) -> Result<(State, Vec<u8>)> {
        let tree = tip.map_or(Ok(self.repo.empty_tree()), |tip| {
            Ok::<_, Error>(self.repo.commit(tip)?.tree)
        })?;
        if self.repo.is_partial_clone() {
            // Has git fetch any of the trees that the clone left out.
            self.repo.git(["ls-tree", "-r", "-d", &tree.to_string()]).run()?;
        }
        let action = || format!("read {}", self.name);
        let mut state = State::new(tree.0, &self.repo.objects).trying_to(action())?;
        let blob = state.get(&object.0, &self.repo.objects).trying_to(action())?;
        let note = blob.map(|id| self.repo.blob(Oid(id))).transpose()?;
        Ok((state, note.unwrap_or_default()))
    }

    fn commit(
        &self,
        state: &mut State,
        parent: Option<Oid>,
        object: Oid,
        note: &[u8],
    ) -> Result<Oid> {
        let (objects, action) = (&self.repo.objects, || format!("write to {}", self.name));
        let blob = objects.write_blob(note).trying_to(action())?.detach();
        let tree = state.replace(object.0, blob, objects).trying_to(action())?.tree;
        // Our own name, so that recording works where the user has set no identity.
        let signature = gix::actor::Signature {
            name: "git-vow".into(),
            email: "git-vow@localhost".into(),
            time: gix::date::Time::new(crate::env::now().unix_timestamp(), 0),
        };
        let commit = gix::objs::Commit {
            tree,
            parents: parent.map(|parent| parent.0).into_iter().collect(),
            author: signature.clone(),
            committer: signature,
            encoding: None,
            message: "Add a record\n".into(),
            extra_headers: Vec::new(),
        };
        Ok(Oid(objects.write_object(&commit).trying_to(action())?.detach()))
    }
}
