//! The shell lines with which a project says that its tests are run.
//!
//! Each kind of file is read into [`Declared`] lines, whatever its own syntax. `checks::learnt` then
//! follows those lines to their runners.

mod taskfile;
mod workflows;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::checks::{Call, Check, Origin, Project};
use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::shell::wildcard::Patterns;
pub use workflows::is_named_by_ci;

/// Where a tree is taken to lie while its lines are read, wherever it is run later.
pub const ROOT: &str = "/git-vow-tree";
/// Stands in a line for what only the tool could fill in. `shell` reads it as a word that is unknown.
pub const UNKNOWN: &str = "\u{fffd}";
/// What projects call the task that runs their tests, the likeliest first.
pub const TEST_TASKS: Words = Words("test tests");

/// What a language adds to the places where any project may declare its tests.
pub struct Declarations {
    /// Those in the files of its own tools.
    pub lines: fn(&Project) -> Vec<Declared>,
    /// The check that starts what this call starts, with none of its options. `None` where that is
    /// the detected one.
    pub restate: fn(&Project, &Call) -> Option<Check>,
    /// Variables that steer its tools and not its tests. A replay sets its own.
    pub tool_variables: Patterns,
    /// Programs that install before they test, so that we read their commands and never run them.
    pub installers: Words,
    /// The project's own commands that installing its packages runs.
    pub after_installing: fn(&Project) -> Vec<String>,
    /// Marks code that is built only without some option.
    pub unless_chosen: Option<&'static str>,
}

impl Declarations {
    pub const NONE: Self = Self {
        lines: |_| Vec::new(),
        restate: |_, _| None,
        tool_variables: Patterns(""),
        installers: Words(""),
        after_installing: |_| Vec::new(),
        unless_chosen: None,
    };
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub origin: Origin,
    /// The job of which it is a step, in a file that has several.
    pub job: String,
    /// Where the line starts, from the repository's root.
    pub folder: PathBuf,
    pub line: String,
}

impl Declared {
    /// A line in one of a project's files, with the variables that the file gives it.
    pub fn new(project: &Project, file: &str, variables: &[(String, String)], line: &str) -> Self {
        Self {
            origin: Origin::Declared(project.folder.join(file)),
            job: String::new(),
            folder: project.folder.to_owned(),
            line: exports(variables) + line,
        }
    }
}

/// In the order in which they are believed. A CI definition comes last, since it is written for
/// another machine.
pub fn in_project(project: &Project) -> Vec<Declared> {
    let mut lines: Vec<_> =
        super::all().flat_map(|it| (it.tools.declared.lines)(project)).collect();
    lines.extend(recipe(project, "just"));
    lines.extend(taskfile::lines(project));
    lines.extend(recipe(project, "make"));
    lines.extend(workflows::lines(project));
    lines
}

/// `shell` follows these two into their files.
fn recipe(project: &Project, program: &str) -> Option<Declared> {
    let (file, makefile) = project.makefile(program)?;
    // GNU's name for it, which others give to their linters.
    let by_custom = (program == "make").then_some("check");
    let name = TEST_TASKS.iter().chain(by_custom).find(|name| makefile.has_goal(name))?;
    Some(Declared::new(project, file, &[], &format!("{program} {name}")))
}

/// The folder of a project, as its lines name it.
pub fn folder_of(project: &Project) -> String {
    Path::new(ROOT).join(project.folder).components().as_path().to_string_lossy().into_owned()
}

/// `text` with each stretch from `open` to `close` filled in, innermost first.
pub fn filled(
    text: &str,
    (open, close): (&str, &str),
    value_of: impl Fn(&str) -> Option<String>,
) -> String {
    /// A value may hold further stretches, or even itself.
    const MAX_STRETCHES: usize = 200;
    let mut text = text.to_owned();
    for _ in 0..MAX_STRETCHES {
        let Some(start) = text.rfind(open) else { return text };
        let Some((name, _)) = text[start + open.len()..].split_once(close) else { return text };
        let end = start + open.len() + name.len() + close.len();
        let value = value_of(name.trim()).unwrap_or_else(|| UNKNOWN.into());
        text.replace_range(start..end, &value);
    }
    UNKNOWN.into()
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A line for each variable.
pub fn exports(variables: &[(String, String)]) -> String {
    let named = variables.iter().filter(|(name, _)| is_variable_name(name));
    let lines = named.map(|(name, value)| format!("export {name}={}\n", shell_word(value)));
    Vec::from_iter(lines).concat()
}

/// `None` also for a file that does not parse, of which its own tool will complain.
fn yaml(project: &Project, file: impl AsRef<Path>) -> Option<Value> {
    serde_saphyr::from_str(&project.read(file)?).ok()
}

/// The entries of a map whose values are plain.
fn scalars(map: &Value) -> Vec<(String, String)> {
    let text_of = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    };
    let entries = map.as_object().into_iter().flatten();
    entries.filter_map(|(name, value)| Some((name.clone(), text_of(value)?))).collect()
}

/// The items of a list, or a value that stands for a list of one.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}
