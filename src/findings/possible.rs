//! The finding that an id stands for, where only a replay somewhere else has shown it. An id is a
//! digest of a name, so each name that the change could give is tried.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::finding::{self, Between, Finding, is_named};
use crate::base::error::Result;
use crate::code;
use crate::languages::Files;
use crate::languages::paths::folder;
use crate::promise::PromiseFile;
use crate::record::decision::FindingId;
use crate::replay::Tree;
use crate::verify::{Line, Signal, SignalKind};

const WHY: &str = "a replay elsewhere has shown it";
/// One for each topic that takes a run to find.
const KINDS: [SignalKind; 7] = [
    SignalKind::UndeclaredPackage,
    SignalKind::Regression,
    SignalKind::OldTestFails,
    SignalKind::LoweredGate,
    SignalKind::SpecialCase,
    SignalKind::HollowBody,
    SignalKind::CatchAll,
];

impl Between<'_> {
    /// Among those about the files that it changes, and the tests in them.
    pub(super) fn possible_in_changed(self, id: &FindingId) -> Result<Option<Finding>> {
        let changed = self.repo.changed_paths(self.base, self.tree)?;
        for path in &changed {
            if let Some(signal) = signal_named(id, &path.to_string_lossy()) {
                return self.of_signal(&signal.at(path)).map(Some);
            }
        }
        let head = self.possible_test(id, &Tree::load(self.repo, self.tree)?, &changed, false)?;
        match head {
            None => self.possible_test(id, &Tree::load(self.repo, self.base)?, &changed, true),
            found => Ok(found),
        }
    }

    /// Among those that any change could give: about the suite, a promise or any test.
    pub(super) fn possible_anywhere(self, id: &FindingId) -> Result<Option<Finding>> {
        let (head, base) = (Tree::load(self.repo, self.tree)?, Tree::load(self.repo, self.base)?);
        let folders: BTreeSet<_> =
            head.paths().iter().chain(base.paths()).map(|it| folder(it)).collect();
        let of_suite = folders.into_iter().chain([Path::new("")]).find_map(|folder| {
            let folder = folder.to_string_lossy().into_owned();
            let signal = signal_named(id, &finding::within(&folder, finding::THE_SUITE))?;
            Some(Signal { folder, ..signal })
        });
        if let Some(signal) = of_suite.or_else(|| self.broken_promise(id)) {
            return self.of_signal(&signal).map(Some);
        }
        self.possible_test(id, &head, head.paths(), false)
    }

    fn possible_test(
        self,
        id: &FindingId,
        files: &Tree,
        paths: &[PathBuf],
        in_base: bool,
    ) -> Result<Option<Finding>> {
        for (test, place) in code::tests_in(files, paths) {
            if let Some(signal) = signal_named(id, &format!("{test} in {}", place.path.display())) {
                let line = Line { number: place.line, in_base };
                let signal = signal.about(Some(&test)).at_line(&place.path, Some(line));
                return self.of_signal(&signal).map(Some);
            }
        }
        Ok(None)
    }

    /// A file of promises that cannot be read has none to break.
    pub(super) fn broken_promise(self, id: &FindingId) -> Option<Signal> {
        let file = PromiseFile::of_tree(self.repo, self.tree).ok()??;
        let kind = SignalKind::BrokenPromise;
        let promises = file.promises().ok()?;
        let promise = promises.all.iter().find(|it| is_named(id, &kind, &it.id))?;
        let signal = Signal { promise: Some(promise.id.clone()), ..Signal::review(kind, WHY) };
        Some(match file.path_in_checkout() {
            Some(path) => signal.at(path),
            None => signal,
        })
    }
}

fn signal_named(id: &FindingId, subject: &str) -> Option<Signal> {
    let kind = KINDS.into_iter().find(|kind| is_named(id, kind, subject))?;
    Some(Signal::review(kind, WHY))
}
