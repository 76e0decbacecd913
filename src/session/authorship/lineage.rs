//! Who wrote each line of one file in a checkout, carried from each version to the next.

use std::collections::{HashMap, HashSet};
use std::iter::repeat_n;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::align::{align, lines, mark, weight};
use super::changer::{Changer, LineOrigin, Removal};
use super::trace::Trace;
use crate::base::error::Result;
use crate::base::{files, state, text};
use crate::git::{Oid, Repo};

const KEPT_VERSIONS: usize = 8;
const KEPT_TRACES: usize = 16;
const KEPT_REMOVED_LINES: usize = 4000;
/// A part of a removed run has to say this much before it counts as the same words come back.
const TELLING_WEIGHT: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lineage {
    /// `None` while the file does not exist.
    current: Option<Version>,
    /// The latest last. A stash or a branch can bring one back whole.
    former: Vec<Version>,
    removed: Vec<RemovedRun>,
    /// The session that last changed the file, and the content that it left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finisher: Option<(String, Option<Oid>)>,
    /// Whether that session has made every change since the file was as a commit has it.
    #[serde(default)]
    pub is_sole_writer: bool,
    /// The latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Version {
    blob: Oid,
    /// Each origin, with how many lines in a row have it.
    runs: Vec<(LineOrigin, usize)>,
    /// Of a former one.
    #[serde(default)]
    removal: Removal,
}

/// Lines of one origin that left the file together.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct RemovedRun {
    origin: LineOrigin,
    marks: Vec<u32>,
    #[serde(default)]
    removal: Removal,
}

impl Version {
    fn origins(&self) -> Vec<&LineOrigin> {
        self.runs.iter().flat_map(|(origin, count)| repeat_n(origin, *count)).collect()
    }
}

/// The lines of a new version, while their authors are being found.
struct Draft<'a> {
    changer: &'a Changer<'a>,
    lines: &'a [&'a str],
    origins: Vec<Option<LineOrigin>>,
    /// Whose each line is if it turns out to be new.
    writers: Vec<&'a LineOrigin>,
}

impl Draft<'_> {
    /// For a line that the file has had before.
    fn recognise(&mut self, at: usize, author: &LineOrigin, removal: &Removal) {
        if self.changer.leaves_to(author, removal, self.writers[at])
            || self.changer.copies_back(author, self.lines[at])
        {
            self.origins[at] = Some(author.clone());
        } else if *self.writers[at] == LineOrigin::Human {
            // They may have typed it again, or had their editor bring it back.
            self.writers[at] = &LineOrigin::Unknown;
        }
    }

    /// New lines that repeat one of a person's runs in another file are not the agent's own.
    fn recognise_copies(&mut self, runs: &[&[u32]]) {
        if runs.is_empty() {
            return;
        }
        let pairs: HashSet<_> = runs.iter().flat_map(|it| it.windows(2)).collect();
        let marks: Vec<_> = self.lines.iter().map(|it| mark(it)).collect();
        let places: Vec<_> = (0..marks.len()).collect();
        for run in places.chunk_by(|&a, &b| pairs.contains(&marks[a..=b])) {
            let weights = run.iter().map(|&at| weight(self.lines[at])).filter(|&it| it > 0);
            if weights.clone().count() > 1 && weights.sum::<usize>() >= TELLING_WEIGHT {
                for &at in run {
                    self.origins[at].get_or_insert(LineOrigin::Unknown);
                }
            }
        }
    }

    fn recognise_earlier(&mut self, repo: &Repo, blob: Oid) {
        if !self.origins.contains(&None) {
            return;
        }
        let sources = align(&lines(&repo.text_of(blob)), self.lines);
        for (origin, source) in self.origins.iter_mut().zip(sources) {
            if source.is_some() {
                origin.get_or_insert(LineOrigin::Earlier);
            }
        }
    }

    /// Whether nobody can be named for a line that is new.
    fn has_doubt(&self) -> bool {
        let mut lines = self.origins.iter().zip(&self.writers);
        lines.any(|(known, &writer)| known.is_none() && *writer == LineOrigin::Unknown)
    }

    fn to_version(&self, blob: Oid) -> Version {
        let lines = self.origins.iter().zip(&self.writers);
        let origins: Vec<_> =
            lines.map(|(known, writer)| known.as_ref().unwrap_or(writer)).collect();
        let runs = origins.chunk_by(PartialEq::eq).map(|run| (run[0].clone(), run.len())).collect();
        Version { blob, runs, removal: Removal::default() }
    }
}

impl Lineage {
    /// `None` for a file that has not been seen to change.
    pub fn load(repo: &Repo, path: &Path) -> Option<Self> {
        files::read_json(&file_for(repo, path)).ok()?
    }

    pub fn save(&self, repo: &Repo, path: &Path) -> Result<()> {
        files::overwrite_json(&file_for(repo, path), self)
    }

    /// Of the current version.
    pub fn blob(&self) -> Option<Oid> {
        self.current.as_ref().map(|it| it.blob)
    }

    /// One for each line of the current version.
    pub fn origins(&self) -> Vec<LineOrigin> {
        self.current.iter().flat_map(Version::origins).cloned().collect()
    }

    pub fn finisher_of(&self, blob: Option<Oid>) -> Option<&str> {
        let (session, left) = self.finisher.as_ref()?;
        (*left == blob).then_some(session)
    }

    pub fn add_trace(&mut self, trace: Trace) {
        self.traces.push(trace);
        self.traces.drain(..self.traces.len().saturating_sub(KEPT_TRACES));
    }

    /// The marks of each run of lines that a person wrote, be it still there or removed.
    pub fn human_runs(&self, repo: &Repo) -> Vec<Vec<u32>> {
        let removed = self.removed.iter().filter(|it| it.origin == LineOrigin::Human);
        let mut runs: Vec<_> = removed.map(|it| it.marks.clone()).collect();
        let Some(current) = &self.current else { return runs };
        if current.runs.iter().any(|(origin, _)| *origin == LineOrigin::Human) {
            let text = repo.text_of(current.blob);
            let lines: Vec<_> = current.origins().into_iter().zip(lines(&text)).collect();
            for run in lines.chunk_by(|(a, _), (b, _)| a == b) {
                if let [(LineOrigin::Human, _), ..] = run {
                    runs.push(run.iter().map(|(_, line)| mark(line)).collect());
                }
            }
        }
        runs
    }

    /// Moves on to `blob`. A line is new unless this file has had it, or one of the `earlier`
    /// blobs has. Returns whether the author of a new line is in doubt.
    pub fn advance(
        &mut self,
        repo: &Repo,
        blob: Option<Oid>,
        earlier: &[Oid],
        changer: &Changer,
    ) -> bool {
        self.advance_beside(repo, blob, earlier, &[], changer)
    }

    /// The same, given the runs that a person has written `elsewhere`.
    pub fn advance_beside(
        &mut self,
        repo: &Repo,
        blob: Option<Oid>,
        earlier: &[Oid],
        elsewhere: &[&[u32]],
        changer: &Changer,
    ) -> bool {
        let from = self.current.as_ref().map(|it| it.blob);
        if from == blob {
            return false;
        }
        let old_text = from.and_then(|it| repo.text_of(it));
        let new_text = blob.and_then(|it| repo.text_of(it));
        let (old, new) = (lines(&old_text), lines(&new_text));
        let last = self.current.take();
        let known = last.as_ref().map(Version::origins).unwrap_or_default();
        let sources = align(&old, &new);
        let writers = match (from, earlier.first()) {
            // Without the text that it had, there is no telling what changed.
            (Some(_), _) if old_text.is_none() => vec![&LineOrigin::Unknown; new.len()],
            (None, Some(&before)) if changer.dictation.is_some() => {
                let text = repo.text_of(before);
                changer.writers(&lines(&text), &new, &align(&lines(&text), &new))
            }
            _ => changer.writers(&old, &new, &sources),
        };
        let origins = sources.iter().map(|it| known.get((*it)?).copied().cloned()).collect();
        let mut draft = Draft { changer, lines: &new, origins, writers };
        self.recognise_version(blob, &mut draft);
        self.recognise_removed(&mut draft);
        for &other in earlier.iter().filter(|&&it| Some(it) != from) {
            draft.recognise_earlier(repo, other);
        }
        draft.recognise_copies(elsewhere);
        self.note_removed(&old, &known, &sources, changer);

        if new_text.is_some() {
            self.current = blob.map(|blob| draft.to_version(blob));
        }
        if let Some(last) = last {
            self.retire(Version { removal: changer.removal(), ..last });
        }
        draft.has_doubt()
    }

    fn retire(&mut self, version: Version) {
        self.former.retain(|it| it.blob != version.blob);
        self.former.push(version);
        self.former.drain(..self.former.len().saturating_sub(KEPT_VERSIONS));
    }

    fn recognise_version(&self, blob: Option<Oid>, draft: &mut Draft) {
        let Some(same) = self.former.iter().rfind(|it| Some(it.blob) == blob) else { return };
        for (at, author) in same.origins().into_iter().enumerate().take(draft.lines.len()) {
            // A diff can take a line that came back for a like one that stayed.
            let is_open = draft.origins[at].is_none() || draft.changer.brings_back;
            if is_open && *author != LineOrigin::Earlier {
                draft.recognise(at, author, &same.removal);
            }
        }
    }

    fn recognise_removed(&self, draft: &mut Draft) {
        if self.removed.is_empty() {
            return;
        }
        let lines = draft.lines;
        let unplaced =
            lines.iter().zip(&draft.origins).map(|(line, it)| it.is_none().then(|| mark(line)));
        let marks: Vec<_> = unplaced.collect();
        let mut starts = HashMap::<_, Vec<_>>::new();
        for run in self.removed.iter().rev() {
            for (offset, mark) in run.marks.iter().enumerate() {
                starts.entry(*mark).or_default().push((run, offset));
            }
        }
        let mut at = 0;
        while at < lines.len() {
            let candidates = marks[at].and_then(|it| starts.get(&it)).into_iter().flatten();
            let found = candidates.take(KEPT_VERSIONS).find_map(|&(run, offset)| {
                let pairs = run.marks[offset..].iter().zip(&marks[at..]);
                let length = pairs.take_while(|(then, now)| Some(**then) == **now).count();
                let needed = if length == run.marks.len() { 1 } else { TELLING_WEIGHT };
                let said: usize = lines[at..at + length].iter().map(|it| weight(it)).sum();
                (said >= needed).then_some((run, length))
            });
            if let Some((run, length)) = found {
                for line in at..at + length {
                    draft.recognise(line, &run.origin, &run.removal);
                }
            }
            at += found.map_or(1, |(_, length)| length);
        }
    }

    fn note_removed(
        &mut self,
        old: &[&str],
        origins: &[&LineOrigin],
        sources: &[Option<usize>],
        changer: &Changer,
    ) {
        let mut gone: Vec<_> = origins.iter().zip(old).map(Some).collect();
        for &kept in sources.iter().flatten() {
            if let Some(line) = gone.get_mut(kept) {
                *line = None;
            }
        }
        for run in gone.chunk_by(|a, b| a.map(|(origin, _)| origin) == b.map(|(origin, _)| origin))
        {
            let Some((&origin, _)) = run[0] else { continue };
            if *origin == LineOrigin::Earlier {
                continue;
            }
            let kept = run.iter().flatten().take(KEPT_REMOVED_LINES);
            let marks = kept.map(|(_, line)| mark(line)).collect();
            self.removed.push(RemovedRun {
                origin: origin.clone(),
                marks,
                removal: changer.removal(),
            });
        }
        let mut total = 0;
        let too_old = self.removed.iter().rposition(|run| {
            total += run.marks.len();
            total > KEPT_REMOVED_LINES
        });
        self.removed.drain(..too_old.map_or(0, |index| index + 1));
    }
}

fn file_for(repo: &Repo, path: &Path) -> PathBuf {
    state::LINE_AUTHORS.path(repo).join(text::digest(path.as_os_str().as_encoded_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    const COMMITTED: &str = "def start():\n";
    const PERSONS: &str = "    check_the_expiry_date(token)\n";
    const AGENTS: &str = "    return cached_value(key)\n";

    fn agent() -> LineOrigin {
        LineOrigin::Agent("one".into())
    }

    /// The origins of a committed file's lines after these versions of it.
    fn origins_after(versions: &[(Changer, &[&str])]) -> Vec<LineOrigin> {
        let project = Project::new("");
        let repo = project.repo();
        let blob_of = |lines: &[&str]| {
            std::fs::write(project.env.cwd.join("file"), lines.concat()).unwrap();
            project.sh("git add file");
            repo.entry_at(repo.tree_being_committed().unwrap(), Path::new("file")).unwrap().unwrap()
        };
        let committed = blob_of(&[COMMITTED]);
        let mut lineage = Lineage::default();
        for (changer, lines) in versions {
            lineage.advance(&repo, Some(blob_of(lines)), &[committed], changer);
        }
        lineage.origins()
    }

    #[test]
    fn a_line_stays_its_writers_when_someone_else_reformats_the_file() {
        let origins = origins_after(&[
            (Changer::new(LineOrigin::Human), &[COMMITTED, PERSONS]),
            (Changer::new(agent()), &[COMMITTED, "\tcheck_the_expiry_date( token );\n", AGENTS]),
        ]);
        assert_eq!(origins, [LineOrigin::Earlier, LineOrigin::Human, agent()]);
    }

    #[test]
    fn a_line_that_git_brings_back_is_still_its_first_writers() {
        let origins = origins_after(&[
            (Changer::new(agent()), &[COMMITTED, AGENTS]),
            (Changer::restorer(), &[COMMITTED]),
            (Changer::restorer(), &[COMMITTED, AGENTS]),
        ]);
        assert_eq!(origins, [LineOrigin::Earlier, agent()]);
    }

    #[test]
    fn an_agents_line_that_comes_back_with_a_persons_save_is_in_doubt() {
        let origins = origins_after(&[
            (Changer::new(agent()), &[COMMITTED, AGENTS]),
            (Changer::new(agent()), &[COMMITTED]),
            (Changer::new(LineOrigin::Human), &[COMMITTED, AGENTS]),
        ]);
        assert_eq!(origins, [LineOrigin::Earlier, LineOrigin::Unknown]);
    }
}
