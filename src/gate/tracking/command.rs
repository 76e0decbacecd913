//! Around a shell command. One scan after it does for both ends, since a file's time says whether
//! it changed before the command began.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::foresight::Foresight;
use super::{Occasion, inside, repositories};
use crate::agent::{CallEnding, ToolCall};
use crate::authorship::{OpenCall, Reach, Watch, real_path};
use crate::claim::TestRun;
use crate::error::Result;
use crate::record::Store;
use crate::session::{self, Call, Entry, Tested};
use crate::shell::{Script, checkout_of};
use crate::{config, environment, undo};

pub fn begin(call: Call, text: &str, script: &Script, at: &Occasion) -> Result<()> {
    let folders_of = |script: &Script| {
        let folders = script.invocations.iter().filter_map(|it| it.cwd.clone());
        folders.chain([at.cwd.clone()]).collect()
    };
    if script.only_reads() {
        let call = Call { folders: folders_of(script), only_reads: true, ..call };
        return at.ledger.append(&Entry::Call(call));
    }
    // As written: where a script that it starts goes, such as a test suite, is not the agent's doing.
    let call = Call { folders: folders_of(&Script::read(text, &at.cwd, at.env)), ..call };
    let registered = session::register_client(at.agent, &at.ledger, at.env);
    let mut foresight = Foresight::of(script);
    foresight.commits_in.take_if(|folder| !call.folders.contains(&*folder));
    look_ahead(call, foresight, at).and(registered)
}

/// For a tool that may write anything.
pub fn begin_unreadable(call: Call, at: &Occasion) -> Result<()> {
    look_ahead(call, Foresight::default(), at)
}

pub fn end(call: &ToolCall, text: &str, ending: CallEnding, at: &Occasion) -> Result<()> {
    let seen = look_back(call, ending, at);
    note_test_run(text, ending, at).and(seen)
}

fn look_ahead(mut call: Call, foresight: Foresight, at: &Occasion) -> Result<()> {
    let Foresight { written, mentioned, may_discard, imports, commits_in } = foresight;
    let places = call.folders.iter().chain([&at.cwd]).chain(&written);
    let roots = checkouts(places.map(PathBuf::as_path));
    let repos: Vec<_> = repositories(roots.iter().map(PathBuf::as_path), at).collect();
    for repo in &repos {
        let head = repo.head().ok().flatten().map(|head| head.id);
        call.checkouts.insert(repo.work_tree()?.to_owned(), head);
    }
    at.ledger.append(&Entry::Call(Call { imports, commits_in, ..call.clone() }))?;

    let (session, reach) = (at.ledger.id(), if imports { Reach::Imports } else { Reach::Writes });
    for repo in &repos {
        let (mut watch, named) = (Watch::open(repo)?, inside(repo, &written)?);
        if may_discard {
            watch.scan()?;
        } else {
            // A person's change to a file that the command changes too would pass for the agent's.
            let likely = [named.clone(), inside(repo, &mentioned)?, watch.recent()].concat();
            watch.look_at(&likely)?;
        }
        watch.begin(OpenCall::new(session, &call.id, named, reach));
        undo::keep(&mut watch, session, &format!("before {}", call.tool))?;
    }
    Ok(())
}

pub fn look_back(call: &ToolCall, ending: CallEnding, at: &Occasion) -> Result<()> {
    let session = at.ledger.read()?;
    let running = session.running().find(|it| it.call.id == call.id && !it.call.only_reads);
    let Some(running) = running else { return Ok(()) };
    // It may have made a repository in one of its folders.
    let places = running.call.checkouts.keys().chain(&running.call.folders);
    let roots = checkouts(places.map(PathBuf::as_path));
    for repo in repositories(roots.iter().map(PathBuf::as_path), at) {
        let mut watch = Watch::open(&repo)?;
        watch.calls().confirm(OpenCall::of_running(&session.id, running));
        watch.scan()?;
        if ending != CallEnding::StillRunning {
            watch.calls().close(|it| it.session == session.id && it.id == call.id);
        }
        undo::keep(&mut watch, &session.id, &format!("after {}", call.tool))?;
    }
    Ok(())
}

fn checkouts<'a>(places: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    places.filter_map(checkout_of).map(real_path).collect()
}

fn note_test_run(command: &str, ending: CallEnding, at: &Occasion) -> Result<()> {
    let run = TestRun::in_command(command, &at.cwd, at.env);
    let Some(run) = run.filter(|_| ending != CallEnding::StillRunning) else { return Ok(()) };
    let Some(repo) = at.watched(&at.cwd) else { return Ok(()) };
    let checkout = repo.snapshot()?;
    let passed = ending == CallEnding::Succeeded && run.is_conclusive();
    at.ledger.append(&Entry::Tested(Tested { tree: checkout.tree, passed }))?;
    let redactor = config::redactor(at.env, Some(repo.work_tree()?))?;
    environment::capture(Store { repo: &repo, redactor: &redactor }, &checkout).map(drop)
}
