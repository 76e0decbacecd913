//! Tree-sitter's tree as one list in source order, where a parent is one step away and a subtree is
//! a range.

use std::ops::Range;

/// Deeper files are left unread, which makes it safe to recurse over any tree.
pub(super) const MAX_DEPTH: usize = 400;

pub(super) struct Slot {
    pub kind: &'static str,
    pub field: &'static str,
    pub named: bool,
    /// Spares a search through the many children of a block or a file.
    pub has_fields: bool,
    pub bytes: Range<usize>,
    pub line: usize,
    pub parent: Option<usize>,
    /// The first slot after this subtree.
    pub end: usize,
}

/// `None` for a tree that is too deep.
pub(super) fn flatten(
    tree: &tree_sitter::Tree,
    grammar: &'static tree_sitter::Language,
) -> Option<Vec<Slot>> {
    let mut slots: Vec<Slot> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut cursor = tree.walk();
    while open.len() < MAX_DEPTH {
        let node = cursor.node();
        let kind = grammar.node_kind_for_id(node.kind_id()).unwrap_or_default();
        let field = cursor.field_id().and_then(|id| grammar.field_name_for_id(id.get()));
        if let Some(&parent) = open.last() {
            slots[parent].has_fields |= field.is_some();
        }
        slots.push(Slot {
            kind,
            field: field.unwrap_or_default(),
            named: node.is_named(),
            has_fields: false,
            bytes: node.byte_range(),
            line: node.start_position().row + 1,
            parent: open.last().copied(),
            end: slots.len() + 1,
        });
        // The children of these cover only part of their text.
        let is_atom =
            kind.ends_with("comment") || matches!(kind, "string_content" | "format_specifier");
        if !is_atom && cursor.goto_first_child() {
            open.push(slots.len() - 1);
            continue;
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else { return Some(slots) };
            slots[parent].end = slots.len();
            cursor.goto_parent();
        }
    }
    None
}
