//! `cargo test`.

use super::{Check, Ecosystem, Project, Runner, Traces};
use crate::error::Result;
use crate::formats::{Results, TestResult, libtest};

pub const ECOSYSTEM: Ecosystem = Ecosystem { markers: &["Cargo.toml"], tests };

fn tests(project: &Project) -> Result<Vec<Check>> {
    let Some(manifest) = project.read("Cargo.toml")? else { return Ok(Vec::new()) };
    let has_line = |start| manifest.lines().any(|line| line.trim_start().starts_with(start));
    let everything = has_line("[workspace") && !has_line("default-members");
    let command =
        format!("cargo test{} --no-fail-fast", if everything { " --workspace" } else { "" });
    Ok(vec![Check::detected(&CargoTest, project.folder, command)])
}

#[derive(Debug)]
pub struct CargoTest;

impl Runner for CargoTest {
    fn language(&self) -> &'static str {
        "Rust"
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        let subcommand = words.iter().skip(1).find(|word| !word.starts_with(['+', '-']));
        words[0] == "cargo"
            && matches!(subcommand, Some(&"test" | &"t"))
            && !words.contains(&"--no-run")
    }

    fn select(&self, tests: &[&TestResult]) -> Option<Vec<String>> {
        let is_doc_test = |test: &&TestResult| test.name.contains(" - ");
        let (options, names): (&[&str], Vec<_>) = if tests.iter().all(is_doc_test) {
            // rustdoc splits a filter at spaces, so only the item's path can be one.
            let item = |test: &&TestResult| {
                test.name.split(' ').nth(2).filter(|it| !it.starts_with('(')).map(str::to_owned)
            };
            (&["--doc", "--"], tests.iter().map(item).collect::<Option<_>>()?)
        } else if tests.iter().any(is_doc_test) {
            return None;
        } else {
            (&["--", "--exact"], tests.iter().map(|test| test.name.clone()).collect())
        };
        Some(options.iter().map(|option| option.to_string()).chain(names).collect())
    }

    fn read(&self, traces: &Traces) -> Option<Results> {
        libtest::read(traces.output)
    }
}
