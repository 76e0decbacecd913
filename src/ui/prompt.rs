//! Questions for a person at a terminal.

use std::io::{self, IsTerminal, Write};

use crate::text;

pub fn is_attended() -> bool {
    io::stdin().is_terminal()
}

/// An empty answer means `default`. `None` if the person ends the input.
pub fn ask(question: &str, default: &str) -> Option<String> {
    let _ = write!(io::stderr(), "{} [{}] ", text::one_line(question), text::one_line(default));
    let line = io::stdin().lines().next()?.ok()?;
    Some(if line.trim().is_empty() { default } else { line.trim() }.to_owned())
}
