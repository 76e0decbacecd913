//! Which line of an earlier text each line of a later one came from, looking through what
//! formatters do: spacing, quotes, trailing commas, wrapping and reordering.

use std::collections::{BTreeSet, HashMap};

use super::common::common;
use crate::base::words::Words;

/// How many earlier lines that start alike are tried for one that moved or was wrapped anew.
const MAX_CANDIDATES: usize = 50;
const IMPORT_KEYWORDS: Words = Words("use import from");

/// Of a text that may be missing or binary, and then has none.
pub fn lines(text: &Option<String>) -> Vec<&str> {
    text.iter().flat_map(|text| text.lines()).collect()
}

/// For each line of `new`, its index in `old`. `None` for a line that says something new.
pub fn align(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_end.take_while(|(a, b)| a == b).count();
    let (before, after) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);

    let mut middle = common(before.iter().map(|it| key(it)), after.iter().map(|it| key(it)));
    find_rearranged(before, after, &mut middle);
    let middle = middle.into_iter().map(|source| source.map(|index| index + head));
    let ends = (old.len() - tail..old.len()).map(Some);
    let mut sources: Vec<_> = (0..head).map(Some).chain(middle).chain(ends).collect();
    adopt_spacing(new, &mut sources);
    sources
}

/// 32-bit FNV-1a of a line's key. Records hold it, so it can never change.
pub fn mark(line: &str) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    key(line).bytes().fold(0x811c_9dc5, step)
}

/// How much a line says: 0 for a blank one or a lone bracket.
pub fn weight(line: &str) -> usize {
    line.chars().filter(|c| c.is_alphanumeric()).count()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A line without the choices that a formatter makes within it.
fn key(line: &str) -> String {
    let mut key = String::with_capacity(line.len());
    for part in line.split_whitespace() {
        if key.ends_with(is_word) && part.starts_with(is_word) {
            key.push(' ');
        }
        key.extend(part.chars().map(|c| if c == '\'' { '"' } else { c }));
    }
    key.truncate(key.trim_end_matches([',', ';']).len());
    key
}

/// What stays of a line however it is wrapped.
fn essence(line: &str) -> String {
    line.chars().filter(|&c| !c.is_whitespace() && !"(){},;\\'\"".contains(c)).collect()
}

fn first_word(line: &str) -> Option<&str> {
    line.split(|c| !is_word(c)).find(|word| !word.is_empty())
}

/// Gives a source to the lines that moved, or were split or joined.
fn find_rearranged(old: &[&str], new: &[&str], sources: &mut [Option<usize>]) {
    let mut is_free = vec![true; old.len()];
    for &kept in sources.iter().flatten() {
        is_free[kept] = false;
    }
    let mut starts: HashMap<_, BTreeSet<_>> = HashMap::new();
    for index in (0..old.len()).filter(|&index| is_free[index]) {
        starts.entry(first_word(old[index])).or_default().insert(index);
    }
    for at in 0..new.len() {
        if sources[at].is_some() {
            continue;
        }
        let Some(word) = first_word(new[at]) else { continue };
        let Some(candidates) = starts.get(&Some(word)) else { continue };
        let mut candidates = candidates.iter().take(MAX_CANDIDATES);
        let found = candidates.find_map(|&from| Some((from, same_run(&old[from..], &new[at..])?)));
        let Some((from, offsets)) = found else { continue };
        let last = from + offsets.last().unwrap_or(&0);
        for (index, line) in (from..).zip(&old[from..=last]) {
            starts.entry(first_word(line)).or_default().remove(&index);
        }
        for (source, offset) in sources[at..].iter_mut().zip(&offsets) {
            *source = Some(from + offset);
        }
        let rest = new.iter().zip(sources.iter_mut()).skip(at + offsets.len());
        for (_, source) in rest.take_while(|(line, _)| is_bracket(line)) {
            source.get_or_insert(last);
        }
    }
}

fn is_bracket(line: &str) -> bool {
    weight(line) == 0 && !line.trim().is_empty() && essence(line).is_empty()
}

/// If both texts start with the same thing, the line of `old` that each of those in `new` starts in.
fn same_run(old: &[&str], new: &[&str]) -> Option<Vec<usize>> {
    if is_same_import(old[0], new[0]) {
        return Some(vec![0]);
    }
    let mut unspent = essence(old[0]);
    let mut line = 0;
    let mut offsets = Vec::new();
    for wanted in new.iter().map(|it| essence(it)) {
        offsets.push(line);
        while unspent.len() < wanted.len() && wanted.starts_with(&unspent) {
            line += 1;
            unspent += &essence(old.get(line)?);
        }
        unspent = unspent.strip_prefix(&wanted)?.to_owned();
        if unspent.is_empty() {
            // Brackets that come or go within one line change its meaning.
            let is_wrapped = line > 0 || offsets.len() > 1;
            return (is_wrapped || is_same_line(old, new)).then_some(offsets);
        }
    }
    None
}

/// But for brackets that went to the next line, or came from it.
fn is_same_line(old: &[&str], new: &[&str]) -> bool {
    let with_next = |lines: &[&str]| {
        lines.get(1).filter(|it| is_bracket(it)).map(|next| key(&[lines[0], next].concat()))
    };
    let (before, after) = (key(old[0]), key(new[0]));
    before == after || with_next(old) == Some(after) || with_next(new) == Some(before)
}

fn is_same_import(old: &str, new: &str) -> bool {
    fn names(line: &str) -> Vec<&str> {
        let mut names: Vec<_> = line.split(|c| !is_word(c)).filter(|it| !it.is_empty()).collect();
        names.sort_unstable();
        names
    }
    let statement = new.trim_start();
    let is_import = statement.starts_with("pub use ")
        || statement.split_once(' ').is_some_and(|(first, _)| IMPORT_KEYWORDS.contains(first));
    is_import && names(old) == names(new)
}

/// In a change that says nothing new, a blank line goes with the line above it.
fn adopt_spacing(new: &[&str], sources: &mut [Option<usize>]) {
    if new.iter().zip(&*sources).all(|(line, source)| source.is_some() || line.trim().is_empty()) {
        let mut above = sources.iter().flatten().next().copied();
        for source in sources {
            above = source.or(above);
            *source = above;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines are set apart by `|`; a line that is new shows as `+`.
    fn aligned(old: &str, new: &str) -> String {
        let sources = align(&Vec::from_iter(old.split('|')), &Vec::from_iter(new.split('|')));
        sources.iter().map(|it| it.map_or("+".into(), |index| index.to_string())).collect()
    }

    #[test]
    fn formatting_keeps_a_lines_source() {
        for (old, new, expected) in [
            ("x=1|y = 'a'", "  x = 1;\r|y = \"a\"", "01"),
            ("f(a, b)|g()", "f(|    a,|    b,|)|g()", "00001"),
            ("top|f(|  a,|  b,|)|end", "top|f(a, b)|end", "015"),
            ("import b|import a", "import a|import b", "10"),
            ("use m::{b, a};", "use m::{a, b};", "0"),
            ("def a(): pass|def b(): pass", "def a():|    pass|||def b():|    pass", "000011"),
            ("fn f() {|x|}", "fn f()|{|x|}", "0012"),
            ("one two|three four five", "one two three|four five", "01"),
        ] {
            assert_eq!(aligned(old, new), expected, "{new}");
        }
    }

    #[test]
    fn a_change_of_meaning_is_a_new_line() {
        for (old, new, expected) in [
            ("x = 1", "x = 2", "+"),
            ("(a + b) * c", "a + b * c", "+"),
            ("say 'a b'", "say 'ab'", "+"),
            ("f(a, b)", "f(|a,|c,|)", "++++"),
            ("a", "a||b", "0++"),
        ] {
            assert_eq!(aligned(old, new), expected, "{new}");
        }
    }

    #[test]
    fn marks_are_as_documented() {
        assert_eq!([mark(""), mark(" a ,")], [0x811c_9dc5, 0xe40c_292c]);
    }

    proptest::proptest! {
        #[test]
        fn every_line_gets_an_answer_in_range(old in "[ab(),é \n]{0,40}", new in "[ab(),é \n]{0,40}") {
            let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
            let sources = align(&old, &new);
            assert_eq!(sources.len(), new.len());
            assert!(sources.iter().flatten().all(|&index| index < old.len()));
        }
    }
}
