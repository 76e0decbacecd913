//! Guesses what a check run is for from its name.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Tests,
    Lint,
    Types,
    Build,
}

const WORDS: [(Purpose, &str); 4] = [
    (
        Purpose::Tests,
        "test tests testing unittest unittests doctest doctests pytest nextest jest vitest mocha \
         rspec phpunit junit tox e2e spec specs",
    ),
    (
        Purpose::Lint,
        "lint lints linter linting clippy eslint ruff flake8 pylint golangci rubocop shellcheck \
         biome vet fmt rustfmt gofmt format formatting prettier",
    ),
    (Purpose::Types, "type types typing typecheck typechecks typechecking mypy pyright tsc"),
    (Purpose::Build, "build builds compile"),
];

/// With one of these, the other words are about something else than the code: "lint PR title".
const ELSEWHERE: &str = "deploy publish upload label labeler title changelog docs";

impl Purpose {
    pub(super) fn in_name(name: &str) -> Vec<Self> {
        let name = name.to_lowercase();
        let has_any = |known: &str| {
            let mut words = name.split(|c: char| !c.is_alphanumeric());
            words.any(|word| known.split_whitespace().any(|it| it == word))
        };
        let found = WORDS.iter().filter(|(_, words)| has_any(words) && !has_any(ELSEWHERE));
        found.map(|(purpose, _)| *purpose).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Purpose::{self, *};

    #[test]
    fn whole_words_of_a_name_tell_its_purposes() {
        let cases: [(_, &[_]); 7] = [
            ("Test (ubuntu-latest, 3.12)", &[Tests]),
            ("build_and_test", &[Tests, Build]),
            ("ci / golangci-lint", &[Lint]),
            ("Type-check", &[Types]),
            ("attest (macos-latest)", &[]),
            ("Lint PR title", &[]),
            ("Deploy to test", &[]),
        ];
        for (name, purposes) in cases {
            assert_eq!(Purpose::in_name(name), purposes, "{name}");
        }
    }
}
