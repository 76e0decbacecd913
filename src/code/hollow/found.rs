//! A function or a test that does less than it seems to.

use crate::code::Place;
use crate::languages::syntax::Test;

pub struct Hollow {
    pub place: Place,
    /// The function or the test.
    pub name: String,
    /// Said of that.
    pub what: String,
    /// Otherwise honest code often looks the same.
    pub is_sure: bool,
}

impl Hollow {
    pub(super) fn test(test: &Test, what: String) -> Self {
        Self { place: Place::of(test.node), name: test.name.clone(), what, is_sure: true }
    }
}
