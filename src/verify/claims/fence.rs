//! The lines of a code block that report what the author ran. All other code is only quoted.

use super::pattern::WordPattern;
use super::phrase::{NEGATION, Phrase};
use super::predicate::{FAILURE, PASSES};
use super::{command, tokenizer};
use crate::base::words::Words;

pub const SHELLS: Words = Words("bash sh shell zsh console text txt");
/// In tokens. A longer line is a log, not a result.
const LONGEST_RESULT: usize = 16;

/// Each as a line of prose would have it. `lead_in` is the heading or the text that ends in a colon
/// just above the block.
pub fn reported_lines(code: &str, lead_in: Option<&str>) -> Vec<String> {
    let code = code.replace("\\\n", " ");
    let is_evidence = lead_in.is_some_and(introduces_evidence);
    let is_introduced = lead_in.is_some_and(|text| text.ends_with(':'));
    if is_introduced && !is_evidence || code.lines().any(shows_failure) {
        return Vec::new();
    }
    let reported = |line: &str| match as_command(line) {
        Some(command) => is_evidence.then_some(command),
        None if is_evidence || is_labelled_as_a_check(line) => {
            is_result(line).then(|| line.to_owned())
        }
        None => None,
    };
    code.lines().filter_map(reported).collect()
}

/// "Verified with:" does, but not "Run the tests with:" or "To check that it passes:".
fn introduces_evidence(text: &str) -> bool {
    const DONE: WordPattern =
        WordPattern("verified validated tested ran verification validation results evidence");
    const NOT_DONE: WordPattern = WordPattern(
        "if when once until before previously can could should will would to for example",
    );
    let Some((_, tokens)) = tokenizer::sentences(text).pop() else { return false };
    let words = Phrase(&tokens).until("before+commit before+committing before+pushing");
    let is_done = words.has(DONE)
        || words.has(PASSES)
        || words.is_only("testing tests test checks commands run :") && !words.starts("run");
    is_done
        && !words.starts("run rerun re-run try use verify check confirm make")
        && ![NOT_DONE, NEGATION, FAILURE].into_iter().any(|pattern| words.has(pattern))
}

/// A comment after a command says how it went.
fn as_command(line: &str) -> Option<String> {
    let line = line.trim_start_matches(['$', ' ']).replace('`', "'");
    let (typed, comment) = line.split_once(" #").unwrap_or((&line, ""));
    let typed = typed.trim();
    typed.split("&&").find_map(command::kind)?;
    Some(if comment.is_empty() { format!("`{typed}`") } else { format!("`{typed}`:{comment}") })
}

/// A runner indents the lines of single tests, or starts them with a sign.
fn is_result(line: &str) -> bool {
    let tokens = tokenizer::scan(line);
    let words = Phrase(&tokens);
    !line.starts_with([' ', '\t', '-', '#', '✓', '✔'])
        && words.len() <= LONGEST_RESULT
        && (words.has(PASSES) || words.has("✅ clean"))
}

/// "Build: PASSED".
fn is_labelled_as_a_check(line: &str) -> bool {
    line.split_once(':').is_some_and(|(label, _)| command::is_check_name(&label.to_lowercase()))
}

fn shows_failure(line: &str) -> bool {
    let tokens = tokenizer::scan(line);
    let words = Phrase(&tokens);
    words.splits(FAILURE).any(|(before, _)| !before.ends("no"))
        || words.starts("error")
        || words.has("#+error #+errors")
}
