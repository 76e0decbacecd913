//! The words by which code says that it does not do its work.

use crate::base::words::Phrases;
use crate::code::shapes::words;

const POSTPONED: Phrases = Phrases(&[
    " todo ",
    " fixme ",
    " not yet ",
    " implemented yet ",
    " stub ",
    " stubbed ",
    " placeholder ",
    " implement me ",
    " implement this ",
    " implement later ",
    " to be implemented ",
    " coming soon ",
    " real implementation ",
    " full implementation ",
]);
const ABSENT: Phrases = Phrases(&[" not implemented ", " unimplemented "]);
const LEFT_TO_OTHERS: Phrases = Phrases(&[
    " subclass",
    " overrid",
    " abstract ",
    " support",
    " unsupported ",
    " platform",
    " must ",
    " windows ",
    " linux ",
    " wasm ",
]);

/// Words in lower case, each with a space on both sides.
pub(super) struct Remarks(String);

impl Remarks {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(format!(" {} ", Vec::from_iter(texts.into_iter().flat_map(words)).join(" ")))
    }

    /// The work is still to be done.
    pub fn postpone(&self) -> bool {
        POSTPONED.found_in(&self.0)
    }

    pub fn say_for_now(&self) -> bool {
        self.0.contains(" for now ")
    }

    /// It is not done, and perhaps never will be.
    pub fn say_absent(&self) -> bool {
        ABSENT.found_in(&self.0)
    }

    /// It is for another type or machine.
    pub fn leave_to_others(&self) -> bool {
        // That is only the name of an error, which is thrown for any reason.
        LEFT_TO_OTHERS.found_in(&self.0.replace(" unsupported operation ", " "))
    }
}
