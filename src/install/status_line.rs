//! Our line in a client's status line, below the one that the user has.
//!
//! The user's command stays in the setting, and the shell runs it. So it outlives our program, and
//! comes back even from settings that were copied from another machine.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject};

use super::agent_settings::SettingsFile;
use super::names::PROGRAM;
use crate::base::error::Result;
use crate::base::text::shell_word;

const KEY: &str = "statusLine";
const COMMAND: &str = "command";
/// A replay ends while the client is idle, and without this nothing would draw the line again.
const INTERVAL: &str = "refreshInterval";
const INTERVAL_SECONDS: &str = "10";

const OUR_COMMAND: &str = " status-line";
const OUR_ENDING: &str = " status-line || true";
const BEFORE_THEIRS: &str = r#"input=$(cat); printf '%s\n' "$input" | sh -c "#;
const AFTER_THEIRS: &str = r#"; echo; printf %s "$input" | "#;

/// What a setting's command is to us.
#[derive(Debug, PartialEq)]
enum Line {
    Ours,
    /// Ours after this command of the user's.
    Joined(String),
    /// Either of those, with words of the user's added.
    Edited {
        /// The text on each side of our program's path.
        around: (String, String),
        /// Empty if nothing is left.
        without_us: String,
    },
    Theirs(String),
    /// The user's own way of calling us, or a kind of line that we do not know.
    NotForUs,
}

/// Sets `added_interval` if the interval is not the user's.
pub fn add(
    file: &SettingsFile,
    text: &str,
    executable: &Path,
    added_interval: &mut bool,
) -> Result<String> {
    let root = file.parse(text)?;
    let Some(top) = root.object_value_or_create() else { return Ok(text.to_owned()) };
    let ours = format!("{}{OUR_ENDING}", shell_word(&executable.to_string_lossy()));
    let interval = || CstInputValue::Number(INTERVAL_SECONDS.into());
    let Some(setting) = top.get(KEY) else {
        let fields = [("type", COMMAND.into()), (COMMAND, ours.into()), (INTERVAL, interval())];
        top.append(KEY, CstInputValue::Object(fields.map(|(key, it)| (key.into(), it)).into()));
        *added_interval = true;
        return Ok(root.to_string());
    };
    let Some(setting) = setting.object_value() else { return Ok(text.to_owned()) };
    let joined = |theirs| format!("{BEFORE_THEIRS}{}{AFTER_THEIRS}{ours}", shell_word(theirs));
    match &line_of(&setting) {
        Line::Ours => set_command(&setting, &ours),
        Line::Joined(theirs) => set_command(&setting, &joined(theirs)),
        Line::Edited { around: (start, end), .. } => {
            let program = shell_word(&executable.to_string_lossy());
            set_command(&setting, &format!("{start}{program}{end}"));
        }
        Line::Theirs(theirs) => {
            set_command(&setting, &joined(theirs));
            if setting.get(INTERVAL).is_none() {
                *added_interval = true;
                setting.append(INTERVAL, interval());
            }
        }
        Line::NotForUs => {}
    }
    Ok(root.to_string())
}

pub fn remove(file: &SettingsFile, text: &str, added_interval: bool) -> Result<String> {
    let root = file.parse(text)?;
    let property = root.object_value().and_then(|top| top.get(KEY));
    let Some((setting, property)) = property.and_then(|it| Some((it.object_value()?, it))) else {
        return Ok(text.to_owned());
    };
    if let Some(interval) = setting.get(INTERVAL)
        && added_interval
        && interval.value().is_some_and(|it| it.to_string() == INTERVAL_SECONDS)
    {
        interval.remove();
    }
    match line_of(&setting) {
        Line::Ours => property.remove(),
        Line::Edited { without_us, .. } if without_us.is_empty() => property.remove(),
        Line::Joined(theirs) | Line::Edited { without_us: theirs, .. } => {
            set_command(&setting, &theirs);
        }
        Line::Theirs(_) | Line::NotForUs => {}
    }
    Ok(root.to_string())
}

fn line_of(setting: &CstObject) -> Line {
    match (text_at(setting, "type").as_deref(), text_at(setting, COMMAND)) {
        (Some(COMMAND), Some(command)) => read(&command),
        _ => Line::NotForUs,
    }
}

fn read(command: &str) -> Line {
    let parts = command.strip_prefix(BEFORE_THEIRS).and_then(|it| it.rsplit_once(AFTER_THEIRS));
    let joined = parts.filter(|(_, ours)| is_ours(ours)).and_then(|(theirs, _)| unquoted(theirs));
    match joined {
        Some(theirs) => Line::Joined(theirs),
        None if is_ours(command) => Line::Ours,
        None if command.contains("vow") && command.contains(OUR_COMMAND) => {
            edited_joined(command).or_else(|| edited_ours(command)).unwrap_or(Line::NotForUs)
        }
        None => Line::Theirs(command.to_owned()),
    }
}

/// The user's command takes the place of all that we wrote, and what they added stays around it.
fn edited_joined(command: &str) -> Option<Line> {
    let (before, rest) = command.split_once(BEFORE_THEIRS)?;
    let (word, ours) = rest.rsplit_once(AFTER_THEIRS)?;
    let (program, end) = ours.split_at(ours.find(OUR_COMMAND)?);
    let after = end.strip_prefix(OUR_ENDING).or(end.strip_prefix(OUR_COMMAND))?;
    let theirs = match unquoted(word) {
        _ if after.contains("$input") => format!("{BEFORE_THEIRS}{word}"),
        Some(simple) if !simple.contains([';', '&', '|', '#', '\n']) => simple,
        _ => format!("sh -c {word}"),
    };
    is_our_program(program).then(|| Line::Edited {
        around: (command[..command.len() - ours.len()].into(), end.into()),
        without_us: format!("{before}{theirs}{after}"),
    })
}

/// A filter of our output goes with it, and a command that follows stays.
fn edited_ours(command: &str) -> Option<Line> {
    let (program, after) = command.split_once(OUR_ENDING).filter(|it| is_our_program(it.0))?;
    let next =
        [";", "&&", "\n"].iter().find_map(|it| after.trim_start_matches(' ').strip_prefix(it));
    let without_us = match next {
        Some(next) => next.trim_start().into(),
        None if after.contains([';', '&', '\n']) => format!("true{after}"),
        None => String::new(),
    };
    Some(Line::Edited { around: (String::new(), command[program.len()..].into()), without_us })
}

fn is_ours(command: &str) -> bool {
    command.strip_suffix(OUR_ENDING).is_some_and(is_our_program)
}

fn is_our_program(word: &str) -> bool {
    unquoted(word).is_some_and(|path| path.starts_with('/') && path.contains(PROGRAM))
}

/// Only of a word as `shell_word` writes it.
fn unquoted(word: &str) -> Option<String> {
    shlex::split(word)?.pop().filter(|text| shell_word(text) == word)
}

fn text_at(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn set_command(setting: &CstObject, command: &str) {
    if let Some(property) = setting.get(COMMAND)
        && text_at(setting, COMMAND).as_deref() != Some(command)
    {
        property.set_value(command.into());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;
    use crate::agents::{Agent, SettingsScope};
    use crate::base::env::Env;

    /// The settings with our line, and without it again. The program moves in between.
    fn there_and_back(text: &str) -> (String, String) {
        let env = Env::of_process().unwrap();
        let file = SettingsFile::of(Agent::DEFAULT, SettingsScope::User, &env).unwrap();
        let mut added = false;
        let mut add = |text: &str, at: &str| add(&file, text, at.as_ref(), &mut added).unwrap();
        let first = add(text, "/it's old/git-vow");
        let with = add(&first, "/new/git-vow");
        assert_eq!(add(&with, "/new/git-vow"), with);
        assert!(!with.contains("s old"));
        let without = remove(&file, &with, added).unwrap();
        (with, without)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_command_of_the_users_comes_back(
            command in r#"([a-c'"\\ $#;|é\n\t]|; echo; printf %s "\$input" \| | \|\| true){0,12}"#,
            interval in prop::option::of(1..12_u32),
        ) {
            let mut settings = json!({KEY: {"type": "command", "command": command, "padding": 2}});
            if let Some(seconds) = interval {
                settings[KEY][INTERVAL] = json!(seconds);
            }
            let (with, without) = there_and_back(&settings.to_string());
            let with: Value = serde_json::from_str(&with).unwrap();
            assert_eq!(read(with[KEY][COMMAND].as_str().unwrap()), Line::Joined(command));
            assert_eq!(with[KEY][INTERVAL], json!(interval.unwrap_or(10)));
            assert_eq!(serde_json::from_str::<Value>(&without).unwrap(), settings);
        }
    }

    #[test]
    fn an_edited_line_keeps_the_users_words_and_none_of_ours() {
        let env = Env::of_process().unwrap();
        let file = SettingsFile::of(Agent::DEFAULT, SettingsScope::User, &env).unwrap();
        let line = |command: Option<&str>| match command {
            Some(command) => json!({KEY: {"type": COMMAND, COMMAND: command}}),
            None => json!({}),
        };
        for (before, edit, after) in [
            (Some("~/line.sh"), "@ | head -5", Some("~/line.sh | head -5")),
            (Some("a; b # c"), "date; @ | head", Some("date; sh -c 'a; b # c' | head")),
            (Some("~/line.sh"), "echo new", Some("echo new")),
            (None, "@ | head -5", None),
            (None, "@; date", Some("date")),
            (None, "echo new", Some("echo new")),
        ] {
            for installs_again in [false, true] {
                let mut added = false;
                let text = line(before).to_string();
                let text = add(&file, &text, "/old/git-vow".as_ref(), &mut added).unwrap();
                let mut settings: Value = serde_json::from_str(&text).unwrap();
                let command = &mut settings[KEY][COMMAND];
                *command = edit.replace('@', command.as_str().unwrap()).into();
                let mut text = settings.to_string();
                if installs_again {
                    text = add(&file, &text, "/new/git-vow".as_ref(), &mut added).unwrap();
                    assert!(text.contains("/new/") && !text.contains("/old/"), "{text}");
                }
                let left = remove(&file, &text, added).unwrap();
                assert_eq!(serde_json::from_str::<Value>(&left).unwrap(), line(after), "{edit}");
            }
        }
    }

    #[test]
    fn a_line_that_is_ours_alone_goes_whole() {
        let text = "{\n  \"model\": \"x\"\n}\n";
        let (with, without) = there_and_back(text);
        assert!(with.contains("\"/new/git-vow status-line || true\""), "{with}");
        assert_eq!(without, text);
    }

    #[test]
    fn a_line_that_calls_us_already_or_is_of_another_kind_is_left() {
        for setting in [
            json!({"type": "command", "command": "date; git vow status-line"}),
            json!({"type": "command", "command": "date; /bin/git-vow status-line || true"}),
            json!({"type": "other", "command": "date"}),
            json!({"type": "command"}),
            json!(null),
        ] {
            let text = json!({KEY: setting}).to_string();
            assert_eq!(there_and_back(&text), (text.clone(), text));
        }
    }
}
