//! What a script says, before it runs, of its effect on a checkout.

use std::path::PathBuf;

use crate::authorship::real_path;
use crate::shell::{Change, Invocation, Script, Write};
use crate::text;

const MAX_PATHS: usize = 200;
const COMMITTING: &str = "commit merge revert";
/// Git commands that can fill files with what somebody else wrote.
const IMPORTING: &str =
    "am checkout checkout-index cherry-pick merge pull read-tree rebase restore revert stash";
/// And those that can take work away, but bring only what `HEAD` has or the agent gave.
const DISCARDING: &str = "apply clean reset rm sparse-checkout switch";

#[derive(Default)]
pub struct Foresight {
    /// Real paths of what it is known to write.
    pub written: Vec<PathBuf>,
    /// And of the other files that its arguments name.
    pub mentioned: Vec<PathBuf>,
    /// Whether it could take away work in files that it does not name one by one.
    pub may_discard: bool,
    pub imports: bool,
    pub commits_in: Option<PathBuf>,
}

impl Foresight {
    pub fn of(script: &Script) -> Self {
        let invocations = || script.invocations.iter();
        let arguments =
            invocations().flat_map(|it| it.args.iter().map(|arg| arg.path(it.cwd.as_deref())));
        let mentioned = arguments.flatten().filter(|path| path.is_file());
        let runs = |commands| invocations().any(|it| is_git(it, commands));
        let imports = runs(IMPORTING);
        // What `git checkout BRANCH -- FILE` writes is not the agent's work.
        let importers = invocations().filter(|it| is_git(it, IMPORTING));
        let imported =
            importers.flat_map(|it| it.args.iter().filter_map(|arg| arg.path(it.cwd.as_deref())));
        let mut imported: Vec<_> = imported.take(MAX_PATHS).map(|it| real_path(&it)).collect();
        let mut written: Vec<_> =
            script.writes().take(MAX_PATHS).map(|it| real_path(&it.path)).collect();
        written.retain(|path| {
            imported.iter().position(|it| it == path).map(|at| imported.swap_remove(at)).is_none()
        });
        Self {
            written,
            mentioned: mentioned.take(MAX_PATHS).map(|path| real_path(&path)).collect(),
            may_discard: imports || runs(DISCARDING) || script.writes().any(is_sweeping),
            imports,
            commits_in: invocations()
                .rfind(|it| is_git(it, COMMITTING))
                .and_then(|it| it.cwd.clone()),
        }
    }
}

fn is_git(invocation: &Invocation, commands: &str) -> bool {
    let words: Vec<_> = invocation.args.iter().map(|it| it.as_str()).collect();
    invocation.program == "git"
        && words.first().is_some_and(|command| text::lists(commands, command))
        && !leaves_files_alone(&words)
}

fn leaves_files_alone(words: &[&str]) -> bool {
    match words {
        ["checkout", "-b" | "-qb", _] | ["switch", "-c" | "-qc" | "--create", _] => true,
        ["stash", "list" | "show", ..] => true,
        ["reset", options @ ..] => {
            !options.iter().any(|it| text::lists("--hard --keep --merge", it))
        }
        _ => false,
    }
}

/// Whether it removes or replaces a folder, a pattern, or something that only a run would tell.
fn is_sweeping(write: &Write) -> bool {
    let is_vague = write.path.to_string_lossy().contains(['*', '?', '[', '\u{fffd}', '\u{fffc}']);
    let takes_away = matches!(write.change, Change::Remove | Change::Replace | Change::MoveAway);
    takes_away && (is_vague || write.path.is_dir())
}
