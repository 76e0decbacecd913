//! Uninstalling: our entries come out of each file, and the user's later changes stay.

use std::collections::BTreeSet;
use std::path::Path;

use bstr::ByteSlice;

use super::agent_settings::SettingsFile;
use super::names::RECEIPT;
use super::plan::{Plan, real_path};
use super::receipt::{Original, Receipt};
use super::site::Site;
use super::{global, installations, lfs, manuals, program, repository, scripts, status_line};
use crate::agents::{Agent, SettingsScope};
use crate::base::env::Env;
use crate::base::error::{Context, Result};
use crate::base::{state, text};
use crate::git::Repo;

const RESTORED: &str = "as it was before";

/// Empty if nothing is installed. Records and the ledger stay.
pub fn plan_uninstall(site: &Site) -> Result<Plan> {
    let mut plan = plan_undoing(site)?;
    program::release(site, &Receipt::read(site)?, &mut plan)?;
    let checkouts = installations::known_checkouts(site.env);
    if !plan.changes().is_empty() {
        let users_receipt = Receipt::read(&Site::user(site.env)?)?;
        let served = site.repo.map_or(&checkouts[..], std::slice::from_ref);
        for repo in served {
            lfs::keep_uploading(repo, site, users_receipt.earlier_hooks.as_deref(), &mut plan)?;
        }
        if site.is_for_user() {
            add_parting_remarks(&users_receipt, site.env, &mut plan);
        }
    }
    plan.remarks.extend(installations::remark_on_others(site, &checkouts));
    Ok(plan)
}

fn add_parting_remarks(receipt: &Receipt, env: &Env, plan: &mut Plan) {
    if !receipt.has_always_placed_lfs && env.which("git-lfs").is_some() {
        plan.remarks.push(lfs::ADVICE.into());
    }
    if state::LEDGERS.path(env).exists() {
        let folder = env.data_dir.display();
        plan.remarks.push(format!("The ledger of sessions and the seal key stay in {folder}"));
    }
}

fn plan_undoing(site: &Site) -> Result<Plan> {
    let receipt = Receipt::read(site)?;
    let mut plan = Plan::default();
    remove_our_entries(site, &receipt, &mut plan)?;
    for (path, original) in &receipt.originals {
        restore(path, original, &mut plan)?;
    }
    plan.discard(&site.folder.join(RECEIPT), "what uninstall undoes")?;
    installations::remove(site, &mut plan)?;
    plan.folders_to_prune.extend(receipt.created.into_iter().rev());
    spare_tracked_files(site, plan)
}

/// Takes out these agents' hooks, and leaves the rest of the installation.
pub fn plan_unhooking(site: &Site, agents: &[Agent]) -> Result<Plan> {
    let mut receipt = Receipt::read(site)?;
    let mut plan = Plan::default();
    for &agent in agents {
        unhook(agent, site, &receipt, &mut plan)?;
        receipt.settings_files.retain(|(name, _)| name != agent.name());
    }
    let edited: Vec<_> = plan.changes().iter().map(|it| it.path.clone()).collect();
    remove_blank_files(&receipt, &mut plan)?;
    for path in edited {
        if let Some(original) = receipt.originals.remove(&path) {
            restore(&path, &original, &mut plan)?;
        }
    }
    if site.is_installed() {
        receipt.write(site, &mut plan)?;
    }
    spare_tracked_files(site, plan)
}

/// Keeps a copy of each file that `plan` edits, where taking our entries out again would not give
/// back to the byte what is there without them now.
pub fn keep_originals(site: &Site, plan: &Plan, receipt: &mut Receipt) -> Result<()> {
    let edits: Vec<_> = plan.changes().into_iter().filter(|it| !it.is_ours).collect();
    if edits.is_empty() {
        return Ok(());
    }
    let wanted = if site.has_traces() { plan_undoing(site)? } else { Plan::default() };
    let mut undone = plan.clone();
    remove_our_entries(site, receipt, &mut undone)?;
    for path in edits.iter().map(|it| &it.path) {
        receipt.originals.remove(path);
        if wanted.file(path)? != undone.file(path)? {
            let content = wanted.file(path)?.map(|file| hex::encode(file.content));
            let original = Original { residue: text::digest(undone.content(path)?), content };
            receipt.originals.insert(path.clone(), original);
        }
    }
    Ok(())
}

fn remove_our_entries(site: &Site, receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    let noted = receipt.settings_files.iter().map(|(name, _)| Agent::named(name, site.env));
    for agent in Agent::ALL.into_iter().chain(noted.flatten()) {
        unhook(agent, site, receipt, plan)?;
    }
    match site.repo {
        Some(repo) => repository::remove(site, repo, plan)?,
        None => global::remove(site, receipt, plan)?,
    }
    for (line, path) in &receipt.lines {
        let content = plan.content(path)?;
        let kept = content.lines_with_terminator().filter(|it| it.trim_end() != line.as_bytes());
        plan.edit(path, kept.flatten().copied().collect(), "without our line")?;
    }
    scripts::discard_all(site, plan)?;
    manuals::discard_all(receipt, plan)?;
    remove_blank_files(receipt, plan)
}

fn unhook(agent: Agent, site: &Site, receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    // A project's file that we did not write is the team's.
    let noted = receipt.settings_files.iter().filter(|(name, _)| name == agent.name());
    let mut paths: BTreeSet<_> = noted.map(|(_, path)| path.clone()).collect();
    let mut file = SettingsFile::of(agent, SettingsScope::User, site.env)?;
    if site.is_for_user() {
        paths.insert(file.path.clone());
    }
    for path in paths {
        file.path = path;
        // One that never held our hooks need not even parse.
        if plan.content(&file.path)?.contains_str("vow") {
            let purpose = format!("without the hooks for {}", agent.title());
            plan.edit_text(&file.path, &purpose, |text| file.without_hooks(text))?;
            if site.is_for_user() && agent.has_status_line() {
                let added = receipt.added_status_interval;
                plan.edit_text(&file.path, &purpose, |it| status_line::remove(&file, it, added))?;
            }
        }
    }
    Ok(())
}

/// Those that we made, and that hold nothing now.
fn remove_blank_files(receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    let is_blank = |content: &[u8]| content.iter().all(|byte| b"{} \t\r\n".contains(byte));
    let created: BTreeSet<_> = receipt.created.iter().map(|path| real_path(path)).collect();
    let blank: Vec<_> = plan
        .changes()
        .into_iter()
        .filter(|it| created.contains(&it.path))
        .filter(|it| it.after.as_ref().is_some_and(|file| is_blank(&file.content)))
        .map(|it| it.path.clone())
        .collect();
    for path in blank {
        plan.put(&path, None, "we made it")?;
    }
    Ok(())
}

fn restore(path: &Path, original: &Original, plan: &mut Plan) -> Result<()> {
    if !path.exists() || text::digest(plan.content(path)?) != original.residue {
        return Ok(());
    }
    match &original.content {
        Some(hex) => plan.edit(path, hex::decode(hex).trying_to("read the receipt")?, RESTORED),
        None => plan.put(path, None, RESTORED),
    }
}

/// A file that we made and someone has since committed is emptied, not removed.
fn spare_tracked_files(site: &Site, mut plan: Plan) -> Result<Plan> {
    let is_tracked = |path: &Path| {
        let repo = path.parent().and_then(|folder| Repo::containing(folder, site.env).ok());
        repo.is_some_and(|repo| repo.is_tracked(path).unwrap_or(true))
    };
    let spared: Vec<_> = plan
        .changes()
        .into_iter()
        .filter(|it| !it.is_ours && it.after.is_none() && is_tracked(&it.path))
        .map(|it| (it.path.clone(), it.before.clone()))
        .collect();
    for (path, file) in spared {
        let blank = if path.extension().is_some_and(|it| it == "json") { "{}\n" } else { "" };
        plan.put(&path, file, "tracked")?;
        plan.edit(&path, blank.into(), "tracked, so emptied and not removed")?;
    }
    Ok(plan)
}
