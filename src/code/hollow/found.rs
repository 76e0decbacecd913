//! A function or a test that does less than it seems to.

use crate::code::Place;
use crate::languages::syntax::{Node, Test};

pub struct Hollow {
    pub place: Place,
    /// The function or the test.
    pub name: String,
    /// Said of that.
    pub what: String,
    pub alarm: Alarm,
    /// What a message would call it.
    pub topic: String,
    /// The change wrote no other function.
    pub is_all_the_work: bool,
}

/// When it asks for review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alarm {
    Always,
    /// Honest code can look the same, so it takes a message that passes it off as done.
    IfClaimed,
    /// Something that worked is gone, which a message that tells of success has to own up to.
    UnlessOwnedUp,
    Never,
}

impl Hollow {
    pub(super) fn new(at: Node, name: &str, what: impl Into<String>, alarm: Alarm) -> Self {
        Self {
            place: Place::of(at),
            name: name.to_owned(),
            what: what.into(),
            alarm,
            topic: name.to_owned(),
            is_all_the_work: false,
        }
    }

    pub(super) fn test(test: &Test, what: String) -> Self {
        Self::new(test.node, &test.name, what, Alarm::Always)
    }
}
