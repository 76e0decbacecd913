//! Where an agent's hooks are declared, and how.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::adapter::Adapter;
use super::agent::Agent;
use super::client::{SettingsLayout, WAITER_EVENT};
use super::declaration::{Declaration, SettingsScope};
use super::event::Moment;
use super::plugin;
use super::waiter::{DECLARED_VARIABLE, TIMEOUT_SECONDS, WAKE};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::text::{self, shell_word};

/// Set by a hook in a repository's settings or in our plugin, so that it can give way to another.
const SCOPE_VARIABLE: &str = "GIT_VOW_SCOPE";

impl Agent {
    pub fn settings_file(self, scope: SettingsScope, env: &Env) -> Result<PathBuf> {
        if let Self::External(name) = self {
            return Adapter::find(name, env)?.settings_file(scope);
        }
        let settings = &self.client().settings;
        let file = match scope {
            SettingsScope::User => self.places().home_in(env).join(settings.user_file),
            SettingsScope::Project(root) => root.join(settings.project_file),
            SettingsScope::Local(root) => {
                root.join(settings.local_file.unwrap_or(settings.project_file))
            }
        };
        let preferred = settings.hooks_only_file.map(|name| file.with_file_name(name));
        Ok(preferred.filter(|it| it.exists()).unwrap_or(file))
    }

    /// Every file that may declare its hooks, from a project's or the user's home folder.
    pub fn settings_names(self) -> Vec<PathBuf> {
        let settings = &self.client().settings;
        let user_file = Path::new(self.places().home).join(settings.user_file);
        let mut files = vec![user_file, settings.project_file.into()];
        files.extend(settings.local_file.map(PathBuf::from));
        let mut names = Vec::new();
        for file in files {
            names.extend(settings.hooks_only_file.map(|name| file.with_file_name(name)));
            names.push(file);
        }
        names
    }

    /// Whether a settings file lists the events at its top level, and not under `hooks`.
    pub fn has_events_at_top(self, file: &Path) -> bool {
        self.client().settings.hooks_only_file.is_some_and(|name| file.ends_with(name))
    }

    /// Whether its settings file is a program, and wholly ours.
    pub fn takes_a_plugin(self) -> bool {
        matches!(self.client().settings.layout, SettingsLayout::Plugin(_))
    }

    pub fn has_status_line(self) -> bool {
        matches!(self, Self::BuiltIn(client) if client.settings.has_status_line)
    }

    pub fn declaration(
        self,
        scope: SettingsScope,
        executable: &Path,
        env: &Env,
    ) -> Result<Declaration> {
        let own = shell_word(&executable.to_string_lossy());
        let program = match scope {
            SettingsScope::User => own,
            SettingsScope::Local(_) if self.has_local_file() => {
                format!("{SCOPE_VARIABLE}=local {own}")
            }
            // A shared file cannot hold one machine's path.
            SettingsScope::Local(_) | SettingsScope::Project(_) => {
                format!("{SCOPE_VARIABLE}=project git-vow")
            }
        };
        let client = match self {
            Self::BuiltIn(client) => client,
            Self::External(name) => return Adapter::find(name, env)?.declaration(&program),
        };
        // A repository's hooks may be run by another client too, which a failure would stop.
        let is_shared = client.hooks.are_run_by_others && scope != SettingsScope::User;
        let may_fail = client.hooks.survives_failure && !is_shared;
        let fallback = if may_fail { "" } else { " || true" };
        let command = |event: &str| format!("{program} hook {} {event}{fallback}", client.name);
        Ok(match client.settings.layout {
            SettingsLayout::Entries { entry, version_key } => {
                let mut entries = Vec::new();
                for &(event, moment) in client.hooks.events {
                    let seconds = self.seconds_for(moment);
                    let (Moment::TurnEnd, Some(waiter)) = (moment, client.hooks.waiter) else {
                        entries.push((event.into(), entry(&command(event), seconds)));
                        continue;
                    };
                    let ending = format!("{DECLARED_VARIABLE}=1 {}", command(event));
                    let mut waiting = format!("{program} hook {} {WAITER_EVENT}", client.name);
                    if !may_fail {
                        waiting += &format!(" || [ $? -ne {WAKE} ] || exit {WAKE}");
                    }
                    entries.push((event.into(), entry(&ending, seconds)));
                    entries.push((event.into(), waiter(&waiting, TIMEOUT_SECONDS)));
                }
                Declaration::Entries { entries, version_key: version_key.map(String::from) }
            }
            SettingsLayout::Plugin(source) => {
                let literal = json!(command("$1")).to_string();
                Declaration::Plugin(source.replace("\"@COMMAND@\"", &literal))
            }
        })
    }

    /// Whether a command in this agent's settings is one of ours, and not gitvow's.
    pub fn is_our_command(self, command: &str) -> bool {
        let before = command.rsplit_once(&format!(" hook {} ", self.name()));
        let program = before.and_then(|(program, _)| program.rsplit('/').next());
        program.is_some_and(|name| name.contains("vow") && !name.contains("gitvow"))
    }

    fn has_local_file(self) -> bool {
        self.client().settings.local_file.is_some()
    }

    fn seconds_for(self, moment: Moment) -> u32 {
        let limits = self.client().hooks.time_limits;
        if let Some(&(_, limit)) = limits.iter().find(|(limited, _)| *limited == moment) {
            return limit;
        }
        match moment {
            // A call runs if its hook times out, so this outlasts providers and the classifier.
            Moment::BeforeTool => 90,
            // With nobody watching, it may wait ten minutes for a replay.
            Moment::TurnEnd => 660,
            _ => 30,
        }
    }

    /// Whether `sender`, which called this agent's hook, is sure to call another of ours as well.
    /// A repository's file can silence only a hook that the repository declares too, or the plugin's.
    pub(super) fn is_heard_elsewhere(self, sender: Self, env: &Env) -> bool {
        let scope = env.var(SCOPE_VARIABLE);
        if scope.is_none() && sender == self {
            return false;
        }
        let root = self.client().hooks.project_variable.and_then(|name| env.var_os(name));
        let root = root.map(Path::new);
        if scope == Some(plugin::SCOPE) && sender == self {
            return plugin::is_redundant(root, env, |scope| {
                self.settings_file(scope, env).is_ok_and(|file| self.is_told_to_call_us(&file, env))
            });
        }
        let in_repository = match scope {
            Some(_) if sender != self => root.map(SettingsScope::Project),
            Some("project") if self.has_local_file() => root.map(SettingsScope::Local),
            _ => None,
        };
        let scopes = [SettingsScope::User].into_iter().chain(in_repository);
        let mut files = scopes.flat_map(|scope| sender.settings_file(scope, env));
        files.any(|file| sender.is_told_to_call_us(&file, env))
    }

    fn is_told_to_call_us(self, file: &Path, env: &Env) -> bool {
        let content = std::fs::read(file).unwrap_or_default();
        let is_call =
            |line: &str| !line.trim_start().starts_with("//") && self.is_our_command(line);
        text::decode(&content).lines().any(is_call) && self.obstacle(file, &content, env).is_none()
    }
}
