//! The files and folders that the gate depends on.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::links::spellings;
use super::part::Part;
use crate::agents::Agent;
use crate::base::paths::{Resolver, resolve, resolve_parent};
use crate::base::state;
use crate::base::words::Words;
use crate::config::{self, Action};
use crate::gate::objection::Objection;
use crate::gate::policy::{GUARD, Policy};
use crate::shell::{Write, WriteKind};

pub const VOWS: &str = "AGENT_VOW.md";

/// Guarded beneath any folder, because an agent that starts in a subfolder reads its settings there.
const OWN_NAMES: &[(Part, Words)] = &[
    (Part::Policy, Words(".gitvow/policy.json .gitvow/redact-rules.json")),
    (Part::GitHooks, Words(".git/hooks .git/vow-install .gitvow/hooks .gitvow/git-hooks")),
    (Part::GitConfig, Words(".git/config")),
    (Part::Record, Words(".git/vow")),
];

const IN_GIT_DIR: &[(Part, Words)] = &[
    (Part::GitHooks, Words("hooks vow-install")),
    (Part::GitConfig, Words("config config.worktree")),
    (Part::Record, Words("vow refs/vow refs/notes packed-refs reftable")),
];

static AGENTS_NAMES: LazyLock<[Vec<PathBuf>; Agent::ALL.len()]> =
    LazyLock::new(|| Agent::ALL.map(guarded_names));

pub struct Places<'a> {
    policy: &'a Policy,
    /// Each under its own name, and under the one that symlinks lead to.
    known: OnceCell<Vec<Guarded>>,
}

/// A guarded file or folder.
#[derive(Clone)]
pub struct Guarded {
    pub(super) part: Part,
    pub path: PathBuf,
}

impl Guarded {
    /// `name` is the one that the finding gives.
    pub fn objection(&self, name: &Path) -> Objection {
        let evidence = vec!["the gate depends on this file".to_owned()];
        let objection = Objection::edit(Action::Ask, name, self.part.reason(), evidence);
        Objection { rule: GUARD.into(), ..objection }
    }
}

/// For a file in a tree, named from the root.
pub fn tracked(path: &Path) -> Option<Objection> {
    let part = named(path).or_else(|| lies_in(path, VOWS.as_ref()).then_some(Part::Vows))?;
    Some(Guarded { part, path: path.to_owned() }.objection(path))
}

/// By its name alone.
pub(super) fn named(path: &Path) -> Option<Part> {
    let mut rest = path.iter();
    loop {
        let tail = rest.as_path();
        if rest.next()?.as_encoded_bytes().starts_with(b".")
            && let Some((part, _)) = names().find(|(_, name)| lies_in(tail, name))
        {
            return Some(part);
        }
    }
}

impl<'a> Places<'a> {
    pub fn of(policy: &'a Policy) -> Self {
        Self { policy, known: OnceCell::new() }
    }

    pub fn edited(&self, path: &Path) -> Option<Guarded> {
        if !self.policy.is_guarded() {
            return None;
        }
        let mut names = spellings(path);
        // A guarded name counts too where its folder is a symlink, unless `..` leaves it again.
        if !path.iter().any(|name| name == "..") {
            names.push(path.to_owned());
        }
        names.into_iter().find_map(|path| Some(Guarded { part: self.part_at(&path)?, path }))
    }

    fn part_at(&self, path: &Path) -> Option<Part> {
        named(path)
            .or_else(|| Some(self.known().iter().find(|it| lies_in(path, &it.path))?.part))
            .or_else(|| are_vows(path).then_some(Part::Vows))
    }

    /// Also through a wildcard, or a folder above.
    pub fn written(&self, write: &Write) -> Option<Guarded> {
        if !self.policy.is_guarded() {
            return None;
        }
        if write.is_unplaced() {
            let part = named(&write.path).or(write.path.ends_with(VOWS).then_some(Part::Vows));
            return part.map(|part| Guarded { part, path: write.path.clone() });
        }
        let has_class = write.path.as_os_str().as_encoded_bytes().contains(&b'[');
        if !write.is_broad() && !has_class && !write.path.is_dir() {
            return self.edited(&write.path);
        }
        self.edited(&write.path).or_else(|| self.swept_by(write))
    }

    /// For a write to a folder, or by a wildcard.
    fn swept_by(&self, write: &Write) -> Option<Guarded> {
        let mut write = Write { path: resolve_parent(&write.path), ..write.clone() };
        // What sweeps a whole checkout or home is for the rules on lost work, and for the card.
        let is_whole = write.recursive || write.change == WriteKind::Replace;
        write.recursive = is_whole && !self.bases().iter().any(|base| write.takes(base));
        let is_removal = matches!(write.change, WriteKind::Remove | WriteKind::MoveAway);
        let counts = |path: &Path| path.exists() || (is_removal && path.starts_with(&write.path));
        self.known().iter().find(|it| write.touches(&it.path) && counts(&it.path)).cloned()
    }

    fn bases(&self) -> [PathBuf; 3] {
        [self.policy.root().to_owned(), self.policy.folder.clone(), resolve(&self.policy.env.home)]
    }

    fn known(&self) -> &[Guarded] {
        self.known.get_or_init(|| {
            let mut links = Resolver::default();
            let mut known = Vec::new();
            for (part, path) in self.list() {
                let target = links.resolve(&path);
                let is_linked = target != path;
                known.push(Guarded { part, path });
                if is_linked {
                    known.push(Guarded { part, path: target });
                }
            }
            known
        })
    }

    fn list(&self) -> Vec<(Part, PathBuf)> {
        let Policy { env, checkout, .. } = self.policy;
        let mut places = vec![
            (Part::Vows, self.policy.root().join(VOWS)),
            (Part::GitHooks, state::USER_HOOKS.path(env)),
            (Part::Record, env.data_dir.clone()),
            (Part::Program, env.executable.clone()),
            (Part::GitConfig, env.home.join(".gitconfig")),
            (Part::GitConfig, env.home.join(".config/git/config")),
        ];
        places.extend(config::user_folders(env).map(|folder| (Part::Policy, folder)));
        let global = env.var_os("GIT_CONFIG_GLOBAL").filter(|it| *it != "/dev/null");
        places.extend(global.map(|file| (Part::GitConfig, env.cwd.join(file))));
        let config_home = env.var_os("XDG_CONFIG_HOME").map(|folder| env.cwd.join(folder));
        places.extend(config_home.map(|folder| (Part::GitConfig, folder.join("git/config"))));

        let mut bases = self.bases().to_vec();
        bases.dedup();
        for base in bases {
            places.extend(names().map(|(part, name)| (part, base.join(name))));
        }
        if let Some(checkout) = checkout {
            for git_dir in [checkout.git_dir.clone(), checkout.common_dir()] {
                places.extend(listed(IN_GIT_DIR).map(|(part, name)| (part, git_dir.join(name))));
            }
        }
        for (agent, names) in Agent::ALL.into_iter().zip(&*AGENTS_NAMES) {
            let moved = agent.places().where_moved(names, env);
            places.extend(moved.into_iter().map(|path| (Part::AgentHooks, path)));
        }
        places
    }
}

/// Our own, and every agent's.
fn names() -> impl Iterator<Item = (Part, &'static Path)> {
    let agents = AGENTS_NAMES.iter().flatten();
    listed(OWN_NAMES).chain(agents.map(|name| (Part::AgentHooks, name.as_path())))
}

/// An agent's settings files, and whatever else can switch our hooks off.
fn guarded_names(agent: Agent) -> Vec<PathBuf> {
    let extras = agent.places().guarded;
    let mut names = Vec::new();
    for file in agent.settings_names() {
        // Each name costs a look at the disk.
        if !names.contains(&file) && !extras.iter().any(|folder| file.starts_with(folder)) {
            names.push(file);
        }
    }
    names.extend(extras.iter().map(PathBuf::from));
    names
}

fn listed(table: &[(Part, Words)]) -> impl Iterator<Item = (Part, &'static Path)> {
    table.iter().flat_map(|&(part, names)| names.iter().map(move |name| (part, Path::new(name))))
}

/// Of any checkout.
fn are_vows(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(VOWS))
        && path.with_file_name(".git").exists()
}

/// In any case, as on macOS.
fn lies_in(path: &Path, place: &Path) -> bool {
    let mut names = path.iter();
    place.iter().all(|wanted| names.next().is_some_and(|name| name.eq_ignore_ascii_case(wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::SettingsScope;
    use crate::testing::Project;

    #[test]
    fn every_agents_settings_are_guarded_wherever_a_variable_moves_them() {
        let project = Project::new("");
        let root = &project.env.cwd;
        for agent in Agent::ALL {
            let mut moved = project.env.clone();
            if let Some(home) = &agent.places().home_variable {
                moved.vars.insert(home.variable.into(), project.env.home.join("moved").into());
            }
            for env in [&project.env, &moved] {
                let policy = Policy::new(&config::Configs::new(env), root);
                for scope in
                    [SettingsScope::User, SettingsScope::Project(root), SettingsScope::Local(root)]
                {
                    let file = agent.settings_file(scope, env).unwrap();
                    let part = Places::of(&policy).edited(&file).map(|guarded| guarded.part);
                    assert_eq!(part, Some(Part::AgentHooks), "{file:?}");
                }
            }
            let extras = agent.places().guarded.iter().map(PathBuf::from);
            for name in extras.chain(agent.settings_names()) {
                let part = named(&root.join("sub").join(&name));
                assert_eq!(part, Some(Part::AgentHooks), "{name:?}");
            }
        }
    }

    #[test]
    fn a_settings_file_is_guarded_without_being_listed_and_only_once() {
        for (agent, expected) in [
            (
                "claude",
                ".claude/settings.json .claude/settings.local.json .claude/plugins/cache/git-vow",
            ),
            ("codex", ".codex/hooks.json .codex/config.toml"),
            ("copilot", ".copilot/hooks .copilot/config.json .copilot/settings.json .github/hooks"),
            ("factory", ".factory/hooks.json .factory/settings.json .factory/settings.local.json"),
        ] {
            let expected: Vec<_> = expected.split(' ').map(PathBuf::from).collect();
            assert_eq!(guarded_names(Agent::from_name(agent)), expected);
        }
    }
}
