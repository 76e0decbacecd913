//! A first tree of promises, made of the suites and checks that a project already has.

use std::collections::HashSet;
use std::path::Path;

use super::edit::{self, Draft};
use super::{Promise, Promises};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::{files, text};
use crate::code::{self, Role};
use crate::config::Settings;
use crate::git::{CheckoutState, Oid, Repo};
use crate::languages::checks::{Check, Purpose};
use crate::{languages, replay};

const PURPOSES: [Purpose; 4] = [Purpose::Test, Purpose::Build, Purpose::Types, Purpose::Lint];
/// A whole suite gets as long as it does for a claim.
const SUITE_SECONDS: u64 = 600;

#[derive(Default)]
pub struct Proposal {
    /// A root, and one beneath it for each check. Empty if the project has no check.
    pub promises: Vec<Promise>,
    /// Each is a command, and why its promise might fail from the start.
    pub left_out: Vec<(String, String)>,
}

impl Proposal {
    /// For `file`, which holds none yet. It runs nothing.
    pub fn of(
        file: &Promises,
        repo: &Repo,
        checkout: &CheckoutState,
        settings: &Settings,
    ) -> Result<Self> {
        let (root, env) = (repo.work_tree()?, repo.env());
        // A linked worktree's folder is named after its task, and not after the project.
        let main = repo.common_dir().parent().filter(|it| it.join(".git").is_dir()).unwrap_or(root);
        let title = format!("{} keeps working", files::name(main));
        let top = edit::new_promise(file, &title, None, Vec::new(), Draft::default())?;
        let mut proposal = Self::default();
        let mut seen = HashSet::new();
        for purpose in PURPOSES {
            let mut checks = Vec::new();
            for check in checks_for(purpose, repo, checkout, settings)? {
                // One command can serve two purposes, as a compiler does.
                if !seen.insert(check.as_typed()) {
                    continue;
                }
                match objection(&check, repo, checkout.tree)? {
                    Some(why) => proposal.left_out.push((check.as_typed(), why)),
                    None => checks.push(check),
                }
            }
            for check in &checks {
                let draft = Draft {
                    run: Some(for_any_machine(&check.command, env)),
                    cwd: way_to(&root.join(&check.folder), &file.base),
                    timeout: (purpose == Purpose::Test).then_some(SUITE_SECONDS),
                    ..Draft::default()
                };
                let title = title_of(purpose, check, &checks, env);
                let promise = edit::new_promise(file, &title, None, Vec::new(), draft)?;
                proposal.promises.push(Promise { parent: Some(top.id.clone()), ..promise });
            }
        }
        if !proposal.promises.is_empty() {
            proposal.promises.insert(0, top);
        }
        Ok(proposal)
    }
}

fn checks_for(
    purpose: Purpose,
    repo: &Repo,
    checkout: &CheckoutState,
    settings: &Settings,
) -> Result<Vec<Check>> {
    if let Some(command) = settings.commands.get(&text::label(purpose)) {
        return Ok(vec![Check::given(command, repo.env())]);
    }
    if purpose == Purpose::Test {
        // With the options that the project declares, but for suites that may not work here.
        let checks = replay::detect(repo, checkout.tree, checkout)?.checks;
        return Ok(checks.into_iter().filter(|check| !check.is_tentative).collect());
    }
    let mut checks = replay::detect_for(purpose, repo, checkout.tree, checkout)?;
    if purpose == Purpose::Build {
        // For a project with no build of its own, we make up one that only finds bad syntax.
        checks.retain(|check| !check.command.contains(" compileall "));
    }
    Ok(checks)
}

fn objection(check: &Check, repo: &Repo, tree: Oid) -> Result<Option<String>> {
    let mut words = check.command.split(' ').skip_while(|word| word.contains('='));
    let program = words.next().unwrap_or_default();
    let verb = words.take_while(|word| word.starts_with(char::is_alphabetic)).last();
    let is_plain = program.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    let is_there = program == "cd"
        || repo.env().which(program).is_some()
        || repo.work_tree()?.join(&check.folder).join(program).is_file();
    if is_plain && !is_there {
        return Ok(Some(format!("{} is not installed", files::name(Path::new(program)))));
    }
    // Any project can be given to its toolchain's linters, and many have never kept to them.
    if matches!(check.purpose, Purpose::Lint | Purpose::Types)
        && languages::is_listed(program, |it| it.toolchain.programs)
        && let Some(verb) = verb
    {
        let mentions = repo.find_word(tree, verb)?;
        if !mentions.iter().any(|(file, _)| matches!(code::role(file), Role::Ci | Role::Other)) {
            return Ok(Some("nothing in the project runs it".into()));
        }
    }
    Ok(None)
}

/// The file is for every clone, so a program that `PATH` finds is not named by its path. A replay
/// has the project's environment first on `PATH`.
fn for_any_machine(command: &str, env: &Env) -> String {
    let shortened = |word| {
        let (path, name) = (Path::new(word), files::name(Path::new(word)));
        let is_found = env.which(name).is_some_and(|found| found == path)
            || path.ancestors().nth(2).is_some_and(languages::is_environment);
        if path.is_absolute() && is_found { name } else { word }
    };
    Vec::from_iter(command.split(' ').map(shortened)).join(" ")
}

/// `None` if they are the same folder.
fn way_to(folder: &Path, from: &Path) -> Option<String> {
    let mut ways = from.ancestors().enumerate().filter_map(|(levels, above)| {
        Some("../".repeat(levels) + &folder.strip_prefix(above).ok()?.to_string_lossy())
    });
    Some(ways.next()?.trim_end_matches('/').to_owned()).filter(|way| !way.is_empty())
}

/// It differs from those of the `others`, so that each can be named.
fn title_of(purpose: Purpose, check: &Check, others: &[Check], env: &Env) -> String {
    let place =
        if check.folder.is_empty() { String::new() } else { format!(" in {}", check.folder) };
    let title = match purpose {
        Purpose::Test => format!("The tests{place} pass"),
        Purpose::Types => format!("The types{place} check"),
        Purpose::Lint => format!("The code{place} keeps to its lint rules"),
        Purpose::Build => format!("The code{place} builds"),
    };
    if others.iter().filter(|other| other.folder == check.folder).count() == 1 {
        return title;
    }
    let command = for_any_machine(&check.command, env);
    let tool = command.split_once(" -m ").map_or(&*command, |(_, module)| module);
    format!("{title} ({})", tool.split(" -").next().unwrap_or(tool))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn a_folder_is_counted_from_that_of_the_file() {
        let way = |folder, from| way_to(Path::new(folder), Path::new(from));
        assert_eq!(way("/p/", "/p"), None);
        assert_eq!(way("/p/web", "/p").as_deref(), Some("web"));
        assert_eq!(way("/p/web", "/p/docs").as_deref(), Some("../web"));
        assert_eq!(way("/p", "/p/docs").as_deref(), Some(".."));
    }

    #[test]
    fn a_program_that_a_replay_finds_loses_its_folder() {
        let env = &Project::new("mkdir ../env; touch ../env/pyvenv.cfg").env;
        let (shell, home) = (env.which("sh").unwrap(), env.home.display());
        let command = format!("{} {home}/env/bin/python ./run /absent/sh", shell.display());
        assert_eq!(for_any_machine(&command, env), "sh python ./run /absent/sh");
    }
}
