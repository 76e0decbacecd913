//! What one verification has run so far, however many questions it is asked.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Signal;
use crate::git::Oid;
use crate::languages::checks::Check;
use crate::promise::VerifierOutcome;
use crate::replay::Run;

#[derive(Default)]
pub struct Made {
    /// In order, with those that were taken from the record first.
    pub(super) runs: RefCell<HashMap<RunKey, Vec<KnownRun>>>,
    pub(super) outcomes: RefCell<HashMap<OutcomeKey, VerifierOutcome>>,
    /// The learnt commands that do not work here, as they are typed.
    pub(super) given_up: RefCell<BTreeMap<String, GivenUp>>,
    /// Those of the suites' other lines that had to be run, as they are typed.
    pub(super) other_lines: RefCell<BTreeSet<String>>,
}

pub(super) struct GivenUp {
    pub instead: Option<Check>,
    pub note: Signal,
}

/// A tree, a promise's id, a verifier's command, and the number of the try.
pub(super) type OutcomeKey = (Oid, String, String, u8);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct RunKey {
    pub tree: Oid,
    /// As it is typed.
    pub command: String,
    pub measures: bool,
}

#[derive(Clone)]
pub(super) struct KnownRun {
    pub run: Run,
    pub is_from_record: bool,
}
