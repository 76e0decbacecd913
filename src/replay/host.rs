//! What this machine gives a run beside its tree: variables, programs and files.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::sandbox::{self, Needs};
use super::{Fingerprint, HandEdit, Subject, contents, needs};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::PathPrefixes;
use crate::config::{Config, Grants};
use crate::git::{CheckoutState, Repo};
use crate::languages::checks::Check;
use crate::languages::{self, Language};

/// Installers replace the programs in these, which moves the time of their folder. There are too
/// many to look at each, above all on the Windows drive under WSL.
const SYSTEM_PROGRAMS: PathPrefixes = PathPrefixes("/bin /sbin /usr/bin /usr/sbin /mnt/c");

/// Where to look for the files that a run may read. Looking again takes no scan of the tree and no
/// probe of a sandbox.
#[derive(Serialize, Deserialize)]
pub struct Host {
    /// From the checkout's root.
    ignored_paths: Vec<PathBuf>,
    /// Path dependencies, environments, and what tools look up above the checkout.
    outside: Vec<PathBuf>,
    /// The names of those that the tree is written in.
    languages: BTreeSet<String>,
}

impl Host {
    fn of(repo: &Repo, checkout: &CheckoutState) -> Result<Self> {
        let needs = needs::of(Subject { repo, checkout, tree: checkout.tree })?;
        let mut outside = [needs.packages, needs.paths, needs.programs].concat();
        // Git's objects are named by their content.
        outside.retain(|path| !path.ends_with("objects"));
        let files = repo.files(checkout.tree)?;
        let of_each_kind: HashMap<_, _> =
            files.iter().map(|file| (file.path.extension(), &file.path)).collect();
        let languages = of_each_kind.values().filter_map(|path| languages::of_file(path));
        Ok(Self {
            ignored_paths: checkout.ignored_paths.clone(),
            outside,
            languages: languages.map(|language| language.name.to_owned()).collect(),
        })
    }

    fn digest_of_files(&self, repo: &Repo, root: &Path) -> String {
        let env = repo.env();
        let mut fingerprint = Fingerprint::default();
        let mut paths = self.outside.clone();
        add_ignored(root, &self.ignored_paths, env, &mut fingerprint, &mut paths);
        // What an agent wrote by hand counts even in a cache.
        let edited = HandEdit::all(repo).into_iter().map(|edit| edit.path);
        let is_ignored = |path: &PathBuf| self.ignored_paths.iter().any(|it| path.starts_with(it));
        fingerprint.add_files(edited.filter(is_ignored).map(|path| root.join(path)));
        paths.push(env.home.join(".tool-versions"));
        for Language { name, toolchain, installed, .. } in languages::all() {
            fingerprint.add_programs(toolchain.programs.iter(), env);
            fingerprint.add_files((toolchain.version_files)(env));
            let own_code = toolchain.code_variables.iter().filter_map(|name| env.var_os(name));
            paths.extend(
                own_code
                    .flat_map(std::env::split_paths)
                    .filter(|it| it.is_absolute() && !it.starts_with(root)),
            );
            // Another language's packages serve only as programs, and can be very many.
            let packages = (installed.packages)(root, &self.ignored_paths, env);
            if self.languages.contains(*name) {
                paths.extend(packages);
            } else {
                fingerprint.add_files(packages);
            }
        }
        fingerprint.add(contents::digest(&paths, root));
        fingerprint.digest()
    }
}

/// A submodule counts by its tree, and by its own ignored paths.
fn add_ignored(
    root: &Path,
    ignored: &[PathBuf],
    env: &Env,
    trees: &mut Fingerprint,
    paths: &mut Vec<PathBuf>,
) {
    for path in ignored.iter().map(|path| root.join(path)) {
        match submodule_at(&path, env) {
            Some(submodule) => {
                trees.add(String::from(submodule.tree));
                add_ignored(&path, &submodule.ignored_paths, env, trees, paths);
            }
            None => paths.push(path),
        }
    }
}

fn submodule_at(path: &Path, env: &Env) -> Option<CheckoutState> {
    if path.is_symlink() || !path.join(".git").is_file() {
        return None;
    }
    let submodule =
        Repo::containing(path, env).ok().filter(|it| it.work_tree().ok() == Some(path))?;
    submodule.snapshot_without(&Config::of_repo(&submodule).settings.exclusions()).ok()
}

/// A host as it was at one moment.
pub struct Surroundings {
    pub host: Host,
    root: PathBuf,
    digest: String,
    /// By the tools that they are of, since many commands name the same.
    tool_digests: RefCell<HashMap<Vec<PathBuf>, String>>,
}

impl Surroundings {
    /// The files are looked at once for each snapshot, before anything runs on it.
    pub fn of(repo: &Repo, checkout: &CheckoutState, grants: &Grants) -> Result<Self> {
        let (host, root) = (Host::of(repo, checkout)?, repo.work_tree()?);
        let files = checkout.files_around.get_or_init(|| host.digest_of_files(repo, root));
        Ok(Self::with_files(host, files, root, repo.env(), grants))
    }

    pub fn now(host: Host, repo: &Repo, grants: &Grants) -> Result<Self> {
        let root = repo.work_tree()?;
        let files = host.digest_of_files(repo, root);
        Ok(Self::with_files(host, &files, root, repo.env(), grants))
    }

    fn with_files(host: Host, files: &str, root: &Path, env: &Env, grants: &Grants) -> Self {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(files);
        fingerprint.add(format!("{grants:?}"));
        fingerprint.add(contents::digest(&Vec::from_iter(grants.paths(env)), root));
        let (mut variables, _) = sandbox::filter_variables(env, grants);
        variables.retain(|name, _| name != "PATH");
        fingerprint.add_map(variables);
        add_search_path(&mut fingerprint, env);
        let digest = fingerprint.digest();
        Self { host, root: root.to_owned(), digest, tool_digests: RefCell::default() }
    }

    pub fn digest_for(&self, check: &Check, env: &Env) -> String {
        self.digest_with(self.tools_of(check, env))
    }

    /// The programs that a command names by their path, with the environments around them.
    pub fn tools_of(&self, check: &Check, env: &Env) -> Vec<PathBuf> {
        let mut tools: Vec<_> =
            check.programs(env).map(PathBuf::from).filter(|it| it.is_file()).collect();
        let bare = Needs { checkout: Some(self.root.clone()), ..Needs::default() };
        if let Some(needs) = needs::with_programs_of(check, &bare, &env.home) {
            tools.extend([needs.packages, needs.paths, needs.programs].concat());
        }
        let is_counted = |tool: &Path| self.host.outside.iter().any(|it| tool.starts_with(it));
        tools.retain(|tool| tool.is_absolute() && !is_counted(tool));
        tools
    }

    pub fn digest_with(&self, tools: Vec<PathBuf>) -> String {
        let look = |tools: &Vec<_>| self.digest.clone() + &contents::digest(tools, &self.root);
        self.tool_digests.borrow_mut().entry(tools).or_insert_with_key(look).clone()
    }
}

/// `PATH` counts by all the programs that it finds, since shells spell it in many ways.
fn add_search_path(fingerprint: &mut Fingerprint, env: &Env) {
    let listed = std::env::split_paths(env.var_os("PATH").unwrap_or_default());
    fingerprint.add_list(listed.filter(|folder| folder.is_relative()));

    // Git puts its own folder first for `git vow`, which a hook's `git-vow` does not get.
    let of_git = env.var_os("GIT_EXEC_PATH").and_then(|it| Path::new(it).canonicalize().ok());
    let mut seen: HashSet<_> = of_git.into_iter().collect();
    let mut programs = BTreeMap::new();
    for folder in env.search_path().filter_map(|folder| folder.canonicalize().ok()) {
        if !seen.insert(folder.clone()) {
            continue;
        }
        let of_all = SYSTEM_PROGRAMS.matches(&folder).then(|| stamp_of(&folder));
        for path in files::children(&folder) {
            let name = path.file_name().unwrap_or_default().to_owned();
            programs
                .entry(name)
                .or_insert_with(|| of_all.clone().unwrap_or_else(|| stamp_of(&path)));
        }
    }
    fingerprint.add_map(programs);
}

fn stamp_of(path: &Path) -> String {
    let stamp = path.metadata().ok().map(|it| (it.len(), it.modified().ok()));
    format!("{} {stamp:?}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    fn digest(project: &Project, command: &str) -> String {
        let repo = project.repo();
        let surroundings = Surroundings::of(&repo, &repo.snapshot().unwrap(), &Grants::default());
        surroundings.unwrap().digest_for(&Check::given(command, &project.env), &project.env)
    }

    #[test]
    fn whatever_a_run_can_reach_counts() {
        let mut project = Project::new(
            r#"echo built > .gitignore; touch a.py
            echo '{"dependencies": {"lib": "file:../lib"}}' > package.json
            cd ..; mkdir -p lib/node_modules/a node_modules/b tools code unrelated
            mkdir -p env/bin env/lib/c .local/lib/python3.9/site-packages/d
            touch lib/package.json env/pyvenv.cfg env/bin/python
            git init -q sub; cd sub; echo out > .gitignore; git add -A; git commit -qm Start
            cd ../project; git -c protocol.file.allow=always submodule -q add ../sub"#,
        );
        let home = project.env.home.clone();
        let path = format!("{}/tools:{}", home.display(), project.env.var("PATH").unwrap());
        project.env.vars.insert("PATH".into(), path.into());
        project.env.vars.insert("PYTHONPATH".into(), home.join("code").into());
        let command = format!("{}/env/bin/python a.py", home.display());
        for (file, counts) in [
            ("../unrelated/file", false),
            ("built", true),
            ("sub/out", true),
            ("../lib/node_modules/a/index.js", true),
            ("../node_modules/b/index.js", true),
            ("../env/lib/c/code.py", true),
            ("../.local/lib/python3.9/site-packages/d/code.py", true),
            ("../code/module.py", true),
            ("../tools/helper", true),
        ] {
            project.sh(&format!("echo 1 > {file}"));
            let before = digest(&project, &command);
            project.sh(&format!("echo 22 > {file}"));
            assert_eq!(digest(&project, &command) != before, counts, "{file}");
        }
    }

    #[test]
    fn a_variable_counts_if_a_run_is_given_it() {
        let mut project = Project::new("");
        let path = project.env.var("PATH").unwrap().to_owned();
        let respelled = format!("/absent:{path}:{path}");
        for (name, value, counts) in [
            ("TERMS_VERSION", "2", true),
            ("COLOR_SCHEME", "dark", true),
            ("DISPLAY_CURRENCY", "EUR", true),
            ("GITHUB_REF", "main", true),
            ("_PRIVATE_FLAG", "1", true),
            ("TERM", "screen", false),
            ("TERM_SESSION_ID", "7", false),
            ("SHLVL", "9", false),
            ("NoDefaultCurrentDirectoryInExePath", "1", false),
            ("PATH", &respelled, false),
        ] {
            let before = digest(&project, "true");
            project.env.vars.insert(name.into(), value.into());
            assert_eq!(digest(&project, "true") != before, counts, "{name}");
        }
    }
}
