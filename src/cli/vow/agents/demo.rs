use crate::env::Env;
use crate::error::Result;
use crate::report::{Page, Tone};
use crate::{demo, ui};

/// Watch a scripted agent get caught, in a throwaway repository
///
/// The hooks, the sandbox and the tests are real. Nothing outside a temporary folder is changed.
#[derive(clap::Args)]
#[command(after_long_help = "Example:\n  git vow demo")]
pub struct Args {}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        demo::run(env, &|who, what, result| {
            ui::show(
                Page::of(Tone::Strong, format!("{who}: {what}")).quote(result.trim_end()).gap(),
            )
        })
    }
}
