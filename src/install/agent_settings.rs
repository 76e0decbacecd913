//! Our entries in an agent's settings file, edited so that all else stays as the user wrote it.

use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use crate::agents::{Agent, Declaration, SettingsScope};
use crate::base::env::Env;
use crate::base::error::{Error, Result};

/// Its methods take the file's text and return the new one; none of them writes.
pub struct SettingsFile<'a> {
    pub agent: Agent,
    pub path: PathBuf,
    pub scope: SettingsScope<'a>,
    env: &'a Env,
}

/// A hook's command, and the node that goes if the hook does.
struct Hook {
    command: String,
    node: CstNode,
}

impl<'a> SettingsFile<'a> {
    pub fn of(agent: Agent, scope: SettingsScope<'a>, env: &'a Env) -> Result<Self> {
        Ok(Self { agent, path: agent.settings_file(scope, env)?, scope, env })
    }

    pub fn has_hooks(&self, text: &str) -> bool {
        self.without_hooks(text).is_ok_and(|rest| rest != text)
    }

    pub fn with_hooks(&self, text: &str, executable: &Path) -> Result<String> {
        let (entries, version_key) =
            match self.agent.declaration(self.scope, executable, self.env)? {
                Declaration::Entries { entries, version_key } => (entries, version_key),
                Declaration::Plugin(ours) if text.is_empty() || self.has_hooks(text) => {
                    return Ok(ours);
                }
                Declaration::Plugin(_) => return Err(self.refusal("it is not git-vow's plugin")),
            };
        let root = self.parse(text)?;
        let misshapen = |what: &str| self.refusal(format!("{what} has an unexpected shape"));
        let top = root.object_value_or_create().ok_or_else(|| misshapen("its top level"))?;
        if let Some(key) = version_key.filter(|key| top.get(key).is_none()) {
            top.append(&key, CstInputValue::Number("1".into()));
        }
        let hooks = if self.agent.has_events_at_top(&self.path) {
            top.clone()
        } else {
            top.object_value_or_create("hooks").ok_or_else(|| misshapen("\"hooks\""))?
        };
        self.check_given_once(&top, "hooks")?;
        for (event, _) in &entries {
            self.check_given_once(&hooks, event)?;
        }
        for group in entries.chunk_by(|a, b| a.0 == b.0) {
            let event = &group[0].0;
            let list = hooks.array_value_or_create(event).ok_or_else(|| misshapen(event))?;
            for is_waiter in [false, true] {
                let is_ours = |command: &str| {
                    self.agent.is_our_command(command)
                        && self.agent.is_waiter_command(command) == is_waiter
                };
                let waits = |entry| texts(entry).iter().any(|it| self.agent.is_waiter_command(it));
                let entries = group.iter().map(|(_, entry)| entry);
                declare(&list, entries.filter(|&it| waits(it) == is_waiter).collect(), is_ours);
            }
        }
        Ok(root.to_string())
    }

    /// Of two keys with one name, a client reads only the last, or neither.
    fn check_given_once(&self, object: &CstObject, key: &str) -> Result<()> {
        if named(object, key).len() > 1 {
            return Err(self.refusal(format!("it has the key {key:?} twice")));
        }
        Ok(())
    }

    /// Empty, or `{}`, if nothing else was in the file.
    pub fn without_hooks(&self, text: &str) -> Result<String> {
        self.without_commands(text, |command| self.agent.is_our_command(command))
    }

    /// Also removes what was there only to hold those hooks.
    pub fn without_commands(
        &self,
        text: &str,
        is_unwanted: impl Fn(&str) -> bool,
    ) -> Result<String> {
        if self.agent.takes_a_plugin() {
            return Ok(if text.lines().any(is_unwanted) { String::new() } else { text.to_owned() });
        }
        let root = self.parse(text)?;
        let Some(top) = root.object_value() else { return Ok(text.to_owned()) };
        if self.agent.has_events_at_top(&self.path) {
            remove_hooks(&top, &is_unwanted);
        }
        for section in named(&top, "hooks") {
            let Some(events) = section.object_value() else { continue };
            if remove_hooks(&events, &is_unwanted) && events.properties().is_empty() {
                section.remove();
                if top.properties().len() == 1
                    && let Some(version) = top.get("version")
                {
                    version.remove();
                }
            }
        }
        Ok(root.to_string())
    }

    pub fn parse(&self, text: &str) -> Result<CstRootNode> {
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        CstRootNode::parse(text, &options).map_err(|why| self.refusal(why))
    }

    fn refusal(&self, why: impl std::fmt::Display) -> Error {
        let file = self.path.display();
        Error::new(format!("{file} cannot be read as settings, so nothing was changed"))
            .because(why)
            .hint("mend the file and run this again")
    }
}

/// Entries that are there keep their place, and whatever the user changed but the command.
fn declare(list: &CstArray, entries: Vec<&Value>, is_ours: impl Fn(&str) -> bool) {
    let strings = list.elements().into_iter().flat_map(|entry| strings_in(&entry));
    let present: Vec<_> = strings.filter(|(text, _)| is_ours(text)).collect();
    if present.is_empty() {
        for entry in entries {
            list.append(input_value(entry));
        }
        return;
    }
    let wanted: Vec<_> = entries.into_iter().flat_map(texts).filter(|it| is_ours(it)).collect();
    for ((old, node), new) in present.into_iter().zip(wanted.into_iter().cycle()) {
        if old != new
            && let Some(literal) = node.as_string_lit()
        {
            literal.replace_with(CstInputValue::String(new.to_owned()));
        }
    }
}

fn named(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    let mut properties = object.properties();
    properties.retain(|it| it.decoded_name().is_some_and(|name| name == key));
    properties
}

/// Returns whether there were any. An event goes with its last hook.
fn remove_hooks(events: &CstObject, is_unwanted: impl Fn(&str) -> bool) -> bool {
    let mut removed_any = false;
    for event in events.properties() {
        let Some(list) = event.array_value() else { continue };
        let mut has_lost_one = false;
        while let Some(hook) = hooks_in(&list).into_iter().find(|it| is_unwanted(&it.command)) {
            hook.node.remove();
            has_lost_one = true;
        }
        if has_lost_one && list.elements().is_empty() {
            event.remove();
        }
        removed_any |= has_lost_one;
    }
    removed_any
}

/// An entry of an event's list is a hook, or a group of them that goes with its last.
fn hooks_in(list: &CstArray) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for entry in list.elements() {
        let nodes = match entry.as_object().and_then(|it| it.array_value("hooks")) {
            Some(group) if group.elements().len() > 1 => group.elements(),
            _ => vec![entry],
        };
        for node in nodes {
            for (command, _) in strings_in(&node) {
                hooks.push(Hook { command, node: node.clone() });
            }
        }
    }
    hooks
}

/// At any depth, because clients differ on the key that holds a command.
fn strings_in(node: &CstNode) -> Vec<(String, CstNode)> {
    match node.as_string_lit() {
        Some(literal) => Vec::from_iter(literal.decoded_value().ok().map(|it| (it, node.clone()))),
        None => node.children().iter().flat_map(strings_in).collect(),
    }
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(list) => list.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::from_iter(value.as_str()),
    }
}

fn input_value(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(list) => CstInputValue::Array(list.iter().map(input_value).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), input_value(value))).collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Of a settings file, which may or may not be JSON.
    const PIECES: &str = r#"\{(("hooks"|"Stop"|"é"|"version") ?:|\{|\}|\[|\]|,|1|"x"|\r\n|\t|// c\n|/\* \*/){0,9}\}"#;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_file_is_refused_or_takes_our_hooks_and_gives_them_up(text in PIECES) {
            with_file(Agent::from_name("claude"), SettingsScope::User, |file| {
                let install = |text: &str| file.with_hooks(text, Path::new("/git-vow"));
                if let Ok(installed) = install(&text) {
                    assert_eq!(install(&installed).unwrap(), installed);
                    assert!(!file.without_hooks(&installed).unwrap().contains("git-vow"));
                }
            });
        }

        #[test]
        fn comments_and_layout_change_nothing_else(
            gaps in prop::collection::vec(r"( |\t|\n|\r\n|// é\n|/\* , \*/){0,2}", 20),
        ) {
            let words = r#"{ "a" : [ 1 ] , "hooks" : { "Stop" : [ {"command":"x"} ] } }"#.split(' ');
            let text: String = words.zip(&gaps).map(|(word, gap)| format!("{gap}{word}")).collect();
            with_file(Agent::from_name("claude"), SettingsScope::User, |file| {
                let meaning = |text: &str| file.parse(text).unwrap().value()?.to_serde_value();
                let installed = file.with_hooks(&text, Path::new("/git-vow")).unwrap();
                assert_eq!(installed.matches(['é', '*']).count(), text.matches(['é', '*']).count());
                assert_eq!(meaning(&installed).unwrap()["hooks"]["Stop"][0]["command"], "x");
                assert_eq!(meaning(&file.without_hooks(&installed).unwrap()), meaning(&text));
            });
        }
    }

    fn with_file(agent: Agent, scope: SettingsScope, test: impl FnOnce(SettingsFile)) {
        let env = Env::of_process().unwrap().newcomer(Path::new("/home/dev"));
        test(SettingsFile::of(agent, scope, &env).unwrap());
    }

    #[test]
    fn removing_our_entries_gives_back_the_users_text() {
        let executable = Path::new("/opt/my tools/git-vow");
        let texts = [
            "{}\n",
            "{\n  \"model\": \"x\"\n}\n",
            "{\r\n\t// mine\r\n\t\"z\": 1,\r\n\t\"a\": [1, 2]\r\n}",
            "{\n  \"hooks\": {\n    \"SessionEnd\": [\n      {\"hooks\": [{\"command\": \"say done\"}]}\n    ]\n  }\n}\n",
        ];
        let versioned = [
            "{}\n",
            "{\n  \"version\": 1,\n  \"hooks\": {\n    \"preToolUse\": [\n      {\"command\": \"./mine\"}\n    ]\n  }\n}\n",
        ];
        let env = Env::of_process().unwrap().newcomer(Path::new("/home/dev"));
        for agent in Agent::ALL {
            let texts: &[&str] =
                match agent.declaration(SettingsScope::User, executable, &env).unwrap() {
                    Declaration::Plugin(_) => &[""],
                    Declaration::Entries { version_key: Some(_), .. } => &versioned,
                    Declaration::Entries { version_key: None, .. } => &texts,
                };
            with_file(agent, SettingsScope::User, |file| {
                for text in texts {
                    let installed = file.with_hooks(text, executable).unwrap();
                    assert!(installed.contains("'/opt/my tools/git-vow' hook "));
                    assert!(file.has_hooks(&installed) && !file.has_hooks(text));
                    assert_eq!(file.with_hooks(&installed, executable).unwrap(), installed);
                    assert_eq!(file.without_hooks(&installed).unwrap(), *text);
                }
            });
        }
    }

    #[test]
    fn droids_file_of_hooks_has_no_hooks_key() {
        with_file(Agent::from_name("factory"), SettingsScope::User, |mut file| {
            file.path.set_file_name("hooks.json");
            let theirs = "{\n  \"Notification\": []\n}\n";
            let installed = file.with_hooks(theirs, Path::new("/git-vow")).unwrap();
            let read: Value = serde_json::from_str(&installed).unwrap();
            let command = &read["Stop"][0]["hooks"][0]["command"];
            assert_eq!(command, "/git-vow hook factory Stop || true");
            assert_eq!(file.without_hooks(&installed).unwrap(), theirs);
        });
    }

    #[test]
    fn a_moved_executable_replaces_the_old_one() {
        for agent in Agent::ALL {
            with_file(agent, SettingsScope::User, |file| {
                let install = |text: &str, at: &str| file.with_hooks(text, at.as_ref()).unwrap();
                let moved = install(&install("", "/old/git-vow"), "/new/git-vow");
                assert_eq!(moved, install("", "/new/git-vow"));
            });
        }
    }

    #[test]
    fn the_waiter_joins_the_one_entry_that_a_release_wrote_and_keeps_its_place() {
        let released =
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "/git-vow hook claude Stop"}]}]}}"#;
        with_file(Agent::from_name("claude"), SettingsScope::User, |file| {
            let install = |text: &str| file.with_hooks(text, Path::new("/git-vow")).unwrap();
            let mut settings: Value = serde_json::from_str(&install(released)).unwrap();
            let stop = settings["hooks"]["Stop"].as_array_mut().unwrap();
            assert_eq!(
                stop[0]["hooks"][0]["command"],
                "GIT_VOW_WAITER=1 /git-vow hook claude Stop"
            );
            assert_eq!(stop[1]["hooks"][0]["command"], "/git-vow hook claude Waiter");
            assert_eq!(stop[1]["hooks"][0]["asyncRewake"], true);
            stop.reverse();
            assert_eq!(install(&settings.to_string()), settings.to_string());
        });
    }

    #[test]
    fn a_shared_file_holds_no_path_of_this_machine() {
        for agent in Agent::ALL {
            with_file(agent, SettingsScope::Project(Path::new("/repo")), |file| {
                let text = file.with_hooks("", Path::new("/home/dev/bin/git-vow")).unwrap();
                assert!(file.path.starts_with("/repo") && file.has_hooks(&text));
                assert!(!text.contains("/home/dev"));
            });
        }
    }

    #[test]
    fn hooks_that_share_a_group_with_ours_stay() {
        let group = |hooks: &str| format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{hooks}]}}]}}}}"#);
        let (theirs, ours) = (
            r#"{"command": "gitvow hook claude Stop"}"#,
            r#"{"command": "git-vow hook claude Stop"}"#,
        );
        with_file(Agent::from_name("claude"), SettingsScope::User, |file| {
            let rest = file.without_hooks(&group(&format!("{theirs}, {ours}")));
            assert_eq!(rest.unwrap(), group(theirs));
        });
    }

    #[test]
    fn a_file_that_we_do_not_understand_is_refused() {
        let texts = [
            "{\"a\": ",
            "[]",
            "{\"hooks\": []}",
            "{\"hooks\": {\"Stop\": 1}}",
            "{\"a\": 1 \"b\": 2}",
            "{\"hooks\": {}, \"hooks\": {}}",
            "{\"hooks\": {\"Stop\": [], \"Stop\": []}}",
            &"[".repeat(100_000),
        ];
        for agent in [Agent::from_name("claude"), Agent::from_name("opencode")] {
            with_file(agent, SettingsScope::User, |file| {
                for text in texts {
                    assert!(file.with_hooks(text, Path::new("/git-vow")).is_err(), "{text}");
                }
            });
        }
    }
}
