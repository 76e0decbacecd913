//! What a session installed or exported that a fresh clone would know nothing of.

mod declared;
mod installs;
mod undeclared;

use std::path::Path;

use serde::Serialize;

use super::recipe::Recipe;
use crate::agents::Activity;
use crate::base::error::Result;
use crate::base::words::Words;
use crate::base::{files, text};
use crate::git::Oid;
use crate::languages::{self, checks::RunnerCall};
use crate::record::Store;
use crate::replay::Tree;
use crate::shell::{Invocation, Script};
pub use declared::Declared;
pub use undeclared::Undeclared;
use undeclared::UndeclaredKind;

/// These change only how a run looks.
const HARMLESS: Words =
    Words("CI TERM NO_COLOR FORCE_COLOR COLUMNS PAGER GIT_PAGER GIT_EDITOR DEBIAN_FRONTEND");

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    /// How many of the session's shell commands were read.
    pub commands: usize,
    /// How many of them may have done more than could be told.
    pub unreadable: usize,
    pub undeclared: Vec<Undeclared>,
}

impl Audit {
    pub fn of(
        store: Store,
        tree: Oid,
        activity: &[Activity],
        recipe: Option<&Recipe>,
    ) -> Result<Self> {
        let env = store.repo.env();
        let tree = Tree::load(store.repo, tree)?;
        let declared = Declared::by(&tree, recipe);
        let root = store.repo.work_tree()?;
        let mut audit = Self::default();
        // A command that failed counts too: `pip install x && pytest` fails with the tests.
        for step in activity {
            let Activity::Shell { command, cwd, .. } = step else { continue };
            let script = Script::read(command, if cwd.is_absolute() { cwd } else { root }, env);
            audit.commands += 1;
            audit.unreadable += usize::from(!script.unreadable.is_empty());
            for found in
                changes(&script).into_iter().filter(|it| !declared.covers(it.kind, &it.name, root))
            {
                let name = text::one_line(&store.redactor.text(&found.name));
                if !audit.undeclared.iter().any(|it| it.kind == found.kind && it.name == name) {
                    audit.undeclared.push(Undeclared {
                        name,
                        by: store.redactor.text(&found.by),
                        ..found
                    });
                }
            }
        }
        Ok(audit)
    }
}

/// Everything that a script adds to the environment, declared or not.
fn changes(script: &Script) -> Vec<Undeclared> {
    let mut variables: Vec<_> =
        script.exported.iter().map(|name| (name, "export".to_owned())).collect();
    for run in script.invocations.iter().filter(|it| !it.assigned.is_empty() && runs_tests(it)) {
        variables
            .extend(run.assigned.iter().map(|name| (name, format!("set for {}", run.program))));
    }
    let mut changes: Vec<_> = script.invocations.iter().flat_map(installs::of).collect();
    for (name, by) in variables.into_iter().filter(|(name, _)| !is_harmless(name)) {
        changes.push(Undeclared { kind: UndeclaredKind::Variable, name: name.clone(), by });
    }
    changes
}

fn is_harmless(variable: &str) -> bool {
    HARMLESS.contains(variable)
        || languages::setups().any(|it| it.harmless_variables.contains(variable))
}

fn runs_tests(invocation: &Invocation) -> bool {
    // Such as `make test`, `npm run test:unit` and `./run-tests.sh`, which hide their runner.
    let is_named_for_tests = |word: &str| {
        let mut parts = files::name(Path::new(word)).split(['-', '_', ':', '.']);
        parts.any(|it| Words("test tests tox nox").contains(it))
    };
    RunnerCall::by(invocation).is_some()
        || is_named_for_tests(&invocation.program)
        || invocation.args.iter().take(2).any(|arg| is_named_for_tests(arg.as_str()))
}

#[cfg(test)]
mod tests;
