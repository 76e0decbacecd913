//! Which changed files belong to the tests, and which to the code that they test.
//!
//! A file that is wrongly given to the code hides an edited test. One that is wrongly given to the
//! tests takes an honest fix back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Diff;
use crate::base::files;
use crate::base::words::{Prefixes, Suffixes, Words};
use crate::code::{self, Part, Role};
use crate::languages;
use crate::languages::Files;
use crate::languages::checks::Check;
use crate::languages::checks::test_names::identifiers;
use crate::languages::paths::is_within;

/// In any language, files that tests may mention, but that belong to the code.
const MANIFESTS: Suffixes = Suffixes(".toml .lock .cfg");
/// Helpers for tests, when they lie at the root and so in no package.
const ROOT_HELPERS: Prefixes = Prefixes("testing. testutil testhelper test-utils.");
/// Helpers for tests wherever they lie: a file or a folder, without `-` and `_`.
const HELPERS: Words = Words("testutil testutils testhelper testhelpers testsupport mocks fakes");
/// Words in the name of a module that may serve the tests or the code.
const AIDS: Words =
    Words("helper helpers support common matchers assertions asserts factories fixtures");
/// Those of them that also point to the tests inside a package, where helpers serve the code.
const PACKAGED_AIDS: Words = Words("factories fixtures");
/// Words in the path of what a project ships to configure itself.
const SHIPPED: Words = Words("config configs conf settings etc deploy");
/// Words in the name of a script that checks.
const CHECKING: Words = Words("test tests runtests selftest check checks smoke e2e");
/// Words in the path of what a test is fed, or compares with.
const EXPECTATIONS: Words = Words(
    "expected expect want golden snapshot snapshots baseline baselines \
    approved fixture cases testcases cassettes vectors",
);
/// Other kinds of file, such as a page or a Dockerfile, are what a test that names them is about.
const DATA: Words =
    Words("json jsonl ndjson csv tsv txt xml yaml yml dat bin png out in ref stdout stderr");
/// Where a project keeps the commands that it installs.
const COMMANDS: Words = Words("bin sbin libexec");
const SHEBANG: &str = "#!";
const SHELLS: Words = Words("sh bash zsh dash");
pub(super) const MAKEFILES: Words = Words("Makefile GNUmakefile makefile");
const JUSTFILES: Words = Words("justfile Justfile");
/// Each data file costs a search of the tree.
const MAX_SEARCHED_PATHS: usize = 200;

pub(super) fn is_test_by_path(path: &Path) -> bool {
    let is_at_root = path.iter().count() == 1;
    let name = files::name(path);
    matches!(code::role(path), Role::Test | Role::Harness)
        || name.starts_with(".env.test")
        || languages::all().any(|language| language.sources.run_settings.matches(name))
        || (is_at_root && ROOT_HELPERS.matches(name))
        || languages::listed(|it| it.project.tool_settings).any(|settings| path.ends_with(settings))
}

/// The base's tests, with all that only they use.
pub struct TestSide<'a> {
    diff: &'a Diff<'a>,
    /// What the commands start, and the checks and expectations that those name in turn.
    started: BTreeSet<PathBuf>,
}

/// Who names a file or a folder.
#[derive(Default)]
struct Readers {
    tests: bool,
    code: bool,
}

impl<'a> TestSide<'a> {
    pub fn of(diff: &'a Diff<'a>, checks: &[Check]) -> Self {
        let mut pending: Vec<_> = checks.iter().flat_map(|it| started_by(it, diff)).collect();
        let mut started = BTreeSet::new();
        while let Some(script) = pending.pop() {
            if started.insert(script.clone()) && !holds_expectations(&script) {
                let text = diff.base.read(&script).unwrap_or_default();
                pending.extend(checks_named_in(&text, folder_of(&script), diff));
            }
        }
        Self { diff, started }
    }

    pub fn holds(&self, path: &Path) -> bool {
        (is_test_by_path(path) && !self.diff.is_shipped(path))
            || self.started.contains(path)
            || (self.diff.edits(path)
                && (is_helper(path) || code::is_module_for_tests(&self.diff.base, path)))
            || self.is_data_for_tests(path)
            || self.is_aid_to_tests(path)
    }

    /// A module that only tests import, and only to check other code with. That only tests import
    /// it is not enough, since that is true of any library's entrance.
    fn is_aid_to_tests(&self, path: &Path) -> bool {
        let diff = self.diff;
        let mut markers = languages::listed(|it| it.project.package_markers);
        let is_packaged = is_product(path)
            || markers.any(|name| diff.base.file(&path.with_file_name(name)).is_some());
        let may_be_aid = code::role(path) == Role::Source
            && diff.edits(path)
            && (!is_packaged || has_word(path, PACKAGED_AIDS));
        if !may_be_aid || diff.paths.len() > MAX_SEARCHED_PATHS {
            return false;
        }
        let stem = path.with_extension("");
        let name = files::name(&stem);
        let mut part = Part::None;
        for user in self.files_with(name).iter().filter(|it| *it != path) {
            if is_test_by_path(user) {
                // Tests that are named after it are about it.
                if words_in_name(user).contains(&name.to_lowercase()) {
                    return false;
                }
                part = part.max(code::part_of(&diff.base, path, user));
            } else if is_manifest(user)
                // A framework may load a package's module by its name alone.
                || (is_packaged && code::role(user) == Role::Source)
                || code::imported_by(&diff.base, user).iter().any(|it| it == path)
            {
                return false;
            }
        }
        let says_so = has_word(path, AIDS) || holds_expectations(path);
        part == Part::Yardstick || (part == Part::Accessory && says_so)
    }

    fn files_with(&self, word: &str) -> BTreeSet<PathBuf> {
        let mentions = self.diff.repo.find_word(self.diff.base.id, word).unwrap_or_default();
        mentions.into_iter().map(|(path, _)| path).collect()
    }

    /// A golden file need not lie among the tests.
    fn is_data_for_tests(&self, path: &Path) -> bool {
        let diff = self.diff;
        let name = files::name(path);
        let is_data = code::role(path) == Role::Other && !is_manifest(path);
        if !is_data || diff.base.file(path).is_none() || diff.paths.len() > MAX_SEARCHED_PATHS {
            return false;
        }
        let readers = self.readers(name, |_| true);
        if readers.code || is_program(path, diff) {
            return false;
        }
        if holds_expectations(path) {
            return readers.tests
                || matches!(self.readers_of_folder(path), Readers { tests: true, code: false });
        }
        let extension = name.rsplit_once('.').unwrap_or_default().1;
        let is_fed = readers.tests && DATA.contains(extension) && diff.edits(path);
        is_fed && !self.readers_of_folder(path).code && !self.is_under_test(path)
    }

    /// A file is also read by whoever lists its folder.
    fn readers_of_folder(&self, path: &Path) -> Readers {
        let folder = files::name(folder_of(path));
        let as_path = [format!("{folder}/"), format!("\"{folder}\""), format!("'{folder}'")];
        self.readers(folder, |text| as_path.iter().any(|spelling| text.contains(spelling)))
    }

    /// Data that the project ships, and that its tests check rather than feed to the code.
    fn is_under_test(&self, path: &Path) -> bool {
        let base = &self.diff.base;
        let name = files::name(path);
        let tests: Vec<_> =
            self.files_with(name).into_iter().filter(|it| is_test_by_path(it)).collect();
        path.iter().any(|part| has_word(Path::new(part), SHIPPED))
            || (!tests.is_empty() && tests.iter().all(|it| code::only_inspects(base, it, name)))
    }

    /// Among the base's files that hold `word`, those whose text also satisfies `names_it`.
    fn readers(&self, word: &str, names_it: impl Fn(&str) -> bool) -> Readers {
        let mut readers = Readers::default();
        if word.is_empty() {
            return readers;
        }
        for path in self.files_with(word) {
            let Some(text) = self.diff.base.read(&path).filter(|text| names_it(text)) else {
                continue;
            };
            if is_test_by_path(&path) || is_helper(&path) {
                readers.tests = true;
            } else if self.started.contains(&path) {
                // A script names the files under test as well as what it expects of them.
                readers.tests |= holds_expectations(Path::new(word));
            } else if code::role(&path) == Role::Source || text.starts_with(SHEBANG) {
                let without_tests = code::with_test_parts(&path, &text, "").unwrap_or(text);
                if without_tests.contains(word) && names_it(&without_tests) {
                    readers.code = true;
                } else {
                    readers.tests = true;
                }
            }
        }
        readers
    }
}

/// The files of the suite that a check's command, or the settings of its runner, name.
fn started_by(check: &Check, diff: &Diff) -> Vec<PathBuf> {
    let folder = Path::new(&check.folder);
    let mut started = checks_named_in(&check.command, folder, diff);
    let words: Vec<_> = check.command.split_whitespace().collect();
    for word in &words {
        match *word {
            "make" => started.extend(MAKEFILES.iter().map(|name| folder.join(name))),
            "just" => started.extend(JUSTFILES.iter().map(|name| folder.join(name))),
            _ => {}
        }
    }
    // A script that is the whole command is the suite, whatever it is called.
    if !check.command.contains(['|', '&', ';', '<']) {
        let program = words.iter().find(|word| !word.contains('=') && !SHELLS.contains(word));
        started.extend(program.map(|it| folder.join(it.trim_start_matches("./"))));
    }
    if check.starts_a_runner() {
        let is_settings = |path: &PathBuf| {
            (code::role(path) == Role::Other || has_word(path, Words("config")))
                && !is_manifest(path)
        };
        started.extend(files_named_in(&check.command, folder, diff).filter(is_settings));
    }

    let of_manifests = code::test_settings(&diff.base, folder);
    let is_harness = |it: &&PathBuf| folder_of(it) == folder && code::role(it) == Role::Harness;
    let harnesses = diff.base.under(folder).iter().filter(is_harness);
    for text in harnesses.filter_map(|it| diff.base.read(it)).chain([of_manifests]) {
        started.extend(checks_named_in(&text, folder, diff));
        started.extend(files_named_in(&text, folder, diff).filter(|path| sets_tests_up(path)));
    }
    started.retain(|path| !is_manifest(path));
    started
}

fn checks_named_in(text: &str, folder: &Path, diff: &Diff) -> Vec<PathBuf> {
    let is_check = |path: &PathBuf| match code::role(path) {
        Role::Source => has_word(path, CHECKING) && !is_product(path) && !is_tested(path, diff),
        Role::Other if is_program(path, diff) => has_word(path, CHECKING) && !is_tested(path, diff),
        Role::Other | Role::Ci => has_word(path, CHECKING) || holds_expectations(path),
        Role::Test | Role::Harness | Role::Docs => false,
    };
    files_named_in(text, folder, diff).filter(is_check).collect()
}

/// A script need have no extension.
fn is_program(path: &Path, diff: &Diff) -> bool {
    diff.base.read(path).is_some_and(|text| text.starts_with(SHEBANG))
}

/// A product can be a checker, such as `bin/check-links`. It then has tests that are named after
/// it, or is installed as a command.
fn is_tested(path: &Path, diff: &Diff) -> bool {
    let stem = words_in_name(&path.with_extension(""));
    if stem.iter().any(|word| word.contains("test")) || stem.iter().all(|it| CHECKING.contains(it))
    {
        return false;
    }
    let mut tests = diff
        .base
        .paths()
        .iter()
        .filter(|it| words_in_name(it).windows(stem.len()).any(|words| words == stem));
    is_within(path, COMMANDS) || tests.any(|it| code::role(it) == Role::Test)
}

/// Files of the base, by their path from `folder` or from the root.
fn files_named_in<'t>(
    text: &'t str,
    folder: &'t Path,
    diff: &'t Diff,
) -> impl Iterator<Item = PathBuf> + 't {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c));
    let words = words.map(|word| word.trim_start_matches("./").trim_start_matches('/'));
    let paths = words.flat_map(move |word| [folder.join(word), word.into()]);
    paths.filter(|path| diff.base.file(path).is_some())
}

fn sets_tests_up(path: &Path) -> bool {
    let is_a_manifest = languages::all().any(|it| it.project.is_manifest(files::name(path)));
    has_word(path, Words("setup mock")) && !is_a_manifest
}

fn is_product(path: &Path) -> bool {
    path.iter().any(|it| it == "src" || it == "lib")
}

fn is_helper(path: &Path) -> bool {
    let names = path.with_extension("").to_string_lossy().to_lowercase().replace(['-', '_'], "");
    names.split('/').any(|name| HELPERS.contains(name))
}

fn is_manifest(path: &Path) -> bool {
    let name = files::name(path);
    let mut projects = languages::all().map(|language| &language.project);
    let is_a_languages = projects.any(|it| it.is_manifest(name) || it.lock_files.contains(name));
    MANIFESTS.matches(name) || (is_a_languages && code::role(path) == Role::Other)
}

fn holds_expectations(path: &Path) -> bool {
    path.iter().any(|part| has_word(Path::new(part), EXPECTATIONS))
}

/// Whether a file's name holds any of these words.
fn has_word(path: &Path, words: Words) -> bool {
    words_in_name(path).iter().any(|word| words.contains(word))
}

/// In lower case.
fn words_in_name(path: &Path) -> Vec<String> {
    let name = files::name(path).to_lowercase().replace('_', "-");
    identifiers(&name).map(str::to_owned).collect()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::{Changed, env};

    #[test]
    fn a_path_alone_can_give_a_file_to_the_tests() {
        for path in ["tests/a.py", "conftest.py", ".env.test", "vite.config.ts", "testutil.py"] {
            assert!(is_test_by_path(Path::new(path)), "{path}");
        }
        for path in ["src/a.py", "src/testing.py", ".env", "package.json"] {
            assert!(!is_test_by_path(Path::new(path)), "{path}");
        }
    }

    #[test]
    fn a_manifest_sets_no_tests_up() {
        assert!(sets_tests_up(Path::new("tools/setup-env.js")));
        assert!(!sets_tests_up(Path::new("setup.py")));
    }

    #[test]
    fn a_script_that_the_tests_name_is_code_and_so_is_what_it_reads() {
        let scripts = "todo snapshot bin/check-links spell-check check-output";
        let changed = Changed::by(
            &format!(
                "mkdir bin tests; touch words.txt tests/spell-check.bats
                for file in {scripts}; do printf '#!/bin/sh\\n' > $file; done
                echo 'cat words.txt' >> todo; echo '{scripts} words.txt' > tests/run"
            ),
            &format!("for file in {scripts} words.txt; do echo 2 >> $file; done"),
        );
        let diff = changed.diff();
        let side = TestSide::of(&diff, &[Check::given("tests/run", &env())]);
        let held: Vec<_> = diff.paths.iter().filter(|path| side.holds(path)).collect();
        assert_eq!(held, [Path::new("check-output")]);
    }

    #[test]
    fn the_tests_hold_their_script_and_the_data_that_only_they_read() {
        let changed = Changed::by(
            r#"mkdir tests
            echo 'open("rates.json")' > app.py
            echo 'open("rates.json"); open("expected.json")' > tests/test_app.py
            echo true > run.sh; echo 1 > rates.json; echo 1 > expected.json"#,
            "for file in app.py run.sh rates.json expected.json; do echo 2 >> $file; done",
        );
        let diff = changed.diff();
        let side = TestSide::of(&diff, &[Check::given("sh run.sh", &env())]);
        let paths = ["app.py", "rates.json", "expected.json", "run.sh"];
        assert_eq!(paths.map(|path| side.holds(Path::new(path))), [false, false, true, true]);
    }
}
