//! Whether git leaves a loosely worded report no innocent reading.

use std::path::Path;

use super::work::Work;
use super::{docs, names, wording};
use crate::base::error::Result;
use crate::code::Role;
use crate::verify::claims::{Claim, ClaimKind};
use crate::verify::judge::extent;

/// Of a claim that would be false if its words were firm.
pub fn is_total(claim: &Claim, work: &Work) -> Result<bool> {
    // Where no code was written, the new thing may be another project's, or only planned.
    let has_code = work.edits.iter().any(|edit| matches!(edit.role, Role::Source | Role::Test));
    Ok(match (claim.kind, claim.subject.as_deref()) {
        (ClaimKind::DocsUpdated, _) => !work.edits.iter().any(|edit| docs::is_page(edit)),
        _ if !has_code => false,
        (ClaimKind::FileChanged, Some(path)) => {
            !work.repo.files(work.tree)?.iter().any(|file| extent::names(path, &file.path))
        }
        (ClaimKind::NameChanged, Some(name)) => is_nowhere(wording::last_part(name), work)?,
        _ => false,
    })
}

/// In any spelling, before the work or after it.
fn is_nowhere(name: &str, work: &Work) -> Result<bool> {
    // A library may put a prefix before the name of a variable.
    let is_variable = !name.contains(char::is_lowercase);
    let stem = name.split_once('_').filter(|(_, rest)| is_variable && rest.contains('_'));
    let key = names::folded(stem.map_or(name, |(_, rest)| rest));
    let is_spelled = work.with_texts().any(|(edit, texts)| {
        edit.role != Role::Docs
            && [&texts.old, &texts.new].iter().any(|it| names::folded(it).contains(&key))
    });
    let is_untouched = |path: &Path| !work.touches(path);
    let places = work.repo.find_word(work.tree, name)?;
    Ok(!is_spelled && !places.iter().any(|(path, _)| is_untouched(path)))
}
