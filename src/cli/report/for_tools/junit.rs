//! JUnit XML, with a case for the status and one for each thing that was found.
//!
//! The project's own tests are no cases: one that was already red would fail a report that passes.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;

use super::results::{Entry, Level, Results};
use crate::base::error::{Context, Result};
use crate::cli::report::words::xml_safe;

const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

struct Case<'a> {
    name: String,
    class: String,
    /// The element that says why it did not pass.
    outcome: Option<&'static str>,
    entry: &'a Entry,
}

pub fn render(results: &Results) -> Result<String> {
    let found = results.entries.iter().map(Case::of_entry);
    let cases: Vec<_> = [Case::of_status(&results.overall)].into_iter().chain(found).collect();
    let count = |name| cases.iter().filter(|it| it.outcome == Some(name)).count().to_string();
    let attributes = [
        ("name", "git-vow".to_owned()),
        ("tests", cases.len().to_string()),
        ("failures", count(FAILURE)),
        ("errors", count(ERROR)),
        ("skipped", count(SKIPPED)),
    ];
    let mut xml =
        Writer::new_with_indent(b"<?xml version='1.0' encoding='utf-8'?>\n".to_vec(), ' ', 2);
    xml.create_element("testsuite")
        .with_attributes(attributes.iter().map(|(name, value)| (*name, value.as_str())))
        .write_inner_content(|xml| cases.iter().try_for_each(|case| case.write(xml)))
        .trying_to("encode JUnit XML")?;
    Ok(String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n")
}

impl<'a> Case<'a> {
    fn of_status(entry: &'a Entry) -> Self {
        let outcome = match entry.level {
            Level::Open => Some(FAILURE),
            Level::Doubt => Some(ERROR),
            Level::Note | Level::Settled => None,
        };
        Self { name: "status".into(), class: "git-vow".into(), outcome, entry }
    }

    fn of_entry(entry: &'a Entry) -> Self {
        let outcome = match entry.level {
            Level::Open => Some(FAILURE),
            Level::Doubt | Level::Note => Some(SKIPPED),
            Level::Settled => None,
        };
        let place = entry.path.as_ref().map(|path| format!(" at {path}")).unwrap_or_default();
        let line = entry.lines.map(|(first, _)| format!(":{first}")).unwrap_or_default();
        let name = format!("{}{place}{line}", entry.title);
        Self { name, class: format!("git-vow.{}", entry.rule), outcome, entry }
    }

    fn write(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let Entry { title, summary, .. } = self.entry;
        let (class, name) = (xml_safe(&self.class), xml_safe(&self.name));
        let message = xml_safe(&format!("{title}: {summary}"));
        let text = xml_safe(&format!("{title}: {}", self.entry.message()));
        let case = xml.create_element("testcase");
        let case = case.with_attributes([("classname", &*class), ("name", &*name)]);
        let written = case.write_inner_content(|xml| {
            let element = match self.outcome {
                Some(name) => xml.create_element(name).with_attribute(("message", &*message)),
                None => xml.create_element("system-out"),
            };
            element.write_text_content(BytesText::new(&text)).map(drop)
        });
        written.map(drop)
    }
}
