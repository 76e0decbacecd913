//! Compares interfaces where a name means the same whichever file defines it. Whatever moves lands
//! in a file that changed, so other files are read only for a name that seems to be gone.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use super::found::Break;
use super::signature::{incompatibility, surely_differs};
use crate::code::role::{Role, role};
use crate::code::source_file::SourceFile;
use crate::code::{Change, Place};
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::{Binding, Dialect, EVERYTHING, HIDDEN, Meaning, Visibility};
use crate::languages::{self, Files, Language};

#[derive(Clone)]
struct Entry {
    path: PathBuf,
    binding: Binding,
}

impl Entry {
    fn is_usable(&self) -> bool {
        self.binding.visibility > Visibility::Private
    }

    fn broken(&self, why: impl Into<String>, is_sure: bool) -> Break {
        let Binding { scope, name, line, .. } = &self.binding;
        let symbol = match name.as_str() {
            HIDDEN | EVERYTHING if scope.is_empty() => self.path.display().to_string(),
            HIDDEN | EVERYTHING => scope.clone(),
            _ => self.binding.full_name(),
        };
        Break {
            symbol,
            place: Place { path: self.path.clone(), line: *line },
            why: why.into(),
            is_sure,
        }
    }
}

/// `offered` are the changed files of the language that other projects may use.
pub(super) fn breaks(
    change: &Change,
    language: &'static Language,
    dialect: &'static dyn Dialect,
    offered: &[&PathBuf],
) -> Vec<Break> {
    let mut base = Definitions::new(change.base, language);
    let mut head = Definitions::new(change.head, language);
    let mut promised = Vec::new();
    for path in change.sources().filter(|path| languages::of_file(path) == Some(language)) {
        let (old, new) = (base.read(path), head.read(path));
        if old.is_some() && new.is_some() && offered.contains(&path) {
            promised.extend(old.into_iter().flatten());
        }
    }
    promised.retain(|it| {
        it.binding.visibility == Visibility::Public && it.binding.meaning != Meaning::Module
    });
    let mut breaks = newly_required(&promised, &head);
    let mut comparison = Comparison { base, head, dialect };
    // A type that is gone speaks for its members.
    let mut gone = HashSet::new();
    for old in &promised {
        let is_told = gone.contains(&old.binding.scope);
        let found = if is_told { None } else { comparison.of(old) };
        if old.binding.meaning == Meaning::Type && (is_told || found.is_some()) {
            gone.insert(old.binding.full_name());
        }
        breaks.extend(found);
    }
    breaks
}

fn newly_required(promised: &[Entry], head: &Definitions) -> Vec<Break> {
    let mut breaks = Vec::new();
    let was_required: HashSet<_> =
        promised.iter().filter(|it| it.binding.required).map(|it| it.binding.full_name()).collect();
    for old in promised.iter().filter(|it| it.binding.meaning == Meaning::Type) {
        for new in head.members(&old.binding.full_name()) {
            if new.binding.required
                && new.binding.visibility == Visibility::Public
                && !was_required.contains(&new.binding.full_name())
            {
                breaks.push(new.broken("newly required", true));
            }
        }
    }
    breaks
}

struct Comparison<'a> {
    base: Definitions<'a>,
    head: Definitions<'a>,
    dialect: &'static dyn Dialect,
}

impl Comparison<'_> {
    fn of(&mut self, old: &Entry) -> Option<Break> {
        let Binding { scope, name, meaning, .. } = &old.binding;
        if matches!(name.as_str(), HIDDEN | EVERYTHING) {
            let why = if name == HIDDEN {
                "code that may define names changed"
            } else {
                "a base is gone"
            };
            let is_kept = self.head.named(scope, name).any(|it| it.binding.meaning == *meaning);
            return (!is_kept).then(|| old.broken(why, false));
        }
        if self.head.named(scope, name).any(|new| self.misfit(old, new).is_none()) {
            return None;
        }
        self.head.read_holders(&[name, last_name(scope)]);
        let (heirs, has_unknown_base) = self.head.with_inherited(scope, name);
        let mut misfits =
            heirs.iter().map(|new| self.misfit(old, new)).collect::<Option<Vec<_>>>()?;
        // Of several overloads, one that may still fit decides.
        misfits.sort_by_key(|it| (it.is_sure, it.place.path != old.path));
        let found = match misfits.into_iter().next() {
            Some(misfit) => misfit,
            // A constructor that nobody wrote goes with no trace.
            None if old.binding.code.is_none() => return None,
            None => old.broken("removed", !has_unknown_base),
        };
        let is_in_doubt = old.binding.code.is_none() || self.may_be_hidden(&old.binding);
        Some(Break { is_sure: found.is_sure && !is_in_doubt, ..found })
    }

    /// Why users of `old` cannot use `new`.
    fn misfit(&self, old: &Entry, new: &Entry) -> Option<Break> {
        let (before, after) = (&old.binding.meaning, &new.binding.meaning);
        if !new.is_usable() {
            return Some(new.broken("no longer public", true));
        }
        if new.path != old.path && self.dialect.entrances(self.head.files, &new.path).is_empty() {
            return Some(new.broken("moved to an internal file", false));
        }
        if [before, after].iter().any(|it| matches!(it, Meaning::Unknown | Meaning::Module)) {
            return None;
        }
        if discriminant(before) != discriminant(after) {
            return Some(new.broken("now another kind of definition", false));
        }
        if old.binding.is_static && !new.binding.is_static {
            return Some(new.broken("no longer static", true));
        }
        let why = incompatibility(before, after)?;
        Some(match surely_differs(before, after) {
            Some(why) => new.broken(why, true),
            None => new.broken(why, false),
        })
    }

    /// Whether a new macro, or a file that does not parse, may define it now.
    fn may_be_hidden(&self, old: &Binding) -> bool {
        let is_new = |new: &Entry| {
            let mut known = self.base.named(&new.binding.scope, HIDDEN);
            !known.any(|it| it.binding.meaning == new.binding.meaning)
        };
        [old.scope.as_str(), ""].into_iter().any(|it| self.head.named(it, HIDDEN).any(is_new))
            || self.head.unread.iter().any(|text| identifiers(text).any(|it| it == old.name))
    }
}

/// What the files that were read so far bind, in one tree.
struct Definitions<'a> {
    files: &'a dyn Files,
    language: &'static Language,
    by_scope: HashMap<String, Vec<Entry>>,
    seen: HashSet<PathBuf>,
    /// The text of those that do not parse.
    unread: Vec<String>,
    /// The language's other source files, once they are needed.
    others: Option<Vec<(PathBuf, String)>>,
}

impl<'a> Definitions<'a> {
    fn new(files: &'a dyn Files, language: &'static Language) -> Self {
        let (by_scope, seen) = (HashMap::new(), HashSet::new());
        Self { files, language, by_scope, seen, unread: Vec::new(), others: None }
    }

    /// What it binds. `None` if it does not parse.
    fn read(&mut self, path: &Path) -> Option<Vec<Entry>> {
        self.seen.insert(path.to_owned());
        let Some(file) = SourceFile::read_exact(self.files, path) else {
            self.unread.extend(self.files.read(path));
            return None;
        };
        let bindings = file.outline().bindings.into_iter();
        let entries: Vec<_> =
            bindings.map(|binding| Entry { path: path.to_owned(), binding }).collect();
        for entry in &entries {
            self.by_scope.entry(entry.binding.scope.clone()).or_default().push(entry.clone());
        }
        Some(entries)
    }

    /// Reads the source files that hold all of these words.
    fn read_holders(&mut self, words: &[&str]) {
        let (files, language) = (self.files, self.language);
        let others = self.others.get_or_insert_with(|| {
            let own = files.paths().iter().filter(|it| languages::of_file(it) == Some(language));
            let sources = own.filter(|it| role(it) == Role::Source);
            sources.filter_map(|it| Some((it.clone(), files.read(it)?))).collect()
        });
        let holders = others.extract_if(.., |(_, text)| words.iter().all(|it| text.contains(it)));
        for (path, _) in Vec::from_iter(holders) {
            if !self.seen.contains(&path) {
                self.read(&path);
            }
        }
    }

    fn members(&self, scope: &str) -> &[Entry] {
        self.by_scope.get(scope).map(Vec::as_slice).unwrap_or_default()
    }

    fn named(&self, scope: &str, name: &str) -> impl Iterator<Item = &Entry> {
        self.members(scope).iter().filter(move |it| it.binding.name == name)
    }

    /// The members of this name in a type and its bases, and whether some base is out of sight.
    /// A base is any type of its name, since we follow no imports.
    fn with_inherited(&mut self, scope: &str, name: &str) -> (Vec<Entry>, bool) {
        let mut found: Vec<_> = self.named(scope, name).cloned().collect();
        let mut has_unknown_base = false;
        let mut seen = HashSet::from([scope.to_owned()]);
        let mut pending = vec![scope.to_owned()];
        while let Some(scope) = pending.pop() {
            for base in self.bases_of(&scope) {
                self.read_holders(&[&base]);
                let all = self.by_scope.values().flatten().map(|it| &it.binding);
                let types = all.filter(|it| it.name == base && it.meaning == Meaning::Type);
                let types: Vec<_> = types.map(Binding::full_name).collect();
                has_unknown_base |= types.is_empty();
                for scope in types.into_iter().filter(|it| seen.insert(it.clone())) {
                    found.extend(self.named(&scope, name).filter(|it| it.is_usable()).cloned());
                    pending.push(scope);
                }
            }
        }
        (found, has_unknown_base)
    }

    fn bases_of(&self, scope: &str) -> Vec<String> {
        let name = |entry: &Entry| match &entry.binding.meaning {
            Meaning::Import(import) => import.path.last().cloned(),
            _ => None,
        };
        self.named(scope, EVERYTHING).filter_map(name).collect()
    }
}

fn last_name(scope: &str) -> &str {
    scope.rsplit('.').next().unwrap_or(scope)
}
