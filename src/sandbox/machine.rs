//! Which parts of this machine a replay needs, and which it must not see.
//!
//! No list of credential files is ever complete. So a home folder's files and dot folders are all
//! hidden, and only toolchains and their caches are put back.

use std::fs;
use std::path::{Path, PathBuf};

use uzers::os::unix::UserExt;

use super::{Access, Grants, View};
use crate::env::Env;
use crate::files;

const TEMPORARY: &[&str] = &["/tmp", "/var/tmp", "/run", "/var/run", "/dev/shm"];

/// In a home folder: shared by many programs, so each entry is judged alone.
const SHARED_FOLDERS: &[&str] = &[".config", ".local", ".local/share", ".local/state"];

const TOOLCHAINS: &str = ".asdf .bun .conda .deno .fnm .ghcup .goenv .jenv .linuxbrew .nix-profile \
    .nodenv .nvm .pixi .pyenv .python-version .rbenv .rustup .rvm .rye .sdkman .tool-versions \
    .venv .venvs .virtualenvs .volta .config/go .config/mise .local/bin .local/include .local/lib \
    .local/pipx .local/share/fnm .local/share/hatch .local/share/mamba .local/share/mise \
    .local/share/pdm .local/share/pipx .local/share/pnpm .local/share/pypoetry .local/share/uv \
    .local/share/virtualenvs .local/state/mise .local/state/nix";

const CACHES: &str = ".cache .cargo .ccache .gradle .m2 .npm .pnpm-store .yarn go";

/// In a home folder: hidden even if a toolchain seems to need them, or a symlink leads elsewhere.
const CREDENTIALS: &str = ".ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .pypirc .pgpass \
    .git-credentials .gitconfig .password-store .vault-token .terraform.d snap \
    .cargo/credentials .cargo/credentials.toml .gradle/gradle.properties .m2/settings.xml \
    .m2/settings-security.xml .cache/huggingface/token .cache/huggingface/stored_tokens \
    .cache/git .cache/mozilla .cache/google-chrome .cache/chromium .cache/claude-cli-nodejs \
    .config/gh .config/gcloud .config/git .local/share/keyrings .local/share/uv/credentials \
    .claude .claude.json .codex .gemini .copilot .cursor .factory .config/opencode .gitvow";

const SYSTEM_CREDENTIALS: &[&str] =
    &["/etc/shadow", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private", "/etc/kubernetes"];

/// Variables that move credentials or an agent's folder somewhere else.
const CREDENTIAL_VARIABLES: &str = "AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE \
    AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLAUDE_CONFIG_DIR CLOUDSDK_CONFIG CODEX_HOME \
    DOCKER_CONFIG GH_CONFIG_DIR GIT_CONFIG_GLOBAL GNUPGHOME GOOGLE_APPLICATION_CREDENTIALS \
    KUBECONFIG NETRC NPM_CONFIG_USERCONFIG PGPASSFILE XDG_CONFIG_HOME XDG_RUNTIME_DIR";

const TOOLCHAIN_VARIABLES: &str = "ASDF_DATA_DIR CONDA_PREFIX GOROOT JAVA_HOME LD_LIBRARY_PATH \
    NODE_PATH NVM_DIR PYENV_ROOT PYTHONHOME PYTHONPATH PYTHONUSERBASE RUSTUP_HOME VIRTUAL_ENV";

const CACHE_VARIABLES: &str =
    "CARGO_HOME CARGO_TARGET_DIR GOCACHE GOMODCACHE GOPATH XDG_CACHE_HOME";

pub(super) fn view(env: &Env, grants: &Grants, also: &[PathBuf]) -> View {
    let mut machine = Machine { view: View::default(), shared: Vec::new() };
    let temporary = TEMPORARY.iter().map(PathBuf::from).chain(named_by(env, "TMPDIR"));
    let temporary: Vec<_> = temporary.filter_map(real).collect();
    temporary.iter().for_each(|folder| machine.hide_shared(folder));
    homes(env).iter().for_each(|home| machine.judge_home(home));

    for folder in env.search_path() {
        machine.show_programs(&folder);
    }
    // NixOS keeps every program here, and systemd the resolver's settings.
    let system = ["/run/current-system", "/etc/resolv.conf"].map(PathBuf::from);
    named_by(env, TOOLCHAIN_VARIABLES)
        .chain(system)
        .for_each(|it| machine.show(&it, Access::ReadOnly));
    named_by(env, CACHE_VARIABLES).for_each(|cache| machine.show(&cache, Access::Throwaway));
    for path in also {
        // A project in a temporary folder has its neighbours there, such as a path dependency.
        let top = path
            .ancestors()
            .find(|it| it.parent().is_some_and(|up| temporary.iter().any(|t| t == up)));
        top.into_iter().chain([path.as_path()]).for_each(|it| machine.show(it, Access::ReadOnly));
    }

    for path in credentials(env).chain(listening_sockets()).filter_map(real) {
        let shown = !machine.view.hides(&path) || machine.view.has_rule(&path);
        if shown && !machine.shared.contains(&path) && path.parent().is_some() {
            machine.view.cover(&path, Access::Hidden);
        }
    }
    for granted in &grants.read {
        let granted = env.home.join(granted.strip_prefix("~").unwrap_or(granted));
        machine.show(&granted, Access::ReadOnly);
        real(granted).iter().for_each(|path| machine.view.cover(path, Access::ReadOnly));
    }
    machine.view
}

/// For a checkout that is itself a home folder, whose ignored files are then credentials.
pub fn is_credential(path: &Path, env: &Env) -> bool {
    credentials(env).any(|credential| credential.starts_with(path) && credential.exists())
}

/// The installation that a program belongs to, behind any symlink.
pub fn toolchain_of(program: &Path) -> Option<PathBuf> {
    Some(real(program)?.ancestors().nth(2)?.to_owned())
}

struct Machine {
    view: View,
    /// Folders that are hidden as a whole and never shown as a whole.
    shared: Vec<PathBuf>,
}

impl Machine {
    fn hide_shared(&mut self, folder: &Path) {
        self.view.set(folder, Access::Hidden);
        self.shared.push(folder.to_owned());
    }

    fn judge_home(&mut self, home: &Path) {
        self.hide_shared(home);
        self.shared.extend(SHARED_FOLDERS.iter().map(|folder| home.join(folder)));
        let ordinary = |entry: &PathBuf| entry.is_dir() && !files::name(entry).starts_with('.');
        let ordinary = files::children(home).into_iter().filter(ordinary);
        ordinary.chain(under(home, TOOLCHAINS)).for_each(|it| self.show(&it, Access::ReadOnly));
        under(home, CACHES).for_each(|cache| self.show(&cache, Access::Throwaway));
    }

    /// Shows a folder on `PATH` with the installation around it, and those its symlinks lead to.
    fn show_programs(&mut self, folder: &Path) {
        let private =
            real(folder).is_some_and(|it| self.shared.iter().any(|up| it.starts_with(up)));
        let programs = if private { files::children(folder) } else { Vec::new() };
        let linked = programs.iter().filter(|it| it.is_symlink());
        let linked = linked.flat_map(|it| toolchain_of(it).into_iter().chain([it.clone()]));
        for path in folder.ancestors().take(2).map(Path::to_owned).chain(linked) {
            self.show(&path, Access::ReadOnly);
        }
    }

    fn show(&mut self, path: &Path, access: Access) {
        let Some(target) = real(path).filter(|it| !self.shared.contains(it)) else { return };
        if self.view.hides(&target) || (access == Access::Throwaway && target.is_dir()) {
            self.view.set(&target, access);
        }
        // The way there may lead through symlinks that a hidden folder took with it.
        for step in path.ancestors().filter(|step| step.is_symlink()) {
            let link =
                step.parent().and_then(real).zip(step.file_name()).map(|(up, it)| up.join(it));
            if let Some((link, target)) = link.filter(|it| self.view.hides(it)).zip(real(step)) {
                self.view.set(link, Access::Link(target));
            }
        }
    }
}

fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

fn under(home: &Path, list: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let home = home.to_owned();
    list.split_whitespace().map(move |entry| home.join(entry))
}

fn named_by(env: &Env, variables: &'static str) -> impl Iterator<Item = PathBuf> {
    let values = variables.split_whitespace().filter_map(|name| env.var_os(name));
    values.flat_map(std::env::split_paths).filter(|path| path.is_absolute())
}

/// `HOME`, and the account's own home if `HOME` was pointed elsewhere.
fn homes(env: &Env) -> Vec<PathBuf> {
    let account = uzers::get_user_by_uid(uzers::get_current_uid());
    let account = account.as_ref().map(UserExt::home_dir);
    // System accounts have homes such as `/` and `/usr/sbin`, which are no place to hide.
    let personal = |home: &PathBuf| home.parent().is_some() && !home.starts_with("/usr");
    let mut homes: Vec<_> =
        account.into_iter().chain([&*env.home]).filter_map(real).filter(personal).collect();
    homes.dedup();
    homes
}

fn credentials(env: &Env) -> impl Iterator<Item = PathBuf> {
    let cargo =
        named_by(env, "CARGO_HOME").flat_map(|it| under(&it, "credentials credentials.toml"));
    (homes(env).into_iter().flat_map(|home| under(&home, CREDENTIALS)))
        .chain(cargo)
        .chain(SYSTEM_CREDENTIALS.iter().map(PathBuf::from))
        .chain(named_by(env, CREDENTIAL_VARIABLES))
        .chain([env.data_dir.clone(), env.config_dir.clone()])
}

/// A read-only mount does not stop a connection to a socket on it, and Landlock does so only
/// from Linux 7.1.
fn listening_sockets() -> Vec<PathBuf> {
    let table = files::read_text(Path::new("/proc/net/unix")).ok().flatten().unwrap_or_default();
    let paths = table.lines().filter_map(|row| Some(PathBuf::from(&row[row.find(" /")? + 1..])));
    paths.filter(|path| !path.is_dir() && !path.is_file()).collect()
}
