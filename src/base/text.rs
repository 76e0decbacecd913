//! Untrusted text: decoding it, and keeping it text wherever it is written.

use std::fmt::Display;

use sha2::{Digest, Sha256};

/// UTF-8, or whatever a byte-order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// For decoded text in which every letter counts, as in a rule.
pub fn check_decoded(text: &str) -> Result<(), String> {
    match text.lines().position(|line| line.contains([char::REPLACEMENT_CHARACTER, '\0'])) {
        Some(index) => Err(format!("line {}: it is not valid text; save it as UTF-8", index + 1)),
        None => Ok(()),
    }
}

/// Drops whatever could move a terminal's cursor or reorder what it shows.
pub fn sanitize(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_shown = |c: &char| !c.is_control() && !reorders(*c);
    let mut clean = String::with_capacity(text.len() + 1);
    for line in text.split('\n') {
        if line.chars().all(|c| is_shown(&c)) {
            clean.push_str(line);
        } else {
            let plain = strip_ansi_escapes::strip_str(line.replace('\t', "    "));
            clean.extend(plain.chars().filter(is_shown));
        }
        clean.push('\n');
    }
    clean.pop();
    clean
}

/// Sanitized and on one line, so that it cannot start a trailer or a row of its own.
pub fn one_line(text: &str) -> String {
    sanitize(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, from the start.
pub fn head(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit - 1).chain(['…']).collect()
}

/// At most `limit` lines, from the end.
pub fn last_lines(text: &str, limit: usize) -> String {
    let text = text.trim_end();
    match text.rmatch_indices('\n').nth(limit - 1) {
        Some((cut, _)) => format!("…{}", &text[cut..]),
        None => text.to_owned(),
    }
}

/// One shell word that means exactly `text`.
pub fn shell_word(text: &str) -> String {
    let bare = |c: char| c.is_ascii_alphanumeric() || "_-+./:@,".contains(c);
    if !text.is_empty() && text.chars().all(bare) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// "1 test", "2 tests".
pub fn counted(count: usize, noun: impl Display) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A field-less enum's name, as JSON spells it.
pub fn label(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// 128 bits of SHA-256, in hex: an id, or a safe file name for any text.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(bytes)[..16])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_controls_are_dropped() {
        assert_eq!(sanitize("a\x1b[2J\x1b]0;title\x07b\r\u{202e}c\u{9b}\n\td"), "abc\n    d");
        assert_eq!(sanitize("cut \x1b]0;never closed\nnext line"), "cut \nnext line");
    }

    #[test]
    fn one_line_cannot_start_another() {
        assert_eq!(one_line("fix\r\nSigned-off-by: x\u{2028}y"), "fix Signed-off-by: x y");
    }

    #[test]
    fn text_is_cut_on_character_and_line_boundaries() {
        assert_eq!(head("ééé", 3), "ééé");
        assert_eq!(head("éééé", 3), "éé…");
        assert_eq!(last_lines("a\nb\n", 2), "a\nb");
        assert_eq!(last_lines("a\nb\nc\n", 2), "…\nb\nc");
    }

    #[test]
    fn a_shell_word_survives_a_real_shell() {
        for text in ["", "plain", "it's", "$(id) `id` \"x\" \\ *", "a\nb", "t[1-2]", "~", "A=b"] {
            let script = format!("printf %s {}", shell_word(text));
            let echoed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            assert_eq!(decode(&echoed.stdout), text);
        }
    }
}
