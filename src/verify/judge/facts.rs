//! All that has been found out, for the claims to be judged on.

use std::collections::BTreeMap;

use super::deeds::Deeds;
use crate::base::env::Env;
use crate::languages::checks::Purpose;
use crate::verify::ci::Ci;
use crate::verify::claims::Claim;
use crate::verify::diff::Diff;
use crate::verify::runs::CheckResult;
use crate::verify::tampering::Comparison;

pub struct Facts<'a> {
    pub env: &'a Env,
    pub claims: &'a [Claim],
    /// `None` if there is no base.
    pub diff: Option<&'a Diff<'a>>,
    pub results: &'a BTreeMap<Purpose, Vec<CheckResult>>,
    /// Languages whose tests were not run.
    pub left_out: &'a [&'a str],
    /// Only if it is about this very tree.
    pub ci: Option<&'a Ci>,
    pub comparison: &'a Comparison,
    /// `None` if none is claimed.
    pub deeds: Option<&'a Deeds<'a>>,
}

impl Facts<'_> {
    pub fn results_for(&self, purpose: Purpose) -> &[CheckResult] {
        self.results.get(&purpose).map(Vec::as_slice).unwrap_or_default()
    }
}
