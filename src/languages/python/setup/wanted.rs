//! The parts of a project's settings that can ask for a package. A description, a keyword or a
//! linter's list of modules asks for none.

use std::path::Path;

use toml_edit::Item;

use crate::base::words::{Phrases, Words};
use crate::languages::python::pyproject::Pyproject;
use crate::languages::python::syntax::Python;
use crate::languages::setup::script_words;
use crate::languages::syntax::{Dialect, Syntax};
use crate::languages::toml::entries;

/// In the key of such a part, whichever tool reads it.
const ASKING: Phrases = Phrases(&["dependenc", "deps", "requir", "legacy_tox_ini"]);
/// Of `setup()`, whose requirements may be in any variable.
const PROSE: Words = Words(
    "description long_description keywords classifiers author author_email maintainer \
    maintainer_email license url download_url project_urls platforms",
);

/// With the project's own name. `name` is the file's.
pub(super) fn words(name: &str, text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    match name {
        "pyproject.toml" => {
            let pyproject = Pyproject::lenient(text);
            for keys in [&["project", "name"][..], &["tool", "poetry", "name"]] {
                parts.extend(pyproject.get(keys).and_then(Item::as_str).map(str::to_owned));
            }
            if let Some(tools) = pyproject.get(&["tool"]) {
                in_tools(tools, &mut parts);
            }
        }
        "setup.py" => parts.push(without_prose(text).unwrap_or_else(|| text.to_owned())),
        _ => parts.extend(in_ini(text).map(str::to_owned)),
    }
    script_words(&parts.join("\n"))
}

/// A task may install something too.
fn in_tools(table: &Item, parts: &mut Vec<String>) {
    for (key, item) in entries(Some(table)) {
        if item.is_table_like() {
            if ASKING.found_in(key) {
                let all = entries(Some(item));
                parts.extend(all.map(|(name, value)| format!("{name} {value}")));
            }
            in_tools(item, parts);
        } else if ASKING.found_in(key)
            || (!PROSE.contains(key) && item.to_string().contains(" install "))
        {
            parts.push(item.to_string());
        }
    }
}

fn in_ini(text: &str) -> impl Iterator<Item = &str> {
    let (mut section, mut key) = ("", "");
    text.lines().filter(move |line| {
        if line.starts_with('[') {
            (section, key) = (*line, "");
        } else if line.starts_with(char::is_alphanumeric) {
            key = line.split(['=', ':']).next().unwrap_or_default().trim();
        }
        key == "name" || ASKING.found_in(section) || ASKING.found_in(key)
    })
}

/// Also without docstrings.
fn without_prose(script: &str) -> Option<String> {
    let file = Syntax::parse(Python.grammars().first()?, Path::new("setup.py"), script.to_owned())?;
    let mut code = script.as_bytes().to_vec();
    for node in file.root().descendants() {
        let key = match node.kind() {
            "keyword_argument" => node.text_of("name"),
            "assignment" => node.text_of("left"),
            "pair" => node.text_of("key").trim_matches(['"', '\'']),
            _ => "",
        };
        if node.is_comment() || PROSE.contains(&key.to_lowercase()) {
            code.get_mut(node.bytes())?.fill(b' ');
        }
    }
    String::from_utf8(code).ok()
}
