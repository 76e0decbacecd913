//! What a probe needs to know of a language.

use super::tree::Node;

pub trait Probing {
    /// A body for this function with which it does none of its work. It should keep the old code
    /// behind an early return, since a compiler may refuse an import that nothing uses.
    fn empty_body(&self, function: Node) -> Option<String>;

    /// Whether no test could notice this node in a run, as with an import or a type.
    fn is_inert(&self, node: Node) -> bool;
}

/// The text of a block with one more statement, before all but its comments. `None` if it has none.
pub fn opening_with(statement: &str, block: Node) -> Option<String> {
    let text = &block.file.text;
    let first = block.children().next()?.bytes().start;
    let indent = text[..first].rsplit('\n').next().unwrap_or_default();
    let between = if indent.trim().is_empty() { format!("\n{indent}") } else { " ".into() };
    let (before, after) = (&text[block.bytes().start..first], &text[first..block.bytes().end]);
    Some(format!("{before}{statement};{between}{after}"))
}
