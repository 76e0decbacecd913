//! git-ai's notes, in its format `authorship/3.0.0`. Anyone who can push can write one.
//!
//! A note lists files, and under each an indented line for every author: a key and some ranges of
//! that commit's lines. After a line of `---`, a JSON object says whose each key is.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::Path;

use bstr::{ByteSlice, Lines};
use serde::Deserialize;

use crate::base::text;
use crate::git::{Oid, Repo};

pub const NOTES: &str = "refs/notes/ai";
const SCHEMA: &str = "authorship/3.";
const DIVIDER: &[u8] = b"---";
const INDENT: &[u8] = b"  ";
const PERSON: &str = "h_";
const SESSION: &str = "s_";
/// Some versions wrote this key for lines of which git-ai knew nothing.
const UNTRACKED: &str = "human";

/// Older notes hold whole conversations, and run to a few MiB.
const MAX_NOTE_BYTES: u64 = 16 << 20;
const MAX_AUTHORS_OF_A_FILE: usize = 1000;
const MAX_LINES_OF_A_PATH: usize = 16;
const MAX_NAME_CHARS: usize = 80;
/// A longer note holds agents' prompts, and reading those takes longer than all the rest of a scan.
const LONGEST_NOTE_SCANNED: u64 = 8 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Writer {
    /// The note may lack the agent's name, as it often does after a rewrite.
    Agent {
        name: Option<String>,
        session: String,
    },
    Person,
}

/// What one note says of one file.
#[derive(Debug, Default)]
pub struct Attestations {
    /// Lines count from 1. Of two ranges that hold a line, the later one counts.
    ranges: Vec<(RangeInclusive<usize>, usize)>,
    /// By the number that a range has.
    writers: Vec<Option<Writer>>,
}

#[derive(Deserialize)]
struct Metadata {
    schema_version: String,
    #[serde(default)]
    sessions: HashMap<String, Session>,
    /// The sessions of older notes.
    #[serde(default)]
    prompts: HashMap<String, Session>,
}

#[derive(Deserialize)]
struct Session {
    agent_id: AgentId,
}

#[derive(Deserialize)]
struct AgentId {
    tool: String,
    id: String,
}

impl Attestations {
    /// `None` if the note is damaged, of another format, too long, or not in this clone.
    pub fn read(repo: &Repo, note: Oid, path: &Path) -> Option<Self> {
        repo.stored_size(note).filter(|&size| size <= MAX_NOTE_BYTES)?;
        Self::parse(&repo.stored_blob(note)?, path)
    }

    fn parse(note: &[u8], path: &Path) -> Option<Self> {
        let mut lines = note.lines();
        let mut ranges = Vec::new();
        let mut keys = HashMap::new();
        let mut is_wanted = false;
        while let Some(line) = lines.next().filter(|line| *line != DIVIDER) {
            match line.strip_prefix(INDENT) {
                Some(entry) if is_wanted => {
                    let (key, listed) = entry.to_str().ok()?.trim_end().split_once(' ')?;
                    // What follows the session's part tells its edits apart.
                    let key = key.split_once("::").map_or(key, |(session, _)| session);
                    let next = keys.len();
                    let number = *keys.entry(key).or_insert(next);
                    for range in listed.split(',') {
                        ranges.push((parse_range(range)?, number));
                    }
                }
                None if !line.is_empty() => {
                    is_wanted = is_heading_of(path, &heading(line, &mut lines))
                }
                _ => {}
            }
        }
        let metadata: Metadata = serde_json::from_slice(lines.as_bytes()).ok()?;
        if !metadata.schema_version.starts_with(SCHEMA) || keys.len() > MAX_AUTHORS_OF_A_FILE {
            return None;
        }
        let mut writers = vec![None; keys.len()];
        for (key, number) in keys {
            writers[number] = metadata.writer(key);
        }
        Some(Self { ranges, writers })
    }

    /// The writer of each of these lines that has one. No range is spelled out, since one may
    /// name billions of lines.
    pub fn writers_of(&self, mut lines: BTreeSet<usize>) -> BTreeMap<usize, &Writer> {
        let mut found = BTreeMap::new();
        for (range, number) in self.ranges.iter().rev() {
            while let Some(&line) = lines.range(range.clone()).next() {
                lines.remove(&line);
                found.extend(self.writers[*number].as_ref().map(|writer| (line, writer)));
            }
        }
        found
    }
}

impl Metadata {
    fn writer(&self, key: &str) -> Option<Writer> {
        let is_hash =
            |digits: &str| digits.len() >= 7 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        if let Some(digits) = key.strip_prefix(PERSON) {
            return is_hash(digits).then_some(Writer::Person);
        }
        let agent = self.sessions.get(key).or(self.prompts.get(key)).map(|it| &it.agent_id);
        if agent.is_none() && !is_hash(key.strip_prefix(SESSION).unwrap_or(key)) {
            return None;
        }
        let session = agent.and_then(|it| as_name(&it.id)).or_else(|| as_name(key))?;
        Some(Writer::Agent { name: agent.and_then(|it| as_name(&it.tool)), session })
    }
}

/// The agents that a note gives lines to, each by name if the note has it: git-ai notes every
/// commit, a person's too. `None` if this clone lacks the note.
pub fn agents_in(repo: &Repo, note: Oid) -> Option<BTreeSet<Option<String>>> {
    if repo.stored_size(note)? > LONGEST_NOTE_SCANNED {
        return Some([None].into());
    }
    Some(agents_with_lines(&repo.stored_blob(note)?))
}

fn agents_with_lines(note: &[u8]) -> BTreeSet<Option<String>> {
    let mut lines = note.lines();
    let attestations = lines.by_ref().take_while(|line| *line != DIVIDER);
    let keys = attestations.filter_map(|line| line.strip_prefix(INDENT)?.fields().next());
    let keys: Vec<_> =
        keys.filter(|key| !key.starts_with_str(PERSON) && *key != UNTRACKED.as_bytes()).collect();
    let metadata = serde_json::from_slice::<Metadata>(lines.as_bytes()).ok();
    let name =
        |key: &[u8]| match metadata.as_ref()?.writer(key.to_str().ok()?.split("::").next()?)? {
            Writer::Agent { name, .. } => name,
            Writer::Person => None,
        };
    keys.into_iter().map(name).collect()
}

/// A quoted name may hold newlines, and then this takes its other lines too.
fn heading(first: &[u8], lines: &mut Lines) -> Vec<u8> {
    let mut whole = first.to_vec();
    if first.strip_prefix(b"\"").is_some_and(|rest| !rest.ends_with(b"\"")) {
        let ahead = lines.clone().take(MAX_LINES_OF_A_PATH);
        let last =
            ahead.take_while(|it| !it.starts_with(INDENT)).position(|it| it.ends_with(b"\""));
        for line in lines.take(last.map_or(0, |last| last + 1)) {
            whole.push(b'\n');
            whole.extend(line);
        }
    }
    whole
}

/// A name with a space in it is quoted, and nothing is escaped.
fn is_heading_of(path: &Path, line: &[u8]) -> bool {
    let unquoted = line.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
    unquoted.unwrap_or(line) == path.as_os_str().as_encoded_bytes()
}

fn parse_range(range: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (0 < first && first <= last).then_some(first..=last)
}

fn as_name(words: &str) -> Option<String> {
    Some(text::one_line(&text::head(words, MAX_NAME_CHARS))).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const METADATA: &str = r#"{
        "schema_version": "authorship/3.0.0",
        "prompts": {"abcd123": {"agent_id": {"tool": "cursor", "id": "old"}, "messages": [{}]}},
        "sessions": {"s_1234567": {"agent_id": {"tool": "codex", "id": "new", "model": "m"}}}
    }"#;

    /// The writers of the first five lines.
    fn writers(note: &str, path: &str) -> Option<String> {
        let attestations = Attestations::parse(note.as_bytes(), Path::new(path))?;
        let found = attestations.writers_of((1..=5).collect());
        let name = |line| match found.get(&line) {
            Some(Writer::Agent { name, session }) => {
                format!("{}/{session}", name.as_deref().unwrap_or("?"))
            }
            Some(Writer::Person) => "person".into(),
            None => "-".into(),
        };
        Some(Vec::from_iter((1..=5).map(name)).join(" "))
    }

    fn note(attestations: &str) -> String {
        format!("{attestations}\n---\n{METADATA}\n")
    }

    #[test]
    fn each_kind_of_key_leads_to_its_writer() {
        for (entries, expected) in [
            ("  abcd123 1,3-4", "cursor/old - cursor/old cursor/old -"),
            ("  s_1234567::t_1 2\n  s_1234567::t_2 5-9", "- codex/new - - codex/new"),
            ("  abcd123 1-3\n  h_7654321 2", "cursor/old person cursor/old - -"),
            ("  fedc987 1\n  s_9999999::t_1 2", "?/fedc987 ?/s_9999999 - - -"),
            ("  abcd123 1-3\n  human 1\n  what 2", "- - cursor/old - -"),
            ("  h_7654321 4-18446744073709551615", "- - - person person"),
        ] {
            let note = note(&format!("b.rs\n  abcd123 1-5\na.rs\n{entries}\nc/a.rs\n  abcd123 5"));
            assert_eq!(writers(&note, "a.rs").unwrap(), expected, "{entries}");
            assert_eq!(writers(&note.replace('\n', "\r\n"), "a.rs").unwrap(), expected);
        }
    }

    #[test]
    fn a_file_is_found_by_its_whole_name() {
        let note = note("\"my é.rs\"\n  h_7654321 1");
        assert_eq!(writers(&note, "my é.rs").unwrap(), "person - - - -");
        assert_eq!(writers(&note, "my").unwrap(), "- - - - -");
        assert_eq!(writers(&format!("---\n{METADATA}"), "my").unwrap(), "- - - - -");
    }

    #[test]
    fn a_quoted_name_may_hold_newlines() {
        let note = note("\"odd\n  abcd123 3\n\"a\n---\nb\"\n  h_7654321 1\nc\n  h_7654321 2");
        assert_eq!(writers(&note, "a\n---\nb").unwrap(), "person - - - -");
        assert_eq!(writers(&note, "b\"").unwrap(), "- - - - -");
        assert_eq!(writers(&note, "c").unwrap(), "- person - - -");
        assert_eq!(writers(&note, "\"odd").unwrap(), "- - cursor/old - -");
    }

    #[test]
    fn a_damaged_note_says_nothing() {
        let whole = note("a\n  abcd123 1");
        let crowd: String =
            (0..=MAX_AUTHORS_OF_A_FILE).map(|it| format!("\n  {it:07} 1")).collect();
        let mut notes = vec![
            whole.replace("3.0.0", "4.0.0"),
            whole.replace("\"cursor\"", &"[".repeat(100_000)),
            format!("{whole}\n{whole}"),
            note(&format!("a{crowd}")),
        ];
        notes.extend((0..whole.trim_end().len()).map(|end| whole[..end].to_owned()));
        for ranges in ["", "0", "3-2", "-1", "1-", "1,,2", "1 2", "x", "99999999999999999999999"] {
            notes.push(note(&format!("a\n  abcd123 4\n  abcd123 {ranges}")));
        }
        for note in notes {
            assert_eq!(writers(&note, "a"), None, "{}", text::head(&note, 300));
        }
    }

    #[test]
    fn a_name_is_one_short_line_of_text() {
        let hostile = format!(r"\u001b[2J\nagent 1 {}", "x".repeat(10_000));
        let named = writers(&note("a\n  abcd123 1").replace("cursor", &hostile), "a").unwrap();
        assert!(named.len() < 120 && !named.contains(['\x1b', '\n']), "{named}");
    }

    #[test]
    fn a_note_counts_in_a_scan_only_if_it_gives_lines_to_an_agent() {
        assert_eq!(agents_with_lines(b"a.rs\n  h_12 1\n  s_34::t_56 2-9\n---\n{}"), [None].into());
        let named = agents_with_lines(note("a\n  abcd123 1\n  s_1234567::t_1 2").as_bytes());
        assert_eq!(named, [Some("codex".into()), Some("cursor".into())].into());
        assert!(
            agents_with_lines(b"a.rs\n  h_12 1\n  human 2\n---\n{\n  \"prompts\": {}\n}")
                .is_empty()
        );
    }
}
