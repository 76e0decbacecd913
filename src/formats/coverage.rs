//! Coverage reports: lcov, Cobertura and Go's profile.

use std::collections::BTreeMap;

use roxmltree::{Document, ParsingOptions};

/// No block of Go is this long, and a report that says so must not fill our memory.
const MAX_BLOCK_LINES: usize = 10_000;

#[derive(Debug, Default)]
pub struct Report {
    /// For each file, as the report names it: whether each line of code ran.
    pub files: BTreeMap<String, BTreeMap<usize, bool>>,
    /// Folders that the names may count from.
    pub sources: Vec<String>,
    /// Whether the names start with that of a Go module.
    pub has_import_paths: bool,
}

/// `None` if the text is in none of the formats.
pub fn read(text: &str) -> Option<Report> {
    let mut report = Report::default();
    match text.trim_start() {
        xml if xml.starts_with('<') => report.read_cobertura(xml)?,
        profile if profile.starts_with("mode: ") => {
            report.has_import_paths = true;
            profile.lines().for_each(|line| _ = report.read_go_block(line));
        }
        lcov => report.read_lcov(lcov),
    }
    Some(report).filter(|report| !report.files.is_empty())
}

impl Report {
    fn note(&mut self, file: &str, line: usize, hits: &str) {
        let ran = hits.trim().parse::<f64>().is_ok_and(|hits| hits > 0.0);
        *self.files.entry(file.to_owned()).or_default().entry(line).or_default() |= ran;
    }

    fn read_lcov(&mut self, text: &str) {
        let mut file = None;
        for line in text.lines() {
            file = line.strip_prefix("SF:").or(file);
            let mut fields = line.strip_prefix("DA:").unwrap_or_default().split(',');
            let number = fields.next().and_then(|it| it.parse().ok());
            if let (Some(file), Some(number), Some(hits)) = (file, number, fields.next()) {
                self.note(file, number, hits);
            }
        }
    }

    fn read_cobertura(&mut self, xml: &str) -> Option<()> {
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(xml, options).ok()?;
        for node in document.descendants() {
            if node.has_tag_name("source") {
                self.sources.extend(node.text().map(|it| it.trim().to_owned()));
            } else if node.has_tag_name("line")
                && let Some(file) = node.ancestors().find_map(|it| it.attribute("filename"))
                && let Some(number) = node.attribute("number").and_then(|it| it.parse().ok())
            {
                self.note(file, number, node.attribute("hits").unwrap_or_default());
            }
        }
        Some(())
    }

    /// Reads `file:line.column,line.column statements hits`.
    fn read_go_block(&mut self, line: &str) -> Option<()> {
        let (file, block) = line.rsplit_once(':')?;
        let fields: Vec<_> = block.split(['.', ',', ' ']).collect();
        let [first, _, last, _, statements, hits] = fields[..] else { return None };
        if statements != "0" {
            let lines = first.parse::<usize>().ok()?..=last.parse().ok()?;
            lines.take(MAX_BLOCK_LINES).for_each(|line| self.note(file, line, hits));
        }
        Some(())
    }
}
