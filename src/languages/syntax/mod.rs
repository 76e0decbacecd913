//! Source code as a tree, and what a language tells us so that we can read one: its `Dialect`.

mod dialect;
mod frameworks;
mod idioms;
mod layout;
mod outline;
mod probing;
mod shape;
mod slots;
pub mod tables;
mod tree;

pub use dialect::{Dialect, Mention, NodeKinds};
pub use frameworks::{FailurePoint, Test, Testing, callee, operands};
pub use idioms::{Guard, Idioms, Vocabulary};
pub use layout::{Layout, module_by_stem};
pub use outline::{
    Binding, EVERYTHING, HIDDEN, Import, LOCAL, Meaning, Outline, Parameter, Passing, Signature,
    Type, Visibility, dotted,
};
pub use probing::{Probing, opening_with};
pub use shape::{Draft, Shape, UNPARSED};
pub use tree::{Grammar, MAX_BYTES, Node, Syntax, spell};
