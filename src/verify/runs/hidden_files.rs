//! Finds the file that a failed test wanted, which the machine has and the sandbox hid.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::words::Phrases;
use crate::code;
use crate::git::{Oid, Repo};
use crate::languages::checks::Check;
use crate::languages::checks::test_names::identifiers;
use crate::languages::{self, Files};
use crate::replay::sandbox::View;
use crate::replay::{Tree, mentions};

/// In lower case.
const COMPLAINTS: Phrases = Phrases(&[
    "no such file",
    "enoent",
    "denied",
    "eacces",
    "not found",
    "notfound",
    "cannot find",
    "does not exist",
    "cannot open",
    "can't open",
    "unable to open",
]);
/// By these, a line of code starts a path at the home folder.
const HOME: Phrases =
    Phrases(&["HOME", "home()", "homedir", "home_dir", "HomeDir", "'~'", "\"~\""]);
/// And by these, above the checkout.
const ABOVE: Phrases = Phrases(&["parent", "dirname", "'..'", "\"..\""]);

pub(super) struct HiddenFiles<'a> {
    pub repo: &'a Repo,
    pub checkout: &'a Path,
    pub tree: Oid,
    pub check: &'a Check,
    /// The machine, as the check saw it.
    pub view: View,
}

impl HiddenFiles<'_> {
    /// One that the output says is missing.
    pub fn complained_of(&self, output: &str) -> Option<PathBuf> {
        self.complaints(output).find(|path| !self.is_temporary(path))
    }

    fn complaints(&self, output: &str) -> impl Iterator<Item = PathBuf> {
        let words = output.lines().filter(|line| complains(line)).flat_map(mentions::words);
        let paths = words.filter(|word| word.contains(['/', '.']));
        paths.filter_map(|word| self.hidden_path(word, &self.folder()))
    }

    /// Such a file may only be what an earlier run of the same test left on the machine.
    fn is_temporary(&self, path: &Path) -> bool {
        let is_ours = path.starts_with(self.home())
            || self.checkout.parent().is_some_and(|it| it != "/tmp" && path.starts_with(it));
        path.starts_with("/tmp") && !is_ours
    }

    /// One that the output or the command names. A failure that says only that some file is missing,
    /// or says nothing at all, is looked up in the code that it came from.
    pub fn hinted_at(&self, output: &str) -> Option<PathBuf> {
        let complaint = self.complaints(output).find(|path| !is_in_a_runners_folder(path));
        complaint
            .or_else(|| self.in_text(output, &self.folder()))
            .or_else(|| self.in_text(&self.check.command, &self.folder()))
            .or_else(|| self.joined_to(self.home(), HOME, output))
            .or_else(|| self.behind_names_in(output))
            .or_else(|| self.in_failing_code(output))
    }

    /// The text of the tree's files that an output names, and of those that they import.
    pub fn code_behind(&self, output: &str) -> String {
        let Ok(tree) = Tree::load(self.repo, self.tree) else { return String::new() };
        let names = mentions::file_names(output);
        let named =
            tree.paths().iter().filter(|it| code::is_parsed(it) && names.contains(files::name(it)));
        let with_imports =
            |path: &PathBuf| [vec![path.clone()], code::imported_by(&tree, path)].concat();
        let paths: BTreeSet<_> = named.flat_map(with_imports).collect();
        Vec::from_iter(paths.iter().filter_map(|path| tree.read(path))).join("\n")
    }

    /// In the files that a complaint names, or else in the script that is the check.
    fn in_failing_code(&self, output: &str) -> Option<PathBuf> {
        let mut words = Vec::new();
        if complains(output) {
            words.extend(mentions::words(output));
        }
        if !self.check.starts_a_runner() {
            words.extend(mentions::words(&self.check.command));
        }
        words.into_iter().find_map(|word| self.in_file(word))
    }

    /// Other absolute paths are left out: a test's temporary files have namesakes on the machine.
    fn in_text(&self, text: &str, folder: &Path) -> Option<PathBuf> {
        let is_personal = |word: &&str| {
            !word.starts_with('/') || self.on_machine(word, folder).starts_with(self.home())
        };
        let paths = mentions::words(text).filter(|word| word.contains('/'));
        paths.filter(is_personal).find_map(|word| self.hidden_path(word, folder))
    }

    /// A search of a hidden folder finds nothing and complains of nothing. The failing lines may
    /// have the folder by a name that their file sets elsewhere.
    fn behind_names_in(&self, output: &str) -> Option<PathBuf> {
        let names: BTreeSet<_> = identifiers(output).collect();
        let sets_one = |line: &&str| global_set_by(line).is_some_and(|name| names.contains(name));
        let words: BTreeSet<_> = mentions::words(output).filter(|it| it.contains('.')).collect();
        words.into_iter().find_map(|word| {
            let (_, code) = self.file_named(word)?;
            let lines = Vec::from_iter(code.lines().filter(sets_one)).join("\n");
            self.in_text(&lines, &self.folder())
                .or_else(|| self.joined_to(self.home(), HOME, &lines))
        })
    }

    /// The file of the tree that `word` names, if it names one, with its text.
    fn file_named(&self, word: &str) -> Option<(PathBuf, String)> {
        let path = self.on_machine(word, &self.folder());
        let inside: PathBuf = path.strip_prefix(self.checkout).ok()?.components().collect();
        Some((path, self.repo.read_file(self.tree, &inside).ok()??))
    }

    fn in_file(&self, word: &str) -> Option<PathBuf> {
        let (path, code) = self.file_named(word)?;
        self.in_text(&code, &self.folder())
            .or_else(|| self.in_text(&code, path.parent()?))
            .or_else(|| self.joined_to(self.home(), HOME, &code))
            .or_else(|| self.joined_to(self.checkout.parent()?, ABOVE, &code))
    }

    /// A quoted name in `folder`, on a line that shows one of the `signs` of starting there.
    fn joined_to(&self, folder: &Path, signs: Phrases, code: &str) -> Option<PathBuf> {
        let lines = code.lines().filter(|line| signs.found_in(line));
        let mut quoted = lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        quoted.find_map(|name| self.hidden_path(name.trim_start_matches('/'), folder))
    }

    /// What `word` names from `folder`, if the machine has it and the sandbox hid it.
    fn hidden_path(&self, word: &str, folder: &Path) -> Option<PathBuf> {
        // A pattern needs the folder that it searches.
        let named = self.on_machine(word, folder);
        let is_plain = |part: &&OsStr| !part.to_string_lossy().contains(['*', '?', '{']);
        let path = PathBuf::from_iter(named.iter().take_while(is_plain)).canonicalize().ok()?;
        let is_around_us = path.starts_with(self.checkout) || self.checkout.starts_with(&path);
        let is_shared =
            path.is_dir() && self.view.has_rule(&path) && !path.starts_with(self.home());
        let is_hidden =
            self.view.hides(&path) && !is_around_us && !is_shared && path != self.home();
        is_hidden.then_some(path)
    }

    /// Where nothing can be mounted, the tree and the home folder are stand-ins at other paths.
    fn on_machine(&self, word: &str, folder: &Path) -> PathBuf {
        let in_scratch = word.rsplit_once("/vow-").and_then(|(_, rest)| rest.split_once('/'));
        match in_scratch.and_then(|(_, rest)| rest.split_once('/')) {
            Some(("home", inside)) => self.home().join(inside),
            Some(("tree", inside)) => Path::new("/").join(inside),
            _ => mentions::resolve(word, folder, self.home()),
        }
    }

    fn folder(&self) -> PathBuf {
        self.checkout.join(&self.check.folder)
    }

    fn home(&self) -> &Path {
        &self.repo.env().home
    }
}

/// Such a temporary folder has a namesake on every machine where the runner has run.
fn is_in_a_runners_folder(path: &Path) -> bool {
    let mut names = path.iter().filter_map(OsStr::to_str);
    names.any(|name| languages::all().any(|it| it.generated.temporary_folders.matches(name)))
}

fn complains(text: &str) -> bool {
    COMPLAINTS.found_in(&text.to_lowercase())
}

/// The name that an unindented line of code assigns to.
fn global_set_by(line: &str) -> Option<&str> {
    if line.starts_with([' ', '\t']) {
        return None;
    }
    let (target, _) = line.split_once('=')?;
    identifiers(target).last()
}
