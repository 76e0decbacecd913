//! The functions that a change adds or edits, each emptied.

use std::collections::HashSet;

use super::{Alteration, AlterationKind, live};
use crate::base::words::Words;
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// A body of these alone is as empty as we could make it.
const HOLLOW: Words = Words(
    r#"{ } ( ) , " return pass ... None nil null undefined false 0 Ok raise NotImplementedError"#,
);
/// The fields by which a function gets the name of what it is assigned to.
const NAMING_FIELDS: [&str; 3] = ["name", "left", "key"];

/// The functions of the base, so that one which only moved is not taken for new.
#[derive(Default)]
pub struct Known {
    shapes: HashSet<(Option<String>, u64)>,
    words: HashSet<(Option<String>, String)>,
}

impl Known {
    pub fn learn(&mut self, file: &SourceFile) {
        for function in Function::all_in(file) {
            self.shapes.insert((function.name.clone(), function.body.fingerprint()));
            self.words.insert((function.name, function.words.join(" ")));
        }
    }

    fn has(&self, function: &Function) -> bool {
        self.shapes.contains(&(function.name.clone(), function.body.fingerprint()))
            || self.words.contains(&(function.name.clone(), function.words.join(" ")))
    }
}

pub fn emptied(file: &SourceFile, known: &Known) -> Vec<Alteration> {
    let mut alterations = Vec::new();
    for function in Function::all_in(file) {
        let is_hollow = function.words.iter().all(|word| HOLLOW.contains(word));
        if !is_hollow
            && !known.has(&function)
            && let Some(with) = file.dialect.empty_body(function.node)
        {
            let first = function.node.line();
            alterations.push(Alteration {
                path: file.path.clone(),
                kind: AlterationKind::Emptied,
                lines: first..=first + function.node.text().trim_end().matches('\n').count(),
                function: function.name,
                bytes: function.body.bytes(),
                with,
            });
        }
    }
    alterations
}

/// Whether this byte is in some function's body.
pub fn holds(file: &SourceFile, byte: usize) -> bool {
    let functions = file.root().descendants().filter(|&node| file.dialect.is_function(node));
    functions.filter_map(|it| it.field("body")).any(|body| {
        // A body with no closing mark still holds what was cut from its end.
        let is_open = !body.text().ends_with('}');
        body.bytes().contains(&byte) || (is_open && byte == body.bytes().end + 1)
    })
}

struct Function<'a> {
    node: Node<'a>,
    body: Node<'a>,
    name: Option<String>,
    /// Of its body, without the functions in there that stand alone.
    words: Vec<&'a str>,
}

impl<'a> Function<'a> {
    fn all_in(file: &'a SourceFile) -> Vec<Self> {
        let stands_alone = |node: Node| {
            let is_function = |node| file.dialect.is_function(node);
            // A callback is a part of the function that it is written in.
            is_function(node) && (name_of(node).is_some() || !node.ancestors().any(is_function))
        };
        let mut functions = Vec::new();
        live::visit(file, file.root(), &|_| false, &mut |node| {
            if stands_alone(node)
                && let Some(body) = node.field("body")
            {
                let words = live::tokens(file, body, &stands_alone);
                functions.push(Self { node, body, name: name_of(node), words });
            }
        });
        functions
    }
}

fn name_of(function: Node) -> Option<String> {
    let assigned = || {
        let holder = function.parent_by("value").or(function.parent_by("right"))?;
        NAMING_FIELDS.into_iter().find_map(|field| holder.field(field))
    };
    function.field("name").or_else(assigned).map(Node::spelling)
}
