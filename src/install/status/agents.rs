//! Whether each agent's client will call us.

use super::check::{Diagnostic, Health};
use crate::agents::{Agent, Obstacle, SettingsScope};
use crate::base::error::{Context, Result};
use crate::base::text;
use crate::git::Repo;
use crate::install::agent_settings::SettingsFile;
use crate::install::receipt::Receipt;
use crate::install::{Site, agents_found, lasting_executable, scripts};

/// One of an agent's settings files, and the installation that would write to it.
struct Settings<'a> {
    site: &'a Site<'a>,
    file: SettingsFile<'a>,
    content: Vec<u8>,
}

/// An agent without our hooks is a failure only if none has them.
pub fn check(user: &Site, repo: Option<&Repo>) -> Result<Vec<Diagnostic>> {
    let own = repo.map(Site::nearest);
    let mut scopes = vec![(user, SettingsScope::User)];
    if let (Some(site), Some(repo)) = (&own, repo) {
        let root = repo.work_tree()?;
        scopes.extend([(site, SettingsScope::Local(root)), (site, SettingsScope::Project(root))]);
    }
    let found = agents_found(user)?;
    let only_own = own.as_ref().filter(|site| site.is_installed() && !user.is_installed());
    let place = only_own.map(|site| format!(" {}", site.option())).unwrap_or_default();
    let adapters = found.iter().copied().filter(|agent| !Agent::ALL.contains(agent));
    let mut checks = Vec::new();
    for agent in Agent::ALL.into_iter().chain(adapters) {
        let name = agent.name();
        match agent_hooks(agent, &scopes) {
            Ok(Some(check)) => checks.push(check),
            Ok(None) if found.contains(&agent) => {
                let mend = format!("git vow install{place} -y --agent {name}");
                checks.push(Diagnostic::warning(name, "has no hooks of ours", mend));
            }
            Ok(None) => {}
            Err(error) => checks.push(Diagnostic::of_error(name, &error)),
        }
    }
    if checks.is_empty() {
        let mend = format!("git vow install -y --agent {}", Agent::DEFAULT.name());
        checks.push(Diagnostic::warning("agents", "none was found on this machine", mend));
    } else if checks.iter().all(|check| check.state == Health::Warning) {
        for check in &mut checks {
            check.state = Health::Failed;
        }
    }
    Ok(checks)
}

/// Whether an agent has our plugin, where `install` has not been run.
pub fn has_plugin_alone(user: &Site, repo: &Repo) -> bool {
    let Ok(root) = repo.work_tree() else { return false };
    let is_on = |agent: Agent| {
        let scopes =
            [SettingsScope::Local(root), SettingsScope::Project(root), SettingsScope::User];
        let says = |scope| {
            let file = agent.settings_file(scope, user.env).ok()?;
            agent.enables_our_plugin(&std::fs::read(file).ok()?)
        };
        scopes.into_iter().find_map(says) == Some(true)
    };
    !user.is_installed() && !Site::nearest(repo).is_installed() && Agent::ALL.into_iter().any(is_on)
}

/// `None` if no file of the agent's holds our hooks.
fn agent_hooks(agent: Agent, scopes: &[(&Site, SettingsScope)]) -> Result<Option<Diagnostic>> {
    let mut all = Vec::new();
    for &(site, scope) in scopes {
        let file = SettingsFile::of(agent, scope, site.env)?;
        if file.path.exists() {
            let content = std::fs::read(&file.path).reading(&file.path)?;
            all.push(Settings { site, file, content });
        }
    }
    let Some(ours) = all.iter().find(|it| it.file.has_hooks(&it.text())) else {
        let unreadable = all.iter().find_map(|it| it.file.without_hooks(&it.text()).err());
        return unreadable.map_or_else(|| Ok(through_plugin(agent, &all)), Err);
    };
    let obstacle = agent
        .obstacle(&ours.file.path, &ours.content, ours.site.env)
        .or_else(|| all.iter().find_map(|it| agent.off_switch(&it.file.path, &it.content)));
    match obstacle {
        Some(Obstacle { why, mend }) => Ok(Some(Diagnostic::failed(agent.name(), why, mend))),
        None => ours.freshness().map(Some),
    }
}

/// `None` unless the agent's settings turn our plugin on. Those of a repository have the last word.
fn through_plugin(agent: Agent, all: &[Settings]) -> Option<Diagnostic> {
    let (users, repositorys): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| it.file.scope == SettingsScope::User);
    let says = |it: &Settings| Some((agent.enables_our_plugin(&it.content)?, it.file.path.clone()));
    let (true, path) = repositorys.into_iter().chain(users).find_map(says)? else { return None };
    Some(match all.iter().find_map(|it| agent.off_switch(&it.file.path, &it.content)) {
        Some(Obstacle { why, mend }) => Diagnostic::failed(agent.name(), why, mend),
        None => Diagnostic::ok(agent.name(), format!("our plugin is on in {}", path.display())),
    })
}

impl Settings<'_> {
    fn text(&self) -> String {
        text::decode(&self.content)
    }

    fn freshness(&self) -> Result<Diagnostic> {
        let Self { site, file, .. } = self;
        let name = file.agent.name();
        let path = file.path.display();
        let text = self.text();
        let installed = Receipt::read(site)?.executable.filter(|it| scripts::is_executable(it));
        let executable = installed.unwrap_or_else(|| lasting_executable(site.env));
        if file.with_hooks(&text, &executable)? == text {
            let label = if file.agent.is_tested() { "" } else { " (built from its documentation)" };
            return Ok(Diagnostic::ok(name, format!("hooks in {path}{label}")));
        }
        let shared =
            if matches!(file.scope, SettingsScope::Project(_)) { " --scope project" } else { "" };
        let mend = format!("git vow install {}{shared} -y --agent {name}", site.option());
        Ok(Diagnostic::failed(name, format!("the hooks in {path} are out of date"), mend))
    }
}
