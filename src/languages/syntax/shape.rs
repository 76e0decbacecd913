//! Puts a grammar's tree into the common shape, which `tables` describes and reads.

use std::collections::HashMap;
use std::ops::Range;

use super::slots::{MAX_DEPTH, Slot};
use crate::base::words::Words;

/// The kind of a token for text that the parser did not see, such as a macro that was blanked.
pub const UNPARSED: &str = "unparsed";

/// The tables are text, since each string in a list would have to be relocated at every start.
pub struct Shape {
    /// Rewrites what the parser would misread, with every byte in its place.
    pub prepare: Option<fn(&str) -> String>,
    /// Lines of `COMMON: KIND…`, which give the grammar's kinds their common names.
    pub kinds: &'static str,
    /// Lines of `KIND: FIELD=CHILD…`, for the grammar's kind or the common one. The child is `first`,
    /// `last`, those of a `.field`, the one after a `>token` or before a `<token`, or those of a kind.
    pub fields: &'static str,
    /// Kinds of node whose parts take their place.
    pub dissolved: Words,
    /// Does what no table can, to a node whose parts are done. It is given the file's text.
    pub mend: fn(&mut Draft, &str),
}

impl Shape {
    /// `None` for a tree that has become too deep.
    pub(super) fn applied_to(&self, slots: &[Slot], text: &str) -> Option<Vec<Slot>> {
        let renamed = rows(self.kinds).flat_map(|(to, from)| from.iter().map(move |it| (it, to)));
        let (kinds, fields) = (renamed.collect(), rows(self.fields).collect());
        let root = Drafter { shape: self, kinds, fields, slots, text }.draft(0);
        let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let mut shaped = Vec::with_capacity(slots.len());
        root.lay_out(&mut shaped, None, 0, &line_ends)?;
        Some(shaped)
    }
}

fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, Words)> {
    let rows = table.lines().filter_map(|line| line.trim().split_once(": "));
    rows.map(|(key, rest)| (key, Words(rest)))
}

struct Drafter<'a> {
    shape: &'a Shape,
    kinds: HashMap<&'static str, &'static str>,
    fields: HashMap<&'static str, Words>,
    slots: &'a [Slot],
    text: &'a str,
}

impl Drafter<'_> {
    fn draft(&self, index: usize) -> Draft {
        let slot = &self.slots[index];
        let bytes = if index == 0 { 0..self.text.len() } else { slot.bytes.clone() };
        let mut node =
            Draft { kind: slot.kind, field: slot.field, named: slot.named, bytes, parts: vec![] };
        let (mut next, mut read) = (index + 1, node.bytes.start);
        while next < slot.end {
            node.parts.extend(self.unparsed(read..self.slots[next].bytes.start));
            node.parts.push(self.draft(next));
            if self.slots[next].named && self.shape.dissolved.contains(self.slots[next].kind) {
                node.dissolve(node.parts.len() - 1);
            }
            read = read.max(self.slots[next].bytes.end);
            next = self.slots[next].end;
        }
        if index == 0 || !node.parts.is_empty() {
            node.parts.extend(self.unparsed(read..node.bytes.end));
        }
        if node.named {
            self.reshape(&mut node);
        }
        node
    }

    fn unparsed(&self, gap: Range<usize>) -> Option<Draft> {
        let is_layout = |it: char| it.is_whitespace() || ";\\\u{feff}".contains(it);
        let text = self.text.get(gap.clone())?.trim_start_matches(is_layout);
        let start = gap.end - text.len();
        let bytes = start..start + text.trim_end_matches(is_layout).len();
        let token = Draft { kind: UNPARSED, field: "", named: false, bytes, parts: Vec::new() };
        (!text.is_empty()).then_some(token)
    }

    fn reshape(&self, node: &mut Draft) {
        let own = node.kind;
        let common = self.kinds.get(own).copied();
        node.kind = common.unwrap_or(own);
        let rules = [Some(own), common].into_iter().filter_map(|kind| self.fields.get(kind?));
        for (field, child) in rules.flat_map(|it| it.iter()).filter_map(|it| it.split_once('=')) {
            node.assign(field, child);
        }
        match node.kind {
            "call_expression" => node.gather_callee(),
            "argument" => node.unwrap_argument(),
            "character_literal" => node.parts.clear(),
            _ => {}
        }
        (self.shape.mend)(node, self.text);
    }
}

/// A node that can still be changed.
pub struct Draft {
    pub kind: &'static str,
    pub field: &'static str,
    pub named: bool,
    pub bytes: Range<usize>,
    pub parts: Vec<Draft>,
}

impl Draft {
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        source.get(self.bytes.clone()).unwrap_or_default()
    }

    pub fn is_child(&self) -> bool {
        self.named && !self.kind.ends_with("comment")
    }

    /// The place of its first part of this kind.
    pub fn find(&self, kind: &str) -> Option<usize> {
        self.parts.iter().position(|it| it.kind == kind)
    }

    pub fn find_field(&self, field: &str) -> Option<usize> {
        self.parts.iter().position(|it| it.field == field)
    }

    /// Gives a field to a child, which is chosen as in [`Shape::fields`].
    pub fn assign(&mut self, field: &'static str, child: &str) {
        let all = 0..self.parts.len();
        let is_child = |at: &usize| self.parts[*at].is_child();
        let chosen: Vec<_> = match child.split_at(1) {
            _ if child == "first" => all.filter(is_child).take(1).collect(),
            _ if child == "last" => all.rev().filter(is_child).take(1).collect(),
            (".", old) => all.filter(|&at| self.parts[at].field == old).collect(),
            (">", token) => {
                let after = self.find(token).unwrap_or(all.end)..all.end;
                after.filter(is_child).take(1).collect()
            }
            ("<", token) => {
                (0..self.find(token).unwrap_or(0)).rev().filter(is_child).take(1).collect()
            }
            _ => all
                .filter(|&at| self.parts[at].kind == child && self.parts[at].field.is_empty())
                .collect(),
        };
        for at in chosen {
            self.parts[at].field = field;
        }
    }

    /// Puts a new node around some of its parts, or between two.
    pub fn wrap(&mut self, places: Range<usize>, kind: &'static str, field: &'static str) {
        let start = self.parts.get(places.start).map_or(self.bytes.end, |it| it.bytes.start);
        let parts: Vec<_> = self.parts.drain(places.clone()).collect();
        let bytes = start..parts.last().map_or(start, |it| it.bytes.end);
        self.parts.insert(places.start, Self { kind, field, named: true, bytes, parts });
    }

    /// Puts a part's own parts in its place. The first child among them inherits its field.
    pub fn dissolve(&mut self, at: usize) {
        let mut part = self.parts.remove(at);
        if part.find_field(part.field).is_none()
            && let Some(heir) = part.parts.iter_mut().find(|it| it.is_child())
            && heir.field.is_empty()
        {
            heir.field = part.field;
        }
        self.parts.splice(at..at, part.parts);
    }

    /// Makes one `parameter` of all that stands between two commas.
    pub fn gather_parameters(&mut self) {
        let mut end = self.parts.len();
        for at in (0..end).rev() {
            if !matches!(self.parts[at].kind, "(" | "," | ")") {
                continue;
            }
            if end > at + 2 {
                self.wrap(at + 1..end, "parameter", "");
                if let Some(inner) = self.parts[at + 1].find("parameter") {
                    self.parts[at + 1].dissolve(inner);
                }
            }
            end = at;
        }
    }

    /// Some grammars give a call its `object` and `property` as parts of its own.
    pub fn gather_callee(&mut self) {
        let Some(name) = self.find_field("property") else { return };
        if self.find_field("object").is_some() {
            self.wrap(0..name + 1, "member_expression", "function");
        } else {
            self.parts[name].field = "function";
        }
    }

    fn unwrap_argument(&mut self) {
        if self.parts.len() == 1 {
            *self = Self { field: self.field, ..self.parts.remove(0) };
        } else if self.parts.iter().any(|it| matches!(it.kind, "=>" | ":" | "=")) {
            let is_pair = self.find("=>").is_some();
            self.kind = if is_pair { "pair" } else { "keyword_argument" };
            self.assign(if is_pair { "key" } else { "name" }, "first");
            self.assign("value", "last");
        }
    }

    fn lay_out(
        self,
        slots: &mut Vec<Slot>,
        parent: Option<usize>,
        depth: usize,
        line_ends: &[usize],
    ) -> Option<()> {
        if depth >= MAX_DEPTH {
            return None;
        }
        let index = slots.len();
        slots.push(Slot {
            kind: self.kind,
            field: self.field,
            named: self.named,
            has_fields: self.parts.iter().any(|it| !it.field.is_empty()),
            line: line_ends.partition_point(|&end| end < self.bytes.start) + 1,
            bytes: self.bytes,
            parent,
            end: index + 1,
        });
        for part in self.parts {
            part.lay_out(slots, Some(index), depth + 1, line_ends)?;
        }
        slots[index].end = slots.len();
        Some(())
    }
}
