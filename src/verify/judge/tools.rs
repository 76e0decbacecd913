//! Judges claims about a build, a linter or a type checker, which answer only by exit code.

use super::{Ruling, contradicted, some_of, supported, unknown};
use crate::config::REPOSITORY_POLICY;
use crate::languages::checks::{Check, Purpose};
use crate::languages::commands;
use crate::verify::claims::{Claim, ClaimKind, words};
use crate::verify::runs::CheckResult;
use crate::verify::{Failure, OnBase};

/// A claim is about the checks that it names, or about all if it names no tool.
pub fn is_about<'a>(
    claim: &Claim,
    check: &Check,
    all: impl IntoIterator<Item = &'a Check>,
) -> bool {
    let names_a_tool = all.into_iter().any(|it| is_named(claim, it)) || names_a_known_tool(claim);
    !names_a_tool || is_named(claim, check)
}

fn names_a_known_tool(claim: &Claim) -> bool {
    let text = match (claim.kind, &claim.subject) {
        (ClaimKind::PreexistingFailure, Some(_))
        | (ClaimKind::LintOk | ClaimKind::TypesOk, None) => &claim.text,
        (_, Some(subject)) => subject,
        (_, None) => return false,
    };
    words(text).any(|word| is_particular(&word))
}

/// A claim that names such a tool is about that one, not about whichever the project has.
fn is_particular(word: &str) -> bool {
    matches!(commands::tool_in_prose(word), Some(Purpose::Lint | Purpose::Types))
        || matches!(word, "fmt" | "docker")
}

pub(super) fn judge(claim: &Claim, all: &[CheckResult]) -> Ruling {
    let checks = all.iter().map(|result| &result.check);
    let results: Vec<_> =
        all.iter().filter(|result| is_about(claim, &result.check, checks.clone())).collect();

    let certain = certain_failures(claim, &results);
    if let Some(failing) = some_of(certain.iter().map(|it| format!("`{}` fails", it.name()))) {
        if claim.is_loose() {
            return unknown(format!("{failing}, but the message may mean something else"));
        }
        return contradicted(failing);
    }
    if let Some(failure) = results.iter().flat_map(|result| &result.failures).next() {
        let excuse = failure.excuse.as_deref();
        let why = excuse.unwrap_or("it fails on the base too and may not be what is meant");
        return unknown(format!("`{}` failed, but {why}", failure.name()));
    }
    if let Some(obstacle) = results.iter().find_map(|result| result.obstacle()) {
        return unknown(obstacle);
    }
    match some_of(results.iter().map(|result| format!("`{}` passes", result.check.as_typed()))) {
        Some(passing) => supported(passing),
        None => unknown(format!(
            "the project configures no such command; name one under verify.commands in \
            {REPOSITORY_POLICY}"
        )),
    }
}

/// One of several tools that we chose, and that the base fails too, may simply not be the one meant.
fn certain_failures<'a>(claim: &Claim, results: &[&'a CheckResult]) -> Vec<&'a Failure> {
    let mut certain = Vec::new();
    for result in results {
        let is_surely_meant = results.len() == 1 || is_named(claim, &result.check);
        for failure in &result.failures {
            if failure.is_certain() && (is_surely_meant || failure.on_base != OnBase::Fails) {
                certain.push(failure);
            }
        }
    }
    certain
}

fn is_named(claim: &Claim, check: &Check) -> bool {
    check.is_named_by(claim.subject.as_deref().unwrap_or(&claim.text))
}
