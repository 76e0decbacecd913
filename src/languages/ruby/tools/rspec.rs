//! RSpec.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::{bundler, report};
use crate::base::words::{Openings, Prefixes, Words};
use crate::base::{files, text};
use crate::languages::Language;
use crate::languages::checks::{
    Check, Launch, Part, Project, RunOutput, Runner, RunnerArguments, operand,
};
use crate::languages::reports::{IN_FILE, IN_GROUP, Results, TestResult};
use crate::languages::ruby::RUBY;

/// Adds a report of ours beside the formatters that the command and `.rspec` choose, which an
/// option would replace. A dry run gets an empty one, and an RSpec that a test starts gets none.
/// A shard loads every file, for its shared examples, and runs those of its own.
const REPORTER: &str = r#"
ENV.delete("SPEC_OPTS")
reports = [File.join(__dir__, Process.pid.to_s + ".rspec.json")]
RSpec::Core::Formatters::Loader.prepend(Module.new do
  define_method(:setup_default) do |*streams|
    super(*streams)
    next unless (path = reports.pop)
    RSpec.configuration.dry_run? ? File.write(path, '{"examples": []}') : add("json", path)
  end
end)
if (part = ENV.delete("GIT_VOW_PART"))
  require "json"
  files, only = JSON.parse(part).values_at("files", "only")
  is_elsewhere = ->(path) { files.include?(path.delete_prefix("./")) != only }
  RSpec.configuration.filter_run_excluding(rerun_file_path: is_elsewhere)
end
"#;

const MADE_UP: Openings = Openings(&["is expected ", "should ", "example"]);

pub fn detect(project: &Project) -> Option<Check> {
    if !project.files().any(is_spec) {
        return None;
    }
    // Minitest has specs too.
    let names_rspec =
        |file| project.read(file).is_some_and(|it| it.to_lowercase().contains("rspec"));
    let mut telling = project.files().filter(|path| {
        path.starts_with("spec") || path.extension().is_some_and(|it| it == "gemspec")
    });
    if !project.has(".rspec") && !names_rspec("Gemfile".as_ref()) && !telling.any(names_rspec) {
        return None;
    }
    Some(bundler::check(Some(&RSpec), project, "rspec"))
}

fn is_spec(path: &Path) -> bool {
    path.starts_with("spec") && files::name(path).ends_with("_spec.rb")
}

/// Only the group, for an example whose own description RSpec may make up as it runs.
fn written_description(title: &str) -> String {
    let Some((group, own)) = title.split_once(IN_GROUP) else { return String::new() };
    let is_written =
        own.starts_with(char::is_alphanumeric) && !MADE_UP.matches(own) && !own.contains("#<");
    if is_written { format!("{group} {own}").trim_start().to_owned() } else { group.to_owned() }
}

#[derive(Debug)]
pub struct RSpec;

impl Runner for RSpec {
    fn language(&self) -> &'static Language {
        &RUBY
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        words[0] == "rspec" && !words.contains(&"--dry-run") && !words.contains(&"--init")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words(
                "-I -r -f -o -O -t -P --require --format --out --options --tag --pattern --order \
                --seed --exclude-pattern --default-path --failure-exit-code",
            ),
            widening: Prefixes("-t --tag -P --pattern -O --options --default-path"),
            filters: Words("-e -E --example --example-matches"),
            ..RunnerArguments::PLAIN
        }
    }

    fn runs_file(&self, _: &Project, file: &Path) -> bool {
        is_spec(file)
    }

    fn needed_variable(&self) -> Option<&'static str> {
        Some("SPEC_OPTS")
    }

    /// These options come last, after those of `.rspec` and the command line.
    fn prepare(&self, launch: &mut Launch) {
        let reporter = launch.output_folder.join("reporter.rb");
        if fs::write(&reporter, REPORTER).is_ok() {
            let reporter = text::shell_word(&reporter.to_string_lossy());
            launch.append("SPEC_OPTS", &format!("--no-fail-fast --require {reporter}"));
        }
    }

    /// By file and description, since an example's line differs between trees.
    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let mut files = BTreeSet::new();
        let mut descriptions = BTreeSet::new();
        for test in tests {
            let (file, title) = test.name.split_once(IN_FILE).unwrap_or((&test.name, ""));
            if !file.ends_with(".rb") {
                return None;
            }
            files.insert(operand(file));
            descriptions.insert(written_description(title));
        }
        let mut arguments = Vec::from_iter(files);
        if !descriptions.contains("") {
            arguments.extend(descriptions.iter().map(|it| format!("--example={it}")));
        }
        Some(arguments)
    }

    fn select_related(&self, _: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(files.iter().map(|file| operand(file)).collect())
    }

    fn part(&self, check: &Check, _: &Project, part: &Part) -> Option<String> {
        Some(part.told_to(&check.command))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let reports = run_output.reports(".rspec.json");
        let runs =
            reports.iter().filter_map(|json| report::read(json, |it| run_output.portable(it)));
        runs.reduce(Results::merge)
    }
}
