//! The trailers that tie a commit to a session, in gitvow's grammar.

pub const SESSION: &str = "Gitvow-Session";
pub const STEP: &str = "Gitvow-Step";
pub const INTENT: &str = "Gitvow-Intent";

/// The sessions and steps that a message names. Any line counts, not only the closing block,
/// because a squash leaves earlier trailers in the middle.
pub fn steps(message: &str) -> Vec<(&str, u32)> {
    let (mut session, mut steps) = (None, Vec::new());
    for (key, value) in message.lines().filter_map(|line| line.split_once(':')) {
        match key {
            SESSION => session = Some(value.trim()),
            STEP => steps.extend(session.take().zip(value.trim().parse().ok())),
            _ => {}
        }
    }
    steps
}

/// The message without the trailers of the last step that it names.
pub fn without_last_step(message: &str) -> String {
    let (before, last) = message.split_at(message.rfind(&format!("\n{SESSION}:")).unwrap_or(0));
    let is_ours = |line: &&str| [SESSION, STEP, INTENT].iter().any(|key| line.starts_with(key));
    [before].into_iter().chain(last.split_inclusive('\n').filter(|line| !is_ours(line))).collect()
}

/// `who` is an address or a name; the grammar has no room for a space in it.
pub fn intent(text: &str, who: &str, from_prompt: bool) -> String {
    let who = who.split('@').next().unwrap_or(who).split_whitespace().collect::<Vec<_>>().join("-");
    format!("{text} by {who}{}", if from_prompt { " source=prompt" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_found_in_a_squash_but_not_in_quoted_text() {
        let message = "One\n\nGitvow-Session: a\nGitvow-Step: 1\n\nTwo\n\n    Gitvow-Session: c\n    \
            Gitvow-Step: 9\nGitvow-Session: b\r\nGitvow-Step: 2\r\n";
        assert_eq!(steps(message), [("a", 1), ("b", 2)]);
    }
}
