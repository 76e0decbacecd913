//! What tox, nox and the scripts of Python's project managers say about the tests.

mod nox;
mod scripts;
mod tox;

use crate::languages::checks::Project;
use crate::languages::declared::Declared;

pub fn lines(project: &Project) -> Vec<Declared> {
    [tox::lines(project), nox::lines(project), scripts::lines(project)].concat()
}
