//! Which parts of this machine a replay needs, and which it must not see.
//!
//! No list of secrets is ever complete. So home folders and the checkout's neighbours are hidden
//! whole, and only toolchains, their caches and what the project depends on are put back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::credentials::Credentials;
use super::installation::{self, is_repository, is_surely_toolchain};
use super::places::{self, SHARED_FOLDERS, homes, named_by, real, under};
use super::secrets::{self, Folder, Secret};
use super::tool_settings;
use super::view::{Access, View};
use crate::base::env::Env;
use crate::base::files;
use crate::base::words::Words;
use crate::config::Grants;
use crate::languages;

/// Temporary folders, and those of other people.
const PRIVATE: Words = Words("/tmp /var/tmp /run /var/run /dev/shm /home /Users");
/// Folders of the system that may hold a checkout, and that hold too much else to be hidden.
const SYSTEM: Words = Words(
    "/ /etc /opt /private /private/var /usr /usr/lib /usr/local /usr/local/lib \
    /usr/local/share /usr/share /var /var/lib",
);
/// Folders on `PATH` whose symlinks are many, and lead to no one's own toolchain.
const SYSTEM_PROGRAMS: Words = Words("/bin /sbin /usr/bin /usr/sbin");

/// What one project needs of the machine, beyond the toolchains that any may use.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Its neighbours are hidden.
    pub checkout: Option<PathBuf>,
    /// Each comes with the installation around it.
    pub programs: Vec<PathBuf>,
    /// Other projects, whose history and credentials stay hidden.
    pub packages: Vec<PathBuf>,
    pub paths: Vec<PathBuf>,
}

pub(super) fn view(env: &Env, grants: &Grants, needs: &Needs) -> View {
    let checkout = needs.checkout.as_deref();
    let mut machine = Machine {
        view: View::default(),
        checkout,
        shared: Vec::new(),
        shown_as: Vec::new(),
        shown: BTreeMap::new(),
    };
    let homes = homes(env);
    let private = PRIVATE.iter().map(PathBuf::from).chain(named_by(env, ["TMPDIR"]));
    for folder in private {
        machine.hide_shared(&folder);
    }
    for home in &homes {
        // With a rule of its own it is there, empty, even if nothing in it is shown.
        machine.view.set(home, Access::Hidden);
    }
    machine.hide_neighbours();
    machine.sort_out_shared_folders(env, &homes);
    machine.show_toolchains(env);
    for path in &needs.paths {
        machine.show(path, Access::ReadOnly);
    }
    for path in needs.programs.iter().flat_map(|it| installation::of_program(it)) {
        machine.show(&path, Access::ReadOnly);
    }
    let own_code = named_by(env, languages::listed(|it| it.toolchain.code_variables));
    for package in needs.packages.iter().cloned().chain(own_code) {
        machine.show_project(&package);
    }

    machine.hide_secrets();
    let credentials = Credentials::of(env);
    for path in credentials.all().cloned().chain(listening_sockets().into_iter().filter_map(real)) {
        machine.hide_credential(&path);
    }
    for file in under(&env.home, languages::listed(|it| it.toolchain.settings_with_logins)) {
        machine.show_harmless_settings(&file);
    }
    for granted in grants.paths(env) {
        machine.grant(&granted, &credentials);
    }
    machine.finish()
}

struct Machine<'a> {
    view: View,
    checkout: Option<&'a Path>,
    /// Folders that are hidden as a whole and never shown as a whole.
    shared: Vec<PathBuf>,
    /// What is shown, as it was named.
    shown_as: Vec<PathBuf>,
    /// What is shown, where it really is. Each is searched for credentials.
    shown: BTreeMap<PathBuf, Folder>,
}

impl Machine<'_> {
    fn hide_shared(&mut self, folder: &Path) {
        let Some(folder) = real(folder).filter(|it| !is_system(it)) else { return };
        if !self.view.hides(&folder) {
            self.view.set(&folder, Access::Hidden);
        }
        self.shared.push(folder);
    }

    /// All of `/srv` for `/srv/team/app`. Straight under `/opt`, only the other repositories.
    fn hide_neighbours(&mut self) {
        let Some(parent) = self.checkout.and_then(Path::parent) else { return };
        let outermost = parent.ancestors().filter(|it| !is_system(it)).last();
        match outermost.filter(|it| !is_surely_toolchain(it)) {
            Some(folder) => self.hide_shared(folder),
            None => {
                let neighbours = files::children(parent).into_iter();
                for neighbour in neighbours.filter(|it| is_repository(it) && !it.is_symlink()) {
                    self.view.set(neighbour, Access::Hidden);
                }
            }
        }
    }

    fn sort_out_shared_folders(&mut self, env: &Env, homes: &[PathBuf]) {
        let mut folders = Vec::new();
        for shared in SHARED_FOLDERS {
            for path in shared.paths(homes, env) {
                self.hide_shared(&path);
                folders.push((path, shared));
            }
        }
        for (path, shared) in folders {
            for toolchain in under(&path, shared.toolchains()) {
                self.show(&toolchain, Access::ReadOnly);
            }
            for cache in under(&path, shared.caches()) {
                self.show(&cache, Access::Throwaway);
            }
        }
        for cache in places::moved_caches(env) {
            self.show(&cache, Access::Throwaway);
        }
    }

    fn show_toolchains(&mut self, env: &Env) {
        // NixOS keeps every program here, and systemd the resolver's settings.
        let system = ["/run/current-system", "/etc/resolv.conf"].map(PathBuf::from);
        let versions = under(&env.home, languages::listed(|it| it.toolchain.version_folders))
            .flat_map(|folder| files::children(&folder))
            .filter(|version| is_surely_toolchain(version));
        for path in places::moved_toolchains(env).chain(system).chain(versions) {
            self.show(&path, Access::ReadOnly);
        }
        for folder in
            env.search_path().filter(|it| !SYSTEM_PROGRAMS.contains(&it.to_string_lossy()))
        {
            self.show_programs(&folder);
        }
    }

    /// A folder on `PATH` with the installation around it, and those that its symlinks lead to.
    fn show_programs(&mut self, folder: &Path) {
        let Some(target) = real(folder) else { return };
        for path in [folder, &target].into_iter().flat_map(installation::around) {
            self.show(&path, Access::ReadOnly);
        }
        if !self.checkout.is_some_and(|it| it.starts_with(&target)) {
            self.show_project(folder);
        }
        for link in files::children(folder).into_iter().filter(|it| it.is_symlink()) {
            if self.leads_out_of_sight(&link, &target) {
                for path in installation::of_program(&link) {
                    self.show(&path, Access::ReadOnly);
                }
            }
        }
    }

    /// Whether the first step or the end of a symlink in `folder` is hidden.
    fn leads_out_of_sight(&self, link: &Path, folder: &Path) -> bool {
        let next = fs::read_link(link).ok().map(|next| folder.join(next));
        let next_folder = next.and_then(|next| real(next.parent()?));
        next_folder.into_iter().chain(real(link)).any(|path| self.view.hides(&path))
    }

    /// Shows a folder of someone's own code.
    fn show_project(&mut self, folder: &Path) {
        let hidden = real(folder).filter(|it| self.view.hides(it));
        self.show(folder, Access::ReadOnly);
        if let Some(shown) = hidden.filter(|it| !self.view.hides(it)) {
            self.shown.insert(shown, Folder::Project);
        }
    }

    fn show(&mut self, path: &Path, access: Access) {
        let Some(target) = real(path).filter(|it| !self.shared.contains(it)) else { return };
        if access == Access::Throwaway {
            self.shown.insert(target.clone(), Folder::Cache);
        } else if self.shared.iter().any(|folder| target.starts_with(folder)) {
            self.shown.entry(target.clone()).or_insert(Folder::Toolchain);
        }
        if self.view.hides(&target) || (access == Access::Throwaway && target.is_dir()) {
            self.view.set(&target, access);
        }
        self.shown_as.push(path.to_owned());
    }

    fn hide_secrets(&mut self) {
        for (folder, kind) in &self.shown {
            // A folder of packages has no settings of its own, and packages have any name.
            if languages::package_folder(folder).is_some() {
                continue;
            }
            for Secret { path, redacted } in secrets::inside(folder, *kind) {
                match redacted {
                    Some(text) => self.view.redact(path, text),
                    None => self.view.set(path, Access::Hidden),
                }
            }
        }
    }

    fn hide_credential(&mut self, path: &Path) {
        if self.shared.iter().any(|it| it == path) || is_system(path) {
            return;
        }
        // Some agents keep their worktrees in their own folder, and the dependencies beside them.
        if self.checkout.is_some_and(|it| it.starts_with(path)) {
            self.view.set(path, Access::Hidden);
        } else if self.view.redacted(path).is_some()
            || !self.view.hides(path)
            || self.view.opens_part_of(path)
        {
            self.view.cover(path, Access::Hidden);
        }
    }

    /// At the file's own name, though that may be a link into someone's dotfiles.
    fn show_harmless_settings(&mut self, file: &Path) {
        let Some(folder) = file.parent().and_then(real) else { return };
        let place = folder.join(files::name(file));
        let settings = tool_settings::harmless(&files::text_if_readable(file).unwrap_or_default());
        if self.view.hides(&folder) && !settings.is_empty() {
            self.view.redact(place, settings);
        }
    }

    /// An agent's folder is granted only by its own name, never with a folder around it.
    fn grant(&mut self, path: &Path, credentials: &Credentials) {
        let Some(target) = real(path) else { return };
        self.view.cover(&target, Access::ReadOnly);
        self.shown_as.push(path.to_owned());
        for folder in
            credentials.agents.iter().filter(|it| it.starts_with(&target) && **it != target)
        {
            self.view.cover(folder, Access::Hidden);
        }
    }

    /// The way to what is shown may lead through symlinks that a hidden folder took with it.
    fn finish(mut self) -> View {
        while let Some(path) = self.shown_as.pop() {
            for step in path.ancestors().filter(|step| step.is_symlink()) {
                let Some((folder, name)) = step.parent().and_then(real).zip(step.file_name())
                else {
                    continue;
                };
                let link = folder.join(name);
                if self.view.hides(&link)
                    && let Some(target) = real(step)
                {
                    self.view.set(&link, Access::Link(target));
                }
                // A link in sight is followed as it is written, and may lead to one that is not.
                self.shown_as.extend(fs::read_link(step).map(|next| folder.join(next)));
            }
        }
        self.view
    }
}

fn is_system(folder: &Path) -> bool {
    SYSTEM.contains(&folder.to_string_lossy())
}

/// A read-only mount does not stop a connection to a socket on it, and Landlock does so only
/// from Linux 7.1.
fn listening_sockets() -> Vec<PathBuf> {
    let table = files::read_text(Path::new("/proc/net/unix")).ok().flatten().unwrap_or_default();
    let paths = table.lines().filter_map(|row| Some(PathBuf::from(&row[row.find(" /")? + 1..])));
    paths.filter(|path| !path.is_dir() && !path.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::{Agent, SettingsScope};
    use crate::testing::Project;

    #[test]
    fn every_agents_files_stay_hidden_in_a_home_that_is_granted() {
        let project = Project::new("touch ~/notes");
        let home = &project.env.home;
        let grants = Grants { read: vec![home.clone()], ..Grants::default() };
        for agent in Agent::ALL {
            let places = agent.places();
            let mut env = project.env.clone();
            let mut private = vec![agent.settings_file(SettingsScope::User, &env).unwrap()];
            private.extend(under(home, places.logins.iter().chain(places.private_in_home.iter())));
            let moved = places.home_variable.iter().chain(places.other_homes);
            for moved in moved.chain(places.private_elsewhere) {
                let folder = home.join(agent.name()).join(moved.variable);
                private.push(folder.join(moved.below).join("file"));
                env.vars.insert(moved.variable.into(), folder.into());
            }
            for file in &private {
                files::replace(file, b"").unwrap();
            }
            let view = view(&env, &grants, &Needs::default());
            assert!(!view.hides(&home.join("notes")));
            for file in &private {
                assert!(view.hides(file), "{file:?}");
            }
        }
    }

    #[test]
    fn every_agents_files_stay_hidden_in_a_package_that_is_shown() {
        let project = Project::new("mkdir ~/package; touch ~/package/lib.py");
        let package = project.env.home.join("package");
        let names = Agent::ALL.into_iter().flat_map(|it| it.places().private_in_project.iter());
        let mut private = Vec::new();
        for name in names {
            let path = package.join(name.replace('*', "notes"));
            private.push(if path.extension().is_some() { path } else { path.join("file") });
        }
        for file in &private {
            files::replace(file, b"").unwrap();
        }
        let needs = Needs { packages: vec![package.clone()], ..Needs::default() };
        let view = view(&project.env, &Grants::default(), &needs);
        assert!(!view.hides(&package.join("lib.py")));
        for file in &private {
            assert!(view.hides(file), "{file:?}");
        }
    }
}
