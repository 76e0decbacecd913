//! Which changed lines no test ran.

use std::path::Path;

use super::{CheckResult, Runs};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::code::Role;
use crate::languages::Files;
use crate::replay::{self, Coverage};
use crate::verify::diff::Diff;
use crate::verify::verdict::FileCoverage;
use crate::verify::{CoverageSource, RunRole};

/// `None` if nothing measured any.
pub fn of_change(
    source: CoverageSource,
    runs: &mut Runs,
    diff: &Diff,
    suites: &[CheckResult],
) -> Result<Option<Vec<FileCoverage>>> {
    let measured = match source {
        CoverageSource::File(path) => read_report(path, diff.repo.work_tree()?)?,
        CoverageSource::Run => measure(runs, suites),
    };
    if measured.is_empty() {
        return Ok(None);
    }
    let mut files = Vec::new();
    for path in diff.in_role(Role::Source) {
        let is_measurable = measured.keys().any(|other| other.extension() == path.extension());
        if is_measurable {
            files.push(of_file(path, &measured, diff)?);
        }
    }
    Ok(Some(files))
}

fn read_report(path: &Path, root: &Path) -> Result<Coverage> {
    const MAX_REPORT_MIB: u64 = 256;
    let text = files::read_text_within(path, MAX_REPORT_MIB)?
        .ok_or("there is no such file")
        .reading(path)?;
    replay::coverage_from_text(&text, root).ok_or("it is neither lcov nor Cobertura").reading(path)
}

/// A line ran if any suite ran it.
fn measure(runs: &mut Runs, suites: &[CheckResult]) -> Coverage {
    let mut measured = Coverage::new();
    for suite in suites {
        let run = runs.run(runs.question.tree, &suite.check.covering(), RunRole::Coverage);
        let Some(coverage) = run.ok().and_then(|run| run.coverage) else { continue };
        for (path, lines) in coverage {
            let merged = measured.entry(path).or_default();
            for (line, ran) in lines {
                *merged.entry(line).or_default() |= ran;
            }
        }
    }
    measured
}

fn of_file(path: &Path, measured: &Coverage, diff: &Diff) -> Result<FileCoverage> {
    let text = diff.head.read(path).unwrap_or_default();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut run = Vec::new();
    let mut unrun = Vec::new();
    for number in diff.repo.added_lines(diff.base.id, diff.head.id, path)? {
        match measured.get(path).map(|file| file.get(&number)) {
            Some(Some(true)) => run.push(number),
            Some(Some(false)) => unrun.push(number),
            // Tools leave out a file that no test loaded, so all of its code is unrun.
            None if lines.get(number - 1).is_some_and(|line| looks_like_code(line)) => {
                unrun.push(number);
            }
            _ => {}
        }
    }
    Ok(FileCoverage { path: path.to_string_lossy().into_owned(), run, unrun })
}

fn looks_like_code(line: &str) -> bool {
    line.contains(char::is_alphanumeric) && !line.starts_with(['#', '/', '*'])
}
