//! Around a shell command or an MCP call: a scan before it keeps what a person has saved, and one
//! after it sees what it did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::predicted_writes::{PredictedWrite, PredictedWrites};
use super::{by_hand, checkouts, own_work, test_run};
use crate::agents::CallEnding;
use crate::base::error::Result;
use crate::base::paths::{self, checkout_root};
use crate::git::Repo;
use crate::hooks::agent::context::HookContext;
use crate::session::authorship::{OpenCall, Reach, Target, Tracker};
use crate::session::{self, Call, LedgerEntry, RunningCall};
use crate::shell::Script;
use crate::verify::{TestRun, footprint};

const MAX_NOTED_FILES: usize = 1000;

pub fn begin(call: Call, text: &str, script: &Script, ctx: &HookContext) -> Result<()> {
    let folders_of = |script: &Script| {
        let folders = script.invocations.iter().filter_map(|it| it.cwd.clone());
        folders.chain([ctx.cwd.clone()]).collect()
    };
    if script.only_reads() {
        let call = Call { folders: folders_of(script), only_reads: true, ..call };
        return ctx.ledger.append(&LedgerEntry::Call(call));
    }
    // As written: where a script that it starts goes, such as a test suite, is not the agent's doing.
    let as_written = Script::read(text, &ctx.cwd, ctx.env);
    let tests_first = test_run::is_followed(&as_written, ctx);
    let call = Call { folders: folders_of(&as_written), tests_first, ..call };
    let registered = session::register_client(ctx.agent, &ctx.ledger, ctx.env);
    let mut predicted =
        PredictedWrites::of_command(text, script, only_tests(text, &as_written, ctx));
    predicted.commits_in.take_if(|folder| !call.folders.contains(&*folder));
    look_ahead(call, predicted, &by_hand::written_by(text, script), ctx).and(registered)
}

/// Whether a command runs tests, and nothing else that may write a file without naming it.
fn only_tests(text: &str, as_written: &Script, ctx: &HookContext) -> bool {
    let runs_tests = |line: &str| TestRun::in_command(line, &ctx.cwd, ctx.env).is_some();
    let programs = as_written.invocations.iter().filter(|it| !it.starts_others);
    let mut unforeseen = programs.filter(|it| it.writes.is_empty() && !it.only_reads());
    runs_tests(text) && unforeseen.all(|it| runs_tests(&it.line()))
}

/// For a tool that may write anything.
pub fn begin_unreadable(call: Call, input: &Value, ctx: &HookContext) -> Result<()> {
    look_ahead(call, PredictedWrites::of_input(input, &ctx.cwd), &[], ctx)
}

fn look_ahead(
    mut call: Call,
    predicted: PredictedWrites,
    dictated: &[PathBuf],
    ctx: &HookContext,
) -> Result<()> {
    let written: Vec<_> = predicted.paths().cloned().collect();
    let places = call.folders.iter().chain([&ctx.cwd]).chain(&written);
    let roots = roots_of(places.map(PathBuf::as_path));
    for repo in checkouts::tracked(roots.iter().map(PathBuf::as_path), ctx) {
        own_work::note_base(&repo, ctx);
        let head = repo.head().ok().flatten().map(|head| head.id);
        call.checkouts.insert(repo.work_tree()?.to_owned(), head);
    }
    call.imports = predicted.reach == Reach::Imports;
    call.commits_in.clone_from(&predicted.commits_in);
    ctx.ledger.append(&LedgerEntry::Call(call.clone()))?;

    if predicted.lingers {
        footprint::note_job(&ctx.ledger)?;
    }

    let session = ctx.ledger.id();
    checkouts::track_each(roots.clone(), ctx, |tracker| {
        let (repo, root) = (tracker.repo, tracker.repo.work_tree()?);
        let files = checkouts::own_files(repo, &written)?;
        tracker.scan_including(&files)?;
        let mut open = OpenCall::new(session, &call.id, predicted.reach);
        open.found = tracker.capture().map(|it| it.tree);
        open.targets = targets_in(repo, &predicted.writes)?;
        open.unsaved = tracker.note_unsaved(&files)?;
        open.words = predicted.words.clone();
        open.own_words = predicted.own_words.clone();
        open.stashes = predicted.stashes;
        open.lingers = predicted.lingers;
        let named = roots.iter().filter(|it| it.starts_with(root) && *it != root);
        // JSON has no room for other names.
        open.nested =
            named.chain(&tracker.nested).filter(|it| it.to_str().is_some()).cloned().collect();
        tracker.begin(open);
        by_hand::begin(tracker, &call.id, &checkouts::own_files(repo, dictated)?, ctx);
        checkouts::keep(tracker, &format!("before {}", call.tool), ctx)
    })
}

fn targets_in(repo: &Repo, writes: &[PredictedWrite]) -> Result<Vec<Target>> {
    let root = repo.work_tree()?;
    let mut targets = Vec::new();
    for &PredictedWrite { ref path, recursive, ownership } in writes {
        match path.as_ref().map(|it| it.strip_prefix(root)) {
            Some(Ok(pattern)) => targets.push(Target::new(pattern, recursive, ownership)),
            Some(Err(_)) => {}
            None => targets.push(Target::anywhere(ownership)),
        }
    }
    Ok(targets)
}

/// `command` is empty for an MCP call.
pub fn look_back(
    running: Option<&RunningCall>,
    command: &str,
    ending: CallEnding,
    ctx: &HookContext,
) -> Result<()> {
    let Some(running) = running.filter(|it| !it.call.only_reads) else { return Ok(()) };
    let (session, call) = (ctx.ledger.id(), &running.call);
    // It may have made a repository in one of its folders.
    let places = call.checkouts.keys().chain(&call.folders);
    let roots = roots_of(places.map(PathBuf::as_path));
    let only_tests = only_tests(command, &Script::read(command, &ctx.cwd, ctx.env), ctx);
    checkouts::track_each(roots, ctx, |tracker| {
        tracker.confirm_command(session, running);
        by_hand::end(tracker.repo, &call.id);
        let before = tracker.capture();
        tracker.scan()?;
        let found = tracker.calls().found_by(session, &call.id);
        if let Some((before, now)) = before.zip(tracker.capture()) {
            // Git's hooks have seen all of a merge that made a commit.
            let from = match found {
                Some(found) if before.tree == now.tree => found,
                _ => before.tree,
            };
            own_work::note_imports(tracker.repo, call, command, (from, now.tree), ctx)?;
        }
        if let Some((from, to)) = found.zip(tracker.capture()) {
            // Without the note, all that changes during the turn is taken for its own.
            let _ = footprint::note(tracker.repo, &ctx.ledger, call, (from, to.tree), only_tests);
        }
        let opened_in = tracker.calls().nested(session);
        tracker.nested.extend(opened_in);
        tracker.end(session, &call.id, ending == CallEnding::StillRunning)?;
        checkouts::keep(tracker, &format!("after {}", call.tool), ctx)?;
        note_written(tracker, ctx)
    })
}

fn note_written(tracker: &Tracker, ctx: &HookContext) -> Result<()> {
    let root = tracker.repo.work_tree()?;
    let paths = tracker.written.iter().map(|path| root.join(path));
    // JSON has no room for other names.
    let files: Vec<_> = paths.filter(|it| it.to_str().is_some()).take(MAX_NOTED_FILES).collect();
    if files.is_empty() { Ok(()) } else { ctx.ledger.append(&LedgerEntry::Wrote { files }) }
}

fn roots_of<'a>(places: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    places.filter_map(checkout_root).map(paths::resolve).collect()
}
