//! The commands that would run the tests here, and where each came from.

use super::Diagnostic;
use crate::base::error::Result;
use crate::base::text::one_line;
use crate::config::Config;
use crate::git::Repo;
use crate::languages::checks::{Check, Suites};
use crate::verify::Verification;

const NAME: &str = "tests";
const CURE: &str = "name their command under verify.commands.test in .gitvow/policy.json";

/// A policy that does not load has a line of its own, and so gives none here.
pub(super) fn check(repo: &Repo, config: &Config) -> Vec<Diagnostic> {
    if config.checked_settings().is_err() || config.redactor().is_err() {
        return Vec::new();
    }
    let Suites { checks, left_out } = match suites(repo, config) {
        Ok(suites) => suites,
        Err(error) => return vec![Diagnostic::warning(NAME, error.to_string(), "git vow verify")],
    };
    let mut lines: Vec<_> = checks.iter().map(|it| Diagnostic::ok(NAME, described(it))).collect();
    for line in checks.iter().flat_map(|check| &check.other_lines) {
        lines.push(Diagnostic::ok(NAME, described(line) + ", if it has further tests"));
    }
    if !left_out.is_empty() {
        let detail = format!("no command runs those in {}", left_out.join(" and "));
        lines.push(Diagnostic::warning(NAME, detail, CURE));
    } else if checks.is_empty() {
        lines.push(Diagnostic::ok(NAME, "no suite was found"));
    }
    lines
}

fn suites(repo: &Repo, config: &Config) -> Result<Suites> {
    let checkout = repo.snapshot_without(&config.settings.exclusions())?;
    Verification::new(repo, config, &checkout)?.test_suites(checkout.tree)
}

fn described(check: &Check) -> String {
    format!("`{}`, {}", one_line(&check.as_typed()), check.origin)
}
