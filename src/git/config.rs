//! Git's settings, read and written by git so that includes and layout are respected.

use std::path::PathBuf;

use super::{Git, Repo};
use crate::env::Env;
use crate::error::Result;
use crate::files;

impl Repo {
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        self.git_as_configured().args(["config", "--get", key]).answer()
    }

    /// `vow.enabled`: whether sessions are recorded and checked here.
    pub fn is_enabled(&self) -> Result<bool> {
        Ok(self.switch("vow.enabled")?.unwrap_or(true))
    }
}

/// The user's own config, outside any repository.
pub struct GlobalConfig<'a>(pub &'a Env);

impl GlobalConfig<'_> {
    /// The file that `git config --global` writes.
    pub fn path(&self) -> PathBuf {
        let classic = self.0.home.join(".gitconfig");
        let xdg = self.0.folder("XDG_CONFIG_HOME", ".config").join("git/config");
        let default = if !classic.exists() && xdg.exists() { xdg } else { classic };
        self.0.var_os("GIT_CONFIG_GLOBAL").map_or(default, |path| self.0.cwd.join(path))
    }

    /// The values in that file itself.
    pub fn values(&self, key: &str) -> Result<Vec<String>> {
        let values = self.git(["--global", "--null", "--get-all", key]).answer()?;
        Ok(values.unwrap_or_default().split_terminator('\0').map(str::to_owned).collect())
    }

    /// The path in force outside any repository, from any file or include.
    pub fn effective_path(&self, key: &str) -> Result<Option<String>> {
        self.git(["--type=path", "--get", key]).answer()
    }

    /// Whether a file that only some repositories include mentions this setting's name.
    pub fn is_set_conditionally(&self, name: &str) -> Result<bool> {
        let includes = self
            .git(["--global", "--null", "--type=path", "--get-regexp", r"^includeif\..*\.path$"])
            .answer()?;
        let folder = self.path().parent().map(PathBuf::from).unwrap_or_default();
        let paths =
            includes.iter().flat_map(|it| it.split('\0')).filter_map(|it| it.split_once('\n'));
        let mut texts = paths.filter_map(|(_, path)| files::read_text(&folder.join(path)).ok()?);
        Ok(texts.any(|text| text.to_lowercase().contains(&name.to_lowercase())))
    }

    /// Fails if git cannot read its config, which the readers above would take for "unset".
    pub fn check(&self) -> Result<()> {
        self.git(["--list"]).run()
    }

    pub fn add(&self, key: &str, value: &str) -> Result<()> {
        self.git(["--global", "--add", "--", key, value]).run()
    }

    pub fn replace(&self, key: &str, old: &str, new: &str) -> Result<()> {
        self.git(["--global", "--fixed-value", "--replace-all", "--", key, new, old]).run()
    }

    pub fn remove(&self, key: &str, value: &str) -> Result<()> {
        self.git(["--global", "--fixed-value", "--unset-all", "--", key, value]).run()
    }

    fn git<const N: usize>(&self, args: [&str; N]) -> Git {
        let mut git = Git::new(&Env { cwd: "/".into(), ..self.0.clone() });
        git.args(["config"]).args(args);
        git
    }
}
