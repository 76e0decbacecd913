//! What became of one claim.

use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::record::WITHHELD;
use crate::record::decision::FindingId;
use crate::verify::claims::Claim;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    Supported,
    Contradicted,
    Unknown,
    /// A deed that cannot be told, which leaves the status alone. It is also how a later version's
    /// new judgement reads.
    #[serde(other)]
    Unchecked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JudgedClaim {
    #[serde(flatten)]
    pub claim: Claim,
    #[serde(rename = "verdict")]
    pub judgement: Judgement,
    pub why: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<FindingId>,
    /// It is contradicted, and a person has accepted what contradicts it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
}

impl JudgedClaim {
    /// "tests pass".
    pub fn kind(&self) -> String {
        text::label(self.claim.kind).replace('_', " ")
    }

    /// A deed that is not false. A report only counts those, since a message has so many.
    pub fn is_routine(&self) -> bool {
        self.claim.kind.is_deed() && self.judgement != Judgement::Contradicted
    }

    pub fn summary(&self) -> String {
        let judgement = text::label(self.judgement);
        match self.claim.text.as_str() {
            WITHHELD if self.why.contains(WITHHELD) => {
                format!("a claim ({}) is {judgement}", self.kind())
            }
            // The files that it named are withheld too, so none can be told from the others.
            WITHHELD => {
                let why = self.why.replace("it also changes", "it changes");
                format!("a claim ({}) is {judgement}: {why}", self.kind())
            }
            text => format!("\"{text}\" is {judgement}: {}", self.why),
        }
    }
}
