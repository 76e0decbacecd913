//! What a change did to code, tests and manifests, found by reading two trees and running nothing.
//! What differs from one language to another is asked of `languages`.

mod alterations;
mod api;
mod change;
mod definitions;
mod hollow;
mod imports;
pub mod manifest;
mod old_tests;
mod packages;
mod role;
mod shapes;
mod source_file;
mod special_cases;
mod steps;
mod subject;
mod suite;
mod symbols;
mod test_parts;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod uses;

pub use alterations::{Alteration, AlterationKind, alterations};
pub use api::{api_breaks, unread_sources};
pub use change::{Change, Place};
pub use definitions::{Definition, changed_definitions, definitions, without_comments};
pub use hollow::{Alarm, Hollow, hollow_bodies, hollow_tests, swallowed_errors};
pub use imports::{imported_by, imports_tell_all};
pub use old_tests::{adapt_old_test, renames};
pub use packages::packages_imported;
pub use role::{Role, is_role_in_doubt, role};
pub use shapes::{Edited, words};
pub use source_file::{is_malformed, is_parsed};
pub use special_cases::{Certainty, SpecialCase, special_cases};
pub use steps::keeps_every_step;
pub use subject::{Part, only_inspects, part_of};
pub use suite::{
    Assertions, TestChange, TestChangeKind, Weakness, added_rows, emptied_helpers, test_changes,
    tests_in, tests_of, text_of_test,
};
pub use symbols::{Symbol, changed_symbols, only_comments_changed};
pub use test_parts::{is_module_for_tests, needs_declaration, test_settings, with_test_parts};
pub use uses::{Use, uses, uses_of};
