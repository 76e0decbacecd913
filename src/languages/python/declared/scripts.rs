//! The `test` script of Hatch, PDM, Poe and their like, which all keep a table of them in TOML.

use toml_edit::{Item, Value};

use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::checks::Project;
use crate::languages::declared::{Declared, TEST_TASKS, exports, filled, folder_of};
use crate::languages::python::pyproject::Pyproject;
use crate::languages::toml::entries;

/// Under `tool`: a table of scripts, and that of the variables which they share.
const TABLES: &[(&[&str], &[&str])] = &[
    (&["pdm", "scripts"], &["pdm", "scripts", "_", "env"]),
    (&["poe", "tasks"], &["poe", "env"]),
    (&["taskipy", "tasks"], &["taskipy", "env"]),
    (&["rye", "scripts"], &["rye", "env"]),
    (&["pixi", "tasks"], &["pixi", "activation", "env"]),
];
/// The keys under which a script that is a table has its command, or its list of them.
const COMMAND_KEYS: Words = Words("shell composite sequence chain cmd");
const HATCH_ENVIRONMENTS: Words = Words("test tests hatch-test default");

pub fn lines(project: &Project) -> Vec<Declared> {
    let read = |file| Pyproject::lenient(&project.read(file).unwrap_or_default());
    let (pyproject, hatch_file) = (read("pyproject.toml"), read("hatch.toml"));
    let mut lines = hatch(project, "hatch.toml", hatch_file.get(&["envs"]));
    lines.extend(hatch(project, "pyproject.toml", pyproject.get(&["tool", "hatch", "envs"])));
    for &(scripts, variables) in TABLES {
        let table = |keys: &[&str]| pyproject.get(&[&["tool"][..], keys].concat());
        if let Some(line) = table(scripts).and_then(|it| test_script(project, it, TEST_TASKS)) {
            let shared = table(scripts).and_then(|it| it.get("_"));
            let variables = [in_file(project, shared), strings(project, table(variables))].concat();
            lines.push(Declared::new(project, "pyproject.toml", &variables, &line));
        }
    }
    lines
}

fn hatch(project: &Project, file: &str, environments: Option<&Item>) -> Vec<Declared> {
    let declare = |name: &str| {
        let environment = environments?.get(name)?;
        let scripts = environment.get("scripts");
        let names = if name == "default" { TEST_TASKS } else { Words("test tests run") };
        let line = match scripts.and_then(|it| test_script(project, it, names)) {
            Some(line) => line,
            // What `hatch test` runs unless it is told otherwise.
            None if name == "hatch-test" => {
                let lists = ["extra-args", "default-args"].into_iter();
                let words = lists.filter_map(|key| environment.get(key)?.as_value().map(as_words));
                format!("pytest {}", Vec::from_iter(words).join(" "))
            }
            None => return None,
        };
        Some(Declared::new(project, file, &strings(project, environment.get("env-vars")), &line))
    };
    HATCH_ENVIRONMENTS.iter().filter_map(declare).collect()
}

fn test_script(project: &Project, scripts: &Item, names: Words) -> Option<String> {
    let name = names.iter().find(|name| scripts.get(*name).is_some())?;
    Some(line(project, scripts, name, &mut Vec::new()))
}

/// A line may begin with the name of another script. `seen` are those that have been filled in.
fn line(project: &Project, scripts: &Item, text: &str, seen: &mut Vec<String>) -> String {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let script = match scripts.get(first) {
        Some(script) if !seen.iter().any(|it| it == first) => script,
        _ => return substituted(text, project),
    };
    seen.push(first.to_owned());
    let keyed = COMMAND_KEYS.iter().find_map(|key| Some((key, script.get(key)?)));
    let (key, command) = keyed.unwrap_or(("", script));
    let texts = match command.as_value() {
        Some(words @ Value::Array(_)) if key == "cmd" => vec![as_words(words)],
        Some(Value::Array(lines)) => {
            lines.iter().filter_map(Value::as_str).map(Into::into).collect()
        }
        _ => Vec::from_iter(command.as_str().map(str::to_owned)),
    };
    let lines: Vec<_> =
        texts.iter().map(|text| line(project, scripts, text.trim(), seen)).collect();
    let variables =
        exports(&[in_file(project, Some(script)), strings(project, script.get("env"))].concat());
    format!("{variables}{} {}", lines.join("\n"), substituted(rest, project))
}

fn as_words(list: &Value) -> String {
    let words = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    Vec::from_iter(words.map(shell_word)).join(" ")
}

fn strings(project: &Project, table: Option<&Item>) -> Vec<(String, String)> {
    let plain = entries(table).filter_map(|(name, value)| Some((name, value.as_str()?)));
    plain.map(|(name, value)| (name.to_owned(), substituted(value, project))).collect()
}

/// The variables in a script's `env_file`, if the tree has that.
fn in_file(project: &Project, script: Option<&Item>) -> Vec<(String, String)> {
    let named = script.and_then(|it| it.get("env_file"));
    let file = named.and_then(|it| it.get("override").unwrap_or(it).as_str());
    let text = file.and_then(|file| project.read(file)).unwrap_or_default();
    let pairs =
        text.lines().filter_map(|line| line.trim().trim_start_matches("export ").split_once('='));
    let plain = |value: &str| {
        let value = value.trim();
        match value.strip_prefix(['"', '\'']) {
            Some(rest) => rest.split(&value[..1]).next().unwrap_or_default().to_owned(),
            None => value.split(" #").next().unwrap_or_default().trim_end().to_owned(),
        }
    };
    pairs.map(|(name, value)| (name.trim().to_owned(), plain(value))).collect()
}

fn substituted(text: &str, project: &Project) -> String {
    filled(text, ("{", "}"), |reference| {
        let (name, rest) = reference.split_once(':').unwrap_or((reference, ""));
        match name {
            "args" => Some(rest.to_owned()),
            "env" => Some(rest.split_once(':')?.1.to_owned()),
            "root" => Some(folder_of(project)),
            _ => None,
        }
    })
}
