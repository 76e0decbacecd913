//! Markdown to the blocks of text that are the author's own, each with what surrounds it.

use std::mem::take;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::mark::Mark;
use super::pattern::WordPattern;
use super::phrase::{AUXILIARY, DETERMINER, PREPOSITION, Phrase};
use super::section::Section;
use super::{command, fence, tokenizer};
use crate::base::words::Suffixes;

/// In characters. No one wraps prose this early, so a shorter line was ended on purpose.
const NARROWEST_WRAP: usize = 50;
/// In characters, less the room that a list's box takes.
const USUAL_WRAP: usize = 66;
/// In bytes. Anything longer is a sentence, not the title of a section or a column.
const LONGEST_TITLE: usize = 80;

/// A paragraph, a list item, a table row, a heading, or a line that stands alone.
pub struct Block {
    /// Plain, but for the backticks around code.
    pub text: String,
    pub mark: Option<Mark>,
    pub section: Section,
    pub is_heading: bool,
}

/// Colour codes go first, or Markdown would take their brackets for its own.
pub fn plain(message: &str) -> String {
    crate::base::text::sanitize(&message.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn blocks(message: &str) -> Vec<Block> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let mut reader = BlockReader::default();
    let mut quote_depth = 0_usize;
    let mut is_in_shell = false;
    for (event, span) in Parser::new_ext(message, options).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))
                if quote_depth == 0
                    && (language.is_empty() || fence::SHELLS.contains(&language)) =>
            {
                reader.end_paragraph();
                is_in_shell = true;
            }
            Event::End(TagEnd::CodeBlock) if is_in_shell => {
                reader.end_shell_block();
                reader.end_lead_in();
                is_in_shell = false;
            }
            Event::Start(Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::Strikethrough) => {
                quote_depth += 1
            }
            Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::Strikethrough) => {
                quote_depth -= 1;
                if event == Event::End(TagEnd::CodeBlock) {
                    reader.end_lead_in();
                }
            }
            // Far more often Python's `__init__` than emphasis.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if quote_depth == 0 && message[span.start..].starts_with("__") =>
            {
                reader.text.push_str("__")
            }
            event if quote_depth == 0 => reader.read(event),
            _ => {}
        }
    }
    reader.blocks
}

/// Gathers Markdown's events into blocks.
#[derive(Default)]
struct BlockReader {
    blocks: Vec<Block>,
    text: String,
    checkbox: Option<Mark>,
    /// Set by a heading, until the next one.
    section: Section,
    /// Of a heading such as "Testing", which holds for the lesser headings under it.
    evidence_level: Option<HeadingLevel>,
    /// Set by a line such as "To verify:", until the end of the list that it introduces.
    lead_in: Option<(Section, usize)>,
    /// The heading or lead-in, while nothing has followed it.
    title: Option<String>,
    list_depth: usize,
    columns: Vec<String>,
    cells: Vec<String>,
}

impl BlockReader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Text(text) => self.text.push_str(&text),
            Event::Code(code) => self.text.extend(["`", &code.replace('`', "'"), "`"]),
            Event::Html(html) => self.read_html(&html),
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::TaskListMarker(ticked) => {
                self.checkbox = Some(if ticked { Mark::Tick } else { Mark::EmptyBox })
            }
            Event::Start(Tag::List(_)) => {
                self.end_paragraph();
                self.list_depth += 1;
            }
            Event::End(TagEnd::List(_)) => {
                self.list_depth -= 1;
                self.end_lead_in();
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item) => self.end_paragraph(),
            Event::End(TagEnd::Heading(level)) => self.end_heading(level),
            Event::End(TagEnd::TableCell) => self.cells.push(take(&mut self.text)),
            Event::End(TagEnd::TableHead) => self.columns = take(&mut self.cells),
            Event::End(TagEnd::TableRow) => self.end_row(),
            _ => {}
        }
    }

    /// The summary of a part that folds away is its title.
    fn read_html(&mut self, html: &str) {
        let summary = html.split_once("<summary>").and_then(|it| it.1.split_once("</summary>"));
        if let Some((title, _)) = summary.filter(|it| it.0.len() <= LONGEST_TITLE) {
            self.lead_in = Some((Section::titled(title), self.list_depth));
        }
    }

    fn end_row(&mut self) {
        let cells = take(&mut self.cells).into_iter().zip(&self.columns);
        let cells: Vec<_> = cells.filter_map(|(cell, column)| in_words(cell, column)).collect();
        self.push(cells.join(" | "), None);
    }

    fn end_shell_block(&mut self) {
        let code = take(&mut self.text);
        if self.current_section() == Section::Unasserted {
            return;
        }
        let above = self.blocks.last().map(|block| block.text.as_str());
        let lead_in = self.title.as_deref().or(above.filter(|text| text.ends_with(':')));
        for text in fence::reported_lines(&code, lead_in) {
            let mark = text.chars().next().and_then(Mark::of);
            self.blocks.push(Block { text, mark, section: Section::Evidence, is_heading: false });
        }
        self.title = None;
    }

    fn current_section(&self) -> Section {
        self.lead_in.map_or(self.section, |(section, _)| section)
    }

    /// Unless it belongs to a list that is still open.
    fn end_lead_in(&mut self) {
        if self.lead_in.is_some_and(|(_, depth)| depth >= self.list_depth) {
            self.lead_in = None;
        }
    }

    fn end_heading(&mut self, level: HeadingLevel) {
        let text = take(&mut self.text);
        self.evidence_level = self.evidence_level.filter(|&outer| outer < level);
        self.section = match Section::titled(&text) {
            Section::Prose if self.evidence_level.is_some() => Section::Evidence,
            section => section,
        };
        // The top heading is the title of the whole, and may speak of tests in any sense.
        if self.section == Section::Evidence && level > HeadingLevel::H1 {
            self.evidence_level.get_or_insert(level);
        }
        self.lead_in = None;
        self.title = Some(text.clone());
        self.blocks.push(Block { text, mark: None, section: self.section, is_heading: true });
    }

    fn end_paragraph(&mut self) {
        let paragraph = take(&mut self.text);
        if paragraph.is_empty() {
            return;
        }
        let checkbox = self.checkbox.take();
        for line in unwrap_lines(&paragraph) {
            let last = line.rsplit(". ").next().unwrap_or_default();
            let is_title = last.len() <= LONGEST_TITLE
                && (line.ends_with(':') || self.list_depth == 0 && is_bare_title(&line));
            let title = is_title.then(|| last.to_owned());
            self.push(line, checkbox);
            if let Some(title) = &title {
                self.lead_in = match Section::titled(title) {
                    Section::Prose => None,
                    section => Some((section, self.list_depth)),
                };
            }
            self.title = title;
        }
        if self.title.is_none() {
            self.end_lead_in();
        }
    }

    fn push(&mut self, mut text: String, checkbox: Option<Mark>) {
        text = ticked_choice(&text).unwrap_or(text);
        let mark = checkbox.or_else(|| text.chars().next().and_then(Mark::of));
        // "None" means nothing without the heading that it answers.
        if let Some(title) = self.title.take()
            && text.to_lowercase().starts_with("none")
        {
            text = format!("{}: {text}", title.trim_end_matches(':'));
        }
        let section = self.current_section();
        self.blocks.push(Block { text, mark, section, is_heading: false });
    }
}

/// "Breaking: No" for "Breaking: [ ] Yes [x] No".
fn ticked_choice(text: &str) -> Option<String> {
    let (label, _) = text.split_once('[')?;
    let (_, choice) = text.split_once("[x]").or_else(|| text.split_once("[X]"))?;
    text.contains("[ ]").then(|| format!("{label}{}", choice.split('[').next().unwrap_or_default()))
}

/// A cell, with its column's title wherever it needs that to make sense.
fn in_words(cell: String, column: &str) -> Option<String> {
    let title = if column.len() <= LONGEST_TITLE { tokenizer::scan(column) } else { Vec::new() };
    let is_number = cell.chars().all(|c| c.is_ascii_digit() || c == ',');
    let is_answer = cell.len() <= "success".len() && !cell.contains('`');
    let is_check = title.iter().any(|token| command::is_check_name(&token.word));
    if cell.is_empty() || Phrase(&title).starts("before baseline expected") {
        None
    } else if is_number && !title.is_empty() {
        Some(format!("{cell} {column}"))
    } else if is_check && is_answer {
        Some(format!("{column}: {cell}"))
    } else {
        Some(cell)
    }
}

/// Joins hard-wrapped lines, keeps apart those that stand alone, and drops git trailers.
fn unwrap_lines(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut previous = "";
    for line in paragraph.lines().map(str::trim).filter(|line| !is_trailer(line)) {
        match lines.last_mut() {
            Some(last) if continues(previous, line) => last.extend([" ", line]),
            _ => lines.push(line.to_owned()),
        }
        previous = line;
    }
    lines
}

fn continues(previous: &str, line: &str) -> bool {
    if line.starts_with(|c| Mark::of(c).is_some() || c == '•') {
        return false;
    }
    let tokens = tokenizer::scan(previous);
    let dangles = [WordPattern(", and or that"), DETERMINER, PREPOSITION, AUXILIARY]
        .into_iter()
        .any(|pattern| Phrase(&tokens).ends(pattern));
    let is_labelled = line.split_once(':').is_some_and(|(label, _)| {
        label.starts_with(char::is_uppercase) && label.split(' ').count() <= 3
    });
    // A long name that would not have fitted wraps a line early.
    let width = previous.chars().count();
    let next_word = line.split(' ').next().unwrap_or_default().chars().count();
    let is_pushed_down = width >= NARROWEST_WRAP / 2 && width + next_word > USUAL_WRAP;
    let is_short = width < NARROWEST_WRAP && !is_pushed_down;
    let runs_on = line.starts_with(char::is_lowercase)
        && !previous.ends_with(':')
        && !starts_with_check(line);
    let awaits_a_name = Phrase(&tokens).ends("add adds added new") && line.starts_with('`');
    dangles || awaits_a_name || !is_labelled && (!is_short || runs_on)
}

fn starts_with_check(line: &str) -> bool {
    let tokens = tokenizer::scan(line);
    command::unquoted_length(Phrase(&tokens)).is_some() || Phrase(&tokens).skip(1).starts(":")
}

/// "Testing" on a line of its own, most often in bold.
fn is_bare_title(line: &str) -> bool {
    let tokens = tokenizer::scan(line);
    let title = Phrase(&tokens);
    title.len() <= 3 && title.starts("testing validation verification test+plan how+to next+steps")
        || title.is_only("tests checks todo test results coverage verified")
}

fn is_trailer(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(key, _)| {
        let key = key.to_lowercase();
        let is_credit = Suffixes("-by -id -to").matches(&key);
        !key.contains(' ') && (is_credit || key.starts_with("gitvow-"))
    })
}
