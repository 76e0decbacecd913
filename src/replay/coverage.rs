//! Which lines a run executed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::words::Suffixes;
use crate::languages::checks::{Check, RunOutput};
use crate::languages::reports::coverage::{self, CoverageReport};

/// For each file, from the repository's root: its lines that hold code, and whether each ran.
pub type Coverage = BTreeMap<PathBuf, BTreeMap<usize, bool>>;

const REPORTS: Suffixes = Suffixes(".info .lcov .xml .out .cov lcov.dat");

pub(super) fn read(check: &Check, run_output: &RunOutput) -> Option<Coverage> {
    if !check.measures {
        return None;
    }
    let tree = Tree { here: run_output.export, as_reported: run_output.root };
    let mut coverage = Coverage::new();
    for (path, text) in run_output.written(|name| REPORTS.matches(name)) {
        // A report's paths count from where its tool ran, which is at or above the report.
        let around =
            path.strip_prefix(run_output.export).into_iter().flat_map(|it| it.ancestors().skip(1));
        let folders: Vec<_> = around.chain([Path::new(&check.folder)]).collect();
        if let Some(report) = coverage::read(&text) {
            tree.add(&report, &folders, &mut coverage);
        }
    }
    (!coverage.is_empty()).then_some(coverage)
}

/// An lcov, Cobertura or Go report. `None` unless it tells of some file under `root`.
pub fn coverage_from_text(text: &str, root: &Path) -> Option<Coverage> {
    let mut coverage = Coverage::new();
    let tree = Tree { here: root, as_reported: root };
    tree.add(&coverage::read(text)?, &[Path::new("")], &mut coverage);
    (!coverage.is_empty()).then_some(coverage)
}

struct Tree<'a> {
    here: &'a Path,
    as_reported: &'a Path,
}

impl Tree<'_> {
    /// A line ran if any record says so.
    fn add(&self, report: &CoverageReport, folders: &[&Path], coverage: &mut Coverage) {
        for (name, lines) in &report.files {
            let Some(path) = self.locate(Path::new(name), report, folders) else { continue };
            let known = coverage.entry(path).or_default();
            for (&line, &ran) in lines {
                *known.entry(line).or_default() |= ran;
            }
        }
    }

    fn locate(&self, name: &Path, report: &CoverageReport, folders: &[&Path]) -> Option<PathBuf> {
        let mut spellings: Vec<_> =
            report.sources.iter().map(|it| Path::new(it).join(name)).collect();
        // An import path is the module's name, then the path within it.
        let dropped = if report.has_import_paths { 1..name.iter().count() } else { 0..1 };
        spellings.extend(dropped.map(|count| name.iter().skip(count).collect::<PathBuf>()));
        let places =
            spellings.iter().flat_map(|it| folders.iter().map(move |folder| folder.join(it)));
        places.filter_map(|it| self.inside(&it)).find(|it| self.here.join(it).is_file())
    }

    /// From the root, with `.` and `..` resolved.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        paths::inside(path.strip_prefix(self.as_reported).unwrap_or(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_gives_paths_from_the_root_and_merges_its_records() {
        let folder = tempfile::tempdir().unwrap();
        crate::base::files::replace(&folder.path().join("src/a.go"), b"").unwrap();
        let root = folder.path().display();
        let lcov = format!(
            "TN:\nSF:./src/a.go\nDA:1,1,Zm9v\nDA:2,0\nend_of_record\nSF:{root}/src/a.go\nDA:1,0\n\
            end_of_record\nSF:/usr/lib/a.go\nDA:1,1\nend_of_record\nSF:../a.go\nDA:1,1\n"
        );
        let cobertura = format!(
            r#"<?xml version="1.0" ?><!DOCTYPE coverage SYSTEM "coverage-04.dtd">
            <coverage><sources><source>{root}/src</source></sources><packages><package><classes>
            <class filename="a.go"><lines><line number="1" hits="3"/><line number="2" hits="0"/>
            </lines></class></classes></package></packages></coverage>"#
        );
        let go = "mode: set\nexample.com/m/src/a.go:1.20,1.30 1 1\nexample.com/m/src/a.go:1.30,2.3 1 0\n";
        let expected = Coverage::from([("src/a.go".into(), [(1, true), (2, false)].into())]);
        for text in [&lcov, &cobertura, go] {
            assert_eq!(coverage_from_text(text, folder.path()).as_ref(), Some(&expected), "{text}");
        }
        assert_eq!(coverage_from_text("<testsuite/>", folder.path()), None);
    }
}
