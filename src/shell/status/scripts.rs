//! Whether a script's failures reach its end.

use shuck_ast::{Command, StmtSeq};

use super::statements::{ALWAYS_SUCCEED, parse, words_of};
use crate::base::words::Words;

/// With one of these, a script can end before its last command.
const WAYS_OUT: Words = Words(". eval exec exit kill return set source trap");

/// Whether a script ends with success, whatever its commands find.
pub fn cannot_fail(script: &str) -> bool {
    let Some(body) = parse(script) else { return false };
    let mut commands = body.as_slice().iter().map(|statement| words_of(statement, script));
    let telling = commands.find(|words| !ALWAYS_SUCCEED.contains(words[0]) || is_compound(words));
    telling.is_none_or(|words| words == ["exit", "0"]) || runs_on_to_success(&body, script)
}

/// Whether nothing can stop it before a last command that always succeeds.
fn runs_on_to_success(body: &StmtSeq, script: &str) -> bool {
    let Some(last) = body.as_slice().last() else { return true };
    let before = script.get(..last.span.start.offset()).unwrap_or(script);
    let mut words = before.split(|c: char| c.is_whitespace() || ";&|(){}".contains(c));
    let has_options = script.lines().next().is_some_and(|it| it.contains("sh -"));
    let ending = words_of(last, script);
    (ending == ["exit", "0"] || (ALWAYS_SUCCEED.contains(ending[0]) && !is_compound(&ending)))
        && !has_options
        && !script.contains(":?")
        && !words.any(|word| WAYS_OUT.contains(word))
}

fn is_compound(words: &[&str]) -> bool {
    words.iter().any(|word| word.contains(['|', '&']))
}

/// Whether the new script has all of the old one's statements, in any layout, and whatever it adds
/// can only make it fail more often.
pub fn only_adds_steps(old: &str, new: &str) -> bool {
    let (Some(before), Some(after)) = (parse(old), parse(new)) else { return false };
    let mut kept = before.as_slice().iter().map(|it| spelling(&words_of(it, old))).peekable();
    let mut last_kept = String::new();
    for statement in after.as_slice() {
        let words = words_of(statement, new);
        if let Some(same) = kept.next_if_eq(&spelling(&words)) {
            last_kept = same;
            continue;
        }
        let is_a_step = matches!(statement.command, Command::Simple(_) | Command::Binary(_));
        let tightens = words[0] == "set" && !words.iter().any(|it| it.starts_with('+'));
        let gives_up = |at: usize| {
            words[at] == "exit" && words.get(at + 1).is_some_and(|it| it.starts_with('1'))
        };
        let is_a_way_out =
            |at: usize| WAYS_OUT.contains(words[at].trim_matches(['{', '}', ';'])) && !gives_up(at);
        // A step after the last one takes its place as the script's status.
        let stops_at_a_failure =
            new.contains("set -e") || new.contains("sh -e") || last_kept.contains("exit");
        let takes_the_status = kept.peek().is_none() && !stops_at_a_failure;
        let assigns = words[0].is_empty()
            || words[0].contains('=')
            || ["cd", "export", "alias"].contains(&words[0]);
        if !tightens
            && (!is_a_step || assigns || takes_the_status || (0..words.len()).any(is_a_way_out))
        {
            return false;
        }
    }
    let options = |script: &'_ str| script.lines().next().is_some_and(|it| it.contains("sh -"));
    kept.next().is_none() && options(new) >= options(old)
}

fn spelling(words: &[&str]) -> String {
    let words =
        words.iter().map(|it| it.trim_end_matches(';')).filter(|it| !matches!(*it, "" | "\\"));
    Vec::from_iter(words).join(" ")
}
