use super::context::PromiseContext;
use crate::base::error::Result;
use crate::cli::{report, ui};
use crate::promise::{Circumstances, Present};

/// Show the tree of promises, with each one's last result for the work tree as it is now
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git promise list Invoices")]
pub struct Args {
    /// Only this promise and those beneath it
    #[arg(value_name = "REF")]
    promise: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self, context: &PromiseContext) -> Result<u8> {
        let promises = context.file()?.sound_promises()?;
        let top = self.promise.map(|reference| promises.find(&reference)).transpose()?;
        let checkout = context.checkout()?;
        let now =
            checkout.as_ref().map(|(repo, checkout)| Circumstances::new(repo, Some(checkout)));
        let tree = checkout.as_ref().map(|(repo, checkout)| (*repo, checkout.tree));
        let present = Present { circumstances: now.as_ref(), weakenings: None };
        let statuses = present.statuses(&promises, tree)?;
        let shown: Vec<_> = promises.subtree(top).iter().map(|&index| &statuses[index]).collect();
        ui::report(&shown, self.json, |_| report::promise::tree(&promises, top, &statuses))?;
        Ok(0)
    }
}
