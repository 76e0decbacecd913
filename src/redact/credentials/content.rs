//! Credentials that only their content gives away.

use std::fs::{self, Metadata};
use std::path::Path;

use super::copies::with_originals;
use super::settings::{DATA_EXTENSIONS, EXTENSIONS};
use crate::base::{files, paths, text};
use crate::languages;
use crate::redact::Redactor;
use crate::shell::wildcard::Patterns;

/// Enough for a long RSA key with its certificates, or for Vim's swap file.
const MAX_BYTES: u64 = 16_384;
/// A shorter file only looks like a key, and snapshots should not lose it.
const SHORTEST_KEY_FILE: usize = 100;
const SHORTEST_SECRET: usize = 6;
/// From this length on, a secret is told from a word even without a digit.
const LONGEST_WORD: usize = 24;

/// Patterns for the folders that are written to be committed, so that a secret in one is made up.
const SHARED_FOLDERS: Patterns = Patterns(
    "test tests __tests__ spec e2e *fixtures* testdata *mocks* *snapshots* example* sample* \
    doc docs locale* lang i18n l10n translations .circleci",
);
/// The same, for a file or a folder.
const SHARED_NAMES: Patterns = Patterns(
    ".gitlab-ci.yml *example* *sample* *template* *fixture* *schema* *compose*.y*ml openapi* \
    swagger* *-lock.* .gitignore .gitattributes",
);

/// Whether a file is a private key, or a small file of settings or data that holds a secret.
pub fn has_secret_content(file: &Path, metadata: &Metadata) -> bool {
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return false;
    }
    let content = text::decode(&fs::read(file).unwrap_or_default());
    (content.len() >= SHORTEST_KEY_FILE && is_private_key(&content))
        || (is_settings_or_data(file, &content) && !is_shared(file) && holds_secret(&content))
}

/// In the form of PEM, PuTTY, age or a service account.
pub fn is_private_key(content: &str) -> bool {
    let content = content.trim_start();
    if content.starts_with("-----BEGIN ") || content.starts_with("Bag Attributes") {
        return content.contains("PRIVATE KEY");
    }
    if content.starts_with('{') {
        return content.contains(r#""private_key""#) && content.contains("PRIVATE KEY-----");
    }
    content.starts_with("PuTTY-User-Key-File-")
        || content.lines().take(3).any(|line| line.starts_with("AGE-SECRET-KEY-"))
}

/// Certificates are public, though they share their extension with keys.
pub fn is_certificate(file: &Path) -> bool {
    if file.extension().is_none_or(|it| it != "pem") {
        return false;
    }
    let text = files::text_if_readable(file).unwrap_or_default();
    let mut blocks = text.lines().filter(|line| line.starts_with("-----BEGIN ")).peekable();
    let is_public = |line: &str| line.contains("CERTIFICATE") || line.contains("PUBLIC KEY");
    blocks.peek().is_some() && blocks.all(is_public)
}

fn is_settings_or_data(file: &Path, content: &str) -> bool {
    let Some(original) = with_originals(file).last() else { return false };
    let Some(extension) = original.extension().and_then(|it| it.to_str()) else {
        // Not a script, a Makefile or a README.
        return !content.starts_with("#!")
            && !files::name(&original).starts_with(char::is_uppercase);
    };
    let extension = extension.to_ascii_lowercase();
    EXTENSIONS.contains(&extension) || DATA_EXTENSIONS.contains(&extension)
}

fn is_shared(file: &Path) -> bool {
    let root = file.parent().and_then(paths::checkout_root);
    let Some(path) = root.and_then(|root| file.strip_prefix(root).ok()) else { return false };
    let path = path.to_string_lossy().to_ascii_lowercase();
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    path.starts_with(".github/workflows/")
        || has_part_like(folders, SHARED_FOLDERS)
        || has_part_like(&path, SHARED_NAMES)
        || languages::all().any(|language| has_part_like(&path, language.project.always_committed))
}

fn has_part_like(path: &str, patterns: Patterns) -> bool {
    path.split('/').any(|part| patterns.matches(part))
}

/// Redacting also takes the word in `"password": "Passwort"`, so what it takes has to be no word.
fn holds_secret(content: &str) -> bool {
    let is_no_word = |run: &&str| {
        let has_digit = run.contains(|c: char| c.is_ascii_digit());
        run.len() >= if has_digit { SHORTEST_SECRET } else { LONGEST_WORD }
    };
    let is_gap = |c: char| !c.is_ascii_graphic() || "\"'`<>{}[](),;:=".contains(c);
    let mut doubtful = content.split(is_gap).filter(is_no_word).peekable();
    if doubtful.peek().is_none() {
        return false;
    }
    let redacted = Redactor::default().text(content);
    redacted != content && doubtful.any(|run| !redacted.contains(run))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn a_private_key_is_known_in_each_form() {
        for key in [
            "\n-----BEGIN OPENSSH PRIVATE KEY-----\nx",
            "-----BEGIN CERTIFICATE-----\nx\n-----BEGIN PRIVATE KEY-----\nx",
            "Bag Attributes\n  localKeyID: 1\n-----BEGIN PRIVATE KEY-----\nx",
            "PuTTY-User-Key-File-3: ssh-ed25519",
            "# created: today\n# public key: age1x\nAGE-SECRET-KEY-1X",
            r#"{"private_key":"-----BEGIN PRIVATE KEY-----\nx"}"#,
        ] {
            assert!(is_private_key(key), "{key}");
        }
        for other in [
            "-----BEGIN CERTIFICATE-----\nx",
            "A key starts with -----BEGIN PRIVATE KEY-----",
            r#"{"private_key": null}"#,
        ] {
            assert!(!is_private_key(other), "{other}");
        }
    }

    #[test]
    fn what_is_written_to_be_committed_is_known_by_any_part_of_its_path() {
        let project = Project::new("");
        let is_shared = |path| is_shared(&project.env.cwd.join(path));
        for path in [
            "a/Tests/b/c.json",
            ".github/workflows/ci.yml",
            "a/.env.example",
            "my-templates/a.json",
            "docker-compose.dev.yaml",
        ] {
            assert!(is_shared(path), "{path}");
        }
        for path in ["test", "a/.github/workflows/ci.yml", "contest/a.json", "a.json"] {
            assert!(!is_shared(path), "{path}");
        }
    }
}
