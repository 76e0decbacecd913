//! A verification as JUnit XML, with a case for each promise that has verifiers.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::BytesText;
use time::OffsetDateTime;

use crate::base::error::{Context, Result};
use crate::cli::report::words::xml_safe;
use crate::promise::{PromiseOutcome, PromiseReport, PromiseResult};

type Xml = Writer<Vec<u8>>;

pub fn render(report: &PromiseReport, at: OffsetDateTime, elapsed: Duration) -> Result<Vec<u8>> {
    let cases: Vec<_> = report.nodes.iter().filter(|it| !it.verifiers.is_empty()).collect();
    let count = |verdict| cases.iter().filter(|it| verdict_of(it) == verdict).count().to_string();
    let attributes = [
        ("name", "promise".to_owned()),
        ("tests", cases.len().to_string()),
        ("failures", count(PromiseOutcome::Fail)),
        ("errors", "0".into()),
        ("skipped", count(PromiseOutcome::Skipped)),
        ("time", seconds(elapsed)),
        ("timestamp", super::json::timestamp(at)),
    ];
    let mut xml =
        Writer::new_with_indent(b"<?xml version='1.0' encoding='utf-8'?>\n".to_vec(), ' ', 2);
    xml.create_element("testsuite")
        .with_attributes(attributes.iter().map(|(name, value)| (*name, value.as_str())))
        .write_inner_content(|xml| cases.iter().try_for_each(|node| write_case(xml, node)))
        .trying_to("encode JUnit XML")?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

/// A child that is another shard's does not make its parent's own run a skipped one.
fn verdict_of(node: &PromiseResult) -> PromiseOutcome {
    if node.verdict == PromiseOutcome::Fail {
        return PromiseOutcome::Fail;
    }
    node.verifiers.iter().map(|outcome| outcome.verdict).max().unwrap_or(node.verdict)
}

fn write_case(xml: &mut Xml, node: &PromiseResult) -> io::Result<()> {
    let time = seconds(Duration::from_millis(node.verifiers.iter().map(|it| it.duration_ms).sum()));
    let title = xml_safe(&node.title);
    let case = xml.create_element("testcase");
    let case =
        case.with_attributes([("classname", "promise"), ("name", &*title), ("time", &*time)]);
    let message = xml_safe(node.detail.as_deref().unwrap_or("promise failed"));
    let written = match verdict_of(node) {
        PromiseOutcome::Pass => case.write_empty(),
        PromiseOutcome::Skipped => {
            case.write_inner_content(|xml| xml.create_element("skipped").write_empty().map(drop))
        }
        PromiseOutcome::Fail => case.write_inner_content(|xml| {
            let failure = xml.create_element("failure").with_attribute(("message", &*message));
            failure.write_text_content(BytesText::new(&xml_safe(&explanation(node)))).map(drop)
        }),
    };
    written.map(drop)
}

fn explanation(node: &PromiseResult) -> String {
    let mut lines = vec![format!("promise: {}", node.title)];
    if !node.broken_titles.is_empty() {
        lines.push(format!("breaks: {}", node.broken_titles.join(" -> ")));
    }
    for failure in node.failures() {
        let exit = failure.exit.unwrap_or_default();
        lines.push(format!("verifier (exit {exit}): {}", failure.run));
        lines.push(format!("  {}", failure.detail));
    }
    lines.join("\n")
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}
