//! Where the runner alone would not meet all of a change.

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

/// `make test` before the runner's check, if it first makes source that git does not hold. The runner
/// alone would test the last copy.
pub(super) fn behind_make(mut check: Check, project: &Project) -> Check {
    let Some(mut make) = generating_target(project) else { return check };
    let further = std::mem::take(&mut check.fallbacks);
    make.fallbacks.push(Fallback { check, kind: FallbackKind::Plainer });
    make.fallbacks.extend(further.into_iter().filter(|it| it.kind == FallbackKind::Plainer));
    make
}

fn generating_target(project: &Project) -> Option<Check> {
    let target = project.make_target(Purpose::Test)?;
    let (file, text) = MAKEFILES.iter().find_map(|name| Some((name, project.read(name)?)))?;
    let rules = text.lines().filter_map(|line| line.strip_prefix(target)?.strip_prefix(':'));
    let is_made = |word: &str| languages::of_file(Path::new(word)).is_some() && !project.has(word);
    let is_ignored = |word: &str| project.ignored.contains(&project.folder.join(word));
    let needed: Vec<_> = rules.flat_map(str::split_whitespace).collect();
    let generates = needed.iter().any(|word| is_made(word) && !word.contains('$'))
        || needed
            .iter()
            .flat_map(|goal| recipe(&text, goal))
            .any(|it| is_made(it) && is_ignored(it));
    let mut check = Check::plain(Purpose::Test, project.folder, format!("make {target}"));
    check.origin = Origin::Declared(project.folder.join(file));
    generates.then_some(check)
}

/// The words of a goal's commands.
fn recipe<'a>(makefile: &'a str, goal: &str) -> Vec<&'a str> {
    let heading = format!("{goal}:");
    let lines = makefile.lines().skip_while(|line| !line.starts_with(&heading)).skip(1);
    lines.take_while(|line| line.starts_with('\t')).flat_map(str::split_whitespace).collect()
}
