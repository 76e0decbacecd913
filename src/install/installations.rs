//! The repositories that have an installation of their own, so that `uninstall` can name them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::plan::{PRIVATE, Plan, is_writable};
use super::site::{Site, top_of};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::{files, state, text};
use crate::git::Repo;
use crate::session::Ledger;

const PURPOSE: &str = "where git-vow is installed";

/// A repository's installation does not depend on it, so a home that cannot be written is no error.
pub fn add(site: &Site, plan: &mut Plan) -> Result<()> {
    let entry = entry_of(site);
    match site.repo.and_then(|repo| top_of(repo).to_str()) {
        Some(checkout) if is_writable(&entry) && !entry.exists() => {
            plan.place(&entry, checkout, PRIVATE, PURPOSE)
        }
        _ => Ok(()),
    }
}

pub fn remove(site: &Site, plan: &mut Plan) -> Result<()> {
    plan.folders_to_prune.push(state::INSTALLATIONS.path(site.env));
    plan.discard(&entry_of(site), PURPOSE)
}

/// Those that are listed, those that a session has worked in, and the one at hand.
pub fn known_checkouts(env: &Env) -> Vec<Repo> {
    let entries = files::children(&state::INSTALLATIONS.path(env));
    let listed = entries.iter().filter_map(|entry| files::read_text(entry).ok()?);
    let mut roots: BTreeSet<_> = listed.map(PathBuf::from).collect();
    for (_, session) in Ledger::sessions(env) {
        roots.extend(session.checkouts().into_iter().map(PathBuf::from));
    }
    roots.insert(env.cwd.clone());
    let mut seen = BTreeSet::new();
    let repos = roots.iter().filter_map(|root| Repo::containing(root, env).ok());
    repos.filter(|repo| seen.insert(top_of(repo).to_owned())).collect()
}

/// Names each installation in these checkouts but `removed`, with the command that removes it.
pub fn remark_on_others(removed: &Site, checkouts: &[Repo]) -> Option<String> {
    let mut seen = BTreeSet::from([removed.folder.clone()]);
    let mut lines = Vec::new();
    for repo in checkouts {
        for site in [Site::repository(repo), Site::worktree(repo)] {
            if site.is_installed() && seen.insert(site.folder.clone()) {
                let root = text::shell_word(&top_of(repo).to_string_lossy());
                lines.push(format!("  git -C {root} vow uninstall {}", site.option()));
            }
        }
    }
    let lead = "These repositories keep an installation of their own. To remove them, run:";
    (!lines.is_empty()).then(|| format!("{lead}\n{}", lines.join("\n")))
}

fn entry_of(site: &Site) -> PathBuf {
    state::INSTALLATIONS
        .path(site.env)
        .join(text::digest(site.folder.as_os_str().as_encoded_bytes()))
}
