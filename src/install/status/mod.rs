//! Whether git-vow is live here, shown by trying each part.

mod agents;
mod check;
mod suites;

use serde::Serialize;

use super::names::NOTES_SETTINGS;
use super::routes::{Fault, Routes};
use super::site::{Site, checkouts};
use super::{BlockedManagers, predecessors_found, program};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::text::{counted, shell_word};
use crate::config::{Config, Configs, trust};
use crate::gate::{Grant, Policy};
use crate::git::Repo;
use crate::git::config::Entries;
use crate::promise;
use crate::replay::sandbox::Sandbox;
pub use check::{Diagnostic, Health};

#[derive(Serialize)]
pub struct InstallStatus {
    /// Whether no check failed.
    pub live: bool,
    pub checks: Vec<Diagnostic>,
}

pub fn examine(env: &Env) -> Result<InstallStatus> {
    let user = Site::user(env)?;
    let repo = Repo::current(env).and_then(|repo| checkouts(&repo).map(|_| repo));
    let root = repo.as_ref().ok().and_then(|repo| repo.work_tree().ok());
    let configs = Configs::new(env);
    let config = configs.of(root);
    let mut checks = Vec::new();
    match &repo {
        Ok(repo) if agents::has_plugin_alone(&user, repo) => {
            let detail = "the plugin has none, so there are no trailers, and no checks on your own \
                commits and pushes";
            checks.push(Diagnostic::warning("git hooks", detail, "git vow install"));
            checks.extend(switched_off(repo)?);
        }
        Ok(repo) => {
            let routes = Routes::of(repo)?;
            checks.push(git_hooks(&routes)?);
            checks.extend(BlockedManagers::in_repository(repo)?.map(|it| hook_manager(&it)));
            checks.extend(switched_off(repo)?);
            checks.extend(notes(&routes.settings, &routes.reinstall()?));
        }
        Err(error) => checks.push(Diagnostic::of_error("repository", error)),
    }
    if let Some(Fault { why, mend }) = program::why_not_on_path(env) {
        checks.push(Diagnostic::warning("program", why, mend));
    }
    if repo.is_ok() && root.is_none() {
        let detail = "it is bare, so agents, trust and tests were not checked";
        checks.push(Diagnostic::warning("repository", detail, "run this in a worktree"));
    } else {
        checks.extend(agents::check(&user, repo.as_ref().ok())?);
    }
    checks.extend(policy_files(config, &Policy::new(&configs, &env.cwd)));
    if let (Ok(repo), Some(_)) = (&repo, root) {
        checks.push(trust(config, repo).unwrap_or_else(|it| Diagnostic::of_error("promises", &it)));
        if config.settings.decisions.session_scope {
            checks.extend(lasting_yeses(repo));
        }
        checks.extend(suites::check(repo, config));
    }
    checks.push(match Sandbox::admit(env, &config.settings.grants) {
        Ok(Sandbox { backend, shortfall: Some(why), .. }) => {
            let detail =
                format!("only {} holds, under which fewer tests can run. {why}", backend.name());
            Diagnostic::warning("sandbox", detail, why.hint.unwrap_or_default())
        }
        Ok(sandbox) => Diagnostic::ok("sandbox", format!("{} holds", sandbox.backend.name())),
        Err(error) => Diagnostic::of_error("sandbox", &error),
    });
    for path in predecessors_found(&user).unwrap_or_default() {
        let detail = format!("vow or gitvow still runs, from {}", path.display());
        checks.push(Diagnostic::warning("other tools", detail, "git vow install --force"));
    }
    Ok(InstallStatus { live: checks.iter().all(|check| check.state != Health::Failed), checks })
}

/// Why the repository at hand is not served, if there is one and it is not. Firing its hooks also
/// has them find any costly hook of its own, before a call of that is missed.
pub fn try_hooks_here(env: &Env) -> Result<Option<Diagnostic>> {
    let Ok(repo) = Repo::current(env) else { return Ok(None) };
    let check = git_hooks(&Routes::of(&repo)?)?;
    Ok((check.state == Health::Failed).then_some(check))
}

fn git_hooks(routes: &Routes) -> Result<Diagnostic> {
    const NAME: &str = "git hooks";
    if let Some(Fault { why, mend }) = routes.fault()? {
        return Ok(Diagnostic::failed(NAME, why, mend));
    }
    Ok(match routes.first_not_firing()? {
        Some((hook, said)) => {
            let detail = format!("{hook} does not start git-vow: {said}");
            Diagnostic::failed(NAME, detail, routes.reinstall()?)
        }
        None if routes.relies_on_config() => {
            Diagnostic::ok(NAME, "they fire from git's config, which a git older than 2.54 ignores")
        }
        None => Diagnostic::ok(NAME, format!("they fire from {}", routes.folder.display())),
    })
}

fn hook_manager(blocked: &BlockedManagers) -> Diagnostic {
    const NAME: &str = "hook manager";
    let (why, way) = (blocked.why(), blocked.way_round());
    if blocked.is_waiting {
        Diagnostic::warning(NAME, why, way)
    } else {
        Diagnostic::ok(
            NAME,
            format!("its hooks are in place, but {why}; when you need it, run: {way}"),
        )
    }
}

fn switched_off(repo: &Repo) -> Result<Option<Diagnostic>> {
    if repo.is_enabled()? {
        return Ok(None);
    }
    Ok(Some(Diagnostic::failed("recording", "vow.enabled is false", "git config vow.enabled true")))
}

fn notes(settings: &Entries, reinstall: &str) -> Vec<Diagnostic> {
    const NAME: &str = "notes";
    let unset = NOTES_SETTINGS.iter().filter(|(key, value)| !settings.has(key, value));
    let mut checks: Vec<_> = unset
        .map(|(key, value)| Diagnostic::failed(NAME, format!("{key} lacks {value}"), reinstall))
        .collect();
    for (key, refspec) in &settings.0 {
        if key.starts_with("remote.") && key.ends_with(".fetch") && fetches_over_our_notes(refspec)
        {
            let key = shell_word(key);
            let value = shell_word(refspec);
            let mend = format!("git config --fixed-value --unset {key} {value}");
            checks.push(Diagnostic::failed(NAME, format!("{key} overwrites local records"), mend));
        }
    }
    if checks.is_empty() {
        let pushed = settings.values("vow.pushNotes").last().unwrap_or("true");
        checks
            .push(Diagnostic::ok(NAME, format!("they follow rewrites; vow.pushNotes is {pushed}")));
    }
    checks
}

fn fetches_over_our_notes(refspec: &str) -> bool {
    let Some((_, target)) = refspec.split_once(':') else { return false };
    match target.split_once('*') {
        Some((start, _)) => start.starts_with("refs/notes") && "refs/notes/vow".starts_with(start),
        None => target == "refs/notes/vow",
    }
}

fn policy_files(config: &Config, policy: &Policy) -> Vec<Diagnostic> {
    const NAME: &str = "policy";
    let mut checks = Vec::new();
    for error in policy.faults() {
        checks.push(Diagnostic::of_error(NAME, error));
    }
    for why in config.files.iter().flat_map(|file| file.broken_patterns()) {
        checks.push(Diagnostic::failed(NAME, why, "mend the pattern, or remove it"));
    }
    for typo in config.files.iter().flat_map(|file| file.typos()) {
        checks.push(Diagnostic::warning(NAME, typo, "correct the key, or remove it"));
    }
    for why in policy.rules_that_never_match() {
        checks.push(Diagnostic::failed(NAME, why, "mend the rule, or remove it"));
    }
    for why in policy.unknown_ids() {
        checks.push(Diagnostic::warning(NAME, why, "correct the id, or remove it"));
    }
    if checks.is_empty() {
        let layers = counted(config.files.len() + 1, "layer");
        checks
            .push(Diagnostic::ok(NAME, format!("it loads, in {layers} counting the built-in one")));
    }
    checks
}

fn lasting_yeses(repo: &Repo) -> Vec<Diagnostic> {
    const NAME: &str = "pushes";
    let mut grants = match Grant::all(repo) {
        Ok(grants) => grants,
        Err(error) => return vec![Diagnostic::of_error(NAME, &error)],
    };
    grants.retain(Grant::is_lasting);
    grants.sort_by(|a, b| a.address.cmp(&b.address));
    grants.dedup_by(|a, b| a.address == b.address);
    let check = |Grant { remote, address, permit, .. }: &Grant| {
        let detail = format!(
            "agents push their working branches to {remote} ({address}) unasked while nothing is \
             open, since {}'s yes on {}; take it back with: git vow revoke {}",
            permit.by,
            permit.at.date(),
            shell_word(remote)
        );
        Diagnostic::ok(NAME, detail)
    };
    grants.iter().map(check).collect()
}

/// What waits for trust does not apply, so the repository is not run as its files say.
fn trust(config: &Config, repo: &Repo) -> Result<Diagnostic> {
    const NAME: &str = "trust";
    let commands = promise::needing_trust(repo)?;
    let digest = trust::digest(&commands);
    let may_run = trust::is_trusted(repo.env(), repo.work_tree()?, trust::PROMISES, &digest);
    let mut waiting = Vec::new();
    if !config.is_trusted && !config.loosenings.is_empty() {
        waiting.push(counted(config.loosenings.len(), "policy setting"));
    }
    if !may_run && !commands.is_empty() {
        waiting.push(counted(commands.len(), "promise command"));
    }
    Ok(if waiting.is_empty() {
        Diagnostic::ok(NAME, "nothing waits for it")
    } else {
        Diagnostic::failed(
            NAME,
            format!("not given for {}", waiting.join(" and ")),
            "git vow trust",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refspec_whose_target_covers_our_notes_overwrites_them() {
        for refspec in ["+refs/notes/*:refs/notes/*", "a:refs/notes/vow", "a*:refs/notes/v*"] {
            assert!(fetches_over_our_notes(refspec), "{refspec}");
        }
        for refspec in ["refs/notes/vow", "refs/notes/*:refs/notes/origin/*", "a:refs/notes/other"]
        {
            assert!(!fetches_over_our_notes(refspec), "{refspec}");
        }
    }
}
