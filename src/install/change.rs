//! One step of installing or uninstalling.

use std::fmt;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::hooks;
use crate::env::Env;
use crate::error::{Context, Result};
use crate::files;
use crate::git::GlobalConfig;

#[derive(Debug)]
pub enum Change {
    Write {
        path: PathBuf,
        text: String,
        purpose: String,
    },
    Hooks {
        folder: PathBuf,
        scripts: Vec<(&'static str, String)>,
    },
    /// In the global git config.
    Setting {
        key: &'static str,
        old: Option<String>,
        new: Option<String>,
    },
    /// Our files in `folder`, and then each path that we made and that holds nothing else.
    Remove {
        folder: PathBuf,
        files: Vec<PathBuf>,
        if_empty: Vec<PathBuf>,
    },
}

impl Change {
    pub(super) fn is_needed(&self) -> bool {
        match self {
            Self::Write { path, text, .. } => !holds(path, text),
            Self::Hooks { folder, scripts } => {
                !scripts.iter().all(|(name, text)| holds(&folder.join(name), text))
            }
            Self::Setting { .. } => true,
            Self::Remove { files, .. } => !files.is_empty(),
        }
    }

    pub fn apply(&self, env: &Env) -> Result<()> {
        let config = GlobalConfig(env);
        match self {
            Self::Write { path, text, .. } => files::replace(path, text.as_bytes()),
            Self::Hooks { folder, scripts } => scripts.iter().try_for_each(|(name, text)| {
                let path = folder.join(name);
                if path.exists() && !hooks::is_ours(&path) {
                    fs::rename(&path, path.with_extension("displaced")).writing(&path)?;
                }
                let draft = files::draft(&path, text.as_bytes())?;
                draft.as_file().set_permissions(Permissions::from_mode(0o755)).writing(&path)?;
                draft.into_temp_path().persist(&path).writing(&path)
            }),
            Self::Setting { key, old: Some(old), new: Some(new) } => config.replace(key, old, new),
            Self::Setting { key, old: Some(old), .. } => config.remove(key, old),
            Self::Setting { key, new, .. } => new.iter().try_for_each(|new| config.add(key, new)),
            Self::Remove { files, if_empty, .. } => {
                files.iter().try_for_each(|file| fs::remove_file(file).writing(file))?;
                if_empty.iter().for_each(|path| remove_if_empty(path));
                Ok(())
            }
        }
    }
}

fn holds(path: &Path, text: &str) -> bool {
    files::read_text(path).is_ok_and(|it| it.as_deref() == Some(text))
}

fn remove_if_empty(path: &Path) {
    let text = files::read_text(path).ok().flatten();
    let blank = text.is_some_and(|it| it.chars().all(|c| c.is_whitespace() || "{}".contains(c)));
    let _ = if blank { fs::remove_file(path) } else { fs::remove_dir(path) };
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Write { path, purpose, .. } => write!(f, "write {} ({purpose})", path.display()),
            Self::Hooks { folder, scripts } => {
                write!(f, "write {} git hooks in {}", scripts.len(), folder.display())
            }
            Self::Setting { key, new: Some(new), .. } => {
                write!(f, "set {key} to {new} in the global git config")
            }
            Self::Setting { key, .. } => write!(f, "take our {key} out of the global git config"),
            Self::Remove { folder, .. } => {
                write!(f, "remove the git hooks and the receipt from {}", folder.display())
            }
        }
    }
}
