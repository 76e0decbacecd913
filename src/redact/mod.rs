//! Masks secrets in text that is about to be stored or shown.

use std::path::Path;
use std::sync::OnceLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Context, Result};
use crate::files;

/// A built-in rule. Compiling is the costly part, so it waits until a cue is seen.
struct Rule {
    kind: &'static str,
    /// Lower-case text, one of which every match holds.
    cues: &'static [&'static str],
    /// Masks the first group that took part, or else the whole match.
    pattern: &'static str,
    /// Tells a secret from the code or prose that the pattern also fits.
    is_secret: fn(&str) -> bool,
}

const fn token(kind: &'static str, cues: &'static [&str], pattern: &'static str) -> Rule {
    Rule { kind, cues, pattern, is_secret: |_| true }
}

const SECRET_NAMES: &[&str] = &["pass", "pwd", "secret", "token", "key", "credential", "auth"];

macro_rules! secret_name {
    () => {
        r"(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|secret|token|credentials?|_auth|(?:api|access|secret|private|signing|encryption|account|master|license)[ _-]?key(?:_base)?)"
    };
}

const RULES: &[Rule] = &[
    token(
        "private-key",
        &["private key"],
        r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)",
    ),
    token("jwt", &["eyj"], r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    token("github-token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], r"\bgh[pousr]_\w{20,}"),
    token("github-token", &["github_pat_"], r"\bgithub_pat_\w{20,}"),
    token("gitlab-token", &["glpat-", "glrt-", "gldt-"], r"\bgl(?:pat|rt|dt)-[\w-]{20,}"),
    token("aws-key", &["akia", "asia"], r"\bA[KS]IA[A-Z0-9]{16}\b"),
    token("google-key", &["aiza", "ya29.", "gocspx-"], r"\b(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    token("slack-token", &["xox", "xapp-"], r"\b(?:xox[a-z]|xapp)-[\w-]{10,}"),
    token(
        "stripe-key",
        &["k_live_", "k_test_", "whsec_"],
        r"\b(?:[sr]k_(?:live|test)|whsec)_\w{16,}",
    ),
    token("sendgrid-key", &["sg."], r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    token("pypi-token", &["pypi-ag"], r"\bpypi-Ag[\w-]{20,}"),
    token(
        "api-token",
        &["npm_", "hf_", "dop_v1_", "shpat_", "gsk_", "xai-", "lin_api_", "hvs.", "dckr_pat_"],
        r"\b(?:npm_|hf_|dop_v1_|shpat_|gsk_|xai-|lin_api_|hvs\.|dckr_pat_)[A-Za-z0-9]{24,}[\w-]*",
    ),
    token(
        "webhook",
        &["hooks.slack.com", "/api/webhooks/"],
        r"(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{16,})",
    ),
    Rule { kind: "api-key", cues: &["sk-"], pattern: r"\bsk-[\w-]{20,}", is_secret: looks_random },
    Rule {
        kind: "password",
        cues: &["://"],
        pattern: r#"://[^\s/:@"']*:([^\s/"']+)@"#,
        is_secret: is_literal,
    },
    Rule {
        kind: "credential",
        cues: &["authorization", "cookie"],
        pattern: r#"(?i)\b(?:authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token)\s+([^\s"']+)|cookie:\s*(\w+=[^\r\n"']+))"#,
        is_secret: is_literal,
    },
    Rule {
        kind: "credential",
        cues: &["bearer "],
        pattern: r"(?i)\bbearer ([\w.~+/=-]{16,})",
        is_secret: looks_random,
    },
    Rule {
        kind: "password",
        cues: &["curl", "mysql", "sshpass", "login"],
        pattern: r#"\bcurl\b[^\n|;]*? (?:-u ?|--user[ =])["']?[^\s:]+:([^\s"']+)|\bmysql\w*\b[^\n|;]*? -p["']?([^\s"']+)|\b(?:sshpass|docker login)\b[^\n|;]*? -p ?["']?([^\s"']+)"#,
        is_secret: is_literal,
    },
    Rule {
        kind: "secret",
        cues: SECRET_NAMES,
        pattern: concat!(
            "(?i)",
            secret_name!(),
            r#"\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*(?:\\?"([^"\n]+?)\\?"|'([^'\n]+)')"#
        ),
        is_secret: is_literal,
    },
    Rule {
        kind: "secret",
        cues: SECRET_NAMES,
        pattern: concat!(
            "(?i)",
            secret_name!(),
            r#"=([^\s"'&;=][^\s"'&;]*)|--[\w-]*"#,
            secret_name!(),
            r#" +["']?([^\s"'-][^\s"']*)"#
        ),
        is_secret: |value| is_literal(value) && !value.contains('('),
    },
    Rule {
        kind: "secret",
        cues: SECRET_NAMES,
        pattern: concat!(
            "(?i)",
            secret_name!(),
            r#"(?:[ \t]*[:=][ \t]+| (?:is|was|to) | |:)["'`]?([^\s"'`:][^\s"'`]{4,}[^\s"'`.,;)])"#
        ),
        is_secret: |value| is_literal(value) && looks_random(value) && !is_reference(value),
    },
];

/// Not a variable, a placeholder, or something already masked.
fn is_literal(value: &str) -> bool {
    let placeholder = value.starts_with(['$', '<', '{', '%', '*']) || value.contains("[REDACTED");
    let keyword = ["true", "false", "none", "null"].iter().any(|it| value.eq_ignore_ascii_case(it));
    !placeholder && !keyword
}

/// Words have no digits among their letters; generated secrets almost always do.
fn looks_random(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic)
}

/// A path or an expression, which only says where a secret is.
fn is_reference(value: &str) -> bool {
    value.starts_with(['/', '~', '.']) || value.contains(['(', '[']) || value.contains("::")
}

/// The built-in rules, and the user's and the repository's own.
#[derive(Debug, Default)]
pub struct Redactor {
    custom: Vec<(Regex, String)>,
}

#[derive(Deserialize)]
struct CustomRule {
    pattern: String,
    replacement: Option<String>,
}

impl Redactor {
    /// A file that cannot be used is an error: going on would store what it was meant to mask.
    pub fn load(rule_files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut custom = Vec::new();
        for path in rule_files {
            let path = path.as_ref();
            let Some(mut json) = files::read_json::<Value>(path)? else { continue };
            let rules = json.get_mut("rules").map(Value::take).unwrap_or(json);
            for rule in serde_json::from_value::<Vec<CustomRule>>(rules).reading(path)? {
                let action = format!("use the pattern {} in {}", rule.pattern, path.display());
                let replacement = rule.replacement.unwrap_or_else(|| "[REDACTED]".into());
                custom.push((Regex::new(&rule.pattern).trying_to(action)?, replacement));
            }
        }
        Ok(Self { custom })
    }

    pub fn text(&self, text: &str) -> String {
        static COMPILED: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
        let lower = text.to_ascii_lowercase();
        let mut text = text.to_owned();
        for (pattern, replacement) in &self.custom {
            text = pattern.replace_all(&text, regex_lite::NoExpand(replacement)).into_owned();
        }
        for (rule, compiled) in RULES.iter().zip(&COMPILED) {
            if rule.cues.iter().any(|cue| lower.contains(cue)) {
                let pattern = compiled.get_or_init(|| Regex::new(rule.pattern).expect("tested"));
                text = pattern.replace_all(&text, |found: &Captures| rule.mask(found)).into_owned();
            }
        }
        text
    }

    /// Masks every string in a document.
    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }
}

impl Rule {
    fn mask(&self, found: &Captures) -> String {
        let whole = found.get(0).expect("group 0 is the match");
        let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
        let mut text = whole.as_str().to_owned();
        if (self.is_secret)(secret.as_str()) {
            let range = secret.start() - whole.start()..secret.end() - whole.start();
            text.replace_range(range, &format!("[REDACTED:{}]", self.kind));
        }
        text
    }
}

#[cfg(test)]
mod tests;
