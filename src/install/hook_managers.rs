//! One line in each of a repository's own hook files, which leaves the rest of it as it was.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::plan::{EXECUTABLE, File, Plan};
use super::receipt::Receipt;
use super::scripts::{SERVED, is_executable};
use super::site::checkouts;
use crate::base::error::Result;
use crate::base::words::Words;
use crate::base::{files, text};
use crate::git::Repo;

const SCRIPT: &str = r#""${0%/*}/../vow-install/join""#;
/// Ends each line that we write.
const MARK: &str = " # git-vow";
/// In the hooks of pre-commit and prek, which run the file that they found as `NAME.legacy`.
const CHAINS_LEGACY: &str = "hook-impl";
const PURPOSE: &str = "calls git-vow after this hook";

/// Whether each hook is missing, or a shell script of the repository's own that none of these
/// tools wrote. A link may lead to a tracked file, or to one that serves many hooks.
pub fn is_possible(repo: &Repo, rewriters: Words) -> bool {
    let is_joinable = |path: &Path| {
        let Ok(content) = std::fs::read(path) else { return !path.exists() };
        let theirs = without_our_lines(&content).to_ascii_lowercase().replace("_", "-");
        let is_rewritten = rewriters.iter().any(|name| theirs.contains_str(name));
        is_executable(path) && is_shell(&content) && !is_rewritten
    };
    !repo.common_dir().join("hooks").is_symlink()
        && hook_files(repo).all(|path| !path.is_symlink() && is_joinable(&path))
}

pub fn join(repo: &Repo, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    for path in hook_files(repo) {
        // Installing those tools again replaces their file, but not the one that it chains.
        let legacy = path.with_extension("legacy");
        let can_chain = plan.file(&legacy)?.is_none_or(|file| is_shell(&file.content));
        if plan.content(&path)?.contains_str(CHAINS_LEGACY) && can_chain && !legacy.is_symlink() {
            join_file(&legacy, plan)?;
        }
        join_file(&path, plan)?;
    }
    checkouts(repo)?.iter().try_for_each(|root| tell_lefthook(root, repo, receipt, plan))
}

/// Also from the names under which other tools keep a hook that they found.
pub fn leave(repo: &Repo, plan: &mut Plan) -> Result<()> {
    for path in hook_files(repo).flat_map(with_kept_names) {
        let content = plan.content(&path)?;
        if content == stub(&path).as_bytes() {
            plan.put(&path, None, "ours")?;
        } else {
            plan.edit(&path, without_our_lines(&content), "without our line")?;
        }
    }
    Ok(())
}

/// Whether git-vow is called by this file, or by lefthook's copy of our line in it.
pub fn is_joined(path: &Path) -> bool {
    let script = path.with_file_name("../vow-install/join");
    is_executable(path) && holds(path, SCRIPT) && script.exists()
}

/// The file of ours that pre-commit or prek runs before its own hooks.
pub fn chained_by(path: &Path) -> Option<PathBuf> {
    let legacy = path.with_extension("legacy");
    (is_executable(path) && holds(path, CHAINS_LEGACY) && is_joined(&legacy)).then_some(legacy)
}

fn hook_files(repo: &Repo) -> impl Iterator<Item = PathBuf> {
    SERVED.iter().map(|name| repo.common_dir().join("hooks").join(name))
}

fn with_kept_names(hook: PathBuf) -> [PathBuf; 3] {
    [hook.clone(), hook.with_extension("legacy"), hook.with_extension("old")]
}

fn join_file(path: &Path, plan: &mut Plan) -> Result<()> {
    let Some(File { mut content, .. }) = plan.file(path)? else {
        let stub = File { content: stub(path).into(), mode: EXECUTABLE };
        return plan.put(path, Some(stub), PURPOSE);
    };
    if content.contains_str(SCRIPT) {
        return Ok(());
    }
    let start = match content.find_byte(b'\n') {
        Some(end) if content.starts_with(b"#!") => end + 1,
        _ => 0,
    };
    content.splice(start..start, our_line().bytes());
    plan.edit(path, content, PURPOSE)
}

fn our_line() -> String {
    format!("[ ! -f {SCRIPT} ] || . {SCRIPT}{MARK}\n")
}

/// For a hook that the repository does not have. Git LFS and husky 4 leave a file alone that is
/// not theirs, so it does their part if they come later.
fn stub(path: &Path) -> String {
    let husky = r#"[ ! -f "${0%/*}/husky.sh" ] || . "${0%/*}/husky.sh""#;
    let lfs = r#"[ ! -d "${0%/*}/../lfs/objects" ] || ! command -v git-lfs >/dev/null || git lfs pre-push "$@" || exit"#;
    let is_push = path.file_stem().is_some_and(|name| name == "pre-push");
    let lfs = if is_push { format!("{lfs}{MARK}\n") } else { String::new() };
    format!("#!/bin/sh\n{}{lfs}{husky}{MARK}\n", our_line())
}

fn without_our_lines(content: &[u8]) -> Vec<u8> {
    let is_ours = |line: &&[u8]| line.trim_end().ends_with_str(MARK);
    content.lines_with_terminator().filter(|line| !is_ours(line)).flatten().copied().collect()
}

/// Git gives a text file with no `#!` line to the shell.
fn is_shell(content: &[u8]) -> bool {
    let Some(rest) = content.strip_prefix(b"#!") else { return !content.contains(&0) };
    let line = rest.split_once_str("\n").map(|(line, _)| text::decode(line)).unwrap_or_default();
    line.split([' ', '/']).any(|word| matches!(word, "sh" | "bash" | "dash"))
}

fn holds(path: &Path, words: &str) -> bool {
    std::fs::read(path).is_ok_and(|content| content.contains_str(words))
}

/// lefthook writes its hooks again whenever its config changes, but has each source its `rc` file.
fn tell_lefthook(root: &Path, repo: &Repo, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    let configs = lefthook_configs(root);
    let local = configs.iter().find(|path| files::name(path).contains("-local")).cloned();
    let local = local.unwrap_or_else(|| root.join("lefthook-local.yml"));
    let is_yaml = local.extension().is_some_and(|it| it == "yml" || it == "yaml");
    if configs.is_empty() || configs.iter().any(|config| sets_rc(config)) || !is_yaml {
        return Ok(());
    }
    receipt.ignore_if_new(plan, &local, repo)?;
    receipt.append(plan, &local, &format!("rc: '{SCRIPT}'{MARK}"), "has lefthook call git-vow")
}

pub fn lefthook_configs(root: &Path) -> Vec<PathBuf> {
    let mut configs = files::children(root);
    configs.extend(files::children(&root.join(".config")));
    configs.retain(|path| is_lefthook_config(path));
    configs
}

fn is_lefthook_config(path: &Path) -> bool {
    let (stem, format) = files::name(path).rsplit_once('.').unwrap_or_default();
    Words("lefthook lefthook-local").contains(stem.trim_start_matches('.'))
        && Words("yml yaml toml json jsonc").contains(format)
        && path.is_file()
}

/// In YAML, JSON or TOML.
fn sets_rc(config: &Path) -> bool {
    let text = files::text_if_readable(config).unwrap_or_default();
    regex_lite::Regex::new(r#"(?m)^\s*"?rc"?\s*[:=]"#).is_ok_and(|key| key.is_match(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_script_for_a_posix_shell_can_take_our_line() {
        for script in ["#!/bin/sh\n", "#!/usr/bin/env bash\nx", "#! /bin/bash -eu\n", "echo", ""] {
            assert!(is_shell(script.as_bytes()), "{script}");
        }
        for other in
            ["#!/usr/bin/python3\n", "#!/bin/zsh\n", "#!/bin/sh\r\n", "#!/bin/sh", "\x7fELF\0"]
        {
            assert!(!is_shell(other.as_bytes()), "{other}");
        }
    }
}
