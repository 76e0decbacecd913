//! Taking over from vow and gitvow, whose hooks would do the same work a second time.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::agent_settings::SettingsFile;
use super::plan::Plan;
use super::receipt::Receipt;
use crate::agents::{Agent, SettingsScope};
use crate::base::env::Env;
use crate::base::error::{Context, Result};
use crate::base::text;
use crate::git::config::{ConfigDraft, HOOKS_PATH};
use crate::git::{GlobalConfig, Repo};

const VOW_PACKAGE: &str = "@probelabs/vow";
const VOW_CALL: &str = r#"npx (-y )?@probelabs/vow(@[\w.]+)? check|("[^"]*|\S*)/pre-commit-vow"?"#;
const VOW_COMMENT: &str = "# Run Vow accountability check at the end";

pub fn is_gitvows(hooks_path: &str) -> bool {
    Path::new(hooks_path).ends_with(".gitvow/git-hooks")
}

/// Their policies, rules and records stay, since git-vow reads them.
pub fn retire_for_user(env: &Env, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    receipt.earlier_hooks.take_if(|path| is_gitvows(path));
    unset_hooks_path(&GlobalConfig(env).path(), env, plan)?;
    unhook_agents(SettingsScope::User, env, plan)
}

/// `roots` are the repository's work trees.
pub fn retire_in(repo: &Repo, roots: &[PathBuf], plan: &mut Plan) -> Result<()> {
    let env = repo.env();
    unset_hooks_path(&repo.common_dir().join("config"), env, plan)?;
    let folders = [repo.common_dir().join("hooks"), repo.hooks_folder()?];
    let mut callers = Vec::from(folders.map(|folder| folder.join("pre-commit")));
    for root in roots {
        unhook_agents(SettingsScope::Project(root), env, plan)?;
        unhook_agents(SettingsScope::Local(root), env, plan)?;
        callers.extend([root.join(".husky/pre-commit"), root.join("package.json")]);
    }
    let call = Regex::new(VOW_CALL).trying_to("read a pattern")?;
    for path in &callers {
        if call.is_match(&text::decode(&plan.content(path)?)) {
            plan.edit_text(path, "without vow", |text| Ok(without_vow(text, &call)))?;
        }
    }
    Ok(())
}

fn unset_hooks_path(file: &Path, env: &Env, plan: &mut Plan) -> Result<()> {
    let content = plan.content(file)?;
    if !text::decode(&content).contains(".gitvow") {
        return Ok(());
    }
    let config = ConfigDraft::of(&content, env)?;
    if let Some(path) = config.entries.values(HOOKS_PATH).find(|path| is_gitvows(path)) {
        config.remove(HOOKS_PATH, path)?;
    }
    plan.edit(file, config.content()?, "without gitvow")
}

fn unhook_agents(scope: SettingsScope, env: &Env, plan: &mut Plan) -> Result<()> {
    let is_theirs = |text: &str| text.contains("gitvow hook ") || text.contains(VOW_PACKAGE);
    for agent in Agent::ALL {
        let file = SettingsFile::of(agent, scope, env)?;
        if is_theirs(&text::decode(&plan.content(&file.path)?)) {
            let purpose = "without vow and gitvow";
            plan.edit_text(&file.path, purpose, |text| file.without_commands(text, is_theirs))?;
        }
    }
    Ok(())
}

/// A call that is part of something larger becomes `true`, so that the rest still parses.
fn without_vow(script: &str, call: &Regex) -> String {
    let is_only_theirs = |line: &str| line == VOW_COMMENT || call.replace(line, "-") == "-";
    let kept = script.split_inclusive('\n').filter(|line| !is_only_theirs(line.trim_end()));
    kept.map(|line| call.replace_all(line, "true")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vows_call_goes_and_the_rest_of_a_script_stays() {
        for (script, expected) in [
            (format!("lint\n{VOW_COMMENT}\n./.git/hooks/pre-commit-vow\n"), "lint\n"),
            ("npx -y @probelabs/vow@latest check\r\nlint".into(), "lint"),
            (r#""x": "npx @probelabs/vow check && lint""#.into(), r#""x": "true && lint""#),
            ("if x; then\n  npx @probelabs/vow check\nfi".into(), "if x; then\n  true\nfi"),
        ] {
            assert_eq!(without_vow(&script, &Regex::new(VOW_CALL).unwrap()), expected);
        }
    }
}
