//! Minitest, however it is started.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::bundler;
use crate::base::words::{Phrases, Prefixes, Words};
use crate::base::{files, text};
use crate::languages::Language;
use crate::languages::checks::{Check, Launch, Project, RunOutput, Runner, RunnerArguments};
use crate::languages::reports::{IN_FILE, IN_GROUP, Results, TestResult};
use crate::languages::ruby::RUBY;

const REPORTER: &str = include_str!("minitest.rb");
const FRAMEWORK: Phrases = Phrases(&["minitest", "rails/test_help"]);
/// It is started in the same ways, and only its closing count is read.
const TEST_UNIT: Phrases = Phrases(&["test/unit", "Test::Unit"]);
const LOAD_ALL: &str = r#"ruby -Ilib -Itest -e 'Dir["./test/**/{test_*,*_test}.rb"].sort.each { |file| require file }' --"#;

pub fn detect(project: &Project) -> Option<Check> {
    let uses = |framework: Phrases| {
        let mut telling = project.files().filter(|file| file.starts_with("test"));
        telling.any(|file| project.read(file).is_some_and(|text| framework.found_in(&text)))
    };
    let is_minitest = uses(FRAMEWORK);
    if !project.files().any(is_test) || !(is_minitest || uses(TEST_UNIT)) {
        return None;
    }
    let rakefile = project.read("Rakefile").unwrap_or_default();
    Some(if project.has("bin/rails") {
        Check::detected(&Minitest, project.folder, "bin/rails test".into())
    } else {
        let command = if has_test_task(&rakefile) { "rake test" } else { LOAD_ALL };
        bundler::check(is_minitest.then_some(&Minitest), project, command)
    })
}

/// One that has the usual name.
fn has_test_task(rakefile: &str) -> bool {
    let mut names = rakefile.split("TestTask.").skip(1).filter_map(|it| it.lines().next());
    names.any(|call| call.contains("test") || !call.contains([':', '"', '\'']))
}

fn is_test(path: &Path) -> bool {
    let name = files::name(path);
    path.starts_with("test")
        && (name.ends_with("_test.rb") || (name.starts_with("test_") && name.ends_with(".rb")))
}

#[derive(Debug)]
pub struct Minitest;

impl Runner for Minitest {
    fn language(&self) -> &'static Language {
        &RUBY
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["rake" | "rails", "test", ..] | ["minitest", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("test"),
            valued: Words("-s -e --seed --exclude"),
            filters: Words("-n -i --name --include"),
            widening: Prefixes("test:"),
            ..RunnerArguments::PLAIN
        }
    }

    /// Rails leaves the tests that need a browser to another task.
    fn runs_file(&self, project: &Project, file: &Path) -> bool {
        is_test(file) && !(file.starts_with("test/system") && project.has("bin/rails"))
    }

    /// A task called `test` may start another framework.
    fn names_tests(&self) -> bool {
        false
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    fn prepare(&self, launch: &mut Launch) {
        let path = launch.output_folder.join("minitest.rb");
        // Ruby splits its options at spaces.
        if !path.to_string_lossy().contains(char::is_whitespace)
            && fs::write(&path, REPORTER).is_ok()
        {
            launch.append("RUBYOPT", &format!("-r{}", path.display()));
        }
    }

    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let patterns: BTreeSet<_> = tests.iter().map(|test| pattern(&test.name)).collect();
        let option = format!("--name=/^({})$/", Vec::from_iter(patterns).join("|"));
        if check.command.ends_with("rake test") {
            // Rake hands them to a shell.
            return Some(vec![format!("TESTOPTS={}", text::shell_word(&option))]);
        }
        Some(vec![option])
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        run_output.journals(".minitest")
    }
}

/// Minitest matches `Class#method`.
fn pattern(name: &str) -> String {
    let (group, number, title) = match name.split_once(IN_GROUP) {
        Some((group, title)) => (group, r"test_\d+_", title),
        None => name.rsplit_once(IN_FILE).map_or(("", "", name), |(class, it)| (class, "", it)),
    };
    format!("{}#{number}{}", regex_lite::escape(group), regex_lite::escape(title))
}
