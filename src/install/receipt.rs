//! What `uninstall` must know and cannot see.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::names::RECEIPT;
use super::plan::{PRIVATE, Plan};
use super::site::{Site, checkouts, text_of};
use crate::base::error::{Context, Result};
use crate::base::{files, text};
use crate::git::Repo;

/// How git comes to run our hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum HookMode {
    /// Through hook files, and through its config as well where git can
    #[default]
    Path,
    /// Only through its config, which leaves every hook file alone and needs git 2.54
    Config,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    pub mode: HookMode,
    /// Whether the person has said if their intents may be published.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub asked_about_intents: bool,
    /// Whether the hooks have, from the start, put those of Git LFS in their place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_always_placed_lfs: bool,
    /// The program that the hooks start.
    pub executable: Option<PathBuf>,
    /// The folder of our copy of it, while any of the hooks start that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<PathBuf>,
    /// Whether the person has said that they want no status line of ours.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub declined_status_line: bool,
    /// Whether we gave the status line its interval.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub added_status_interval: bool,
    /// The value of `core.hooksPath` that ours replaced, as it was written.
    pub replaced_hooks_path: Option<String>,
    /// The hooks path that was in force, from any config file.
    pub earlier_hooks: Option<String>,
    /// Files and folders that did not exist.
    pub created: BTreeSet<PathBuf>,
    /// Agents' settings files, which a variable may have moved.
    pub settings_files: BTreeSet<(String, PathBuf)>,
    /// Man pages and completions.
    pub manuals: BTreeSet<PathBuf>,
    /// Of what was written to them. An earlier version kept none.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub manual_digests: BTreeSet<String>,
    /// Lines that were appended to files of the user's.
    pub lines: BTreeSet<(String, PathBuf)>,
    /// For each file that taking our entries out would not restore to the byte.
    pub originals: BTreeMap<PathBuf, Original>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Original {
    /// What is left without our entries, as long as the user has changed nothing.
    pub residue: String,
    /// In hex. `None` if there was no file.
    pub content: Option<String>,
}

impl Receipt {
    pub fn read(site: &Site) -> Result<Self> {
        let receipt: Option<Self> = files::read_json(&site.folder.join(RECEIPT))
            .map_err(|error| error.hint("remove that file and run this again"))?;
        let receipt = receipt.unwrap_or_default();
        Ok(receipt.with_paths(|path| site.base().map_or(path.into(), |base| base.join(path))))
    }

    /// Paths are written from the site's base, so that a copy never edits the original.
    pub fn write(self, site: &Site, plan: &mut Plan) -> Result<()> {
        let relative = |path: &Path| {
            site.base().and_then(|base| path.strip_prefix(base).ok()).unwrap_or(path).into()
        };
        let text = serde_json::to_string_pretty(&self.with_paths(relative));
        let text = text.trying_to("encode the receipt")?;
        plan.place(&site.folder.join(RECEIPT), &text, PRIVATE, "what uninstall will undo")
    }

    fn with_paths(mut self, map: impl Fn(&Path) -> PathBuf) -> Self {
        self.created = self.created.iter().map(|path| map(path)).collect();
        self.copy = self.copy.map(|path| map(&path));
        self.manuals = self.manuals.iter().map(|path| map(path)).collect();
        for pairs in [&mut self.settings_files, &mut self.lines] {
            *pairs = take(pairs).into_iter().map(|(text, path)| (text, map(&path))).collect();
        }
        self.originals = self.originals.into_iter().map(|(path, it)| (map(&path), it)).collect();
        self
    }

    /// Appends a line to a file of the user's, unless it is there.
    pub fn append(&mut self, plan: &mut Plan, path: &Path, line: &str, why: &str) -> Result<()> {
        let mut content = plan.content(path)?;
        if text::decode(&content).lines().any(|it| it == line) {
            return Ok(());
        }
        if content.last().is_some_and(|&last| last != b'\n') {
            content.push(b'\n');
        }
        self.lines.insert((line.into(), path.into()));
        plan.edit(path, [&content, line.as_bytes(), b"\n"].concat(), why)
    }

    /// Keeps a file that we are about to make in the work tree out of `git status`.
    pub fn ignore_if_new(&mut self, plan: &mut Plan, file: &Path, repo: &Repo) -> Result<()> {
        let roots = checkouts(repo)?;
        // One worktree may lie inside another.
        let within = roots.iter().filter_map(|root| file.strip_prefix(root).ok());
        match within.min_by_key(|relative| relative.iter().count()) {
            Some(relative) if !file.exists() => {
                let exclude = repo.common_dir().join("info/exclude");
                let line = format!("/{}", text_of(relative)?);
                self.append(plan, &exclude, &line, "keeps our file out of git status")
            }
            _ => Ok(()),
        }
    }
}
