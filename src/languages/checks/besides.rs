//! Where one command cannot meet all of a change, so that a second is run besides.

use std::path::Path;

use super::project::MAKEFILES;
use super::{Check, Fallback, FallbackKind, Origin, Project, Purpose};
use crate::languages::{self, Language};

/// Whether an option that brings in more tests, such as `--all-features`, may also take code out.
pub(super) fn may_turn_code_off(language: &Language, project: &Project) -> bool {
    let Some(sign) = language.tools.declared.unless_chosen else { return false };
    let mut sources = project.files().filter(|path| languages::of_file(path) == Some(language));
    sources.any(|path| project.read(path).is_some_and(|text| text.contains(sign)))
}

/// `make test`, if it first makes source that git ignores. The runner alone would test the last copy.
pub(super) fn after_generating(project: &Project) -> Option<Fallback> {
    let target = project.make_target(Purpose::Test)?;
    let (file, text) = MAKEFILES.iter().find_map(|name| Some((name, project.read(name)?)))?;
    let rules =
        text.lines().filter_map(|line| line.strip_prefix(target)?.trim_start().strip_prefix(':'));
    let mut needed = rules.flat_map(str::split_whitespace).map(Path::new);
    needed.find(|path| languages::of_file(path).is_some() && !project.has(path))?;
    let mut check = Check::plain(Purpose::Test, project.folder, format!("make {target}"));
    check.origin = Origin::Declared(project.folder.join(file));
    Some(Fallback { check, kind: FallbackKind::Besides })
}
