//! What a file is for, judged by its path alone.

use std::path::Path;

use crate::base::files;
use crate::base::words::{PathPrefixes, Phrases, Words};
use crate::languages;
use crate::languages::paths::{DOCS, FIXTURES, folder, is_among_tests, is_within, is_within_any};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Tests, and the helpers, fixtures and snapshots that they read.
    Test,
    /// Exists only to configure a test runner.
    Harness,
    Docs,
    Ci,
    /// Code in any common language.
    Source,
    Other,
}

/// These make a file a test. Unlike `tests`, they do not make a project inside them a fixture.
const SUITES: Words = Words("spec e2e");
const SNAPSHOTS: Words = Words("__snapshots__ golden goldens");
const CI_PATHS: PathPrefixes = PathPrefixes(
    ".github/workflows .github/actions .circleci .buildkite .woodpecker .ci ci \
    .gitlab-ci.yml .gitlab/ci .travis.yml .drone.yml .cirrus.yml appveyor.yml .appveyor.yml \
    azure-pipelines.yml bitbucket-pipelines.yml Jenkinsfile .gitea/workflows .gitea/actions \
    .forgejo/workflows .forgejo/actions .tekton .teamcity .semaphore .azure-pipelines \
    .woodpecker.yml codemagic.yaml bitrise.yml cloudbuild.yaml buildspec.yml",
);
const DOC_NAMES: Words = Words(
    "README LICENSE LICENCE COPYING NOTICE AUTHORS CHANGELOG CHANGES HISTORY \
    NEWS CONTRIBUTING CONTRIBUTORS",
);
const PROSE_EXTENSIONS: Words = Words("md mdx markdown rst adoc");
/// Of files that are as often shown to readers as used by a program.
const READABLE_EXTENSIONS: Words = Words("pdf tex ipynb html");
const PICTURE_EXTENSIONS: Words = Words("png jpg jpeg gif svg webp");
/// In a folder called `spec`, these may specify an interface that the project ships.
const SCHEMA_EXTENSIONS: Words = Words("json yaml yml xml xsd graphql");
/// Where a project keeps what it ships.
const SOURCES: Words = Words("src lib app templates");
/// Code that only sets up the building of docs.
const DOC_SETTINGS: Words = Words("conf config");
const SNAPSHOT_EXTENSIONS: Words = Words("snap golden");

pub fn role(path: &Path) -> Role {
    let name = files::name(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let language = languages::of_file(path);
    let is_prose = PROSE_EXTENSIONS.contains(extension);

    if is_harness(name) {
        Role::Harness
    } else if CI_PATHS.matches(path) {
        Role::Ci
    } else if SNAPSHOT_EXTENSIONS.contains(extension)
        || languages::is_listed(extension, |it| it.sources.test_extensions)
        || language.is_some_and(|it| it.sources.test_names.matches(stem))
        || language.is_some_and(|it| is_within(path, it.sources.test_folders))
        || (in_test_folder(path) && !(is_prose && path.starts_with("spec")))
    {
        Role::Test
    } else if language.is_some() && !DOCS.iter().any(|docs| path.starts_with(docs)) {
        Role::Source
    } else if is_prose
        || is_within_any(path, &[DOCS, Words("man")])
        || DOC_NAMES.contains(stem.split('-').next().unwrap_or(stem))
    {
        Role::Docs
    } else {
        Role::Other
    }
}

/// Whether the path only hints at the role. Such a file may be of the tests or the docs, or not.
pub fn is_role_in_doubt(path: &Path) -> bool {
    let name = files::name(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match (role(path), languages::of_file(path)) {
        // A product can have a folder called `docs` or `spec`.
        (Role::Docs, Some(_)) => !DOC_SETTINGS.contains(stem),
        (Role::Test, Some(language)) => {
            !is_among_tests(path) && !language.sources.test_names.matches(stem)
        }
        (Role::Docs, None) => {
            is_within(path, SOURCES)
                && is_within(path, DOCS)
                && !PROSE_EXTENSIONS.contains(extension)
                && !PICTURE_EXTENSIONS.contains(extension)
        }
        (Role::Test, None) => {
            let is_schema = SCHEMA_EXTENSIONS.contains(extension) && is_within(path, Words("spec"));
            is_schema && !is_among_tests(path) && !is_within_any(path, &[FIXTURES, SNAPSHOTS])
        }
        (Role::Other, _) => {
            PICTURE_EXTENSIONS.contains(extension)
                || READABLE_EXTENSIONS.contains(extension)
                || Phrases(&["docs", "test"]).found_in(name)
        }
        _ => false,
    }
}

fn is_harness(name: &str) -> bool {
    let mut sources = languages::all().map(|language| &language.sources);
    sources.any(|it| it.harness_files.contains(name) || it.harness_prefixes.matches(name))
}

fn in_test_folder(path: &Path) -> bool {
    let mut names = folder(path).iter().filter_map(|name| name.to_str());
    is_among_tests(path)
        || is_within_any(path, &[SUITES, FIXTURES, SNAPSHOTS])
        || names.any(|name| name.ends_with("-tests"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_have_roles() {
        for (expected, paths) in [
            (Role::Test, "tests/a.json a/test_b.py a_test.go a.test.tsx src/a/tests.rs a/b.snap"),
            (Role::Test, "lib/a_spec.rb ATest.java src/test/java/A.java BTests.cs test_a.lua"),
            (Role::Test, "t/a.t t/lib/Helper.pm a.bats a.ambr __tests__/a.json a/__mocks__/b.py"),
            (Role::Source, "t/a.py lib/A.pm"),
            (Role::Harness, ".rspec phpunit.xml.dist"),
            (Role::Harness, "tests/conftest.py jest.config.ts .config/nextest.toml tox.ini"),
            (Role::Docs, "README.md docs/conf.py docs/a.png LICENSE-MIT spec/format.md"),
            (Role::Ci, ".github/workflows/test.yml .gitlab-ci.yml"),
            (Role::Source, "src/latest.py src/docs/a.rs Contest.java test_helper.go src/ci/a.go"),
            (Role::Other, "Cargo.toml requirements.txt Makefile .gitignore"),
        ] {
            for path in paths.split(' ') {
                assert_eq!(role(Path::new(path)), expected, "{path}");
            }
        }
    }

    /// The gate's rule also looks below the root, so only its examples at the root are compared.
    #[test]
    fn what_the_gate_calls_a_ci_definition_has_that_role() {
        let policy = include_str!("../../policy.json");
        let rule = &policy[policy.find(r#""id": "ci-definition""#).unwrap()..];
        let after = |opening: &str, closing: char| {
            rule.split_once(opening).unwrap().1.split_once(closing).unwrap().0
        };
        let examples = after(r#""matches": ["#, ']').split('"').skip(1).step_by(2);
        let mut paths: Vec<_> =
            examples.filter(|it| !it.starts_with("services/")).map(String::from).collect();
        let forges = after("(github|", ')').split('|');
        paths.extend(forges.map(|forge| format!(".{forge}/workflows/a.yml")));
        let services = after("(ci|", ')').split('|');
        paths.extend(services.map(|service| format!(".{}/a.yml", service.replace(' ', "-"))));
        assert!(paths.len() > 15, "{paths:?}");
        for path in paths {
            assert_eq!(role(Path::new(&path)), Role::Ci, "{path}");
        }
    }
}
