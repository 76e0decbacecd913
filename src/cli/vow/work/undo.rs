use crate::authorship::Watch;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::undo::Undoing;
use crate::{report, ui};

/// Take back what an agent's last turn changed in this worktree, after taking a snapshot
///
/// It shows the changes and asks first. A file that someone has changed since is left, and named.
/// Commits, the index, ignored files and credentials stay as they are. Exits with 1 if any of the
/// turn's changes remains.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git vow undo\n  git vow undo -y")]
pub struct Args {
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    /// Print JSON, and without -y change nothing
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<u8> {
        let repo = Repo::current(env)?;
        // The watch is let go while the person thinks, since agents' hooks wait for it.
        let foreseen = Undoing::foresee(&mut Watch::open_for_command(&repo)?)?;
        if !self.json {
            ui::show(&report::undo::foreseen(&foreseen))?;
        }
        let has_changes = !foreseen.changes.is_empty();
        if !has_changes || !self.is_confirmed() {
            if self.json {
                ui::json(&foreseen)?;
            } else if has_changes {
                ui::say("Nothing was changed. To take these back, run: git vow undo -y")?;
            }
            return Ok(u8::from(has_changes || !foreseen.is_whole()));
        }
        let done = foreseen.carry_out(&mut Watch::open_for_command(&repo)?)?;
        ui::report(&done, self.json, report::undo::undone)?;
        Ok(u8::from(!done.is_whole()))
    }

    fn is_confirmed(&self) -> bool {
        self.yes || (!self.json && ui::prompt::confirm("Take these back?") == Some(true))
    }
}
