//! Our entries in an agent's settings file, edited so that all else stays as the user wrote it.

use std::path::Path;

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use crate::agent::{Agent, HookSettings};
use crate::error::{Error, Result};
use crate::text::shell_word;

/// Returns the file's new text.
pub fn with_hooks(
    text: &str,
    agent: Agent,
    settings: &HookSettings,
    executable: &Path,
) -> Result<String> {
    let root = parse(text, &settings.file)?;
    let misshapen = |what: &str| refusal(&settings.file, format!("{what} has an unexpected shape"));
    let top = root.object_value_or_create().ok_or_else(|| misshapen("its top level"))?;
    let hooks = top.object_value_or_create("hooks").ok_or_else(|| misshapen("\"hooks\""))?;
    for &(event, timeout) in settings.events {
        let groups = hooks.array_value_or_create(event).ok_or_else(|| misshapen(event))?;
        let command =
            format!("{} hook {} {event}", shell_word(&executable.to_string_lossy()), agent.name());
        let ours = our_hooks(&groups, agent);
        for (_, hook) in &ours {
            if command_of(hook).as_ref() != Some(&command) {
                hook.get("command")
                    .iter()
                    .for_each(|it| it.set_value(CstInputValue::String(command.clone())));
            }
        }
        if ours.is_empty() {
            groups.append(
                json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]}),
            );
        }
    }
    Ok(root.to_string())
}

/// Also removes what was there only to hold our entries.
pub fn without_hooks(text: &str, agent: Agent, settings: &HookSettings) -> Result<String> {
    let root = parse(text, &settings.file)?;
    let Some(section) = root.object_value().and_then(|top| top.get("hooks")) else {
        return Ok(text.to_owned());
    };
    let events = section.object_value().map(|hooks| hooks.properties()).unwrap_or_default();
    let mut removed_any = false;
    for (event, groups) in events.iter().filter_map(|event| Some((event, event.array_value()?))) {
        let ours = our_hooks(&groups, agent);
        for (group, hook) in &ours {
            let alone = hooks_in(group).len() == 1;
            if alone { group.clone().remove() } else { hook.clone().remove() }
        }
        removed_any |= !ours.is_empty();
        if !ours.is_empty() && groups.elements().is_empty() {
            event.clone().remove();
        }
    }
    if removed_any && section.object_value().is_some_and(|hooks| hooks.properties().is_empty()) {
        section.remove();
    }
    Ok(root.to_string())
}

fn parse(text: &str, file: &Path) -> Result<CstRootNode> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    CstRootNode::parse(text, &options).map_err(|why| refusal(file, why))
}

fn refusal(file: &Path, why: impl std::fmt::Display) -> Error {
    Error::new(format!("{} cannot be read as settings, so nothing was changed", file.display()))
        .because(why)
        .hint("mend the file and run this again")
}

/// Each hook of ours, with the group that holds it.
fn our_hooks(groups: &CstArray, agent: Agent) -> Vec<(CstNode, CstObject)> {
    let entry = format!(" hook {} ", agent.name());
    let runs_us = |command: String| {
        let program =
            command.rsplit_once(&entry).and_then(|(program, _)| program.rsplit('/').next());
        program.is_some_and(|name| name.contains("vow") && !name.contains("gitvow"))
    };
    let is_ours = |hook: &CstObject| command_of(hook).is_some_and(runs_us);
    let in_group = |group: CstNode| {
        hooks_in(&group).into_iter().filter(is_ours).map(move |it| (group.clone(), it))
    };
    groups.elements().into_iter().flat_map(in_group).collect()
}

fn hooks_in(group: &CstNode) -> Vec<CstObject> {
    let hooks = group.as_object().and_then(|group| group.array_value("hooks"));
    hooks.iter().flat_map(CstArray::elements).filter_map(|hook| hook.as_object()).collect()
}

fn command_of(hook: &CstObject) -> Option<String> {
    hook.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: fn() -> HookSettings =
        || HookSettings { file: "settings.json".into(), events: &[("Stop", 9), ("Start", 9)] };

    fn install(text: &str, executable: &str) -> Result<String> {
        with_hooks(text, Agent::Claude, &SETTINGS(), executable.as_ref())
    }

    #[test]
    fn removing_our_entries_gives_back_the_users_text() {
        for text in [
            "{}\n",
            "{\n  \"model\": \"x\"\n}\n",
            "{\r\n\t// mine\r\n\t\"z\": 1,\r\n\t\"a\": [1, 2]\r\n}",
            "{\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"command\": \"say done\"}]}\n    ]\n  }\n}\n",
        ] {
            let installed = install(text, "/opt/my tools/git-vow").unwrap();
            assert_eq!(installed.matches("'/opt/my tools/git-vow' hook claude").count(), 2);
            assert_eq!(install(&installed, "/opt/my tools/git-vow").unwrap(), installed);
            assert_eq!(without_hooks(&installed, Agent::Claude, &SETTINGS()).unwrap(), text);
        }
    }

    #[test]
    fn a_moved_executable_replaces_the_old_one() {
        let moved = install(&install("", "/old/git-vow").unwrap(), "/new/git-vow").unwrap();
        assert_eq!(moved, install("", "/new/git-vow").unwrap());
    }

    #[test]
    fn a_file_that_we_do_not_understand_is_refused() {
        for text in [
            "{\"a\": ",
            "[]",
            "{\"hooks\": []}",
            "{\"hooks\": {\"Stop\": 1}}",
            "{\"a\": 1 \"b\": 2}",
        ] {
            assert!(install(text, "/git-vow").is_err(), "{text}");
        }
    }
}
