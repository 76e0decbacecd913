//! Anyone's text, cut to size and with nothing hidden in it.

use crate::base::text;

pub const MAX_CHARS: usize = 500;
const OUTPUT_LINES: usize = 30;
const OUTPUT_COLUMNS: usize = 200;

/// The end of what a command printed.
pub fn shown_output(output: &str) -> String {
    let output = text::sanitize(&text::last_lines(output, OUTPUT_LINES));
    let lines = output.lines().map(|it| visible(&text::head(it, OUTPUT_COLUMNS)));
    lines.collect::<Vec<_>>().join("\n")
}

/// On one line of bounded length.
pub fn line(text: &str) -> String {
    visible(&text::head(&text::one_line(text), MAX_CHARS))
}

/// Without the characters that XML has no way to write.
pub fn xml_safe(text: &str) -> String {
    text::sanitize(text).replace(['\u{fffe}', '\u{ffff}'], "")
}

/// Spells out the characters that cannot be seen, or that reorder those around them.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        let unseen = matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
            || matches!(c, '\u{e0000}'..='\u{e007f}');
        if unseen || (c.is_control() && !matches!(c, '\t' | '\n')) {
            shown += &format!("‹U+{:04X}›", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}
