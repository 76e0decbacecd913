//! Secrets that a change adds.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;

use super::finding::{Between, Finding};
use crate::base::error::Result;
use crate::base::words::Words;
use crate::base::{files, text};
use crate::code::{self, Role};
use crate::git::{ChangedLeaf, Commit, Leaf, Oid, Repo};
use crate::languages::paths::{self, BENCHMARKS, EXAMPLES};
use crate::redact::Redactor;
use crate::redact::leaks::{self, Leak};
use crate::verify::{Line, SignalKind};

const MAX_EVIDENCE: usize = 5;
const CHARS_BEFORE_SECRET: usize = 80;
/// Among the words of a file's name, as in `.env.example`.
const SPECIMENS: Words = Words("example sample template dummy fake mock test");

/// One finding for each file. Its answer is bound to all of that file's secrets, so that it is the
/// same against every base.
pub(super) fn added(between: Between, redactor: &Redactor) -> Result<Vec<Finding>> {
    let Between { repo, base, tree } = between;
    let mut changed = repo.changed_leaves(base, tree)?;
    changed.retain(|it| !paths::is_third_party(&it.path));
    let old_blobs: HashSet<_> = changed.iter().filter_map(|it| it.old?.file()).collect();
    let old_texts =
        LazyCell::new(|| Vec::from_iter(old_blobs.iter().filter_map(|&it| repo.text_of(it))));
    let has_only_moved =
        |leak: &Leak| old_texts.iter().any(|old| leak.parts.iter().all(|part| old.contains(part)));

    let mut found = Vec::new();
    for ChangedLeaf { path, old, new } in &changed {
        if new.is_none_or(|new| old_blobs.contains(&new.id)) {
            continue;
        }
        let source = text_at(repo, tree, path, *new)?;
        let before = text_at(repo, base, path, *old)?;
        let old_lines = LazyCell::new(|| before.lines().collect::<HashSet<_>>());
        let mut added = in_file(path, &source, |line| !old_lines.contains(line));
        added.retain(|leak| !has_only_moved(leak));
        if !added.is_empty() {
            found.push(finding(between, path, &source, &added, redactor));
        }
    }
    Ok(found)
}

/// `PATH:LINE` of each finding that the change from `base` to `tree` would have.
pub fn places_of_secrets(
    repo: &Repo,
    (base, tree): (Oid, Oid),
    redactor: &Redactor,
) -> Result<Vec<String>> {
    Ok(added(Between { repo, base, tree }, redactor)?.iter().filter_map(Finding::place).collect())
}

/// Those in the merge's own files that are new against each of its parents.
pub(super) fn added_by_merge(
    repo: &Repo,
    merge: &Commit,
    own_files: &[String],
    redactor: &Redactor,
) -> Result<Vec<Finding>> {
    if own_files.is_empty() {
        return Ok(Vec::new());
    }
    let mut found: Option<Vec<Finding>> = None;
    for &parent in merge.parents.iter().rev() {
        let between = Between { repo, base: repo.commit(parent)?.tree, tree: merge.tree };
        let mut new = added(between, redactor)?;
        new.retain(|it| found.as_ref().is_none_or(|all| all.iter().any(|known| known.id == it.id)));
        found = Some(new);
    }
    Ok(found.unwrap_or_default())
}

/// Whether a finding is of a secret that this tree lacks. A record follows its commit through an
/// amend or a squash, also one that takes the secret out.
pub(super) fn is_gone(finding: &Finding, repo: &Repo, tree: Oid) -> bool {
    let (SignalKind::Secret, Some(path)) = (&finding.kind, &finding.path) else { return false };
    let source = repo.read_file(tree, path.as_ref());
    source.is_ok_and(|it| in_file(path.as_ref(), &it.unwrap_or_default(), |_| true).is_empty())
}

/// Empty for what is binary, huge, or no file.
fn text_at(repo: &Repo, tree: Oid, path: &Path, leaf: Option<Leaf>) -> Result<String> {
    Ok(match leaf.and_then(Leaf::file) {
        // A partial clone has to fetch it.
        Some(blob) if !repo.has(blob) => repo.read_file(tree, path)?,
        Some(blob) => repo.text_of(blob),
        None => None,
    }
    .unwrap_or_default())
}

/// In tests, docs and examples people make up keys and passwords, so only a vendor's token counts.
fn in_file<'a>(path: &Path, source: &'a str, is_wanted: impl Fn(&str) -> bool) -> Vec<Leak<'a>> {
    let mut leaks = leaks::find(source, is_wanted);
    // Some languages keep their tests in the file of the code.
    let without_tests = LazyCell::new(|| code::with_test_parts(path, source, ""));
    let is_in_a_test =
        |leak: &Leak| without_tests.as_ref().is_some_and(|code| !code.contains(leak.parts[0]));
    leaks.retain(|leak| leak.is_issued || !(is_for_show(path) || is_in_a_test(leak)));
    leaks
}

fn is_for_show(path: &Path) -> bool {
    let mut words = files::name(path).split(['.', '-', '_']);
    matches!(code::role(path), Role::Test | Role::Harness | Role::Docs)
        || paths::is_within_any(path, &[EXAMPLES, BENCHMARKS])
        || words.any(|word| SPECIMENS.contains_in_any_case(word))
}

fn finding(
    between: Between,
    path: &Path,
    source: &str,
    added: &[Leak],
    redactor: &Redactor,
) -> Finding {
    let line = line_of(&added[0], source);
    let name = path.to_string_lossy().into_owned();
    let why = format!("{name}:{line} adds what looks like a secret");
    let mut finding = between.finding(SignalKind::Secret, &format!("secret in {name}"), why);
    finding.evidence =
        added.iter().take(MAX_EVIDENCE).map(|leak| masked(leak, source, redactor)).collect();
    finding.line = Some(Line::of_head(line));
    finding.path = Some(name);
    let all = in_file(path, source, |_| true);
    finding.content =
        Some(text::digest(String::from_iter(all.into_iter().flat_map(|it| it.parts))));
    finding
}

fn line_of(leak: &Leak, source: &str) -> usize {
    source[..leak.start].matches('\n').count() + 1
}

/// Its line as far as the secret. Nothing of the secret, or after it, is ever copied.
fn masked(leak: &Leak, source: &str, redactor: &Redactor) -> String {
    let before = source[..leak.start].rsplit('\n').next().unwrap_or_default();
    let before = redactor.text(before.trim_start());
    let start = before.ceil_char_boundary(before.len().saturating_sub(CHARS_BEFORE_SECRET));
    format!("line {}: {}[REDACTED:{}]", line_of(leak, source), &before[start..], leak.label)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    /// Put together here, so that this file holds no secret.
    fn filled(text: &str) -> String {
        let random = "q8Zr3VnK0xLw7TbYm2HdJ5sGfC9aPe6UiO4RtB1yNcX3kWv8ZsQ7hDj2LmF5gAp0";
        let key = format!("-----BEGIN PRIVATE KEY-----\n{random}\n-----END PRIVATE KEY-----");
        text.replace("KEY_FILE", &key).replace("R36", &random[..36]).replace("R14", &random[9..23])
    }

    fn labels(path: &str, text: &str) -> Vec<&'static str> {
        in_file(path.as_ref(), &filled(text), |_| true).iter().map(|leak| leak.label).collect()
    }

    #[test]
    fn what_looks_real_is_found() {
        for (path, text, label) in [
            ("a.py", "gh = 'ghp_R36'", "github-token"),
            ("README.md", "export T=ghp_R36", "github-token"),
            ("tests/test_a.py", "key = 'sk-ant-api03-R36'", "api-key"),
            ("deploy/id", "KEY_FILE", "private-key"),
            ("a.go", "var key = `KEY_FILE`", "private-key"),
            (".env", "DATABASE_URL=postgres://app:R14@db.acme.io/app", "password"),
            (".env", "DB_PASSWORD=R14", "secret"),
            ("a.rs", "const API_KEY: &str = \"R36\";", "secret"),
            ("a.sh", "curl -H 'Authorization: Bearer R36'", "credential"),
            ("a.yml", "hook: https://hooks.slack.com/services/T0A/B0C/R36", "webhook"),
        ] {
            assert_eq!(labels(path, text), [label], "{text}");
        }
    }

    #[test]
    fn what_is_made_up_or_public_is_not() {
        for (path, text) in [
            ("a.lock", "\"integrity\": \"sha512-R36R36\""),
            ("a.py", "author = 'dev2024@acme.io'"),
            ("a.py", "token = 'ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx1'"),
            ("a.py", "key = 'AKIAIOSFODNN7EXAMPLE'"),
            ("a.py", "password = os.environ['DB_PASSWORD_2024']"),
            ("a.py", "FAKE_API_KEY = 'R36'"),
            ("a.py", "NAME_PAT = r'(?:[a-fA-F0-9]{2}|%[xqzK])*'"),
            ("a.js", "help('such as vault://:key_1234@vault.acme.io')"),
            ("a.py", "def f():\n    \"\"\"Gives:\n    access_token=R36\n    \"\"\""),
            ("a.py", "def f(private_key: ed25519.Ed25519PrivateKey): pass"),
            ("a.lock", "\"integrity\": \"sha512-R14+o5x38Pw3/R14R14==\""),
            ("a.py", "cache_key = 'R36'"),
            ("a.py", "HEADER = '-----BEGIN PRIVATE KEY-----'"),
            ("compose.yml", "url: postgres://app:R14@db:5432/app"),
            (".env.example", "DB_PASSWORD=R14"),
            ("docs/a.md", "api_key = 'R36'"),
            ("tests/keys/a.pem", "KEY_FILE"),
            ("a.rs", "#[cfg(test)]\nmod tests {\n    const API_KEY: &str = \"R36\";\n}\n"),
        ] {
            assert_eq!(labels(path, text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_secret_that_only_moves_is_not_added() {
        let project = Project::new(&filled("echo 'TOKEN=ghp_R36' > a; echo 'KEY_FILE' > b"));
        let repo = project.repo();
        let after = |script: &str| {
            project.sh(&format!("git reset -q --hard\n{}\ngit add -A", filled(script)));
            let (base, tree) = (repo.head_tree().unwrap(), repo.tree_being_committed().unwrap());
            added(Between { repo: &repo, base, tree }, &Redactor::default()).unwrap()
        };
        assert_eq!(after("git mv a c; sed 's/^/  /' b > d; echo > b"), []);
        assert_eq!(after("echo \"export GH_$(cat a)\" > a"), []);
        let [found] = &after("echo 'DB_PASSWORD=R14x # R14x' >> b")[..] else { panic!() };
        assert_eq!(found.evidence, ["line 4: DB_PASSWORD=[REDACTED:secret]"]);
    }
}
