//! The parts of a change that can be taken out, in the order in which they are tried.

use std::collections::HashSet;

use crate::code::{self, Alteration, Role};
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;
use crate::verify::diff::Diff;

/// Time is short, so a function that the changed tests name comes after the likelier survivors.
pub fn of(diff: &Diff) -> Vec<Alteration> {
    let edits_of =
        |path: &_| diff.repo.replacements(diff.base.id, diff.head.id, path).unwrap_or_default();
    let mut all = code::alterations(&diff.change(), &edits_of);
    let tests: Vec<_> = diff.in_role(Role::Test).filter_map(|path| diff.head.read(path)).collect();
    let named: HashSet<_> = tests.iter().flat_map(|text| identifiers(text)).collect();
    all.sort_by_key(|it| (it.kind, it.function.as_deref().is_some_and(|it| named.contains(it))));
    all
}
