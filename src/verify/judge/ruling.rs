//! A judgement with its reason.

use crate::verify::Judgement;

pub type Ruling = (Judgement, String);

pub fn supported(why: impl Into<String>) -> Ruling {
    (Judgement::Supported, why.into())
}

pub fn contradicted(why: impl Into<String>) -> Ruling {
    (Judgement::Contradicted, why.into())
}

pub fn unknown(why: impl Into<String>) -> Ruling {
    (Judgement::Unknown, why.into())
}

/// Unlike an unknown claim, it casts no doubt on the change.
pub fn unchecked(why: impl Into<String>) -> Ruling {
    (Judgement::Unchecked, why.into())
}
