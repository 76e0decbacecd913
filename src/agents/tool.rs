//! Tool calls. Clients borrow each other's names for tools and arguments, so one table serves all.

use std::path::PathBuf;

use serde_json::Value;

use super::json::{first_text, has_any, items, texts};
use super::patch;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::words::Words;

const SHELLS: Words = Words(
    "bash shell run_shell_command execute exec_command monitor powershell \
    run_in_terminal send_to_terminal create_and_run_task",
);
const EDITORS: Words = Words(
    "write edit multiedit notebookedit create delete replace strreplace \
    write_file apply_patch applypatch patch str_replace_editor create_file \
    replace_string_in_file multi_replace_string_in_file insert_edit_into_file \
    edit_notebook_file",
);
const WHOLE_FILE_EDITORS: Words = Words("write create delete write_file create_file");
/// A tool with one of these words in its name shows what is in files, an MCP server's too.
const READING_WORDS: Words = Words("read view cat open str_replace_editor");
const SEARCHING_WORDS: Words = Words("grep rg search_file_content");
const PATH_KEYS: Words = Words("file_path notebook_path path filePath");
const FURTHER_READ_KEYS: Words =
    Words("absolute_path target_file dir_path paths include includePattern");
const CONTEXT_KEYS: Words = Words("-A -B -C context before after multiline");
/// Under these, one call holds several edits.
const LIST_KEYS: Words = Words("edits replacements");
const PATCH_KEYS: Words = Words("command patch patchText input");
const ADDED_KEYS: Words =
    Words("content contents file_text new_string new_str newString new_source code newCode");
const REMOVED_KEYS: Words = Words("old_string old_str oldString");

#[derive(Debug, PartialEq)]
pub struct ToolCall {
    /// The same before and after the call. Where the client gives none, equal calls share one.
    pub id: String,
    pub tool: String,
    /// As the client gave it.
    pub input: Value,
    pub action: ToolAction,
    /// What a shell command printed, once it has run and if the client tells.
    pub output: String,
}

#[derive(Debug, PartialEq)]
pub enum ToolAction {
    Shell(String),
    /// Every file that it writes, moves or deletes.
    Edit(Vec<PathBuf>),
    /// Named as Claude Code names it, whatever the client: `mcp__server__tool`.
    Mcp(String),
    Other,
}

/// What an edit says that it changes. Writing a whole file removes nothing that it names.
#[derive(Debug, Default, PartialEq)]
pub struct Texts {
    pub added: String,
    pub removed: String,
}

impl ToolCall {
    pub fn texts(&self) -> Texts {
        if !matches!(self.action, ToolAction::Edit(_)) {
            return Texts::default();
        }
        if let Some(patch) = patch_in(&self.input) {
            let added = patch::lines_marked(patch, '+');
            return Texts { added, removed: patch::lines_marked(patch, '-') };
        }
        let gather = |keys: Words| {
            edits(&self.input)
                .filter_map(|edit| first_text(edit, keys))
                .collect::<Vec<_>>()
                .join("\n")
        };
        Texts { added: gather(ADDED_KEYS), removed: gather(REMOVED_KEYS) }
    }

    /// The files and folders whose content it shows.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        if !self.searches() && !self.is_named_with(READING_WORDS) {
            return Vec::new();
        }
        let mut paths = Vec::new();
        for value in PATH_KEYS.iter().chain(FURTHER_READ_KEYS.iter()).map(|key| &self.input[key]) {
            paths.extend(texts(value).chain(value.as_str()).map(PathBuf::from));
        }
        paths
    }

    /// Whether it looks into all that is in a folder.
    pub fn searches(&self) -> bool {
        self.is_named_with(SEARCHING_WORDS)
    }

    /// What a search looks for, unless it also shows the lines around.
    pub fn pattern(&self) -> Option<&str> {
        if has_any(&self.input, CONTEXT_KEYS) {
            return None;
        }
        first_text(&self.input, Words("pattern query"))
    }

    /// Whether a search only lists or counts the files that match.
    pub fn only_lists(&self) -> bool {
        matches!(self.input["output_mode"].as_str(), Some("files_with_matches" | "count"))
    }

    /// The files that an edit writes anew or deletes, whatever they hold.
    pub fn paths_replaced(&self) -> Vec<PathBuf> {
        let ToolAction::Edit(paths) = &self.action else { return Vec::new() };
        if let Some(patch) = patch_in(&self.input) {
            return patch::paths_replaced(patch);
        }
        let is_whole = WHOLE_FILE_EDITORS.contains(&self.tool.to_lowercase())
            || self.input["command"] == "create";
        if is_whole { paths.clone() } else { Vec::new() }
    }

    pub(super) fn is_named_with(&self, words: Words) -> bool {
        let name = match &self.action {
            ToolAction::Other => &self.tool,
            ToolAction::Mcp(name) => name.rsplit("__").next().unwrap_or(name),
            ToolAction::Shell(_) | ToolAction::Edit(_) => return false,
        };
        let name = format!("_{}_", in_snake_case(name));
        words.iter().any(|word| name.contains(&format!("_{word}_")))
    }
}

fn in_snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower_case {
            snake.push('_');
        }
        follows_lower_case = c.is_lowercase();
        snake.push(if c == '-' { '_' } else { c.to_ascii_lowercase() });
    }
    snake
}

/// The call's own fields, after those of each edit that it lists.
fn edits(input: &Value) -> impl Iterator<Item = &Value> {
    LIST_KEYS.iter().flat_map(|key| items(&input[key])).chain([input])
}

/// An error for a shell call or an edit that cannot be read, which must not pass as harmless.
pub fn action(tool: &str, input: &Value) -> Result<ToolAction> {
    let name = tool.to_lowercase();
    if name.starts_with("mcp__") {
        return Ok(ToolAction::Mcp(tool.to_owned()));
    }
    if SHELLS.contains(&name) {
        return match command(input) {
            Some(command) if name == "powershell" => {
                Ok(ToolAction::Shell(format!("pwsh -c {}", text::shell_word(&command))))
            }
            Some(command) => Ok(ToolAction::Shell(command)),
            // These two also name tools that run no shell.
            None if name == "monitor" || tool == "execute" => Ok(ToolAction::Other),
            None => Err(Error::new(format!("the {tool} call holds no command"))),
        };
    }
    if !EDITORS.contains(&name) || input["command"] == "view" {
        return Ok(ToolAction::Other);
    }
    let mut paths = match patch_in(input) {
        Some(patch) => patch::paths(patch),
        None => {
            edits(input).filter_map(|it| first_text(it, PATH_KEYS)).map(PathBuf::from).collect()
        }
    };
    paths.dedup();
    if paths.is_empty() {
        return Err(Error::new(format!("the {tool} call names no file")));
    }
    Ok(ToolAction::Edit(paths))
}

/// The folder that a shell call asks to run in, which may be relative.
pub fn folder(input: &Value) -> Option<&str> {
    first_text(input, Words("dir_path working_directory workdir workspaceFolder"))
        .filter(|it| !it.is_empty())
}

/// For a call that its client gives no id.
pub fn stand_in_id(tool: &str, input: &Value) -> String {
    text::digest(format!("{tool}{input}"))
}

pub fn mcp_name(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}")
}

/// A script, or a list of words as the script that runs them.
pub fn command(input: &Value) -> Option<String> {
    if let Some(script) = input["task"]["command"].as_str() {
        let args = texts(&input["task"]["args"]);
        let words = [script.to_owned()].into_iter().chain(args.map(text::shell_word));
        return Some(words.collect::<Vec<_>>().join(" "));
    }
    if let Some(script) = first_text(input, Words("command cmd")) {
        return Some(script.to_owned());
    }
    let words: Vec<_> = input["command"].as_array()?.iter().filter_map(Value::as_str).collect();
    Some(match words[..] {
        [shell, "-c" | "-lc", script] if shell.ends_with("sh") => script.to_owned(),
        _ => words.into_iter().map(text::shell_word).collect::<Vec<_>>().join(" "),
    })
}

fn patch_in(input: &Value) -> Option<&str> {
    input.as_str().or_else(|| first_text(input, PATCH_KEYS)).filter(|it| patch::is_patch(it))
}
