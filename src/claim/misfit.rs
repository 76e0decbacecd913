//! Tells a test that calls code by a name or shape it no longer has from one that gets a wrong
//! result.

use super::diff::Diff;
use super::names::identifiers;

/// The test never got as far as running.
const DOES_NOT_LOAD: &[&str] = &[
    "ImportError",
    "ModuleNotFoundError",
    "does not have the attribute",
    "does not provide an export",
    "Cannot find module",
    "could not compile",
    "build failed",
    "undefined: ",
];
/// A bug in the code says these just as well as a rename does.
const LACKS_A_NAME: &[&str] =
    &["NameError", "has no attribute", "is not a function", "is not a constructor"];
const BUILT_IN_TYPES: &str = "NoneType bool bytes dict float int list set str tuple";

pub(super) fn is_about_names(output: &str, diff: &Diff) -> bool {
    let is_built_in =
        |line: &str| BUILT_IN_TYPES.split(' ').any(|it| line.contains(&format!("'{it}' object")));
    let mut lacking = output.lines().filter(|line| shows(line, LACKS_A_NAME) && !is_built_in(line));
    does_not_load(output) || lacking.any(|line| identifiers(line).any(|name| diff.drops(name)))
}

pub(super) fn may_be_about_names(output: &str) -> bool {
    does_not_load(output) || shows(output, LACKS_A_NAME)
}

pub(super) fn does_not_load(output: &str) -> bool {
    shows(output, DOES_NOT_LOAD)
}

fn shows(output: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| output.contains(sign))
}
