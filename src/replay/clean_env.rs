//! A clean environment, set up once and then used by every run of a verification.
//!
//! Each tree is laid at the path where the set-up saw the first, so an editable install imports
//! whichever is being replayed.

use std::fs;
use std::path::{Path, PathBuf};

use super::preparation::{Preparation, TOOLS_VARIABLE, VIRTUAL_ENVIRONMENT};
use super::sandbox::{Sandbox, Scratch};
use crate::base::env::{Env, Vars};
use crate::base::error::{Context, Result};
use crate::base::words::Prefixes;
use crate::languages::{self, Language};

/// Beside those that say where each language's toolchain is.
const INHERITED_VARIABLES: Prefixes =
    Prefixes("HOME USER LOGNAME SHELL LANG LC_ TERM TMPDIR LD_LIBRARY_PATH NIX_ ASDF_ MISE_");

pub(super) struct CleanEnv {
    scratch: Scratch,
    pub tools: PathBuf,
    own_variables: Vars,
    /// The tree as the set-up left it.
    pub built: PathBuf,
    /// What the set-up added to it, outermost paths only.
    pub products: Vec<PathBuf>,
}

impl CleanEnv {
    /// With nothing installed yet.
    pub fn empty(env: &Env, checkout: &Path, preparation: &Preparation) -> Result<Self> {
        let scratch = Scratch::new()?;
        let tools = scratch.folder("tools")?;
        Ok(Self {
            own_variables: own_variables(env, checkout, &tools, preparation),
            built: scratch.path().join("built"),
            products: Vec::new(),
            scratch,
            tools,
        })
    }

    /// The folder under which every tree is laid. The last tree is moved into `trash`.
    pub fn emptied_root(&self, trash: &Scratch) -> Result<PathBuf> {
        let root = self.scratch.folder("tree")?;
        fs::rename(&root, trash.path().join("previous")).writing(&root)?;
        self.scratch.folder("tree")
    }

    pub fn virtual_environment(&self) -> Option<PathBuf> {
        let folder = self.tools.join(VIRTUAL_ENVIRONMENT);
        languages::is_environment(&folder).then_some(folder)
    }

    pub fn variables(&self, sandbox: &Sandbox) -> Vars {
        let (mut vars, _) = sandbox.variables();
        vars.retain(|name, _| {
            let name = name.to_string_lossy().into_owned();
            INHERITED_VARIABLES.matches(&name)
                || languages::all().any(|language| language.toolchain.inherited.matches(&name))
                || sandbox.grants.env.contains(&name)
        });
        if let Some(folder) = self.virtual_environment() {
            vars.insert("VIRTUAL_ENV".into(), folder.into());
        }
        vars.extend(self.own_variables.clone());
        vars
    }

    /// A shell line, turned from the user's installations to these.
    pub fn redirect(&self, line: &str) -> String {
        let Some(ours) = self.virtual_environment() else { return line.to_owned() };
        let words = shlex::split(line).unwrap_or_default();
        let prefixes = words.iter().filter_map(|word| Some(word.rsplit_once("/bin/")?.0));
        let theirs =
            prefixes.filter(|it| it.starts_with('/') && languages::is_environment(it.as_ref()));
        theirs.fold(line.to_owned(), |line, theirs| {
            line.replace(&format!("{theirs}/bin/"), &format!("{}/bin/", ours.display()))
        })
    }
}

fn own_variables(env: &Env, checkout: &Path, tools: &Path, preparation: &Preparation) -> Vars {
    let mut vars = Vars::from([(TOOLS_VARIABLE.into(), tools.into())]);
    let mut path = vec![tools.join("bin")];
    for Language { toolchain, .. } in languages::all() {
        path.extend(toolchain.program_folders.iter().map(|folder| tools.join(folder)));
        for (name, value) in toolchain.clean_settings {
            vars.insert(name.into(), value.into());
        }
        for (name, folder) in toolchain.destinations {
            vars.insert(name.into(), tools.join(folder).into());
        }
    }
    path.extend(machine_path(env, checkout));
    vars.insert("PATH".into(), std::env::join_paths(path).unwrap_or_default());
    for (name, value) in &preparation.variables {
        vars.insert(name.into(), value.into());
    }
    vars
}

/// `PATH` without the checkout's own folders and without any virtual environment.
pub fn machine_path(env: &Env, checkout: &Path) -> impl Iterator<Item = PathBuf> {
    env.search_path().filter(move |folder| {
        let is_outside = folder.canonicalize().is_ok_and(|real| !real.starts_with(checkout));
        is_outside
            && !folder.starts_with(checkout)
            && !folder.parent().is_some_and(languages::is_environment)
    })
}
