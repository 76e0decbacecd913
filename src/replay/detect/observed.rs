//! How the agents' sessions have run this repository's tests. It stays on this machine.

use std::path::{Path, PathBuf};

use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::text::shell_word;
use crate::base::{files, state};
use crate::config::Grants;
use crate::git::Repo;
use crate::languages::checks::Origin;
use crate::languages::commands;
use crate::languages::declared::{self, Declared, ROOT};
use crate::redact::Redactor;
use crate::replay::sandbox::filter_variables;
use crate::shell::{Invocation, Script, Word};

/// Enough for the suites of several projects.
const MAX_LINES: usize = 16;

/// Shell lines for the root of any of its worktrees, the latest first.
pub struct Observed(Vec<String>);

impl Observed {
    pub fn read(repo: &Repo) -> Self {
        Self(files::json_if_readable(&state::TEST_COMMANDS.path(repo)).unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps what a command says of how to run the tests, and nothing else of it.
    pub fn note(self, repo: &Repo, command: &str, cwd: &Path, redactor: &Redactor) -> Result<()> {
        let checkout = repo.work_tree()?;
        // What a task or a script does is read anew from each tree.
        let script = Script::follow_in(command, cwd, repo.env(), &|_| None);
        let (mut activated, mut runs) = (None, Vec::new());
        for invocation in &script.invocations {
            if invocation.program == "source" {
                let file = invocation.args.first().and_then(|it| invocation.path_of(it));
                activated = file.filter(|it| it.ends_with("bin/activate")).or(activated);
            } else if commands::is_a_test_run(invocation) {
                runs.extend(line_of(invocation, activated.as_deref(), checkout, repo.env()));
            }
        }
        let (line, Self(mut lines)) = (runs.join("\n"), self);
        if line.is_empty() || lines.first() == Some(&line) || redactor.text(&line) != line {
            return Ok(());
        }
        lines.retain(|known| *known != line);
        lines.insert(0, line);
        lines.truncate(MAX_LINES);
        files::save_json(&state::TEST_COMMANDS.path(repo), &lines)
    }

    pub(super) fn lines(self) -> Vec<Declared> {
        let declare = |line| Declared {
            origin: Origin::Session,
            job: String::new(),
            folder: PathBuf::new(),
            line,
        };
        self.0.into_iter().map(declare).collect()
    }
}

fn line_of(
    invocation: &Invocation,
    activated: Option<&Path>,
    checkout: &Path,
    env: &Env,
) -> Option<String> {
    let folder = invocation.cwd.as_deref().filter(|it| it.starts_with(checkout))?;
    if invocation.remote || invocation.is_guessed || !invocation.args.iter().all(Word::is_known) {
        return None;
    }
    let root = checkout.to_str()?;
    let portable = |text: &str| match text.strip_suffix(root) {
        Some(before) => format!("{before}{ROOT}").replace(&format!("{root}/"), &format!("{ROOT}/")),
        None => text.replace(&format!("{root}/"), &format!("{ROOT}/")),
    };
    let vars = invocation.settings.iter().map(|(name, it)| (name.into(), it.as_str().into()));
    let (kept, _) =
        filter_variables(&Env { vars: vars.collect(), ..env.clone() }, &Grants::default());
    let variables =
        kept.iter().filter_map(|it| Some((it.0.to_str()?.into(), portable(it.1.to_str()?))));

    let mut words = invocation.words();
    let in_environment = activated.map(|script| script.with_file_name(&invocation.program));
    let file = invocation.file.clone().or(in_environment.filter(|it| it.exists()));
    if let Some(file) = &file {
        words[0] = file.to_str()?;
    }
    let words: Vec<_> = words.into_iter().map(|word| shell_word(&portable(word))).collect();
    let exports = declared::exports(&Vec::from_iter(variables));
    Some(format!("(cd {}\n{exports}{})", shell_word(&portable(folder.to_str()?)), words.join(" ")))
}
