//! Work that has the look of being done: a stub, an error that is swallowed, and a test that is
//! switched off or checks its own mock.

mod bodies;
mod errors;
mod found;
mod gaps;
mod mocks;
mod remarks;
mod skips;
#[cfg(test)]
mod tests;

pub use bodies::hollow_bodies;
pub use errors::swallowed_errors;
pub use found::{Alarm, Hollow};

use super::source_file::SourceFile;
use super::{Change, TestChange, TestChangeKind};

#[derive(Default)]
pub struct HollowTests {
    pub mocking_their_subject: Vec<Hollow>,
    pub born_skipped: Vec<Hollow>,
}

/// `tests` are those that the change touched, in the order of their places.
pub fn hollow_tests(change: &Change, tests: &[TestChange]) -> HollowTests {
    use TestChangeKind::{Added, Edited};
    let written: Vec<_> =
        tests.iter().filter(|it| matches!(it.kind, Added | Edited { .. })).collect();
    let mut found = HollowTests::default();
    for same_file in written.chunk_by(|a, b| a.place.path == b.place.path) {
        let Some(file) = SourceFile::read(change.head, &same_file[0].place.path) else { continue };
        for test in file.tests() {
            let Some(written) = same_file.iter().find(|it| it.name == test.name) else { continue };
            found.mocking_their_subject.extend(mocks::mocks_its_subject(change, &file, &test));
            if written.kind == Added {
                found.born_skipped.extend(skips::born_skipped(change, &file, &test));
            }
        }
    }
    found
}
