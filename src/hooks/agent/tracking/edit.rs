//! Around an edit: its own files are read, and nothing else.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{by_hand, checkouts};
use crate::agents::ToolCall;
use crate::base::error::Result;
use crate::base::paths::{self, checkout_root};
use crate::base::words::Words;
use crate::hooks::agent::context::HookContext;
use crate::session::authorship::{OpenCall, Ownership, Reach, SpelledWords, Target, Tracker};
use crate::session::{Call, LedgerEntry};

/// The arguments that hold a whole file, or a notebook's cell, whose lines the file has in another form.
const WHOLE_TEXT_KEYS: Words = Words("content contents file_text new_source");

pub fn begin(entry: Call, call: &ToolCall, paths: &[PathBuf], ctx: &HookContext) -> Result<()> {
    let edited = paths.iter().map(|path| ctx.cwd.join(path)).collect();
    ctx.ledger.append(&LedgerEntry::Call(Call { edited, ..entry }))?;
    in_each_checkout(paths, &format!("before {}", call.tool), ctx, |tracker, files| {
        super::own_work::note_base(tracker.repo, ctx);
        tracker.look_at(&files)?;
        let mut open = open_call(call, &files, ctx);
        open.unsaved = tracker.note_unsaved(&files)?;
        tracker.begin(open);
        by_hand::begin(tracker, &call.id, &files, ctx);
        Ok(())
    })
}

pub fn end(call: &ToolCall, paths: &[PathBuf], ctx: &HookContext) -> Result<()> {
    let session = ctx.ledger.id();
    in_each_checkout(paths, &format!("after {}", call.tool), ctx, |tracker, files| {
        tracker.calls().confirm(open_call(call, &files, ctx));
        by_hand::end(tracker.repo, &call.id);
        tracker.look_at_written(&files)?;
        tracker.end(session, &call.id, false)
    })
}

/// A person can save the file while the client waits for leave to edit it. Their lines survive
/// unless the edit replaces all of it.
fn open_call(call: &ToolCall, files: &[PathBuf], ctx: &HookContext) -> OpenCall {
    let texts = call.texts();
    let has_whole_text = WHOLE_TEXT_KEYS.iter().any(|key| call.input.get(key).is_some());
    let replaces_all = has_whole_text && texts.removed.is_empty();
    let gives_text = !texts.added.is_empty() || !texts.removed.is_empty();
    let ownership =
        if gives_text && !replaces_all { Ownership::Dictated } else { Ownership::Whole };
    let mut open = OpenCall::new(ctx.ledger.id(), &call.id, Reach::Nothing);
    open.targets = files.iter().map(|file| Target::new(file, false, ownership)).collect();
    open.words = SpelledWords::of([texts.added.as_str()]);
    open.own_words = open.words.clone();
    open
}

/// Gives `look` each checkout's share of the files, and takes a snapshot after it.
fn in_each_checkout(
    files: &[PathBuf],
    occasion: &str,
    ctx: &HookContext,
    look: impl Fn(&mut Tracker, Vec<PathBuf>) -> Result<()>,
) -> Result<()> {
    let files: Vec<_> = files.iter().map(|file| paths::resolve(&ctx.cwd.join(file))).collect();
    let roots: BTreeSet<_> = files.iter().filter_map(|file| checkout_root(file)).collect();
    for repo in checkouts::tracked(roots, ctx) {
        let mut tracker = ctx.tracker(&repo)?;
        look(&mut tracker, checkouts::own_files(&repo, &files)?)?;
        checkouts::keep(&mut tracker, occasion, ctx)?;
    }
    Ok(())
}
