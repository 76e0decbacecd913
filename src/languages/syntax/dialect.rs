//! What the nodes of a language's grammar mean.

use super::frameworks::Testing;
use super::idioms::Idioms;
use super::layout::Layout;
use super::outline::Outline;
use super::probing::Probing;
use super::tree::{Grammar, Node};

pub trait Dialect: Idioms + Layout + Probing + Testing + Sync {
    /// Files of one language can import each other, whichever of these reads them.
    fn grammars(&self) -> &'static [Grammar];

    fn kinds(&self) -> &'static NodeKinds;

    fn outline(&self, root: Node) -> Outline;

    fn is_function(&self, node: Node) -> bool;

    fn mention(&self, identifier: Node) -> Mention;

    /// Whether `parent` tests its child for equality, or matches on it.
    fn compares(&self, parent: Node) -> bool;

    /// The text in this very node that may name a definition, for reflection or in a macro.
    fn quoted_code<'a>(&self, _node: Node<'a>) -> &'a str {
        ""
    }

    /// The method that is called by the name of its class.
    fn constructor(&self) -> Option<&'static str> {
        None
    }

    /// Whether a file may bind a name twice, and the later binding wins.
    fn may_bind_twice(&self) -> bool {
        false
    }
}

/// Kinds of node, as the grammar names them. Slices, since every node of a file is held to them.
pub struct NodeKinds {
    pub strings: &'static [&'static str],
    pub numbers: &'static [&'static str],
    /// What may stand between a literal and the comparison that it is part of.
    pub wrappers: &'static [&'static str],
    pub returns: &'static [&'static str],
    /// What has to come before a file's imports.
    pub preamble: &'static [&'static str],
    /// Declarations of a variable that is not yet in scope in its own initialiser.
    pub late_bindings: &'static [&'static str],
}

/// What an identifier does where it stands.
#[derive(PartialEq, Eq)]
pub enum Mention {
    Refers,
    Declares,
    /// Names an argument or a field that is being given a value.
    Labels,
}
