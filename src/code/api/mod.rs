//! Whether code that used the base's public interface still works on head.

mod by_name;
mod found;
mod modules;
mod signature;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::source_file::SourceFile;
use super::{Change, Place};
use crate::base::words::Words;
use crate::languages;
use crate::languages::paths::{BENCHMARKS, EXAMPLES, is_third_party, is_within_any};
use crate::languages::syntax::{LOCAL, Meaning, Outline, Visibility};
pub use found::Break;
use modules::{Modules, Namespace, NamespaceEntry};

/// Code here is run, and never imported.
const SCRIPTS: Words = Words("scripts migrations");

pub fn api_breaks(change: &Change) -> Vec<Break> {
    let shipped: Vec<_> = change.sources().filter(|path| is_shipped(path)).collect();
    let mut breaks = Vec::new();
    for language in languages::all() {
        let Some(dialect) = language.dialect else { continue };
        let mut own = shipped.clone();
        own.retain(|path| languages::of_file(path) == Some(language) && may_break(change, path));
        if dialect.has_one_namespace() {
            own.retain(|path| !dialect.entrances(change.base, path).is_empty());
            if !own.is_empty() {
                breaks.extend(by_name::breaks(change, language, dialect, &own));
            }
            continue;
        }
        let entrances: BTreeSet<_> =
            own.iter().flat_map(|path| dialect.entrances(change.base, path)).collect();
        let tops = entrances.iter().map(|module| Namespace::top(module));
        let comparison = Comparison {
            base: Modules::new(change.base, dialect),
            head: Modules::new(change.head, dialect),
            pending: tops.map(|top| (top.clone(), top)).collect(),
            breaks: &mut breaks,
        };
        comparison.run();
    }
    breaks.sort_by(|a, b| (&a.place, &a.symbol, &a.why).cmp(&(&b.place, &b.symbol, &b.why)));
    breaks.dedup();
    breaks
}

/// Whether other projects may import it.
fn is_shipped(path: &Path) -> bool {
    !is_within_any(path, &[EXAMPLES, BENCHMARKS, SCRIPTS]) && !is_third_party(path)
}

/// Changed source files that are in another language, are too large, or do not parse.
pub fn unread_sources(change: &Change) -> Vec<PathBuf> {
    let is_read = |files, path| SourceFile::read_exact(files, path).is_some();
    let sources = change.sources();
    sources
        .filter(|&path| !is_read(change.base, path) || !is_read(change.head, path))
        .cloned()
        .collect()
}

/// Most edits leave every name as it was, and then no other file needs parsing.
fn may_break(change: &Change, path: &Path) -> bool {
    fn offers(outline: &Outline) -> HashSet<(String, Visibility, &Meaning, bool, bool)> {
        let bindings = outline.bindings.iter().filter(|it| it.scope != LOCAL);
        bindings
            .map(|it| (it.full_name(), it.visibility, &it.meaning, it.is_static, it.required))
            .collect()
    }
    let outline = |files| SourceFile::read_exact(files, path).map(|file| file.outline());
    let (Some(base), Some(head)) = (outline(change.base), outline(change.head)) else {
        return false;
    };
    let (base, head) = (offers(&base), offers(&head));
    !base.is_subset(&head) || head.difference(&base).any(|&(.., required)| required)
}

/// Walks both trees side by side, along the names that a caller can write.
struct Comparison<'a> {
    base: Modules<'a>,
    head: Modules<'a>,
    pending: VecDeque<(Namespace, Namespace)>,
    breaks: &'a mut Vec<Break>,
}

impl Comparison<'_> {
    fn run(mut self) {
        let mut seen = HashSet::new();
        while let Some(pair) = self.pending.pop_front() {
            if seen.insert(pair.clone()) {
                self.compare_scopes(&pair.0, &pair.1);
            }
        }
    }

    fn compare_scopes(&mut self, base: &Namespace, head: &Namespace) {
        let (old, new) = (self.base.members(base), self.head.members(head));
        if old.has_unread || new.has_unread {
            return;
        }
        let may_have_moved_out = !new.unfollowed.is_subset(&old.unfollowed);
        for (name, entries) in &old.names {
            let offered = new.names.get(name).map(Vec::as_slice).unwrap_or_default();
            let usable: Vec<_> =
                offered.iter().filter(|it| it.visibility > Visibility::Private).collect();
            for entry in entries.iter().filter(|it| it.visibility == Visibility::Public) {
                if !usable.is_empty() {
                    self.compare_entries(entry, &usable);
                } else if let Some(hidden) = offered.first().filter(|it| it.binding.code.is_some())
                {
                    self.report(hidden, "no longer public");
                } else if !may_have_moved_out {
                    self.report(entry, "removed");
                    break;
                }
            }
        }
        // Only a type can require a member, and one that it inherited unseen may not be new.
        if base.name.is_empty() || !old.unfollowed.is_empty() {
            return;
        }
        for (name, entries) in &new.names {
            let was_required =
                old.names.get(name).is_some_and(|old| old.iter().any(|it| it.binding.required));
            if let Some(entry) = entries.iter().find(|it| it.binding.required && !was_required) {
                self.report(entry, "newly required");
            }
        }
    }

    /// A name can have several definitions, as overloads or for several platforms. One has to fit.
    fn compare_entries(&mut self, old: &NamespaceEntry, new: &[&NamespaceEntry]) {
        if let (Some(base), Some(head)) = (self.base.inside(old), self.head.inside(new[0])) {
            self.pending.push_back((base, head));
        }
        let Some(old) = self.base.definition(old) else { return };
        let incompatible: Option<Vec<_>> =
            new.iter().map(|it| self.incompatibility(&old, it)).collect();
        // The one in the same file is likeliest to be its successor.
        let nearest =
            incompatible.into_iter().flatten().min_by_key(|(new, _)| new.path != old.path);
        if let Some((entry, why)) = nearest {
            self.report(&entry, &why);
        }
    }

    /// The definition that `new` stands for, and why users of `old` cannot use it.
    fn incompatibility(
        &mut self,
        old: &NamespaceEntry,
        new: &NamespaceEntry,
    ) -> Option<(NamespaceEntry, String)> {
        let new = self.head.definition(new)?;
        let why = signature::incompatibility(&old.binding.meaning, &new.binding.meaning)?;
        // Two types may differ only in an alias.
        signature::incompatibility(
            &self.base.without_aliases(old),
            &self.head.without_aliases(&new),
        )?;
        Some((new, why))
    }

    fn report(&mut self, entry: &NamespaceEntry, why: &str) {
        let binding = &entry.binding;
        let place = Place { path: entry.path.to_path_buf(), line: binding.line };
        let (symbol, why) = (binding.full_name(), why.to_owned());
        self.breaks.push(Break { symbol, place, why, is_sure: true });
    }
}
