//! The workflow commands by which GitHub Actions marks lines of a pull request.

use super::results::{Entry, Level, Results};

/// GitHub drops a step's further annotations of one kind without a word.
const MAX_OF_A_KIND: usize = 10;

pub fn render(results: &Results) -> String {
    let mut commands = String::new();
    for (level, kind) in
        [(Level::Open, "error"), (Level::Doubt, "warning"), (Level::Note, "notice")]
    {
        let all: Vec<_> = results.problems().filter(|entry| entry.level == level).collect();
        let room = if all.len() > MAX_OF_A_KIND { MAX_OF_A_KIND - 1 } else { all.len() };
        let (shown, rest) = all.split_at(room);
        commands.extend(shown.iter().map(|entry| command(kind, entry)));
        if !rest.is_empty() {
            commands += &format!("::{kind} title=git-vow::{} more are in the report\n", rest.len());
        }
    }
    commands
}

fn command(kind: &str, entry: &Entry) -> String {
    let mut properties = format!("title={}", property(&format!("git-vow: {}", entry.title)));
    if let Some(path) = &entry.path {
        properties += &format!(",file={}", property(path));
    }
    if let Some((first, last)) = entry.lines {
        properties += &format!(",line={first},endLine={last}");
    }
    format!("::{kind} {properties}::{}\n", data(&entry.message()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
