//! Script files: those on disk, and those that the command itself has just written.

use std::path::Path;

use super::code::InlineLanguage;
use crate::base::paths::checkout_root;
use crate::base::text;
use crate::base::words::PathPrefixes;
use crate::shell::programs::SHELLS;
use crate::shell::state::{Followed, MAX_SCRIPT_BYTES, Walker};
use crate::shell::{Unseen, Word};

/// A longer file is a program or data, and its text is unknown.
const MAX_FILE_BYTES: u64 = 256 << 10;

const SYSTEM_FOLDERS: PathPrefixes = PathPrefixes("/usr /opt /bin /sbin /etc /nix");

/// For a file whose first line names none.
pub fn interpreter_of(file: &Word) -> &'static str {
    match file.file_name().rsplit_once('.').unwrap_or_default().1 {
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => "node",
        "py" => "python",
        "rb" => "ruby",
        _ => "sh",
    }
}

impl Walker<'_> {
    /// A file's text. One that does not exist is empty, as an unset variable is.
    pub fn content(&mut self, file: &Word) -> Word {
        let path = self.path_of(file);
        path.and_then(|it| self.text_of(&it)).unwrap_or_else(Word::unknown)
    }

    fn text_of(&mut self, path: &Path) -> Option<Word> {
        if let Some(text) = self.trail.written.get(path) {
            return Some(text.clone());
        }
        let is_pattern = path.to_string_lossy().contains('*');
        if !self.scope.machine.is_this_one() || is_pattern {
            return None;
        }
        if let Some(read) = self.files {
            let Some(text) = read(path) else { return Some(Word::unset()) };
            self.trail.bytes_read += text.len();
            return (self.trail.bytes_read < MAX_SCRIPT_BYTES)
                .then(|| Word(text.replace("\r\n", "\n")));
        }
        let Ok(metadata) = path.metadata() else { return Some(Word::unset()) };
        let is_small = metadata.len() <= MAX_FILE_BYTES && self.trail.bytes_read < MAX_SCRIPT_BYTES;
        if !metadata.is_file() || !is_small {
            return None;
        }
        let text = text::decode(&std::fs::read(path).ok()?);
        self.trail.bytes_read += text.len();
        Some(Word(text.replace("\r\n", "\n")))
    }

    /// The text of a file that is the project's or the user's, and not part of an installed tool.
    pub fn own_text(&mut self, file: &Word) -> Option<Word> {
        let path = self.path_of(file)?;
        if !self.trail.written.contains_key(&path) && self.is_part_of_a_tool(&path) {
            return None;
        }
        self.text_of(&path).filter(|text| !text.is_unset())
    }

    fn is_part_of_a_tool(&self, file: &Path) -> bool {
        if file.iter().any(|name| name == "node_modules" || name == "site-packages") {
            return true;
        }
        let in_home = file.strip_prefix(&self.env.home);
        let is_installed = SYSTEM_FOLDERS.matches(file)
            || in_home.is_ok_and(|rest| rest.to_string_lossy().starts_with('.'));
        // A project can lie in such a place too.
        let start = &self.trail.start;
        is_installed && !file.starts_with(checkout_root(start).unwrap_or(start))
    }

    pub fn store(&mut self, file: &Word, text: Option<Word>, appends: bool) {
        let Some(path) = self.path_of(file) else { return };
        let mut whole = text.unwrap_or_else(Word::unknown);
        if appends && let Some(before) = self.trail.written.remove(&path) {
            whole = Word::joined(&[before, whole], "\n");
        }
        let kept = if whole.0.len() > MAX_SCRIPT_BYTES { Word::unknown() } else { whole };
        self.trail.written.insert(path, kept);
    }

    /// A copy of a file that the script has written holds the same text.
    pub fn copy_written(&mut self, source: &Word, target: &Word) {
        let source = source.path(self.scope.cwd.as_deref());
        if let Some(text) = source.and_then(|it| self.trail.written.get(&it)).cloned() {
            self.store(target, Some(text), false);
        }
    }

    /// The file name that `<(…)` becomes.
    pub fn pipe_holding(&mut self, text: Word) -> Word {
        if !self.follows() {
            return Word::unknown();
        }
        let name = Word(format!("/dev/fd/{}", 63 + self.trail.written.len()));
        self.store(&name, Some(text), false);
        name
    }

    /// `sh FILE`.
    pub fn shell_file(&mut self, file: &Word, args: &[Word]) {
        self.script.indirect.push(format!("sh {}", file.shown()));
        if self.follows() {
            let path = self.path_of(file);
            self.invoke(file.file_name(), args).shell_file = path;
            if let Some(text) = self.own_text(file) {
                self.run_file(file, &text, args);
            }
        }
    }

    /// `./FILE`, in the language that its first line names.
    pub fn executable_file(&mut self, file: &Word, args: &[Word]) {
        let Some(text) = self.own_text(file).filter(|it| !it.0.contains('\0')) else { return };
        let first_line = text.0.lines().next().and_then(|it| it.strip_prefix("#!"));
        let mut names = first_line.unwrap_or(interpreter_of(file)).split([' ', '/']);
        if names.clone().any(|it| SHELLS.contains(it)) {
            self.run_file(file, &text, args);
        } else if let Some(language) = names.find_map(InlineLanguage::of) {
            self.code_file(language, file, &text);
        }
    }

    fn run_file(&mut self, file: &Word, text: &Word, args: &[Word]) {
        self.subshell(|walker| {
            walker.scope.parameters = Some(args.to_vec());
            walker.scope.variables.insert("0".into(), file.clone());
            walker.file_text(file, text);
        });
    }

    fn file_text(&mut self, file: &Word, text: &Word) {
        // What the command wrote a moment ago is as unreviewed as the command.
        let path = self.path_of(file).unwrap_or_default();
        match self.trail.written.remove(&path) {
            Some(written) => {
                self.text(&text.0);
                self.trail.written.insert(path, written);
            }
            None => self.once(Followed::File(path), |walker| walker.text(&text.0)),
        }
    }

    pub fn source_file(&mut self, args: &[Word], stdin: Option<Word>) {
        let Some(file) = args.first() else { return };
        self.script.indirect.push(format!("source {}", file.shown()));
        if file.is_standard_input() {
            self.text(&stdin.unwrap_or_default().0);
        } else if let Some(text) = self.own_text(file) {
            self.file_text(file, &text);
        } else {
            self.invoke("source", args);
        }
        self.scope.sourced = true;
    }

    /// A shell that reads its commands from its input.
    pub fn fed_shell(&mut self, stdin: Option<Word>, args: &[Word]) {
        let Some(script) = stdin else { return };
        if script.0.trim_start().starts_with(Word::UNKNOWN) {
            self.invoke("sh", args).runs = Some(Unseen::Generated);
        }
        self.subshell(|walker| {
            walker.scope.parameters = Some(args.to_vec());
            walker.scope.input = None;
            walker.text(&script.0);
        });
    }
}
