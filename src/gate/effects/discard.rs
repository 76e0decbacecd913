//! What a git command that discards work would lose.

use std::path::Path;

use super::context::{Place, ScriptContext};
use super::evidence::EffectEvidence;
use super::only_copies::Search;
use super::pathspecs::Pathspecs;
use super::saved_work::{follows_pop, saved_before, stashed_before};
use crate::base::files;
use crate::base::paths::checkout_root;
use crate::git::Repo;
use crate::git::pending::{PendingState, Uncommitted};
use crate::session::authorship::is_changed_only_by;
use crate::shell::{Arguments, Invocation, Word, wildcard};

/// `None` if nothing would be lost.
pub(super) fn lost_to(
    command: &Invocation,
    arguments: &Arguments,
    context: &ScriptContext,
) -> Option<EffectEvidence> {
    let operands = arguments.operands.get(1..).unwrap_or_default();
    let here = [Word::from(".")];
    let paths = match command.subcommand() {
        "clean" if operands.is_empty() => &here,
        "checkout" => checked_out_paths(command, arguments)?,
        "clean" | "restore" | "rm" | "checkout-index" => operands,
        "mv" => overwritten_by_move(command, operands)?,
        _ => &[],
    };
    let folder = match command.subcommand() {
        "worktree" => operands.get(1).and_then(|it| command.path_of(it)),
        _ => command.cwd.clone(),
    };
    // Without force, git refuses a worktree with uncommitted work, but not one with ignored files.
    let is_gentle = command.subcommand() == "worktree" && !arguments.has(&["-f", "--force"]);
    if is_gentle && !folder.as_ref().is_some_and(|it| it.exists()) {
        return None;
    }
    if command.remote {
        return unknown();
    }
    let Some(folder) = folder else { return unknown() };
    let place = context.place_of(&folder, false);
    if !folder.exists() {
        let is_scratch = place == Place::Temporary || command.in_new_repository;
        return if is_scratch { None } else { unknown() };
    }
    if checkout_root(&folder).is_none() {
        return if place == Place::Outside { unknown() } else { None };
    }
    let spared = arguments.values(&["-e", "--exclude"]).map(Word::as_str).collect();
    let saved = saved_before(command, context);
    let follows_pop = saved.is_empty() && follows_pop(command, context);
    let discard = Discard { folder: &folder, paths, spared, saved, follows_pop, context };
    match command.subcommand() {
        "clean" if arguments.has(&["-X"]) => discard.files(&[PendingState::Ignored]),
        "clean" if arguments.has(&["-x"]) => {
            discard.files(&[PendingState::Untracked, PendingState::Ignored])
        }
        "clean" => discard.files(&[PendingState::Untracked]),
        "worktree" if is_gentle => discard.files(&[PendingState::Ignored]),
        "worktree" => {
            discard.files(&[PendingState::Changed, PendingState::Untracked, PendingState::Ignored])
        }
        "mv" => discard.files(&[PendingState::Changed, PendingState::Untracked]),
        // The changes may be stashed by the time that it runs.
        "stash" => discard.stashes().or_else(|| discard.files(stashed_before(command, context))),
        "branch" => operands.iter().find_map(|operand| discard.commits(Some(operand), None)),
        "reset" => discard
            .files(&[PendingState::Changed])
            .or_else(|| discard.commits(None, Some(operands.first()?))),
        _ => discard.files(&[PendingState::Changed]),
    }
}

/// The last path, if it is a file that is there.
fn overwritten_by_move<'a>(command: &Invocation, paths: &'a [Word]) -> Option<&'a [Word]> {
    let target = paths.last()?;
    command.path_of(target)?.is_file().then_some(std::slice::from_ref(target))
}

/// The paths that `git checkout` would overwrite, where no path means all. `None` if it only
/// changes branch.
fn checked_out_paths<'a>(command: &'a Invocation, arguments: &'a Arguments) -> Option<&'a [Word]> {
    if let Some(after_dashes) = command.args.splitn(2, |arg| arg.as_str() == "--").nth(1)
        && !after_dashes.is_empty()
    {
        return Some(after_dashes);
    }
    let may_be_paths = !arguments.has(&["-b", "-B", "--orphan", "-t", "--track"]);
    match &arguments.operands[1..] {
        all @ [first, ..] if may_be_paths && names_file(first, command) => Some(all),
        [_revision, paths @ ..] if may_be_paths && !paths.is_empty() => Some(paths),
        _ => arguments.has(&["-f", "--force", "--pathspec-from-file"]).then_some(&[]),
    }
}

/// Whether a word is a file's name, and not a branch's. The file may have been deleted.
fn names_file(word: &Word, command: &Invocation) -> bool {
    let name = word.as_str();
    if name.starts_with("./") || name.ends_with(['/', '*']) {
        return true;
    }
    let Some(path) = command.path_of(word) else { return false };
    let extension = Path::new(name).extension().and_then(|it| it.to_str());
    // A branch may be called `1.x`.
    let has_extension =
        extension.is_some_and(|it| it != "x" && it.chars().all(char::is_alphabetic));
    path.exists() || (has_extension && path.parent().is_some_and(Path::exists))
}

struct Discard<'a> {
    folder: &'a Path,
    paths: &'a [Word],
    /// Patterns for the names that `git clean` leaves alone.
    spared: Vec<&'a str>,
    saved: &'a [PendingState],
    /// Whether the newest stash will be in the files by then, and nowhere else.
    follows_pop: bool,
    context: &'a ScriptContext<'a>,
}

impl Discard<'_> {
    fn files(&self, states: &[PendingState]) -> Option<EffectEvidence> {
        let with_ignored = states.contains(&PendingState::Ignored);
        let Some(mut entries) = self.context.uncommitted(self.folder, with_ignored) else {
            return unknown();
        };
        let root = checkout_root(self.folder)?.canonicalize().ok()?;
        let Ok(folder) = self.folder.canonicalize() else { return unknown() };
        entries.retain(|entry| states.contains(&entry.state) && !self.saved.contains(&entry.state));
        let pathspecs = Pathspecs::new(self.paths, &folder);
        let takes = |it: &Uncommitted| pathspecs.include(&it.path) && !self.spares(&it.path);
        let search = Search { context: self.context, reaches: &takes, destroys: &takes };
        let mut lost = search.among(&entries, &root);
        lost.retain(|it| !(pathspecs.single_out(&it.path) && self.is_own_edit(it, &root)));
        if self.follows_pop {
            let popped = Repo::containing(&root, self.context.env).and_then(|it| it.stashed());
            let Ok(popped) = popped else { return unknown() };
            lost.extend(popped.into_iter().filter(|it| states.contains(&it.state) && takes(it)));
        }
        EffectEvidence::losing_files(&lost)
    }

    /// Taking one back is how an agent mends a mistake, and loses nothing of anyone else's.
    fn is_own_edit(&self, Uncommitted { path, state }: &Uncommitted, root: &Path) -> bool {
        let Some(ledger) = self.context.ledger else { return false };
        *state == PendingState::Changed
            && Repo::containing(root, self.context.env)
                .is_ok_and(|repo| is_changed_only_by(&repo, ledger.id(), path))
    }

    fn spares(&self, path: &Path) -> bool {
        let name = files::name(path);
        self.spared.iter().any(|pattern| wildcard::matches(pattern.trim_matches('/'), name))
    }

    fn commits(&self, branch: Option<&Word>, moved_to: Option<&Word>) -> Option<EffectEvidence> {
        let orphaned =
            |repo: Repo| repo.orphaned_by(branch.map(Word::as_str), moved_to.map(Word::as_str));
        let Ok(newest) = Repo::containing(self.folder, self.context.env).and_then(orphaned) else {
            return unknown();
        };
        newest.map(|id| EffectEvidence::losing(format!("no branch would hold {id}"), id))
    }

    fn stashes(&self) -> Option<EffectEvidence> {
        let newest =
            Repo::containing(self.folder, self.context.env).and_then(|it| it.newest_stash());
        let Ok(newest) = newest else { return unknown() };
        newest.map(|id| EffectEvidence::losing("there is a stash".into(), id))
    }
}

fn unknown() -> Option<EffectEvidence> {
    Some(EffectEvidence::new("what it would lose cannot be told beforehand"))
}
