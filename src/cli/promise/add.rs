use super::context::PromiseContext;
use super::options::{VerifierOptions, not_blank};
use crate::base::error::Result;
use crate::cli::ui;
use crate::promise::edit;

/// Add a promise, and print its id
#[derive(clap::Args)]
#[command(after_long_help = "Example:
  git promise add 'Totals round half to even' --parent Invoices --affects billing/money.py \\
      --verify 'pytest tests/test_money.py'")]
pub struct Args {
    /// What someone can count on
    #[arg(value_parser = not_blank)]
    title: String,
    /// The promise that this one helps to keep
    #[arg(long, value_name = "REF")]
    parent: Option<String>,
    /// A path, glob or word that it depends on; may be repeated
    #[arg(long, value_name = "TOKEN", value_parser = not_blank)]
    affects: Vec<String>,
    #[command(flatten)]
    verifier: VerifierOptions,
}

impl Args {
    pub(super) fn run(self, context: &PromiseContext) -> Result<u8> {
        let Self { title, parent, affects, verifier } = self;
        let id = context.location.edit(context.repo, |promises, all| {
            let promise =
                edit::new_promise(promises, &title, parent.as_deref(), affects, verifier.into())?;
            Ok(all.push_mut(promise).id.clone())
        })?;
        ui::say(id)?;
        Ok(0)
    }
}
