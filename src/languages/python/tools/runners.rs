//! pytest and unittest.

use std::path::Path;

use super::coverage::measured;
use super::{pytest, unittest};
use crate::base::words::{Prefixes, Words};
use crate::base::{files, text};
use crate::languages::Language;
use crate::languages::checks::{
    Check, Launch, Part, Project, RunOutput, Runner, RunnerArguments, SuiteOptions, operand,
};
use crate::languages::python::PYTHON;
use crate::languages::reports::{Results, TestResult};
use crate::shell::wildcard::Patterns;

const PYTEST_REPORT: &str = ".pytest.xml";
/// pytest expands it in the name of its report.
const REPORT_VARIABLE: &str = "GIT_VOW_REPORT";
const PYTEST_SETTINGS: Words =
    Words("pytest.ini .pytest.ini pytest.toml pyproject.toml setup.cfg tox.ini conftest.py");
/// With these, pytest collects more than the files that are named as tests.
const COLLECTING_MORE: &[&str] = &["doctest", "python_files", "pytest_collect_file"];
/// The options by which they take more than one processor.
const PARALLEL: Prefixes = Prefixes("-n --numprocesses --parallel");

/// Gives each command of a line a report of its own. A pytest that a test starts inherits the
/// name, so the suite's own report replaces it.
pub fn with_a_report_each(line: &str) -> String {
    if !line.contains("pytest") {
        return line.to_owned();
    }
    let trap = format!("trap '{REPORT_VARIABLE}=$RANDOM-$RANDOM' DEBUG");
    format!("[ -z \"$BASH_VERSION\" ] || {{ set -T; {trap}; }}; {line}")
}

#[derive(Debug)]
pub struct Pytest;

impl Runner for Pytest {
    fn language(&self) -> &'static Language {
        &PYTHON
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "pytest" | "py.test")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words(
                "-n -m -p -c -o -r -W --tb --cov --cov-report --maxfail --durations --color \
            --timeout --rootdir --ignore --deselect --junitxml",
            ),
            filters: Words("-k"),
            ..RunnerArguments::PLAIN
        }
    }

    fn suite_options(&self) -> Option<SuiteOptions> {
        Some(SuiteOptions {
            incidental: Patterns(
                "-- -v* -q* -x* -s -s[vx]* -r* -n* -l --verbos* --quiet --exitfirst --maxfail --tb \
                --color --capture --show* --full-trace --no-header --durations* --log-* --cov* \
                --no-cov* --junit* --html --*report* --numprocesses --dist --basetemp --pyargs \
                --pdb --ff --failed-first --cache-clear --disable-*warnings --reruns* --*update* \
                --*regen* --inline-snapshot --record-mode --benchmark-json --memray",
            ),
            narrowing: Patterns(
                "-k?* -m* --deselect --ignore-glob --lf --last-failed --sw --stepwise --testmon* \
                --splits --group --skip* --fast --quick",
            ),
            widening: Patterns("--doctest-modules --doctest-glob --run*slow --slow"),
            ignoring: Words("--ignore"),
        })
    }

    fn names_tests_among_others(&self) -> bool {
        false
    }

    fn is_sequential(&self, command: &str) -> bool {
        !command.split_whitespace().any(|word| PARALLEL.matches(word))
    }

    fn prepare(&self, launch: &mut Launch) {
        let report = launch.output_folder.join(format!("${{{REPORT_VARIABLE}}}{PYTEST_REPORT}"));
        launch.set(REPORT_VARIABLE, "suite");
        launch.append(
            "PYTEST_ADDOPTS",
            &text::shell_word(&format!("--junitxml={}", report.display())),
        );
        if launch.check.stops_early {
            launch.append("PYTEST_ADDOPTS", "-x");
        }
    }

    fn instrument(&self, check: &Check, output_folder: &Path) -> String {
        measured(check, check.command.clone(), output_folder)
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        Some(tests.iter().map(|test| operand(&test.name)).collect())
    }

    fn select_related(&self, _: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(files.iter().map(|file| operand(file)).collect())
    }

    /// A file that is named would be run even where the project's settings leave it out.
    fn part(&self, check: &Check, project: &Project, part: &Part) -> Option<String> {
        if project.settings_mention(|name| PYTEST_SETTINGS.contains(name), COLLECTING_MORE)
            || COLLECTING_MORE.iter().any(|word| check.command.contains(word))
        {
            return None;
        }
        let left_out: Vec<_> = part.others.iter().map(|file| format!("--ignore={file}")).collect();
        Some(check.with_arguments(&left_out))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let RunOutput { output, folder, .. } = run_output;
        let reports = run_output.reports(PYTEST_REPORT);
        let mut results = pytest::read(&reports, output, |path| folder.join(path).is_file())?;
        pytest::tell_subtests_apart(&mut results, output, |path| {
            let file = Some(folder.join(path)).filter(|it| it.is_file())?;
            files::text_if_readable(&file)
        });
        Some(results)
    }
}

/// Django's runner has options of its own, and is what any other way to start unittest comes to.
fn is_django(command: &str) -> bool {
    !command.split_whitespace().any(|word| word == "unittest")
}

#[derive(Debug)]
pub struct Unittest;

impl Runner for Unittest {
    fn language(&self) -> &'static Language {
        &PYTHON
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["unittest", ..] | ["manage.py" | "django" | "django-admin", "test", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("discover test"),
            valued: Words(
                "-s -t -p --start-directory --pattern --settings --parallel --verbosity \
            --pythonpath --top-level-directory",
            ),
            filters: Words("-k"),
            ..RunnerArguments::PLAIN
        }
    }

    fn suite_options(&self) -> Option<SuiteOptions> {
        Some(SuiteOptions {
            incidental: Patterns(
                "-v* -q -b -f -s -t -p --verbos* --quiet --buffer --failfast --*-directory \
                --pattern --parallel --testrunner --noinput --no-input --keepdb --timing",
            ),
            narrowing: Patterns("--tag --exclude-tag"),
            widening: Patterns(""),
            ignoring: Words(""),
        })
    }

    fn names_tests_among_others(&self) -> bool {
        false
    }

    fn is_sequential(&self, command: &str) -> bool {
        !command.split_whitespace().any(|word| PARALLEL.matches(word))
    }

    fn instrument(&self, check: &Check, output_folder: &Path) -> String {
        let verbose = if is_django(&check.command) { "-v2" } else { "-v" };
        let mut options = vec![verbose.to_owned()];
        options.extend(check.stops_early.then(|| "--failfast".into()));
        measured(check, check.with_arguments(&options), output_folder)
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let mut arguments = Vec::new();
        for test in tests {
            // A fixture runs with the tests of its class or module.
            let pattern = unittest::fixture_owner(&test.name).unwrap_or(&test.name);
            arguments.extend(["-k".to_owned(), pattern.to_owned()]);
        }
        Some(arguments)
    }

    fn select_related(&self, _: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        let modules = files.iter().filter_map(|file| Path::new(file).file_stem()?.to_str());
        let patterns = modules.flat_map(|module| [format!("{module}.*"), format!("*.{module}.*")]);
        Some(patterns.flat_map(|pattern| ["-k".to_owned(), pattern]).collect())
    }

    fn fixture_owner<'a>(&self, name: &'a str) -> Option<&'a str> {
        unittest::fixture_owner(name)
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        unittest::read(run_output.output)
    }
}
