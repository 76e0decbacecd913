//! A session's turns in one checkout: what each found, changed, brought in and left.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::footprint::Footprints;
use super::take_back::{Stretch, with_edits};
use crate::base::error::Result;
use crate::base::paths;
use crate::git::{Oid, Repo};
use crate::session::authorship::PersonsEdit;
use crate::session::{Ledger, LedgerEntry};

/// What this module notes in a session's ledger. Turns are counted from 0.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    /// One that is sent back ends more than once.
    TurnLeft { checkout: PathBuf, turn: usize, tree: Oid },
    /// A command brought others' work into the files, or put work away.
    Imported { checkout: PathBuf, turn: usize, from: Oid, to: Oid },
    /// A command merged, pulled or rebased, starting from this commit.
    Merged { checkout: PathBuf, turn: usize, head: Oid },
    TestsReplayed {
        checkout: PathBuf,
        tree: Oid,
        #[serde(default)]
        reach: Reach,
    },
}

/// How far a replay got, the least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// It came to an end and showed nothing, as when the suite cannot start.
    Tried,
    /// It ran what the budget allows.
    Related,
    #[default]
    Whole,
}

#[derive(Default)]
pub(super) struct Turn {
    pub found: Option<Oid>,
    /// When it looked at that tree.
    began: Option<OffsetDateTime>,
    /// What a person has changed from then until the next turn.
    by_hand: Vec<PersonsEdit>,
    /// From the checkout's root.
    written: BTreeSet<PathBuf>,
    /// Those that changed while one of its commands ran.
    changed: BTreeSet<PathBuf>,
    /// Whether the hooks saw it make an edit or run a command.
    has_calls: bool,
    /// Whether it may have changed other files too.
    is_open_ended: bool,
    pub marks: Vec<Mark>,
    pub merged_from: Option<Oid>,
}

impl Turn {
    /// Oldest first.
    pub fn all(repo: &Repo, ledger: &Ledger) -> Result<Vec<Self>> {
        let root = repo.work_tree()?;
        let mut turns = turns(ledger, root)?;
        mark(&mut turns, ledger.noted()?, root);
        for edit in PersonsEdit::all(repo) {
            let has_begun = |turn: &&mut Turn| turn.began.is_some_and(|at| at < edit.seen_at);
            if let Some(turn) = turns.iter_mut().rfind(has_begun) {
                turn.by_hand.push(edit);
            }
        }
        Ok(turns)
    }

    /// All that it may have changed, if that is known.
    pub fn files(&self) -> Option<BTreeSet<PathBuf>> {
        (self.has_calls && !self.is_open_ended).then(|| self.files_seen_to_change())
    }

    /// By its edits, or while one of its commands ran.
    pub fn files_seen_to_change(&self) -> BTreeSet<PathBuf> {
        &self.written | &self.changed
    }

    /// In a file that both have changed, a person's lines count as if they had been there before.
    pub fn stretch(
        &self,
        repo: &Repo,
        (from, to): (Oid, Oid),
        written: Option<BTreeSet<PathBuf>>,
    ) -> Result<Stretch> {
        let mut edits = Vec::new();
        // The files in which the person has gone on from where the stretch ends.
        let mut past_its_end = BTreeSet::new();
        for edit in &self.by_hand {
            let at_end = repo.leaf(to, &edit.path)?;
            if edit.old == at_end {
                past_its_end.insert(&edit.path);
            }
            let is_written = written.as_ref().is_some_and(|it| it.contains(&edit.path));
            if is_written
                && !past_its_end.contains(&edit.path)
                && repo.leaf(from, &edit.path)? != at_end
            {
                edits.push(edit.clone());
            }
        }
        Ok(Stretch { from: with_edits(repo, from, &edits)?, to, written })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Left(Oid, Option<Reach>),
    Imported { from: Oid, to: Oid },
}

/// Notes the tree that the latest turn left.
pub fn note_end(repo: &Repo, ledger: &Ledger, tree: Oid) -> Result<()> {
    let checkout = repo.work_tree()?.to_owned();
    let Some(turn) = ledger.read()?.intents.len().checked_sub(1) else { return Ok(()) };
    ledger.note(&Event::TurnLeft { checkout, turn, tree })
}

/// Notes that the change between two trees is not the latest turn's own.
pub fn note_import(repo: &Repo, ledger: &Ledger, from: Oid, to: Oid) -> Result<()> {
    let checkout = repo.work_tree()?.to_owned();
    let Some(turn) = ledger.read()?.intents.len().checked_sub(1) else { return Ok(()) };
    ledger.note(&Event::Imported { checkout, turn, from, to })
}

pub fn note_merge(repo: &Repo, ledger: &Ledger, head: Oid) -> Result<()> {
    let checkout = repo.work_tree()?.to_owned();
    let Some(turn) = ledger.read()?.intents.len().checked_sub(1) else { return Ok(()) };
    ledger.note(&Event::Merged { checkout, turn, head })
}

/// The checkout and the tree that a session's last checked turn left.
pub fn last_left(ledger: &Ledger) -> Result<Option<(PathBuf, Oid)>> {
    Ok(ledger.noted()?.into_iter().rev().find_map(|event| match event {
        Event::TurnLeft { checkout, tree, .. } => Some((checkout, tree)),
        _ => None,
    }))
}

pub fn note_replay(repo: &Repo, ledger: &Ledger, tree: Oid, reach: Reach) -> Result<()> {
    ledger.note(&Event::TestsReplayed { checkout: repo.work_tree()?.to_owned(), tree, reach })
}

fn mark(turns: &mut [Turn], events: Vec<Event>, root: &Path) {
    for event in events {
        let (turn, mark) = match event {
            Event::TurnLeft { checkout, turn, tree } if checkout == root => {
                (turn, Mark::Left(tree, None))
            }
            Event::Imported { checkout, turn, from, to } if checkout == root => {
                (turn, Mark::Imported { from, to })
            }
            Event::Merged { checkout, turn, head } if checkout == root => {
                if let Some(turn) = turns.get_mut(turn) {
                    turn.merged_from.get_or_insert(head);
                }
                continue;
            }
            Event::TestsReplayed { checkout, tree, reach } if checkout == root => {
                let mut marks = turns.iter_mut().flat_map(|turn| &mut turn.marks);
                let end = marks.rfind(|mark| matches!(mark, Mark::Left(left, _) if *left == tree));
                if let Some(Mark::Left(_, so_far)) = end {
                    *so_far = (*so_far).max(Some(reach));
                }
                continue;
            }
            _ => continue,
        };
        if let Some(turn) = turns.get_mut(turn) {
            turn.marks.push(mark);
        }
    }
}

fn turns(ledger: &Ledger, root: &Path) -> Result<Vec<Turn>> {
    let mut turns = Vec::<Turn>::new();
    // What a pull or a change of branch brings is others' work.
    let mut is_importing = false;
    let footprints = Footprints::read(ledger)?;
    let mut has_job = footprints.has_job;
    let from_root = |file: &Path| file.strip_prefix(root).map(Path::to_owned).ok();
    for dated in ledger.entries()? {
        match (dated.entry, turns.last_mut()) {
            (LedgerEntry::Prompt { .. }, _) => turns.push(Turn::default()),
            (LedgerEntry::Base { checkout, tree }, Some(turn)) if checkout == root => {
                turn.found.get_or_insert(tree);
                turn.began = turn.began.or(dated.at);
            }
            (LedgerEntry::Call(call), Some(turn)) => {
                let edited = call.edited.iter().map(|file| paths::resolve(file));
                turn.written.extend(edited.filter_map(|file| from_root(&file)));
                let is_command = !call.folders.is_empty() || !call.checkouts.is_empty();
                let may_write = is_command && !call.only_reads;
                turn.has_calls |= may_write || !call.edited.is_empty();
                match footprints.files(&call.id, root) {
                    Some(files) => turn.changed.extend(files.iter().cloned()),
                    None => turn.is_open_ended |= may_write,
                }
                if !call.checkouts.is_empty() {
                    is_importing = call.imports;
                }
            }
            (LedgerEntry::Wrote { files }, Some(turn)) if !is_importing => {
                turn.written.extend(files.iter().filter_map(|file| from_root(file)));
            }
            (LedgerEntry::Done { still_running, .. }, _) => has_job |= still_running,
            _ => {}
        }
    }
    for turn in &mut turns {
        turn.is_open_ended |= has_job;
    }
    Ok(turns)
}
