//! The plugin in `integrations/claude-code`, which declares the same hooks as `install` does.

use std::path::{Path, PathBuf};

use super::agent::Agent;
use super::declaration::SettingsScope;
use super::obstacle;
use crate::base::env::Env;
use crate::base::paths;

/// What its hooks give as their scope.
pub const SCOPE: &str = "plugin";
/// The name of a marketplace follows.
const ID_START: &str = "git-vow@";

impl Agent {
    /// Whether a settings file turns our plugin on or off. `None` if it does neither.
    pub fn enables_our_plugin(self, content: &[u8]) -> Option<bool> {
        let declared = &self.client().settings;
        let settings = obstacle::settings(content, declared.tolerance).ok()?;
        let plugins = settings[declared.plugins_key?].as_object()?;
        plugins.iter().filter(|(id, _)| id.starts_with(ID_START)).map(|(_, it)| *it == true).max()
    }
}

/// Calls `declares_hooks` for each scope that the client loads when it is started in `folder`.
///
/// The plugin gives way to all of them, because their hooks cannot tell whether it is loaded. A
/// repository gains nothing by that, since its settings can turn a plugin off.
pub fn is_redundant(
    folder: Option<&Path>,
    env: &Env,
    declares_hooks: impl Fn(SettingsScope) -> bool,
) -> bool {
    let Some(folder) = folder else { return declares_hooks(SettingsScope::User) };
    declares_hooks(SettingsScope::User)
        || declares_hooks(SettingsScope::Local(folder))
        // Shared hooks look for the program on `PATH` alone.
        || (declares_hooks(SettingsScope::Project(folder)) && env.which("git-vow").is_some())
        || main_checkout(folder).is_some_and(|root| declares_hooks(SettingsScope::Local(&root)))
}

fn main_checkout(folder: &Path) -> Option<PathBuf> {
    let root = paths::checkout_root(folder)?;
    Some(paths::main_checkout(root).unwrap_or_else(|| root.to_owned()))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};

    use super::*;
    use crate::agents::Declaration;

    #[test]
    fn the_plugin_declares_the_hooks_that_install_does() {
        let env = Env::of_process().unwrap();
        let declared = Agent::DEFAULT.declaration(SettingsScope::User, "PROGRAM".as_ref(), &env);
        let Ok(Declaration::Entries { entries, .. }) = declared else { panic!() };
        let mut expected = BTreeMap::<_, Vec<_>>::new();
        for (event, mut entry) in entries {
            let command = &mut entry["hooks"][0]["command"];
            let script = r#""${CLAUDE_PLUGIN_ROOT}/hooks/run""#;
            *command = command.as_str().unwrap().replace("PROGRAM hook claude", script).into();
            expected.entry(event).or_default().push(entry);
        }
        let hooks = include_str!("../../integrations/claude-code/hooks/hooks.json");
        assert_eq!(serde_json::from_str::<Value>(hooks).unwrap(), json!({"hooks": expected}));
    }

    #[test]
    fn the_plugin_has_the_skill_that_the_program_prints() {
        let skill = include_str!("../../integrations/claude-code/skills/git-promise/SKILL.md");
        assert_eq!(skill, include_str!("../promise/skill.md"));
    }

    /// The client updates a plugin only when its version changes.
    #[test]
    fn the_plugin_has_the_programs_version() {
        let manifest = include_str!("../../integrations/claude-code/.claude-plugin/plugin.json");
        let manifest: Value = serde_json::from_str(manifest).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }
}
