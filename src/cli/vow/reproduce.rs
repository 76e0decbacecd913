//! The options by which `verify` replays in a clean environment.

use std::path::{Path, PathBuf};

use super::{audit_env, capture};
use crate::environment::{self, Found, Pack, Recipe};
use crate::error::{Error, Result};
use crate::evidence::{Preparation, StepKind};
use crate::git::{Oid, Repo};
use crate::record::Store;
use crate::report::{Page, Tone};
use crate::ui;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Options {
    /// Replay in a clean environment with the versions that `git vow capture` recorded; installing them uses the network
    #[arg(long)]
    from_capsule: bool,
    /// Replay in a clean environment that this recipe sets up; its set-up uses the network
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// How to set up an environment for the replay
    #[arg(long, value_name = "HOW")]
    setup: Option<Setup>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Setup {
    /// Install nothing, and use the checkout's own (the default)
    None,
    /// Install what the manifests and lock files declare into a clean one, using the network
    Auto,
}

pub struct Plan {
    /// `None` to replay in the checkout's own environment.
    pub preparation: Option<Preparation>,
    recipe: Option<Recipe>,
}

impl Options {
    /// Also warns of where the plan departs from what was asked for.
    pub fn plan(&self, repo: &Repo, tree: Oid) -> Result<Plan> {
        let recipe = self.recipe.as_deref().map(Recipe::read).transpose()?;
        let preparation = match &recipe {
            Some(recipe) => Some(recipe.preparation(repo, tree)?),
            None if self.from_capsule => Some(environment::from_capsule(repo, tree)?),
            None if self.setup == Some(Setup::Auto) => {
                Some(environment::from_manifests(repo, tree)?)
            }
            None => None,
        };
        for caveat in preparation.iter().flat_map(|it| &it.caveats) {
            ui::warning(&Error::new(caveat));
        }
        Ok(Plan { preparation, recipe })
    }
}

impl Plan {
    /// The person's own, or else the recipe's.
    pub fn test_commands<'a>(&'a self, given: &'a [String]) -> &'a [String] {
        match &self.recipe {
            Some(recipe) if given.is_empty() => std::slice::from_ref(&recipe.test),
            _ => given,
        }
    }

    /// `transcript` is the file of `--session`.
    pub fn pack(&self, store: Store, tree: Oid, transcript: Option<&Path>) -> Result<Pack> {
        let activity = audit_env::activity(store.repo, transcript)?;
        Pack::gather(
            store,
            tree,
            self.preparation.as_ref(),
            self.recipe.as_ref(),
            activity.as_deref(),
        )
    }
}

pub fn add_pack(page: &mut Page, pack: &Pack) {
    page.gap();
    match &pack.capsule {
        Some(Found { capsule, ancestor }) => {
            let place = ancestor.map_or("this tree".into(), |it| {
                format!("commit {}, not on this tree", it.short())
            });
            capture::describe(page.line(Tone::Strong, format!("Captured on {place}")), capsule);
        }
        None => {
            page.line(Tone::Faint, "Nothing was captured; to do so, run: git vow capture");
        }
    }
    page.gap();
    match &pack.preparation {
        Some(preparation) => describe(page, preparation),
        None => drop(
            page.line(Tone::Faint, "No set-up: the replay uses the checkout's own environment"),
        ),
    }
    page.gap();
    match &pack.audit {
        Some(audit) => audit_env::describe(page, audit),
        None => {
            page.line(Tone::Faint, "There is no session to audit");
        }
    }
}

fn describe(page: &mut Page, preparation: &Preparation) {
    page.line(Tone::Strong, format!("Set-up from {}", preparation.origin));
    for step in &preparation.steps {
        let place =
            if step.folder.is_empty() { String::new() } else { format!(" (in {})", step.folder) };
        let label = if step.kind == StepKind::Install { "with network" } else { "offline" };
        page.fact(label, format!("{}{place}", step.command));
    }
    for caveat in preparation.caveats.iter().chain(&preparation.obstacle) {
        page.row(Tone::Doubtful, "but", caveat);
    }
}
