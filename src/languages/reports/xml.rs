//! XML as test runners write it, which is often not quite XML.

use std::borrow::Cow;

use regex_lite::Regex;
use roxmltree::{Document, ParsingOptions};

/// Without the control characters that a test printed, whether raw or as references.
pub fn repaired(xml: &str) -> String {
    let is_forbidden = |c| {
        matches!(c, '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}') && !matches!(c, '\t' | '\n' | '\r')
    };
    let reference = Regex::new("&#(x?)([0-9a-fA-F]+);").expect("tested");
    let xml = reference.replace_all(xml.trim_start(), |found: &regex_lite::Captures| {
        let code = u32::from_str_radix(&found[2], if found[1].is_empty() { 10 } else { 16 });
        match code.ok().and_then(char::from_u32) {
            Some(c) if !is_forbidden(c) => Cow::Owned(found[0].to_owned()),
            Some('\u{1b}') => Cow::Borrowed("\u{1b}"),
            _ => Cow::Borrowed(""),
        }
    });
    let colour = Regex::new("\u{1b}\\[[0-9;]*m").expect("tested");
    colour.replace_all(&xml, "").replace(is_forbidden, "")
}

pub fn parse(xml: &str) -> Option<Document<'_>> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(xml, options).ok()
}
