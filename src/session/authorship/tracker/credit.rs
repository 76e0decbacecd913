//! What a look has found, credited to whoever did it: line by line, and file by file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Tracker;
use super::seen::{SinceSnapshot, Work};
use crate::base::env;
use crate::base::error::Result;
use crate::git::{Capture, ChangedFile, Content, Leaf, Oid};
use crate::session::authorship::changer::{Changer, LineOrigin};
use crate::session::authorship::clock::{change_time, now};
use crate::session::authorship::lineage::Lineage;
use crate::session::authorship::renames::{self, Changed};
use crate::session::authorship::trace::Trace;
use crate::session::authorship::{Certainty, PersonsEdit, TurnChange, TurnLog};

/// Of a larger change, only the files that were already being followed are.
pub const MAX_FOLLOWED_FILES: usize = 5000;
const RECENT_FILES: usize = 64;

impl Tracker<'_> {
    /// Who last changed a file.
    pub(in crate::session::authorship) fn changer(&self, path: &Path) -> Changer<'_> {
        if self.is_restoring {
            return Changer::restorer();
        }
        let file = self.repo.work_tree().ok().and_then(|it| it.join(path).symlink_metadata().ok());
        let changer = self.seen.calls.changer(path, file.as_ref().map_or_else(now, change_time));
        if changer.origin == LineOrigin::Human && self.repo.is_combining() {
            Changer::restorer()
        } else {
            changer
        }
    }

    /// `committed` are the trees whose lines are already history.
    pub(super) fn move_to(&mut self, to: Capture, committed: &[Oid]) -> Result<()> {
        let first_sight = committed.first().copied().unwrap_or(self.repo.empty_tree());
        let from = self.capture().unwrap_or(self.repo.capture_of(first_sight, None));
        if from != to {
            let changes = renames::changes(self.repo, from.tree, to.tree)?;
            let doubted = self.follow_lines(&changes, committed)?;
            self.note_recent(&changes);
            self.follow_files(from, to, committed.first().copied(), &doubted)?;
        }
        self.seen.tree = Some(to.tree);
        self.seen.copies = Some(to.copies);
        Ok(())
    }

    /// Returns the files with a new line that is in doubt.
    fn follow_lines(&self, changes: &[Changed], committed: &[Oid]) -> Result<BTreeSet<PathBuf>> {
        // All are read before any is written, since a rename reads another path's.
        let lineages: Vec<_> =
            changes.iter().map(|it| Lineage::load(self.repo, &it.old_path)).collect();
        let elsewhere = self.human_runs(changes);
        let mut doubted = BTreeSet::new();
        for (change, lineage) in changes.iter().zip(lineages) {
            let is_followed = lineage.is_some() || changes.len() <= MAX_FOLLOWED_FILES;
            if is_followed && self.follow(change, lineage, committed, &elsewhere)? {
                doubted.insert(change.path.clone());
            }
        }
        Ok(doubted)
    }

    /// What a person has lately written in each file, if an agent may have taken it to another.
    fn human_runs(&self, changes: &[Changed]) -> Vec<(&Path, Vec<u32>)> {
        let mut runs = Vec::new();
        if !changes.iter().any(|it| it.new.is_some() && self.changer(&it.path).is_agent()) {
            return runs;
        }
        for path in &self.seen.recent {
            let Some(lineage) = Lineage::load(self.repo, path) else { continue };
            let found = lineage.human_runs(self.repo).into_iter();
            runs.extend(found.map(|marks| (path.as_path(), marks)));
        }
        runs
    }

    /// Returns whether a new line is in doubt.
    fn follow(
        &self,
        change: &Changed,
        lineage: Option<Lineage>,
        committed: &[Oid],
        runs: &[(&Path, Vec<u32>)],
    ) -> Result<bool> {
        let mut earlier = Vec::from_iter(change.old);
        let mut is_history = false;
        for &tree in committed {
            let blob = self.repo.leaf(tree, &change.path)?.and_then(Leaf::file);
            is_history |= blob == change.new;
            earlier.extend(blob);
        }
        earlier.dedup();
        let changer = self.changer(&change.path);
        let finisher = match &changer.origin {
            LineOrigin::Agent(session) if !is_history => Some((session.clone(), change.new)),
            _ => None,
        };
        let has_nothing_new = change.new.is_none_or(|new| earlier.contains(&new));
        let is_removal = change.new.is_none() && !is_history && changer.turn.is_some();
        if lineage.is_none() && finisher.is_none() && has_nothing_new && !is_removal {
            return Ok(false);
        }
        let mut lineage = lineage.unwrap_or_default();
        let mut elsewhere = Vec::new();
        if changer.is_agent() {
            let in_other_files = runs.iter().filter(|(path, _)| *path != change.old_path);
            elsewhere.extend(in_other_files.map(|(_, marks)| marks.as_slice()));
        }
        let is_doubted =
            if changer.is_agent() && change.old.is_none() && self.holds(&change.path)? {
                // While it held a secret its lines were not followed, so they may be anyone's.
                lineage.advance(self.repo, change.new, &earlier, &Changer::restorer());
                false
            } else {
                lineage.advance_beside(self.repo, change.new, &earlier, &elsewhere, &changer)
            };
        let carries_on = finisher.as_ref().is_some_and(|(session, _)| {
            lineage.is_sole_writer && lineage.finisher_of(change.old) == Some(session)
        });
        lineage.is_sole_writer = carries_on || self.was_committed(change)?;
        lineage.finisher = if is_doubted { None } else { finisher };
        if lineage.finisher.is_none()
            && !is_history
            && !changer.brings_back
            && let Some((session, certainty)) = changer.turn_given(is_doubted)
            && certainty != Certainty::Unclear
        {
            lineage.add_trace(Trace::of(session, change));
        }
        lineage.save(self.repo, &change.path)?;
        Ok(is_doubted)
    }

    fn was_committed(&self, change: &Changed) -> Result<bool> {
        let Some(head) = self.seen.head else { return Ok(false) };
        Ok(self.repo.leaf(head, &change.path)?.and_then(Leaf::file) == change.old)
    }

    fn note_recent(&mut self, changes: &[Changed]) {
        let paths = changes.iter().filter(|it| it.new.is_some() && it.path.to_str().is_some());
        let latest: Vec<_> = paths.take(RECENT_FILES).map(|it| it.path.clone()).collect();
        self.seen.recent.retain(|it| !latest.contains(it));
        self.seen.recent.splice(..0, latest);
        self.seen.recent.truncate(RECENT_FILES);
    }

    /// Notes what the next snapshot is worth, and what a turn's undoing has to take back.
    fn follow_files(
        &mut self,
        from: Capture,
        to: Capture,
        head: Option<Oid>,
        doubted: &BTreeSet<PathBuf>,
    ) -> Result<()> {
        let files = self.repo.changed_files(from, to)?;
        let mut since_snapshot = self.seen.since_snapshot.clone();
        let mut calls_copies = self.seen.calls_copies.clone();
        let removed: BTreeMap<_, _> = files
            .iter()
            .filter(|file| file.new.is_none())
            .filter_map(|file| Some(((file.path.file_name(), file.old?.leaf.id), &file.path)))
            .collect();
        let mut turns = BTreeMap::<String, Vec<TurnChange>>::new();
        let mut unsaved = BTreeMap::<String, Vec<&Path>>::new();
        let mut by_hand = Vec::new();
        for file in &files {
            let was_left_out = file.old.is_none() && self.seen.left_out.note_arrival(&file.path);
            let mut changer = self.changer(&file.path);
            let is_doubted = doubted.contains(&file.path);
            let is_committed = self.is_committed(&file.path, file.new, head)?;
            let work = work_of(&changer, is_doubted);
            if !is_committed {
                self.weigh(file, work, &mut since_snapshot);
            }
            follow_copies(file, work, &mut calls_copies, &mut since_snapshot);

            // A file keeps its times when its folder is moved, so ask who took it from its old place.
            if changer.turn.is_none()
                && let Some(content) = file.new
                && let Some(source) = removed.get(&(file.path.file_name(), content.leaf.id))
            {
                changer = self.changer(source);
            }
            if changer.origin == LineOrigin::Human && !was_left_out {
                by_hand.push(file);
            }
            let Some((session, mut certainty)) = changer.turn_given(is_doubted) else { continue };
            if was_left_out {
                unsaved.entry(session.to_owned()).or_default().push(&file.path);
                continue;
            }
            let was_committed = self.is_committed(&file.path, file.old, self.seen.head)?;
            let is_named =
                changer.is_agent() && changer.dictation.as_ref().is_none_or(|it| !it.is_strict);
            // Going from one commit to another leaves nothing to undo.
            if !is_named && is_committed && was_committed {
                continue;
            }
            if certainty == Certainty::Possible && is_committed {
                certainty = Certainty::Likely;
            }
            turns.entry(session.to_owned()).or_default().push(TurnChange::of(file, certainty));
        }
        self.note_hand_edits(&by_hand, head)?;
        for (session, changes) in turns {
            if self.log_turn(session, changes)? {
                since_snapshot.before_turn = Some(from.tree);
            }
        }
        self.seen.since_snapshot = since_snapshot;
        self.seen.calls_copies = calls_copies;
        for (session, paths) in unsaved {
            self.log_unsaved(&session, paths)?;
        }
        self.changed.extend(files.into_iter().map(|file| file.path));
        Ok(())
    }

    fn note_hand_edits(&self, files: &[&ChangedFile], head: Option<Oid>) -> Result<()> {
        // A command can move in a folder whose files are older than itself.
        if files.is_empty() || !self.seen.is_prompted || self.seen.calls.has_command() {
            return Ok(());
        }
        let seen_at = env::now();
        let mut edits = Vec::new();
        for ChangedFile { path, old, new } in files {
            let old = match head {
                // What a pull has brought since the last look is nobody's edit.
                Some(head) if self.is_committed(path, *old, self.seen.head)? => {
                    self.repo.leaf(head, path)?
                }
                _ => old.map(|it| it.leaf),
            };
            edits.push(PersonsEdit {
                path: path.clone(),
                old,
                new: new.map(|it| it.leaf),
                seen_at,
            });
        }
        PersonsEdit::note(self.repo, edits)
    }

    /// Returns whether these are the first changes in the turn's log.
    fn log_turn(&mut self, session: String, changes: Vec<TurnChange>) -> Result<bool> {
        // A save of the person's must not make their question a commit's intent.
        let own = changes.iter().filter(|change| change.certainty == Certainty::Sure);
        self.written.extend(own.map(|change| change.path.clone()));
        if !self.settings.snapshots.enabled {
            return Ok(false);
        }
        let is_first = TurnLog::note(self.repo, &session, changes)?;
        self.turns.insert(session);
        Ok(is_first)
    }

    fn weigh(&self, file: &ChangedFile, work: Work, since_snapshot: &mut SinceSnapshot) {
        let Some(content) = file.new else { return };
        since_snapshot.work = since_snapshot.work.max(work);
        since_snapshot.bytes += self.repo.stored_size(content.leaf.id).unwrap_or(0);
        let copy = content.copy.and_then(|it| self.repo.copy_file(it).metadata().ok());
        since_snapshot.longest_copy =
            since_snapshot.longest_copy.max(copy.map_or(0, |it| it.len()));
        if work == Work::Person {
            since_snapshot.persons_copies.extend(content.copy);
        }
    }

    /// Whether a commit's tree has all there is to a file.
    fn is_committed(
        &self,
        path: &Path,
        content: Option<Content>,
        tree: Option<Oid>,
    ) -> Result<bool> {
        let Some(tree) = tree else { return Ok(false) };
        let has_copy = content.is_some_and(|it| it.copy.is_some());
        Ok(!has_copy && self.repo.leaf(tree, path)? == content.map(|it| it.leaf))
    }
}

fn work_of(changer: &Changer, is_doubted: bool) -> Work {
    if changer.is_agent() && !is_doubted {
        Work::Agent
    } else if changer.turn.is_some() {
        Work::Unknown
    } else {
        Work::Person
    }
}

/// Notes whose work a file's new copy is, and whether the old one was harder to replace.
fn follow_copies(
    file: &ChangedFile,
    work: Work,
    calls_copies: &mut BTreeMap<Oid, Work>,
    since_snapshot: &mut SinceSnapshot,
) {
    let old = file.old.and_then(|content| content.copy);
    let new = file.new.and_then(|content| content.copy);
    if old == new {
        return;
    }
    if let Some(old) = old
        && calls_copies.remove(&old).unwrap_or(Work::Person) > work
    {
        since_snapshot.replaced_copies.insert(old);
    }
    if let Some(new) = new
        && work != Work::Person
    {
        calls_copies.insert(new, work);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_an_agents_only_beyond_doubt_and_a_persons_only_outside_a_turn() {
        let agent = || LineOrigin::Agent("s".into());
        let turn = Some(("s", Certainty::Possible));
        for (origin, turn, is_doubted, expected) in [
            (agent(), turn, false, Work::Agent),
            (agent(), turn, true, Work::Unknown),
            (LineOrigin::Unknown, turn, false, Work::Unknown),
            (LineOrigin::Unknown, None, false, Work::Person),
            (LineOrigin::Human, None, false, Work::Person),
        ] {
            let changer = Changer { turn, ..Changer::new(origin.clone()) };
            assert_eq!(work_of(&changer, is_doubted), expected, "{origin:?} {is_doubted}");
        }
    }

    #[test]
    fn a_copy_is_noted_when_work_that_is_easier_to_replace_takes_its_place() {
        use Work::{Agent, Person, Unknown};
        let [old, new] = ["1", "2"].map(|digit| Oid::try_from(digit.repeat(40)).unwrap());
        let leaf = Leaf::try_from((0o100_644, Oid::NULL)).unwrap();
        let content = |copy| Some(Content { leaf, copy: Some(copy) });
        // Whose the old copy was, if it came during a call; the copy now, and whose work that is.
        for (earlier, now, work, is_replaced, followed) in [
            (None, Some(new), Agent, true, Some((new, Agent))),
            (None, None, Agent, true, None),
            (None, Some(new), Unknown, true, Some((new, Unknown))),
            (None, Some(new), Person, false, None),
            (Some(Unknown), Some(new), Agent, true, Some((new, Agent))),
            (Some(Agent), Some(new), Agent, false, Some((new, Agent))),
            (Some(Agent), Some(new), Person, false, None),
            (Some(Unknown), Some(old), Agent, false, Some((old, Unknown))),
        ] {
            let file =
                ChangedFile { path: "a".into(), old: content(old), new: now.and_then(content) };
            let mut calls_copies = BTreeMap::from_iter(earlier.map(|work| (old, work)));
            let mut since_snapshot = SinceSnapshot::default();
            follow_copies(&file, work, &mut calls_copies, &mut since_snapshot);
            let case = format!("{earlier:?} {now:?} {work:?}");
            assert_eq!(since_snapshot.replaced_copies.contains(&old), is_replaced, "{case}");
            assert_eq!(calls_copies, BTreeMap::from_iter(followed), "{case}");
        }
    }
}
