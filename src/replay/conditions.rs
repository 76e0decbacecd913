//! Everything beside the tree that a result depends on. Files count by their names, sizes and
//! times. Of those inside an installed package, only the ones that an agent has edited count.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::ignored_files::is_rebuilt;
use super::sandbox::{self, Sandbox};
use super::{Fingerprint, HandEdit, Preparation, Subject, needs};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::words::Prefixes;
use crate::base::{files, text};
use crate::config::{Config, Grants};
use crate::git::{CheckoutState, Oid, Repo};
use crate::languages::checks::Check;
use crate::languages::{self, Language};

/// Of each ignored folder, such as one of generated code.
const MAX_IGNORED_FILES: usize = 10_000;

/// Variables that only describe a terminal, a shell or a CI job. Any other may be one that a test
/// reads. `PATH` counts through the programs that it finds.
const INCIDENTAL_VARIABLES: Prefixes = Prefixes(
    "_ PATH SHLVL TERM COLOR LS_COLORS NO_COLOR LINES COLUMNS PS1 WINDOWID XDG_SESSION KITTY_ \
    ITERM_ WEZTERM_ ALACRITTY_ GNOME_ KONSOLE_ VTE_ VSCODE_ STARSHIP_ ATUIN_ GITHUB_ RUNNER_ \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_",
);

/// What all checks share that run in one sandbox, beside one checkout.
pub struct Conditions(String);

impl Conditions {
    pub fn of(
        repo: &Repo,
        checkout: &CheckoutState,
        sandbox: &Sandbox,
        preparation: Option<&Preparation>,
    ) -> Result<Self> {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(Host::of(repo, checkout, sandbox.grants)?.digest(repo, sandbox.grants)?);
        fingerprint.add(sandbox.backend.name());
        fingerprint.add_list(repo.unfetched(checkout));
        fingerprint.add_list(preparation.map(Preparation::digest));
        Ok(Self(fingerprint.digest()))
    }

    /// By the line that really runs, so `cargo test` is `cargo test --no-fail-fast`.
    pub fn digest_for(&self, check: &Check, env: &Env) -> String {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(&self.0);
        fingerprint.add(check.instrumented(Path::new("outbox")));
        fingerprint.add(&check.folder);
        // Only tests are given the runners' variables, and have their reports read.
        fingerprint.add(text::label(check.purpose));
        fingerprint.add_programs(check.programs(env), env);
        fingerprint.digest()
    }
}

/// Where on this machine to look for what a run depends on. Looking again takes no scan of the
/// tree and no probe of a sandbox.
#[derive(Serialize, Deserialize)]
pub struct Host {
    /// From the checkout's root.
    ignored_paths: Vec<PathBuf>,
    /// Path dependencies, and the paths that the user has granted.
    outside: Vec<PathBuf>,
}

impl Host {
    pub fn of(repo: &Repo, checkout: &CheckoutState, grants: &Grants) -> Result<Self> {
        let mut outside = needs::of(Subject { repo, checkout, tree: checkout.tree })?.packages;
        outside.extend(grants.paths(repo.env()));
        Ok(Self { ignored_paths: checkout.ignored_paths.clone(), outside })
    }

    pub fn digest(&self, repo: &Repo, grants: &Grants) -> Result<String> {
        let env = repo.env();
        let root = repo.work_tree()?;
        let mut fingerprint = Fingerprint::default();

        let Grants { network, ports, env: granted_variables, read } = grants;
        fingerprint.add(network.to_string());
        fingerprint.add_list(ports.iter().map(u16::to_string));
        fingerprint.add_list(granted_variables);
        fingerprint.add_list(read);

        let (mut variables, _) = sandbox::filter_variables(env, grants);
        variables.retain(|name, _| !INCIDENTAL_VARIABLES.matches(&name.to_string_lossy()));
        fingerprint.add_map(variables);

        fingerprint.add_files([env.home.join(".tool-versions")]);
        for Language { toolchain, installed, .. } in languages::all() {
            fingerprint.add_programs(toolchain.programs.iter(), env);
            fingerprint.add_files((toolchain.version_files)(env));
            fingerprint.add_files((installed.packages)(root, &self.ignored_paths, env));
        }

        let mut ignored_files = Vec::new();
        for path in self.ignored_paths.iter().map(|path| root.join(path)) {
            if path.join(".git").is_file() {
                fingerprint.add_list(submodule_tree(&path, env).map(String::from));
            } else if let Some(folder) = languages::package_folder(&path) {
                ignored_files.extend((folder.telling_files)(&path));
            } else {
                ignored_files.extend(contents(&path));
            }
        }
        let edited = HandEdit::all(repo).into_iter().map(|edit| edit.path);
        let is_ignored = |path: &PathBuf| self.ignored_paths.iter().any(|it| path.starts_with(it));
        ignored_files.extend(edited.filter(is_ignored).map(|path| root.join(path)));
        fingerprint.add_files(ignored_files);
        fingerprint.add_files(self.outside.iter().flat_map(|path| contents(path)));
        Ok(fingerprint.digest())
    }
}

fn submodule_tree(path: &Path, env: &Env) -> Option<Oid> {
    let submodule = Repo::containing(path, env).ok()?;
    let exclusions = Config::of_repo(&submodule).settings.exclusions();
    Some(submodule.snapshot_without(&exclusions).ok()?.tree)
}

fn contents(path: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_derived(entry.path())).flatten();
    entries.take(MAX_IGNORED_FILES).map(DirEntry::into_path).collect()
}

/// Whether it changes no result, or is counted in another way.
fn is_derived(path: &Path) -> bool {
    let name = files::name(path);
    let mut markers = languages::listed(|it| it.generated.markers).chain(["CACHEDIR.TAG"]);
    name == ".git"
        || is_rebuilt(path)
        || languages::package_folder(path).is_some()
        || languages::all().any(|language| language.generated.by_products.matches(name))
        || markers.any(|marker| path.join(marker).exists())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    fn digest(project: &Project, check: &Check) -> String {
        let repo = project.repo();
        let sandbox = Sandbox::none(&project.env);
        let conditions = Conditions::of(&repo, &repo.snapshot().unwrap(), &sandbox, None);
        conditions.unwrap().digest_for(check, &project.env)
    }

    #[test]
    fn a_check_counts_by_the_line_that_runs_and_its_folder() {
        let project = Project::new("");
        let given = |command| Check::given(command, &project.env);
        let usual = digest(&project, &given("cargo test"));
        assert_eq!(digest(&project, &given("cargo test --no-fail-fast")), usual);
        assert_ne!(digest(&project, &given("cargo test --lib")), usual);
        assert_ne!(digest(&project, &given("cargo test").within("core".into())), usual);
    }

    #[test]
    fn ignored_files_count_unless_a_run_derives_them() {
        let project = Project::new("printf '*\\n!.gitignore\\n' > .gitignore");
        let check = Check::given("true", &project.env);
        for (change, counts) in [
            ("mkdir __pycache__; touch __pycache__/a.pyc .coverage", false),
            ("mkdir target; touch target/CACHEDIR.TAG target/built", false),
            ("mkdir generated; touch generated/code", true),
            ("echo more > generated/code", true),
            ("mkdir -p node_modules/a; touch node_modules/a/package.json", true),
            ("touch node_modules/a/index.js", false),
        ] {
            let before = digest(&project, &check);
            project.sh(change);
            assert_eq!(digest(&project, &check) != before, counts, "{change}");
        }
    }
}
