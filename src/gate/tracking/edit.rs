//! Around an edit: its own files are read, and nothing else.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Occasion, inside, repositories};
use crate::agent::ToolCall;
use crate::authorship::{OpenCall, Reach, Watch, real_path};
use crate::error::Result;
use crate::session::{Call, Entry};
use crate::shell::checkout_of;
use crate::undo;

pub fn begin(call: Call, paths: &[PathBuf], at: &Occasion) -> Result<()> {
    let edited = paths.iter().map(|path| at.cwd.join(path)).collect();
    at.ledger.append(&Entry::Call(Call { edited, ..call.clone() }))?;
    in_each_checkout(paths, at, |watch, files| {
        watch.look_at(&files)?;
        watch.begin(OpenCall::new(at.ledger.id(), &call.id, files, Reach::Nothing));
        Ok(format!("before {}", call.tool))
    })
}

pub fn end(call: &ToolCall, paths: &[PathBuf], at: &Occasion) -> Result<()> {
    let session = at.ledger.id();
    in_each_checkout(paths, at, |watch, files| {
        watch.calls().confirm(OpenCall::new(session, &call.id, files.clone(), Reach::Nothing));
        watch.look_at_written(&files)?;
        watch.calls().close(|it| it.session == session && it.id == call.id);
        Ok(format!("after {}", call.tool))
    })
}

/// `look` is given a checkout's share of the paths, and names the occasion for a snapshot.
fn in_each_checkout(
    paths: &[PathBuf],
    at: &Occasion,
    look: impl Fn(&mut Watch, Vec<PathBuf>) -> Result<String>,
) -> Result<()> {
    let paths: Vec<_> = paths.iter().map(|path| real_path(&at.cwd.join(path))).collect();
    let roots: BTreeSet<_> = paths.iter().filter_map(|path| checkout_of(path)).collect();
    for repo in repositories(roots, at) {
        let mut watch = Watch::open(&repo)?;
        let occasion = look(&mut watch, inside(&repo, &paths)?)?;
        undo::keep(&mut watch, at.ledger.id(), &occasion)?;
    }
    Ok(())
}
