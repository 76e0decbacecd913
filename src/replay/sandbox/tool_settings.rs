//! A package manager's settings, from a file that also holds its logins.

use crate::redact::Redactor;
use crate::redact::credentials::settings::may_mark_a_secret;

/// A switch, a number, a word, a pattern or a path is no longer than this between its marks.
const MAX_WORD_CHARS: usize = 15;

/// Only the lines that plainly set something harmless. No address is needed without a network, and
/// any may hold a token.
pub(super) fn harmless(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| is_harmless(line.trim_end())).collect()
}

fn is_harmless(line: &str) -> bool {
    let Some((name, value)) = line.split_once(['=', ':']) else { return false };
    let name = name.trim_end().trim_end_matches("[]");
    let is_plain_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let marks_a_secret =
        |word: &str| may_mark_a_secret(word) || word.ends_with("KEY") || word == "OTP";
    let value = value.trim().trim_matches(['"', '\'']);
    let is_word =
        |word: &str| word.len() <= MAX_WORD_CHARS && word.chars().all(char::is_alphanumeric);
    let is_plain_value =
        !value.is_empty() && value.split(['-', '_', '.', '/', '*', '~']).all(is_word);
    is_plain_name
        && is_plain_value
        && !name.to_uppercase().split(['-', '_']).any(marks_a_secret)
        && Redactor::default().text(line) == line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_stay_and_logins_go() {
        let kept = "engine-strict=false\nstore-dir = ~/.pnpm-store\nhoist-pattern[]=*lint*\n\
            enableTelemetry: false\n";
        let gone = "//registry.example/:_authToken=plain\n_auth=plain\n_password=plain\nkey=plain\n\
            registry=https://registry.example/plain/\n@us:registry=https://a:b@example\notp=123456\n\
            npmAuthToken: plain\nnpmAuthIdent: \"us:plain\"\nnpmScopes:\n  npmAuthToken: plain\n\
            email=dev@example.com\nmine=${MINE}\n; token=plain\nmine=0123456789abcdef0123\n";
        assert_eq!(harmless(&format!("{kept}{gone}")), kept);
    }
}
