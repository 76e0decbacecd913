//! Finding the records of a commit that was made where no hook of ours ran.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::similarity::contributors;
use crate::base::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::record::{Note, Record, Records, trailers};

/// Every record, and the commits that have it.
pub struct Search<'a> {
    pub repo: &'a Repo,
    records: &'a Records<'a>,
    pub notes: BTreeMap<Oid, Note>,
    /// The last commits of branches that no ref here names.
    pub unnamed_tips: &'a [Oid],
    /// The commits that have a record, by its id.
    holders: HashMap<String, Vec<Oid>>,
    /// The commits that have a record of a step, by its session and number.
    steps: HashMap<(String, u32), Vec<Oid>>,
}

/// The steps that a message names and that have no record on its commit. Indented trailers count,
/// as `merge --squash` leaves them.
pub fn unrecorded_steps(records: &Records, commit: &Commit) -> Result<Vec<(String, u32)>> {
    let message = Vec::from_iter(commit.message.lines().map(str::trim_start)).join("\n");
    let mut steps = trailers::steps(&message);
    if !steps.is_empty() {
        let note = records.of_commit(commit.id)?;
        steps.retain(|&step| note.records.iter().all(|record| record.step() != Some(step)));
    }
    Ok(steps.into_iter().map(|(session, step)| (session.to_owned(), step)).collect())
}

impl<'a> Search<'a> {
    pub fn new(records: &'a Records<'a>) -> Result<Self> {
        let notes = records.of_every_commit()?;
        let mut holders = HashMap::<_, Vec<_>>::new();
        let mut steps = HashMap::<_, Vec<_>>::new();
        for (&commit, note) in &notes {
            for record in &note.records {
                holders.entry(record.id.clone()).or_default().push(commit);
                if let Some((session, number)) = record.step() {
                    steps.entry((session.to_owned(), number)).or_default().push(commit);
                }
            }
        }
        Ok(Self { repo: records.repo, records, notes, unnamed_tips: &[], holders, steps })
    }

    pub fn on(&self, commit: Oid) -> &[Record] {
        self.notes.get(&commit).map_or(&[], |note| &note.records)
    }

    /// Each record with each commit that has it.
    pub fn all(&self) -> impl Iterator<Item = (Oid, &Record)> {
        self.notes.iter().flat_map(|(&on, note)| note.records.iter().map(move |it| (on, it)))
    }

    /// A record, and those on the same commit that were written along with it.
    pub fn with_siblings(&self, on: Oid, record: &Record) -> impl Iterator<Item = &Record> {
        self.on(on).iter().filter(move |it| it.commit == record.commit)
    }

    /// A trailer is only a hint: a message can be borrowed, or quoted. The content has to agree.
    pub fn by_trailers(&self, commit: &Commit) -> Result<Vec<&Record>> {
        let steps = unrecorded_steps(self.records, commit)?;
        let mut named: Vec<_> = steps.iter().flat_map(|step| self.of_step(step)).collect();
        if named.is_empty() {
            return Ok(Vec::new());
        }
        // Of each step, the version with this very patch, or else the latest.
        let parent_tree = self.repo.parent_tree(commit)?;
        let patch_id = self.repo.patch_id(parent_tree, commit.tree)?;
        let is_exact = |record: &Record| patch_id.is_some() && record.patch_id == patch_id;
        named.sort_by_key(|&(on, it)| Reverse((is_exact(it), it.at, self.repo.has(on))));
        let mut seen = HashSet::new();
        named.retain(|(_, record)| seen.insert(record.step()));

        let source = |on, record: &Record| {
            record.commit.into_iter().chain([on]).find(|&it| self.repo.has(it))
        };
        let sources: Vec<_> = named.iter().filter_map(|&(on, record)| source(on, record)).collect();
        let went_in = contributors(self.repo, &sources, commit.id)?;
        let paths = self.repo.changed_paths(parent_tree, commit.tree)?;
        let mut found = Vec::new();
        for (on, record) in named {
            let agrees = match source(on, record) {
                Some(source) => went_in.contains(&source),
                None => names_any_file(record, &paths),
            };
            if (is_exact(record) || agrees) && !self.is_in_line_with(record, commit.id)? {
                found.extend(self.with_siblings(on, record));
            }
        }
        Ok(found)
    }

    /// Each record of a step, with each commit that has it.
    fn of_step(&self, step: &(String, u32)) -> Vec<(Oid, &Record)> {
        let commits = self.steps.get(step).into_iter().flatten();
        let records = commits.flat_map(|&on| self.on(on).iter().map(move |record| (on, record)));
        records.filter(|(_, record)| record.step() == Some((step.0.as_str(), step.1))).collect()
    }

    /// Whether a commit that makes the same change as these records' commits can be their rewrite.
    /// It is not if it has a session of its own, or if they are in its history: then the change
    /// was made twice.
    pub fn can_be_rewrite(&self, commit: Oid, of: &[&Record]) -> Result<bool> {
        let own = self.on(commit);
        let is_among = |it: &Record| of.iter().any(|other| other.id == it.id);
        if own.iter().any(|it| it.step().is_some() && !is_among(it)) {
            return Ok(false);
        }
        let new = of.iter().find(|record| own.iter().all(|it| it.id != record.id));
        new.map_or(Ok(false), |record| Ok(!self.is_in_line_with(record, commit)?))
    }

    /// Whether an ancestor or a descendant of the commit has the record.
    fn is_in_line_with(&self, record: &Record, commit: Oid) -> Result<bool> {
        let holders = self.holders.get(&record.id).into_iter().flatten();
        for &holder in holders.filter(|&&it| it != commit && self.repo.has(it)) {
            let ancestor = self.repo.common_ancestor(holder, commit)?;
            if ancestor == Some(holder) || ancestor == Some(commit) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn names_any_file(record: &Record, paths: &[PathBuf]) -> bool {
    let files = record.fields.get("files").and_then(|it| it.as_array()).into_iter().flatten();
    files.filter_map(|it| it.as_str()).any(|file| paths.iter().any(|it| it.as_os_str() == file))
}
