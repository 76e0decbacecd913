//! A line that stands in a word of another line, for a shell on this machine to run.

use shuck_ast::{Command, Stmt};

use crate::base::text;
use crate::base::words::Words;
use crate::shell::programs::program_named;
use crate::shell::programs::runners::{RUNNERS, RunsWhere};

/// Those that read what we insert.
const POSIX_SHELLS: Words = Words("sh bash dash zsh ksh mksh ash yash");

pub struct QuotedLine {
    /// Without the word's quotes. An expansion stays as it is written.
    pub text: String,
    /// For each byte and for the end, its offset in the outer line and the quote that is open there.
    places: Vec<(usize, Option<char>)>,
}

impl QuotedLine {
    pub fn run_by(statement: &Stmt, line: &str) -> Option<Self> {
        let Command::Simple(command) = &statement.command else { return None };
        let spans: Vec<_> =
            [&command.name].into_iter().chain(&command.args).map(|it| it.span).collect();
        let words: Vec<_> = spans.iter().map(|it| it.slice(line)).collect();
        let at = if matches!(words[..], ["eval", _]) { 1 } else { line_for_a_shell(&words)? };
        (!words[at].starts_with("$'")).then(|| Self::of(words[at], spans[at].start.offset()))
    }

    fn of(word: &str, start: usize) -> Self {
        let (mut text, mut places) = (String::new(), Vec::new());
        let (mut quote, mut end) = (None, (start, None));
        let mut letters = word.char_indices().peekable();
        while let Some((at, mut letter)) = letters.next() {
            let escapes =
                |next: char| quote.is_none() || (quote == Some('"') && "$`\"\\".contains(next));
            match letter {
                _ if quote == Some(letter) => {
                    quote = None;
                    continue;
                }
                '\'' | '"' if quote.is_none() => {
                    quote = Some(letter);
                    continue;
                }
                '\\' => letter = letters.next_if(|it| escapes(it.1)).map_or(letter, |it| it.1),
                _ => {}
            }
            text.push(letter);
            places.resize(text.len(), (start + at, quote));
            end = (start + letters.peek().map_or(word.len(), |it| it.0), quote);
        }
        places.push(end);
        Self { text, places }
    }

    /// What to put where in the outer line, for these words to stand at an offset of this one.
    pub fn insertion(&self, at: usize, words: &str) -> (usize, String) {
        let (offset, quote) = self.places[at.min(self.text.len())];
        let quote = String::from_iter(quote);
        (offset, format!("{quote}{}{quote}", text::shell_word(words)))
    }
}

/// Which word follows a shell's `-c`, behind any launchers that stay on this machine.
fn line_for_a_shell(words: &[&str]) -> Option<usize> {
    let shell = words.iter().position(|it| POSIX_SHELLS.contains(program_named(it)))?;
    let mut elsewhere = RUNNERS.iter().filter(|it| it.place != RunsWhere::Here);
    if elsewhere
        .any(|it| words[..shell].iter().any(|word| it.programs.contains(program_named(word))))
    {
        return None;
    }
    let is_option = |at: usize| {
        words[at].starts_with(['-', '+'])
            || (words[at - 1].starts_with(['-', '+']) && words[at - 1].ends_with('o'))
    };
    let operand = (shell + 1..words.len()).find(|&at| !is_option(at))?;
    let asks = |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    words[shell + 1..operand].iter().any(asks).then_some(operand)
}
