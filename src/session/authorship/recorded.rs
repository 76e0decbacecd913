//! Reading authors back out of a commit's records, which a rewrite may have carried there.

use std::collections::BTreeMap;
use std::path::Path;

use super::align::{mark, weight};
use super::changer::LineOrigin;
use super::common::common;
use crate::git::Oid;
use crate::session::{AttributedFile, Author, SessionRecord};

const MARK_DIGITS: usize = 8;

#[derive(Clone, Copy)]
pub struct Credit<'a> {
    pub author: Author,
    pub record: &'a SessionRecord,
}

impl Credit<'_> {
    pub fn origin(&self) -> LineOrigin {
        match self.author {
            Author::Agent => LineOrigin::Agent(self.record.session.clone()),
            Author::Human => LineOrigin::Human,
            Author::Unknown => LineOrigin::Unknown,
        }
    }
}

/// What the records, oldest first, say of the `added` lines of a file, by index.
pub fn credits<'a>(
    records: &'a [SessionRecord],
    path: &Path,
    blob: Oid,
    lines: &[&str],
    added: &[usize],
) -> BTreeMap<usize, Credit<'a>> {
    let (mut by_content, mut by_number) = (Vec::new(), Vec::new());
    for record in records {
        let files = record.attribution.as_ref().map_or(&[][..], |it| &it.files);
        let credit = |(index, author)| (index, Credit { author, record });
        match files.iter().find(|it| it.path == path.to_string_lossy()) {
            Some(file) if file.blob == blob => by_number.extend(numbered(file, added).map(credit)),
            Some(file) => by_content.extend(matched(file, lines, added).into_iter().map(credit)),
            None => by_content.extend(renamed(files, lines, added).into_iter().map(credit)),
        }
    }
    // Of two credits for a line the later one stays, and a number is surer than a likeness.
    let all = by_content.into_iter().chain(by_number);
    all.filter(|(_, credit)| credit.author != Author::Unknown).collect()
}

fn numbered(file: &AttributedFile, added: &[usize]) -> impl Iterator<Item = (usize, Author)> {
    file.ranges.iter().flat_map(|range| {
        let within = added[added.partition_point(|index| index + 1 < range.from)..].iter();
        within.take_while(|&&index| index < range.to).map(|&index| (index, range.author))
    })
}

fn matched(file: &AttributedFile, lines: &[&str], added: &[usize]) -> Vec<(usize, Author)> {
    let mut marks = Vec::new();
    let mut authors = Vec::new();
    for range in &file.ranges {
        for mark in range.marks.as_bytes().chunks(MARK_DIGITS).filter_map(parse_mark) {
            marks.push(mark);
            authors.push(range.author);
        }
    }
    let sources = common(marks.into_iter(), added.iter().map(|&index| mark(lines[index])));
    let found = added.iter().zip(sources);
    found.filter_map(|(&index, source)| Some((index, authors[source?]))).collect()
}

fn parse_mark(digits: &[u8]) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// A rebase can put a change in a file of another name: the one that has all of its lines.
fn renamed(files: &[AttributedFile], lines: &[&str], added: &[usize]) -> Vec<(usize, Author)> {
    if added.iter().all(|&index| weight(lines[index]) == 0) {
        return Vec::new();
    }
    for file in files {
        let digits: usize = file.ranges.iter().map(|range| range.marks.len()).sum();
        if digits == added.len() * MARK_DIGITS {
            let found = matched(file, lines, added);
            if found.len() == added.len() {
                return found;
            }
        }
    }
    Vec::new()
}
