use super::context::{PromiseContext, no_repository};
use crate::base::error::{Error, Result};
use crate::cli::report::promise::proposal;
use crate::cli::ui;
use crate::promise::{Promises, Proposal};

/// Start the promises with the project's own suites and checks
///
/// It writes one promise for each suite, type checker, linter and build that is configured or
/// detected. It runs none of them, and changes no file that already holds promises.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git promise init && git promise verify")]
pub struct Args {
    /// Show the promises, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
}

impl Args {
    pub(super) fn run(self, context: &PromiseContext) -> Result<u8> {
        let (repo, checkout) = context.checkout()?.ok_or_else(|| no_repository("init"))?;
        let settings = context.config().checked_settings()?;
        let file = context.location.name(repo.work_tree()?);
        let propose = |promises: &Promises| {
            if !promises.all.is_empty() {
                return Err(Error::new(format!("{file} already holds promises"))
                    .hint("see them with: git promise list; add one with: git promise add TITLE"));
            }
            let proposed = Proposal::of(promises, repo, &checkout, settings)?;
            if proposed.promises.is_empty() { Err(nothing_in(&proposed)) } else { Ok(proposed) }
        };
        let proposed = if self.dry_run {
            propose(&context.location.open_or_empty(Some(repo))?.promises()?)?
        } else {
            context.location.edit(Some(repo), |promises, all| {
                let proposed = propose(promises)?;
                all.clone_from(&proposed.promises);
                Ok(proposed)
            })?
        };
        ui::show(&proposal(&proposed, &file, !self.dry_run))?;
        Ok(0)
    }
}

fn nothing_in(proposed: &Proposal) -> Error {
    let why = match proposed.left_out.first() {
        Some((command, why)) => format!("`{command}` is left out, since {why}"),
        None => "no suite or check was found".to_owned(),
    };
    Error::new("there is nothing to propose")
        .because(why)
        .hint("name a check yourself: git promise add 'The tests pass' --verify COMMAND")
}
