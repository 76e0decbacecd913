//! Why a client would not run hooks that are in its settings.

use std::path::Path;

use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use super::CLIENTS;
use super::agent::Agent;
use super::client::{OffSwitch, Tolerance};
use crate::base::env::Env;
use crate::base::text;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug)]
pub struct Obstacle {
    pub why: String,
    /// What to do about it.
    pub mend: String,
}

impl Agent {
    /// What keeps the hooks in this file from running, as far as we can tell.
    pub fn obstacle(self, file: &Path, content: &[u8], env: &Env) -> Option<Obstacle> {
        self.flaw(file, content)
            .or_else(|| self.off_switch(file, content))
            .or_else(|| self.missing_approval(file, env))
    }

    /// What the person has to do before the client runs our hooks.
    pub fn left_to_do(self) -> Option<&'static str> {
        self.client().settings.approval.as_ref().map(|approval| approval.instruction)
    }

    fn missing_approval(self, file: &Path, env: &Env) -> Option<Obstacle> {
        let approval = self.client().settings.approval.as_ref()?;
        if (approval.is_given)(file, env) {
            return None;
        }
        Some(Obstacle {
            why: "they have not been trusted".into(),
            mend: approval.instruction.into(),
        })
    }

    /// Why the client cannot read the file. It then carries on without it, or does not start.
    pub fn flaw(self, file: &Path, content: &[u8]) -> Option<Obstacle> {
        let tolerance = self.client().settings.tolerance?;
        let why = if content.starts_with(BYTE_ORDER_MARK) && !tolerance.byte_order_mark {
            "it starts with a byte-order mark".into()
        } else {
            settings(content, Some(tolerance)).err()?
        };
        Some(Obstacle {
            why: format!("{} cannot read {}: {why}", self.title(), file.display()),
            mend: format!("make {} plain JSON", file.display()),
        })
    }

    /// A setting that turns off the hooks of all of the client's files.
    pub fn off_switch(self, file: &Path, content: &[u8]) -> Option<Obstacle> {
        let settings = settings(content, self.client().settings.tolerance).ok()?;
        // Clients copy each other's settings, so every switch that we know counts.
        let mut switches = CLIENTS.iter().flat_map(|client| client.settings.off_switches);
        let OffSwitch { key, value } = switches.find(|switch| is_set(switch, &settings))?;
        let suffix = if *value { "" } else { " to false" };
        Some(Obstacle {
            why: format!("{} sets {key}{suffix}", file.display()),
            mend: format!("take that setting out of {}", file.display()),
        })
    }
}

fn is_set(switch: &OffSwitch, settings: &Value) -> bool {
    *switch.key.split('.').fold(settings, |value, key| &value[key]) == switch.value
}

pub(super) fn settings(content: &[u8], tolerance: Option<Tolerance>) -> Result<Value, String> {
    let options = ParseOptions {
        allow_comments: tolerance.is_none_or(|it| it.comments),
        allow_trailing_commas: tolerance.is_none(),
        ..ParseOptions::default()
    };
    let text = text::decode(content);
    let parsed = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options);
    Ok(parsed.map_err(|why| why.to_string())?.value.map(Value::from).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the real clients did with a hook in each of these.
    #[test]
    fn each_client_reads_its_own_kind_of_json() {
        let agents = ["claude", "codex", "gemini", "copilot", "cursor"];
        for (text, readers) in [
            ("{\r\n\"a\": \"é\"}\r\n", &agents[..]),
            ("\u{feff}{}", &["claude", "cursor"]),
            ("{\n// mine\n}", &["gemini", "cursor"]),
            ("{\"a\": 1,}", &["cursor"]),
        ] {
            for name in agents {
                let flaw = Agent::from_name(name).flaw(Path::new("settings.json"), text.as_bytes());
                assert_eq!(flaw.is_none(), readers.contains(&name), "{name} {text}");
            }
        }
    }

    #[test]
    fn a_switch_is_named_only_when_it_turns_the_hooks_off() {
        let why = |text: &str| Some(Agent::DEFAULT.off_switch("s".as_ref(), text.as_bytes())?.why);
        assert_eq!(why(r#"{"disableAllHooks": true}"#).unwrap(), "s sets disableAllHooks");
        assert_eq!(why(r#"{"hooksDisabled": true}"#).unwrap(), "s sets hooksDisabled");
        let nested = why(r#"{"hooksConfig": {"enabled": false}}"#);
        assert_eq!(nested.unwrap(), "s sets hooksConfig.enabled to false");
        assert_eq!(why(r#"{"disableAllHooks": false, "hooksConfig": {"enabled": true}}"#), None);
    }
}
