//! Meson, whose tests are read from its log.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{folder_name, googletest};
use crate::base::words::{Prefixes, Words};
use crate::languages::c::C;
use crate::languages::checks::{
    Check, Operands, Project, RunOutput, Runner, RunnerArguments, operand,
};
use crate::languages::manifest::read_plain;
use crate::languages::reports::{IN_FILE, Outcome, Results, TestResult};
use crate::languages::{BuildFolder, BuildSystem, Language};

pub const MESON: BuildSystem = BuildSystem {
    manifest: "meson.build",
    programs: Words("meson ninja"),
    configured_with,
    is_fetched: |_| false,
    products_among_sources: Words(""),
    rebuild,
};

pub fn detect(project: &Project, configured: &[BuildFolder]) -> Option<Check> {
    let calls = |file: &Path, function: &str| {
        let script = project.read(file).unwrap_or_default();
        let mut calls = script.lines().filter_map(|line| line.trim_start().strip_prefix(function));
        calls.any(|rest| rest.trim_start().starts_with('('))
    };
    let mut scripts = project.files().filter(|file| file.ends_with(MESON.manifest));
    if !calls(MESON.manifest.as_ref(), "project") || !scripts.any(|file| calls(file, "test")) {
        return None;
    }
    let folder = folder_name(project, configured.first().map(|it| &*it.folder));
    let command = format!("meson setup {folder} && meson test -C {folder} --print-errorlogs");
    Some(Check::detected(&Meson, project.folder, command))
}

fn configured_with(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let info = read_plain(&folder.join("meson-info/meson-info.json"))?;
    let info: Value = serde_json::from_str(&info).ok()?;
    let path = |name: &str| info["directories"][name].as_str().map(PathBuf::from);
    path("source").zip(path("build"))
}

fn rebuild(folder: &BuildFolder, root: &Path, line: &str) -> Vec<Vec<String>> {
    let in_tree = |path: &Path| root.join(path).to_string_lossy().into_owned();
    let built_in = in_tree(&folder.folder);
    let mut setup = vec!["meson".into(), "setup".into(), built_in.clone(), in_tree(&folder.source)];
    let given = read_plain(&folder.real.join("meson-private/cmd_line.txt")).unwrap_or_default();
    for (name, value) in given.lines().filter_map(|line| line.split_once(" = ")) {
        let value = folder.moved(value, root);
        if let "cross_file" | "native_file" = name {
            // A list, as Python writes one.
            let files = value.split('\'').skip(1).step_by(2);
            setup.extend(files.map(|file| format!("--{}={file}", name.replace('_', "-"))));
        } else {
            setup.push(format!("-D{name}={value}"));
        }
    }
    if line.contains("meson test") && !line.contains("--no-rebuild") {
        return vec![setup];
    }
    vec![setup, vec!["meson".into(), "compile".into(), "-C".into(), built_in]]
}

#[derive(Debug)]
pub struct Meson;

impl Runner for Meson {
    fn language(&self) -> &'static Language {
        &C
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["meson", "test", ..]) && !words.contains(&"--list")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("test"),
            valued: Words(
                "-C -t -j --timeout-multiplier --num-processes --repeat --setup --wrapper \
                --no-suite --logbase --test-args --maxfail",
            ),
            filters: Words("--suite"),
            widening: Prefixes("--setup --benchmark"),
            operands: Operands::Names,
            ..RunnerArguments::PLAIN
        }
    }

    fn reports_in_tree(&self) -> bool {
        true
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let programs = tests.iter().filter_map(|test| test.name.split(IN_FILE).next());
        Some(Vec::from_iter(programs.map(operand).collect::<BTreeSet<_>>()))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let logs =
            run_output.written(|name| name.starts_with("testlog") && name.ends_with(".json"));
        let results = logs.iter().filter_map(|(_, log)| read(log)).reduce(Results::merge);
        let has_none = || run_output.output.lines().any(|line| line == "No tests defined.");
        results.or_else(|| has_none().then(Results::default))
    }
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    result: String,
    stdout: Option<String>,
    stderr: Option<String>,
}

fn read(log: &str) -> Option<Results> {
    let mut entries: Vec<Entry> =
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    // They come as they end, and two suites may each have a test of one name.
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let tests = entries.iter().flat_map(|entry| {
        let outcome = match &*entry.result {
            "OK" => Outcome::Passed,
            "EXPECTEDFAIL" | "SKIP" | "IGNORED" | "INTERRUPT" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let output: String = entry.stdout.iter().chain(&entry.stderr).map(String::as_str).collect();
        let test = TestResult::with_output(own_name(&entry.name), outcome, &output);
        googletest::with_cases(test, &output)
    });
    let cut_short =
        entries.len() < log.lines().count() || entries.iter().any(|it| it.result == "INTERRUPT");
    (!entries.is_empty()).then(|| Results { cut_short, ..tests.collect() })
}

/// From `calc:unit / adds`, or `unit - calc:adds` in later versions. Whether it names the project
/// at all depends on the other tests.
fn own_name(name: &str) -> &str {
    name.split_once(" / ").or_else(|| name.rsplit_once(':')).map_or(name, |(_, own)| own)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::reports::outline;

    #[test]
    fn a_test_has_one_name_in_every_version() {
        let log = r#"{"name": "calc:unit / a", "result": "EXPECTEDFAIL"}
{"name": "unit - calc:c", "result": "TIMEOUT", "stdout": "slow"}
{"name": "d", "result": "SKIP", "stdout": null}"#;
        assert_eq!(outline(&read(log).unwrap()), ["Skipped a", "Skipped d", "Failed c"]);
    }
}
