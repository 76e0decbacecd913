//! What keeps a test from running or from counting.

use super::blocks::Block;
use super::nodes::{annotations, classes_around, is_own_class, is_string, receiver};
use super::suites::Frameworks;
use crate::base::words::Words;
use crate::languages::syntax::{Node, callee, spell};
use crate::shell::wildcard::Patterns;

/// Methods and blocks that run before each test beside them.
const SET_UPS: Words = Words("setUp setup SetUp setUpBeforeClass before beforeEach");

pub struct Skips {
    /// Annotations, keywords and calls that skip. A call on another class is given as `Class.call`.
    pub always: Patterns,
    /// Those that skip on a condition.
    pub sometimes: Patterns,
    /// What skips if it stands among the arguments of an annotation or a block, without spaces.
    pub options: Words,
    /// What skips at the start of a title.
    pub prefix: Option<&'static str>,
    /// Keywords and calls by which a block keeps all others from running.
    pub focus: Words,
    /// Whether a test is left out in some other way.
    pub is_left_out: fn(Node) -> bool,
}

pub struct Skip<'a> {
    pub marker: Node<'a>,
    /// It holds on every machine.
    pub is_standing: bool,
}

impl Skips {
    pub const NONE: Self = Self {
        always: Patterns(""),
        sometimes: Patterns(""),
        options: Words(""),
        prefix: None,
        focus: Words(""),
        is_left_out: |_| false,
    };

    pub fn plain_title<'a>(&self, title: &'a str) -> &'a str {
        self.prefix.and_then(|it| title.strip_prefix(it)).unwrap_or(title)
    }

    fn by_name<'a>(&self, name: &str, marker: Node<'a>) -> Option<Skip<'a>> {
        let is_standing = self.always.matches(name);
        (is_standing || self.sometimes.matches(name)).then_some(Skip { marker, is_standing })
    }

    /// An argument that is no reason may be a condition.
    fn by_call<'a>(&self, name: &str, call: Node<'a>) -> Option<Skip<'a>> {
        let is_standing = self.by_name(name, call)?.is_standing;
        Some(Skip {
            marker: call,
            is_standing: is_standing && call.children_of("arguments").all(is_string),
        })
    }

    fn by_option<'a>(&self, holder: Node<'a>, title: Option<Node>) -> Option<Skip<'a>> {
        let marker = holder.child("arguments")?;
        let tokens = marker.tokens().filter(|&token| !title.is_some_and(|it| it.contains(token)));
        let text = spell(tokens.take_while(|it| it.kind() != "{").map(Node::text));
        let (option, value) =
            self.options.iter().find_map(|it| Some((it, text.split_once(it)?.1)))?;
        let is_standing = !option.ends_with(['=', ':', '('])
            || value.starts_with(['"', ')'])
            || value.starts_with("true");
        (!value.starts_with("false")).then_some(Skip { marker, is_standing })
    }

    fn of_block<'a>(&self, block: Block<'a>) -> Vec<Skip<'a>> {
        let title = block.literal().or(block.opening.field("arguments")).unwrap_or(block.node);
        let mut skips = Vec::from_iter(self.by_name(block.keyword, title));
        skips.extend(self.by_option(block.opening, block.literal()));
        for call in block.modifiers() {
            skips.extend(self.by_call(callee(call), call).or_else(|| self.by_option(call, None)));
        }
        let mut names =
            block.opening.children_of("arguments").map(Node::text).chain([block.title()]);
        if names.any(|it| self.plain_title(it) != it) {
            skips.push(Skip { marker: title, is_standing: true });
        }
        skips
    }

    /// By this very node, as a statement in a test.
    pub(super) fn of_statement<'a>(&self, node: Node<'a>) -> Option<Skip<'a>> {
        match node.kind() {
            "call_expression" => match receiver(node).filter(|&it| !is_own_class(it)) {
                Some(class) if !class.is_identifier() => None,
                Some(class) => self.by_call(&format!("{}.{}", class.text(), callee(node)), node),
                None => self.by_call(callee(node), node),
            },
            // A call may need no brackets.
            "identifier" if matches!(node.position(), ("block", _) | (_, "consequence")) => {
                self.by_name(node.text(), node)
            }
            _ => None,
        }
    }

    fn in_body<'a>(&self, body: Node<'a>) -> impl Iterator<Item = Skip<'a>> {
        body.descendants().filter_map(move |node| {
            let skip = self.of_statement(node)?;
            let mut around = node.ancestors().take_while(|&it| it != body);
            let is_reached = around.all(|it| it.kind() == "expression_statement" || it.has("<<"));
            Some(Skip { is_standing: skip.is_standing && is_reached, ..skip })
        })
    }
}

impl Frameworks {
    /// `test` is a method or a block.
    pub(super) fn skips_of<'a>(&self, test: Node<'a>) -> Vec<Skip<'a>> {
        let rules = &self.skips;
        let mut skips = Vec::new();
        for (name, node) in classes_around(test).chain([test]).flat_map(annotations) {
            skips.extend(rules.by_name(name, node).or_else(|| rules.by_option(node, None)));
        }
        skips.extend(self.blocks_around(test).flat_map(|block| rules.of_block(block)));

        let own = test.field("body").or_else(|| self.block(test)?.body());
        let beside = test.ancestors().filter(|it| it.is(&["class_body", "block"]));
        let set_ups = beside.flat_map(Node::children).filter_map(body_of_set_up);
        skips.extend(own.into_iter().chain(set_ups).flat_map(|body| rules.in_body(body)));

        let is_never_met = |it: &Node| {
            matches!(it.text_of("condition").trim_matches(['(', ')']), "0" | "false")
                && !it.field("alternative").is_some_and(|other| other.contains(test))
        };
        let condition = test.ancestors().find(is_never_met).and_then(|it| it.field("condition"));
        skips.extend(condition.map(|marker| Skip { marker, is_standing: true }));
        if (rules.is_left_out)(test) {
            skips.push(Skip { marker: test, is_standing: false });
        }
        skips
    }
}

fn body_of_set_up(node: Node<'_>) -> Option<Node<'_>> {
    let (name, function) = match node.kind() {
        "function_definition" => (node.text_of("name"), node),
        "call_expression" => (callee(node), node.field("block")?),
        _ => return None,
    };
    if SET_UPS.contains(name) { function.field("body") } else { None }
}
