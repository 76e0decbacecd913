//! The commands and variables of tox's test environments, in INI or in TOML.

use std::collections::BTreeMap;

use toml_edit::{Item, Value};

use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::checks::Project;
use crate::languages::checks::test_names::identifiers;
use crate::languages::declared::{Declared, UNKNOWN, filled, folder_of, is_named_by_ci};
use crate::languages::python::pyproject::Pyproject;
use crate::languages::toml::entries;

/// Environments that a project may give its tests. Failing those, they are the base's.
const TEST_ENVIRONMENTS: Words = Words("test tests py py3 pytest unit");

const COMMANDS: [&str; 2] = ["commands_pre", "commands"];

/// In the order in which tox looks for them.
pub fn lines(project: &Project) -> Vec<Declared> {
    for file in ["tox.ini", "setup.cfg"] {
        if let Some(text) = project.read(file).filter(|it| it.contains("[testenv")) {
            return of_ini(project, file, &text);
        }
    }
    for (file, table) in [("pyproject.toml", &["tool", "tox"][..]), ("tox.toml", &[][..])] {
        let Some(document) = project.read(file).map(|it| Pyproject::lenient(&it)) else { continue };
        if let Some(tox) = document.get(table) {
            return match tox.get("legacy_tox_ini").and_then(Item::as_str) {
                Some(text) => of_ini(project, file, text),
                None => of_toml(project, file, tox),
            };
        }
    }
    Vec::new()
}

/// Values by their section and key, each with all of its lines.
struct Ini(BTreeMap<(String, String), String>);

impl Ini {
    fn parse(text: &str) -> Self {
        let mut values = BTreeMap::<_, String>::new();
        let (mut section, mut key) = (String::new(), String::new());
        for line in text.replace("\r\n", "\n").replace("\\\n", " ").lines() {
            let mut content = line.split(" #").next().unwrap_or_default().trim();
            if content.is_empty() || content.starts_with(['#', ';']) {
                continue;
            }
            let is_continued = line.starts_with([' ', '\t']) && !key.is_empty();
            if !is_continued {
                if let Some(name) = content.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
                    (section, key) = (name.to_owned(), String::new());
                    continue;
                }
                let Some((name, value)) = content.split_once('=') else { continue };
                // tox takes `set_env` for `setenv`.
                (key, content) = (name.trim().replace('_', ""), value.trim());
            }
            let value = values.entry((section.clone(), key.clone())).or_default();
            *value = format!("{value}\n{content}").trim().to_owned();
        }
        Self(values)
    }

    fn get(&self, section: &str, key: &str) -> Option<&String> {
        self.0.get(&(section.to_owned(), key.replace('_', "")))
    }

    /// With the references to other sections filled in, and then tox's own.
    fn lines(&self, project: &Project, section: &str, key: &str) -> Vec<String> {
        let Some(value) = self.get(section, key).or(self.get("testenv", key)) else {
            return Vec::new();
        };
        let value = filled(value, ("{[", "}"), |reference| {
            let (section, key) = reference.split_once(']')?;
            self.get(section, key).cloned()
        });
        let lines = value.lines().filter_map(|line| unconditional(line, COMMANDS.contains(&key)));
        lines.map(|line| substituted(line, project)).collect()
    }
}

fn of_ini(project: &Project, file: &str, text: &str) -> Vec<Declared> {
    let ini = Ini::parse(text);
    let mut sections: Vec<_> = TEST_ENVIRONMENTS.iter().map(|it| format!("testenv:{it}")).collect();
    sections.retain(|section| ini.0.keys().any(|(known, _)| known == section));
    sections.push("testenv".into());
    let usual = sections.len();
    let listed =
        ini.get("tox", "envlist").or(ini.get("tox:tox", "envlist")).map_or("", String::as_str);
    for (section, _) in ini.0.keys() {
        let is_run = |name| is_listed(name, listed) || is_named_by_ci(project, name);
        if !sections.contains(section) && section.strip_prefix("testenv:").is_some_and(is_run) {
            sections.push(section.clone());
        }
    }
    let declare = |section: &String| {
        let settings = ini.lines(project, section, "setenv");
        let settings = settings.iter().filter_map(|line| line.split_once('='));
        let variables: Vec<_> =
            settings.map(|it| (it.0.trim().into(), it.1.trim().into())).collect();
        let commands = COMMANDS.map(|key| ini.lines(project, section, key)).concat();
        let commands: Vec<_> =
            commands.iter().map(|it| it.trim_start_matches(['-', ' '])).collect();
        Declared::new(project, file, &variables, &commands.join("\n"))
    };
    let (usual, others) = sections.split_at(usual);
    let others = others.iter().map(|it| Declared { job: it.clone(), ..declare(it) });
    usual.iter().map(declare).chain(others).collect()
}

/// A name such as `{py312,py313}-db` is listed if its last factor is.
fn is_listed(environment: &str, list: &str) -> bool {
    identifiers(environment).last().is_some_and(|factor| identifiers(list).any(|it| it == factor))
}

/// The rest of a line such as `!lint: pytest`, if its condition holds for an ordinary run. A command
/// for some Pythons is taken for ours too, but a variable may be a cure for that Python alone.
fn unconditional(line: &str, is_command: bool) -> Option<&str> {
    let is_condition = |it: &str| it.chars().all(|c| c.is_alphanumeric() || "!-_,.{}".contains(c));
    let Some((condition, rest)) = line.split_once(": ").filter(|it| is_condition(it.0)) else {
        return Some(line);
    };
    let holds = |factor: &str| {
        factor.starts_with('!')
            || TEST_ENVIRONMENTS.contains(factor)
            || (is_command && factor.trim_start_matches('{').starts_with("py"))
    };
    condition.split(',').any(|one| one.split('-').all(holds)).then_some(rest.trim())
}

fn substituted(text: &str, project: &Project) -> String {
    filled(text, ("{", "}"), |reference| {
        let (name, rest) = reference.split_once(':').unwrap_or((reference, ""));
        match name.replace('_', "").as_str() {
            "posargs" => Some(rest.to_owned()),
            "env" => Some(rest.split_once(':')?.1.to_owned()),
            "toxinidir" | "toxroot" => Some(folder_of(project)),
            "envpython" | "basepython" => Some("python".into()),
            "envbindir" => Some("/bin".into()),
            "/" => Some("/".into()),
            "" => Some(":".into()),
            _ => None,
        }
    })
}

fn of_toml(project: &Project, file: &str, tox: &Item) -> Vec<Declared> {
    let base = tox.get("env_run_base");
    let named = TEST_ENVIRONMENTS.iter().filter_map(|name| tox.get("env")?.get(name));
    let declare = |environment: &Item| {
        let setting = |key: &str| environment.get(key).or_else(|| base?.get(key));
        let variables: Vec<_> = entries(setting("set_env"))
            .filter_map(|(name, it)| Some((name.to_owned(), substituted(it.as_str()?, project))))
            .collect();
        let commands = COMMANDS.iter().filter_map(|key| setting(key)?.as_array()).flatten();
        let lines: Vec<_> = commands.map(|command| words(command, project)).collect();
        Declared::new(project, file, &variables, &lines.join("\n"))
    };
    let listed = tox.get("env_list").map(Item::to_string).unwrap_or_default();
    let is_run = |name: &str| is_listed(name, &listed) || is_named_by_ci(project, name);
    let others =
        entries(tox.get("env")).filter(|it| !TEST_ENVIRONMENTS.contains(it.0) && is_run(it.0));
    let others = others.map(|(name, it)| Declared { job: name.into(), ..declare(it) });
    named.chain(base).map(declare).chain(others).collect()
}

/// A command is a list of words, among which a table stands for words that tox fills in.
fn words(value: &Value, project: &Project) -> String {
    match value {
        Value::String(word) => shell_word(&substituted(word.value(), project)),
        Value::Array(list) => {
            let words = list.iter().map(|it| words(it, project)).filter(|it| it != "''");
            Vec::from_iter(words).join(" ")
        }
        Value::InlineTable(table) => {
            table.get("default").map(|it| words(it, project)).unwrap_or_default()
        }
        _ => UNKNOWN.into(),
    }
}
