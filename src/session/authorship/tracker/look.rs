//! The ways of looking at a checkout, from a scan of all of it to a look at one edit's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Tracker;
use crate::base::error::Result;
use crate::git::{Capture, Copying, Dirty, Oid, Repo};
use crate::session::authorship::PersonsEdit;

impl Tracker<'_> {
    /// Looks at the whole checkout.
    pub fn scan(&mut self) -> Result<()> {
        self.scan_including(&[]).map(drop)
    }

    /// Scans, and reads the bytes of these files even if git sees no change in them. Returns the
    /// tracked paths whose changes are left out.
    pub fn scan_including(&mut self, files: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let (dirty, excluded) = self.dirty()?;
        self.note_nested(&dirty)?;
        let mut left_out = dirty.unfit.clone();
        let is_secret =
            |path: &PathBuf| !self.exclusions.cover(path) && self.repo.holds_credential(path);
        let secrets: Vec<_> = left_out.extract_if(.., is_secret).collect();
        let mut paths = dirty.present.clone();
        paths.extend(files.iter().cloned());
        let tree = self.repo.with_dirty(dirty)?;
        let head = self.repo.head_tree()?;
        // A file that has a copy keeps one, since committing it stores only what git makes of it.
        let copies = self.repo.capture_of(tree, self.seen.copies).copies;
        paths.extend(self.repo.copies_in(copies)?.into_keys());
        self.move_to(self.with_copies(tree, paths, &secrets, Copying::Scan)?, &[head])?;
        self.seen.left_out.replace(&left_out);
        self.seen.head = Some(head);
        Ok(excluded)
    }

    /// Another worktree of this repository is left out, since another session may be at work there.
    fn note_nested(&mut self, dirty: &Dirty) -> Result<()> {
        let (repo, root) = (self.repo, self.repo.work_tree()?);
        for inner in dirty.nested.iter().map(|it| root.join(it)) {
            let opened = Repo::containing(&inner, repo.env());
            if opened.is_ok_and(|it| it.common_dir() != repo.common_dir()) {
                self.nested.insert(inner);
            }
        }
        Ok(())
    }

    /// Scans with every care, for a restore, which needs copies even where snapshots are off.
    pub fn scan_exactly(&mut self, files: &[PathBuf]) -> Result<Capture> {
        self.makes_copies = true;
        let filtered = self.find_blind_spots()?;
        self.scan_including(&[files, &filtered].concat())?;
        Ok(self.last_capture())
    }

    /// Scans, and gives the tree that tests would run on, which shows that an excluded file has
    /// changed if git tracks it.
    pub fn survey(&mut self) -> Result<Oid> {
        self.seen.is_prompted = true;
        let filtered = self.find_blind_spots()?;
        let excluded = self.scan_including(&filtered)?;
        let (repo, tree, head) = (self.repo, self.last_capture().tree, self.repo.head_tree()?);
        let leaf = |tree, edit: &PersonsEdit| repo.leaf(tree, &edit.path).ok();
        PersonsEdit::keep_only(repo, |edit| leaf(tree, edit) != leaf(head, edit))?;
        repo.with_withheld(tree, &excluded)
    }

    /// Has later scans look at the files that git overlooks, and returns those that it filters.
    fn find_blind_spots(&mut self) -> Result<Vec<PathBuf>> {
        let found = self.repo.blind_spots()?;
        self.seen.overlooked = found.overlooked;
        self.seen.overlooked.retain(|path| path.to_str().is_some());
        Ok(found.filtered)
    }

    /// Looks at these files alone, unless one has turned up unseen and so may have been renamed.
    pub fn look_at(&mut self, paths: &[PathBuf]) -> Result<()> {
        let Some(seen) = self.capture() else { return self.scan_including(paths).map(drop) };
        let (known, new) = self.known_and_new(seen.tree, paths)?;
        let root = self.repo.work_tree()?;
        if new.iter().any(|path| root.join(path).is_file()) {
            return self.scan_including(paths).map(drop);
        }
        let capture = self.read_sparing_secrets(seen.tree, known)?;
        if capture == seen {
            return Ok(());
        }
        self.move_to(capture, &[self.repo.head_tree()?])
    }

    /// Looks at the files that an edit has just written.
    pub fn look_at_written(&mut self, paths: &[PathBuf]) -> Result<()> {
        let Some(seen) = self.seen.tree else { return self.scan() };
        let (known, new) = self.known_and_new(seen, paths)?;
        self.move_to(self.read_sparing_secrets(seen, [known, new].concat())?, &[])
    }

    /// Looks at the files of a commit that has just been made on these trees.
    pub(in crate::session::authorship) fn look_at_committed(
        &mut self,
        paths: &[PathBuf],
        parents: &[Oid],
    ) -> Result<()> {
        // One of them may be a file that was last seen under another name.
        let root = self.repo.work_tree()?;
        let is_gone =
            |it: &&PathBuf| !paths.contains(it) && root.join(it).symlink_metadata().is_err();
        let paths = paths.iter().chain(self.seen.recent.iter().filter(is_gone));
        let paths: Vec<_> = paths.filter(|it| !self.exclusions.cover(it)).cloned().collect();
        self.move_to(self.read(self.seen.tree.unwrap_or(parents[0]), paths, &[])?, parents)
    }

    /// Looks at files that were just written from a snapshot, which is nobody's authorship.
    pub fn look_at_restored(&mut self, paths: &[PathBuf]) -> Result<()> {
        self.is_restoring = true;
        let capture = self.read_sparing_secrets(self.last_capture().tree, paths.to_vec())?;
        self.move_to(capture, &[self.repo.head_tree()?])?;
        self.is_restoring = false;
        Ok(())
    }

    /// An untracked file can have gained a secret since it was last seen.
    fn read_sparing_secrets(&self, tree: Oid, paths: Vec<PathBuf>) -> Result<Capture> {
        let (mut plain, mut secrets) = (Vec::new(), Vec::new());
        for path in paths {
            if self.is_secret(&path)? { secrets.push(path) } else { plain.push(path) }
        }
        self.read(tree, plain, &secrets)
    }

    fn is_secret(&self, path: &Path) -> Result<bool> {
        Ok(self.repo.holds_credential(path) && !self.repo.holds(self.repo.head_tree()?, path)?)
    }

    /// `tree` with these paths as they are on disk, and with only copies of the `secrets`.
    fn read(&self, tree: Oid, paths: Vec<PathBuf>, secrets: &[PathBuf]) -> Result<Capture> {
        let removed: Vec<_> = secrets.iter().map(|path| (path.clone(), None)).collect();
        let tree = self.repo.with_leaves(self.repo.with_files(tree, &paths)?, &removed)?;
        self.with_copies(tree, BTreeSet::from_iter(paths), secrets, Copying::Needed)
    }

    fn with_copies(
        &self,
        tree: Oid,
        mut paths: BTreeSet<PathBuf>,
        secrets: &[PathBuf],
        copying: Copying,
    ) -> Result<Capture> {
        if !self.makes_copies {
            return Ok(self.repo.capture_of(tree, None));
        }
        paths.retain(|path| !self.exclusions.cover(path));
        self.repo.note_modes(tree, &paths)?;
        paths.retain(|path| !secrets.contains(path));
        let capture = self.repo.capture_of(tree, self.seen.copies);
        let capture = self.repo.with_copies(capture, &paths, copying)?;
        let capture = self.repo.with_secret_copies(capture, secrets)?;
        if !secrets.is_empty() {
            self.repo.note_modes(capture.copies, &secrets.iter().cloned().collect())?;
        }
        Ok(capture)
    }

    /// The paths that were last seen, and those that a scan would add to them.
    fn known_and_new(&self, tree: Oid, paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let (mut known, mut new) = (Vec::new(), Vec::new());
        for path in paths.iter().filter(|it| !self.exclusions.cover(it)) {
            if self.holds(path)? {
                known.push(path.clone());
            } else if self.repo.would_take(tree, path)?
                || (self.is_secret(path)? && !self.repo.ignores(path)?)
            {
                new.push(path.clone());
            }
        }
        Ok((known, new))
    }

    /// The checkout as a tree, without counting it as seen.
    pub fn whole_tree(&self) -> Result<Oid> {
        let (dirty, _excluded) = self.dirty()?;
        self.repo.with_dirty(dirty)
    }

    /// What may differ from `HEAD`, and apart from that the tracked paths that are excluded.
    fn dirty(&self) -> Result<(Dirty, Vec<PathBuf>)> {
        let mut dirty = self.repo.dirty()?;
        dirty.present.extend(self.seen.overlooked.iter().cloned());
        let is_excluded = |path: &PathBuf| self.exclusions.cover(path);
        let mut excluded: Vec<_> = dirty.present.extract_if(.., is_excluded).collect();
        dirty.unfit.extend(excluded.extract_if(.., |path| dirty.untracked.contains(path)));
        excluded.extend(dirty.absent.extract_if(.., is_excluded));
        Ok((dirty, excluded))
    }
}
