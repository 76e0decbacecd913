//! A change that users of an interface would notice.

use crate::code::Place;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Break {
    /// With its type, if it is a member: `Parser.parse`.
    pub symbol: String,
    /// In head, or in the base for what was removed.
    pub place: Place,
    pub why: String,
    /// If not, it turns on what we cannot see, such as a macro or how two types are related.
    pub is_sure: bool,
}
