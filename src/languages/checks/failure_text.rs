//! What a failure's output says went wrong, apart from the code and the stack that it quotes.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::test_names::identifiers;
use crate::base::text;
use crate::base::words::{Phrases, Prefixes, Words};

const MAX_CAUSE_CHARS: usize = 120;
/// pytest puts it before each line of an error, and before nothing else.
const ERROR_MARK: &str = "E   ";
const STACK_FRAMES: Phrases = Phrases(&["at ", "File \"", "Failure/Error: "]);
/// The words in which test frameworks and their users set a result against the right one.
const ASSERTING: Prefixes = Prefixes("assert");
const COMPARING: Words = Words("expect expected want wanted got should must");
/// In lower case, in the name of a class of errors.
const OF_ASSERTIONS: Phrases = Phrases(&["assert", "expect", "comparison", "fail", "mismatch"]);
const NOT_RAISED: Phrases = Phrases(&["did not raise", "did not panic", "did not throw"]);
const ERRORS: Phrases = Phrases(&["error", "err_", "exception", "fail"]);

/// The place in some installed file that a line starts with, before it says what went wrong.
static THROWN_AT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*/\S+:\d+:in [`'].*?': ").expect("tested"));

/// The lines in which the failure speaks for itself.
pub fn messages(output: &str) -> Vec<&str> {
    let marked: Vec<_> = output.lines().filter_map(|it| it.strip_prefix(ERROR_MARK)).collect();
    if !marked.is_empty() {
        return marked;
    }
    let mut messages = Vec::new();
    let mut is_in_frame = false;
    for line in output.lines() {
        let words = line.trim_start();
        // Python quotes a frame's code beneath it.
        is_in_frame = words.starts_with("File \"") || (is_in_frame && line.starts_with("    "));
        let is_frame = STACK_FRAMES.0.iter().any(|start| words.starts_with(start));
        if !words.is_empty() && !is_in_frame && !is_frame && !is_quoted_code(words) {
            messages.push(line);
        }
    }
    messages
}

/// As in `> 12 | add(1, 2)`.
fn is_quoted_code(line: &str) -> bool {
    line.trim_start_matches(|c: char| c == '>' || c == ' ' || c.is_ascii_digit()).starts_with('|')
}

/// Whether a test says that it got a wrong result.
pub fn is_an_assertion(output: &str) -> bool {
    let mut has_raised = false;
    for line in messages(output) {
        // An error's own message may well say what it "expected".
        let raises = raises_an_error(line);
        has_raised |= raises;
        let line = line.to_lowercase();
        let mut words = line.split(' ').filter(|word| !word.contains('/')).flat_map(identifiers);
        let asserts = |word| ASSERTING.matches(word) || (!has_raised && COMPARING.contains(word));
        if !raises && (NOT_RAISED.found_in(&line) || words.any(asserts)) {
            return true;
        }
    }
    false
}

/// As in `TypeError: …`. Assertions throw a bare `Error`, or a class that is named after them.
fn raises_an_error(line: &str) -> bool {
    let Some((class, _)) = line.trim_start().split_once(": ") else { return false };
    let kind = class.strip_suffix("Error").or(class.strip_suffix("Exception")).unwrap_or_default();
    let kind = kind.to_lowercase().replace("unexpected", "");
    !kind.is_empty() && !kind.contains(' ') && !OF_ASSERTIONS.found_in(&kind)
}

/// The one line that best says why, cut short for a report.
pub fn cause(output: &str) -> String {
    let messages = messages(output);
    let first_error = messages.iter().find(|line| ERRORS.found_in(&line.to_lowercase()));
    shortened(first_error.or(messages.last()).unwrap_or(&"it printed nothing"))
}

pub fn shortened(line: &str) -> String {
    text::head(&text::one_line(&THROWN_AT.replace(line, "")), MAX_CAUSE_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_assertion_counts_where_it_failed_and_not_where_it_is_quoted() {
        for output in [
            ">       assert add(1, 1) == 3\nE       assert 2 == 3",
            "E       Failed: DID NOT RAISE <class 'ValueError'>",
            "  File \"a.py\", line 3\n    self.check()\nAssertionError: 1 != 2",
            "Error: expect(received).toBe(expected)\n    at a.js:1",
            "RSpec::Expectations::ExpectationNotMetError: expected true",
            "KeyError: 'a'\nDuring handling of the above exception\nAssertionError: no a",
            "assertion `left == right` failed",
            "    calc_test.go:9: Add(2, 3) = 6, want 5",
        ] {
            assert!(is_an_assertion(output), "{output}");
        }
        for output in [
            ">       assert fetch() == expected\nE       OSError: out of pty devices",
            "  File \"a.py\", line 3\n    self.assertEqual(a(), 1)\nKeyError: 'HOST'",
            "Error: listen EPERM\n> 4 | expect(a)\n    at Test.assert (lib/test.js:1)",
            "A::testB\nArgumentCountError: Too few arguments, 0 passed and exactly 2 expected",
            "E   TypeError: expected str, got None",
            "java.lang.IllegalStateException: no display\nDISPLAY must be set",
            "panicked at src/assert.rs:3: unexpected end of file",
        ] {
            assert!(!is_an_assertion(output), "{output}");
        }
    }

    #[test]
    fn the_cause_is_the_first_error_or_else_the_last_words() {
        assert_eq!(
            cause("> test\nERR_PNPM_ENGINE too old\nnpm error code 1"),
            "ERR_PNPM_ENGINE too old"
        );
        let bundler = "/usr/lib/resolver.rb:271:in `block in verify!': Could not find gem 'a'";
        assert_eq!(cause(bundler), "Could not find gem 'a'");
        assert_eq!(cause("starting\nno licence\n\n"), "no licence");
    }
}
