//! The only module that prints or prompts.

pub mod meter;
pub mod prompt;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::base::error::{Context, Error, Result};
use crate::base::text;
use crate::cli::report::{Page, Tone};

pub fn show(page: &Page) -> Result<()> {
    quiet_if_closed(write_page(&mut anstream::stdout().lock(), page))
}

/// For a program that takes it through a pipe, and draws it on a terminal.
pub fn show_for_a_terminal(page: &Page, has_colour: bool) -> Result<()> {
    if !has_colour {
        return show(page);
    }
    quiet_if_closed(write_page(&mut io::stdout().lock(), page))
}

pub fn say(line: impl AsRef<str>) -> Result<()> {
    show(&Page::of(Tone::Plain, line))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).trying_to("encode JSON")?;
    verbatim(&(sanitize_json(&json) + "\n"))
}

/// One line of JSON Lines.
pub fn json_line(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value).trying_to("encode JSON")?;
    verbatim(&(sanitize_json(&json) + "\n"))
}

/// JSON lets its strings hold these as they are, and a terminal would obey them.
fn sanitize_json(json: &str) -> String {
    let mut sanitized = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                sanitized += &format!("\\u{:04x}", u32::from(c));
            }
            _ => sanitized.push(c),
        }
    }
    sanitized
}

/// The value as JSON, or else its page.
pub fn report<T: Serialize>(value: &T, as_json: bool, page: impl FnOnce(&T) -> Page) -> Result<()> {
    if as_json { json(value) } else { show(&page(value)) }
}

/// In JSON the items stand under a key, which leaves room for others.
pub fn list<T: Serialize>(
    key: &str,
    items: &[T],
    json: bool,
    page: impl FnOnce(&[T]) -> Page,
) -> Result<()> {
    report(&BTreeMap::from([(key, items)]), json, |_| page(items))
}

/// For output that another program reads.
pub fn verbatim(text: &str) -> Result<()> {
    quiet_if_closed(io::stdout().write_all(text.as_bytes()))
}

/// Shown only to someone who is watching.
pub fn progress(line: &str) {
    if io::stderr().is_terminal() {
        let _ = write_page(&mut anstream::stderr(), &Page::of(Tone::Faint, line));
    }
}

/// From a git hook, whose stdout is not ours to use.
pub fn aside(lines: &str) {
    let _ = writeln!(anstream::stderr(), "{}", text::sanitize(lines));
}

pub fn error(error: &Error) {
    complain("error", Tone::Bad, error);
}

/// From a hook, where the reader has to be told who is speaking.
pub fn warning(error: &Error) {
    complain("git-vow", Tone::Doubtful, error);
}

pub fn usage(error: &clap::Error) {
    let _ = error.print();
}

fn complain(heading: &str, tone: Tone, error: &Error) {
    let parts = [
        (heading, tone, Some(&error.what)),
        ("why", Tone::Faint, error.why.as_ref()),
        ("next", Tone::Strong, error.hint.as_ref()),
    ];
    for (label, tone, words) in parts {
        if let Some(words) = words {
            let style = style(tone);
            let words = text::sanitize(words).replace('\n', "\n  ");
            let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {words}");
        }
    }
}

fn write_page(out: &mut dyn Write, page: &Page) -> io::Result<()> {
    for line in page.lines() {
        for (tone, text) in line {
            let style = style(*tone);
            write!(out, "{style}{text}{style:#}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn quiet_if_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.trying_to("write the output"),
    }
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Doubtful => AnsiColor::Yellow.on_default().bold(),
        Tone::Bad => AnsiColor::Red.on_default().bold(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_means_the_same_without_terminal_controls() {
        let value = serde_json::json!("é\u{1b}\u{9b}2J\\\u{202e}");
        let json = sanitize_json(&value.to_string());
        assert_eq!(json, r#""é\u001b\u009b2J\\\u202e""#);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap(), value);
    }
}
