//! How a language chooses between answers, gives up, drops an error and switches a test off.

use super::frameworks::Test;
use super::tree::Node;
use crate::base::words::Words;

pub trait Idioms {
    fn vocabulary(&self) -> &'static Vocabulary;

    /// The way in which this very node keeps every error from its caller, if it does.
    fn guard<'a>(&self, node: Node<'a>) -> Option<Guard<'a>>;

    /// What keeps a test from running or from counting, whatever the machine.
    fn standing_skip<'a>(&self, test: &Test<'a>) -> Option<Node<'a>>;
}

pub struct Vocabulary {
    /// The kind of each branch or entry, and the field by which it is chosen.
    pub choosers: &'static [(&'static str, &'static str)],
    /// Kinds of node that hold statements.
    pub blocks: &'static [&'static str],
    /// Kinds of node that list values, besides `NodeKinds::wrappers`.
    pub lists: &'static [&'static str],
    /// Kinds of literal that are text, besides `NodeKinds::strings`.
    pub texts: &'static [&'static str],
    /// Kinds of node that make a text more than a literal.
    pub interpolations: &'static [&'static str],
    /// Names that leave a constant a constant.
    pub constructors: Words,
    /// Words by which a statement ends in an error.
    pub failures: Words,
    /// A statement holds one of these if it passes an error on. Empty where errors travel alone.
    pub error_passing: Words,
    /// What shows of the test runner in a process: its name, its flags and its globals.
    pub runner_traces: Words,
    /// Names that give the call stack.
    pub call_stack: Words,
    /// Calls that replace what their arguments name.
    pub replacers: Words,
    /// Calls that say what the mock before them answers.
    pub mock_answers: Words,
}

pub struct Guard<'a> {
    /// The code whose errors it takes.
    pub guarded: Node<'a>,
    /// What is done about them, if anything.
    pub handler: Option<Node<'a>>,
}
