//! The definition whose uses are looked for.

use std::path::Path;

use super::index::Indexed;
use crate::code::source_file::{SourceFile, dialect_of};
use crate::code::symbols::Symbol;
use crate::languages::syntax::Binding;

#[derive(PartialEq)]
pub struct Sought<'a> {
    pub name: &'a str,
    /// The type that it is a member of.
    pub owner: Option<&'a str>,
    /// The file that defines it, or did.
    pub home: Option<&'a Path>,
}

impl<'a> Sought<'a> {
    pub fn of(symbol: &'a Symbol) -> Self {
        let path = symbol.place.path.as_path();
        let name = symbol.name.as_str();
        let constructor = dialect_of(path).and_then(|dialect| dialect.constructor());
        match symbol.owner.as_deref() {
            Some(class) if constructor == Some(name) => {
                Self { name: class, owner: None, home: Some(path) }
            }
            owner => Self { name, owner, home: Some(path) },
        }
    }

    pub(super) fn is(&self, source: &Indexed, definition: &Binding) -> bool {
        self.lives_in(source.file) && source.outline.owner(definition) == self.owner
    }

    pub(super) fn lives_in(&self, file: &SourceFile) -> bool {
        self.home
            .is_some_and(|home| file.dialect.module_of(home) == file.dialect.module_of(&file.path))
    }
}
