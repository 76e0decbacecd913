//! The change that a verdict or a report is about, as a page shows it: masked, bounded, and marked.

use std::collections::BTreeSet;
use std::path::Path;

use super::verdict::tone_and_label;
use super::words::{line, visible};
use super::{Tone, probes};
use crate::base::error::{Error, Result};
use crate::base::text::{self, counted};
use crate::git::{DiffLine, FileChange, Oid, Repo};
use crate::record::decision::FindingId;
use crate::redact::Redactor;
use crate::verify::{Line, Probe, ProbeOutcome, SignalKind, Verdict};

const MAX_FILES: usize = 200;
const MAX_LINES: usize = 5_000;
const MAX_LINES_OF_A_FILE: usize = 1_000;
const MAX_COLUMNS: usize = 300;

pub struct Change<'a> {
    pub base: Oid,
    pub tree: Oid,
    pub marks: Vec<Mark>,
    /// For the lines that no test ran, and those that none notices.
    pub verdict: Option<&'a Verdict>,
}

#[derive(Default)]
pub struct ShownDiff {
    pub files: Vec<ShownFile>,
    /// What is not shown, and why.
    pub remark: String,
}

pub struct ShownFile {
    pub name: String,
    pub counts: Option<(usize, usize)>,
    pub unrun: usize,
    /// Those about the whole file, or about a line that is not shown.
    pub marks: Vec<Mark>,
    pub hunks: Vec<Vec<ShownLine>>,
    pub remark: String,
}

pub struct ShownLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub text: String,
    pub unrun: bool,
    pub is_unnoticed: bool,
    pub marks: Vec<Mark>,
}

#[derive(Clone, PartialEq)]
pub struct Mark {
    path: String,
    line: Option<Line>,
    pub tone: Tone,
    pub label: String,
    pub finding: Option<String>,
}

impl Mark {
    pub fn new(
        (path, on_line): (&str, Option<Line>),
        tone: Tone,
        kind: &SignalKind,
        finding: Option<&FindingId>,
    ) -> Self {
        let finding = finding.map(|id| line(&id.to_string()));
        Self { path: path.to_owned(), line: on_line, tone, label: line(&kind.words()), finding }
    }

    fn of_survivor(probe: &Probe) -> Self {
        let (path, label) = (probe.path.clone(), probes::UNNOTICED.into());
        Self { path, line: None, tone: Tone::Doubtful, label, finding: None }
    }

    fn is_in(&self, change: &FileChange) -> bool {
        let in_base = self.line.is_some_and(|line| line.in_base);
        Path::new(&self.path) == if in_base { &change.old_path } else { &change.path }
    }
}

/// A diff that cannot be had is remarked on, since the rest of the page still stands.
impl ShownDiff {
    pub fn of(change: &Change, repo: &Repo, redactor: &Redactor) -> Self {
        let diff = DiffReader { change, repo, redactor, room: MAX_LINES }.diff();
        diff.unwrap_or_else(|why| Self::missing(&why, redactor))
    }

    pub fn of_verdict(verdict: &Verdict, repo: &Repo, redactor: &Redactor) -> Self {
        let mut signals: Vec<_> = verdict.signals.iter().collect();
        signals.retain(|signal| signal.kind != SignalKind::UnnoticedChange);
        signals.sort_by_key(|signal| (signal.weight, signal.kind.rank()));
        let mut marks = Vec::<Mark>::new();
        for signal in signals.into_iter().filter(|it| it.line.is_some() || it.finding.is_some()) {
            let Some(path) = &signal.path else { continue };
            let (tone, _) = tone_and_label(signal.weight);
            let mark = Mark::new((path, signal.line), tone, &signal.kind, signal.finding.as_ref());
            let is_same =
                |it: &Mark| *it == mark || (it.finding.is_some() && it.finding == mark.finding);
            if !marks.iter().any(is_same) {
                marks.push(mark);
            }
        }
        let base = verdict.base.ok_or_else(|| Error::new("there is no base"));
        match base.and_then(|base| repo.resolve_tree(&base.to_string())) {
            Ok(base) => {
                let change = Change { base, tree: verdict.tree, marks, verdict: Some(verdict) };
                Self::of(&change, repo, redactor)
            }
            Err(why) => Self::missing(&why, redactor),
        }
    }

    fn missing(why: &Error, redactor: &Redactor) -> Self {
        Self { remark: visible(&redactor.text(&format!("No diff: {why}."))), ..Self::default() }
    }

    /// Whether a finding's place can link to its mark.
    pub fn marks(&self, finding: &str) -> bool {
        self.files.iter().any(|file| {
            let on_lines = file.hunks.iter().flatten().flat_map(|line| &line.marks);
            file.marks.iter().chain(on_lines).any(|it| it.finding.as_deref() == Some(finding))
        })
    }
}

struct DiffReader<'a> {
    change: &'a Change<'a>,
    repo: &'a Repo,
    redactor: &'a Redactor,
    /// How many more lines the page takes.
    room: usize,
}

impl<'a> DiffReader<'a> {
    fn diff(mut self) -> Result<ShownDiff> {
        let Change { base, tree, .. } = *self.change;
        let mut changes = self.repo.file_changes(base, tree)?;
        // These matter most, so they come before the room runs out.
        changes.sort_by_cached_key(|change| {
            let is_open = |mark: &Mark| mark.tone == Tone::Bad && mark.is_in(change);
            let gravest = self.change.marks.iter().position(is_open);
            let is_tested = self.unrun(change).is_empty() && self.unnoticed(change).is_empty();
            (gravest.unwrap_or(usize::MAX), is_tested)
        });
        let remark = match changes.len() {
            0 => "Nothing differs from the base.".to_owned(),
            1..=MAX_FILES => String::new(),
            all => format!(
                "{} not shown. For the whole change, run: git diff {} {}",
                counted(all - MAX_FILES, "more file"),
                base.short(),
                tree.short()
            ),
        };
        let files = changes.iter().take(MAX_FILES).map(|change| self.file(change));
        Ok(ShownDiff { files: files.collect::<Result<_>>()?, remark })
    }

    fn file(&mut self, change: &FileChange) -> Result<ShownFile> {
        let FileChange { old_path, path, counts } = change;
        let from =
            if old_path == path { String::new() } else { format!("{} → ", old_path.display()) };
        let name = visible(&self.redactor.text(&format!("{from}{}", path.display())));
        let (hunks, remark) = match counts {
            None => (Vec::new(), "Binary, or too large to show.".to_owned()),
            Some((0, 0)) => (Vec::new(), "No line changed.".to_owned()),
            Some(_) if self.room == 0 => (Vec::new(), "Not shown: the page is full.".to_owned()),
            Some(_) => self.hunks(change)?,
        };
        let on_lines: Vec<_> = hunks.iter().flatten().flat_map(|line| &line.marks).collect();
        let own = self.change.marks.iter().filter(|it| it.finding.is_some() && it.is_in(change));
        let marks = own.filter(|mark| !on_lines.contains(mark)).cloned().collect();
        let unrun = self.unrun(change).len();
        Ok(ShownFile { name, counts: *counts, unrun, marks, hunks, remark })
    }

    fn hunks(&mut self, change: &FileChange) -> Result<(Vec<Vec<ShownLine>>, String)> {
        let before = self.mask(self.change.base, &change.old_path)?;
        let after = self.mask(self.change.tree, &change.path)?;
        let unrun = self.unrun(change);
        let own: Vec<_> = self.change.marks.iter().filter(|mark| mark.is_in(change)).collect();
        let unnoticed = self.unnoticed(change);
        let mut unmarked = unnoticed.clone();
        let room = self.room.min(MAX_LINES_OF_A_FILE);
        let mut hunks = Vec::new();
        let mut all = 0;
        for hunk in self.repo.hunks(self.change.base, self.change.tree, change)? {
            let left = room.saturating_sub(all);
            all += hunk.len();
            let mut shown = Vec::new();
            for DiffLine { old, new, text } in hunk.into_iter().take(left) {
                let mask = if new.is_some() { &after } else { &before };
                let sides = [old.map(Line::of_base), new.map(Line::of_head)];
                let on_line = |mark: &&Mark| mark.line.is_some() && sides.contains(&mark.line);
                let mut marks: Vec<_> = own.iter().copied().filter(on_line).cloned().collect();
                let has_line = |probe: &Probe| {
                    new.is_some_and(|it| (probe.line..=probe.end_line).contains(&it))
                };
                marks.extend(unmarked.extract_if(.., |it| has_line(it)).map(Mark::of_survivor));
                shown.push(ShownLine {
                    old,
                    new,
                    text: visible(&text::head(&mask.apply(&text), MAX_COLUMNS)),
                    unrun: new.is_some_and(|number| unrun.contains(&number)),
                    is_unnoticed: unnoticed.iter().any(|it| has_line(it)),
                    marks,
                });
            }
            if left > 0 {
                hunks.push(shown);
            }
        }
        self.room -= all.min(room);
        let remark = match all.saturating_sub(room) {
            0 => String::new(),
            cut => format!("{} not shown.", counted(cut, "more line")),
        };
        Ok((hunks, remark))
    }

    fn unrun(&self, change: &FileChange) -> BTreeSet<usize> {
        let files = self.change.verdict.iter().flat_map(|it| it.coverage.iter().flatten());
        let own = files.filter(|file| Path::new(&file.path) == change.path);
        own.flat_map(|file| file.unrun.iter().copied()).collect()
    }

    fn unnoticed(&self, change: &FileChange) -> Vec<&'a Probe> {
        let probes = self.change.verdict.into_iter().flat_map(|it| &it.probes);
        let survivors = probes.flat_map(|it| it.with_outcome(ProbeOutcome::Unnoticed));
        survivors.filter(|probe| Path::new(&probe.path) == change.path).collect()
    }

    fn mask(&self, tree: Oid, path: &Path) -> Result<Mask<'_>> {
        let whole = self.repo.read_file(tree, path)?.map(|text| self.redactor.text(&text));
        let spared = whole.map(|text| text.lines().map(str::to_owned).collect());
        Ok(Mask { redactor: self.redactor, spared })
    }
}

/// A secret can span lines, and a hunk can start inside it. So a line is shown only as it stands
/// once the whole of its file is masked.
struct Mask<'a> {
    redactor: &'a Redactor,
    /// `None` for a symlink or a submodule, which has one line.
    spared: Option<BTreeSet<String>>,
}

impl Mask<'_> {
    fn apply(&self, line: &str) -> String {
        let masked = self.redactor.text(line);
        let Some(spared) = &self.spared else { return masked };
        // Reading the file took its byte-order mark off, which the patch still has.
        let forms = [masked.as_str(), masked.trim_start_matches('\u{feff}'), line];
        let form = forms.into_iter().find(|it| it.trim().is_empty() || spared.contains(*it));
        form.unwrap_or("[REDACTED]").to_owned()
    }
}
