//! The commands and variables of nox's test sessions, as far as its source spells them out.

use std::path::Path;

use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::checks::Project;
use crate::languages::declared::{Declared, UNKNOWN, exports, is_named_by_ci};
use crate::languages::python::syntax::GRAMMAR;
use crate::languages::syntax::{Node, Syntax};

const FILE: &str = "noxfile.py";
const TEST_SESSIONS: Words = Words("test tests pytest unit unit_tests run_tests");

pub fn lines(project: &Project) -> Vec<Declared> {
    let parsed = project.read(FILE).and_then(|text| Syntax::parse(&GRAMMAR, Path::new(FILE), text));
    let Some(source) = parsed else { return Vec::new() };
    let functions = source.root().descendants().filter(|it| it.kind() == "function_definition");
    let mut sessions: Vec<_> = functions.map(|it| (it.text_of("name"), it)).collect();
    let rank = |name: &str| TEST_SESSIONS.iter().position(|it| it == name);
    sessions.retain(|(name, _)| rank(name).is_some() || is_named_by_ci(project, name));
    sessions.sort_by_key(|(name, _)| rank(name).unwrap_or(usize::MAX));
    let declare = |(name, session): (&str, Node)| Declared {
        job: name.into(),
        ..Declared::new(project, FILE, &[], &script(session))
    };
    sessions.into_iter().map(declare).collect()
}

fn script(session: Node) -> String {
    let mut lines = Vec::new();
    for node in session.descendants() {
        if node.kind() == "call" && node.text_of("function").ends_with(".run") {
            lines.push(command(node, session));
        } else if node.kind() == "assignment"
            && let Some(target) =
                node.field("left").filter(|it| it.text_of("value").ends_with(".env"))
            && !node.ancestors().any(|it| it.kind() == "if_statement")
        {
            let variable = (literal(target.field("subscript")), literal(node.field("right")));
            lines.push(exports(&[variable]));
        }
    }
    lines.join("\n")
}

fn command(call: Node, session: Node) -> String {
    let (mut variables, mut words) = (Vec::new(), Vec::new());
    for argument in call.children_of("arguments") {
        if argument.kind() != "keyword_argument" {
            words.push(shell_word(&literal(Some(argument))));
        } else if argument.text_of("name") == "env" {
            let pairs = argument.field("value").map(|it| value_of(it, session)).into_iter();
            for pair in pairs.flat_map(Node::children).filter(|it| it.kind() == "pair") {
                variables.push((literal(pair.field("key")), literal(pair.field("value"))));
            }
        }
    }
    format!("({}{} )", exports(&variables), words.join(" "))
}

/// For a name, what the session first assigns to it.
fn value_of<'a>(node: Node<'a>, session: Node<'a>) -> Node<'a> {
    let mut assignments = session.descendants().filter(|it| it.kind() == "assignment");
    let assignment = assignments.find(|it| it.text_of("left") == node.text());
    assignment.and_then(|it| it.field("right")).unwrap_or(node)
}

fn literal(node: Option<Node>) -> String {
    match node {
        Some(node) if node.kind() == "string" && !node.has("interpolation") => {
            node.child("string_content").map_or("", Node::text).to_owned()
        }
        _ => UNKNOWN.into(),
    }
}
