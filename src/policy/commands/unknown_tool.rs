//! No list holds every tool, but most name what they do the same way: `tool NOUN destroy`.

use super::{Match, built_in};
use crate::policy::{Action, Objection};
use crate::shell::{Invocation, Word};
use crate::text::{self, lists};

pub const ID: &str = "unknown-tool";

const VERBS: &str = "destroy delete purge wipe drop truncate nuke terminate erase teardown \
    unpublish obliterate decommission deprovision";
/// After one of these, such a word is a name.
const LOOKING: &str = "help get list ls show describe search find grep query explain info status \
    logs docs test run add new create generate install checkout";
/// Their operands are words, patterns, files or packages, and not subcommands.
const NO_SUBCOMMANDS: &str = "echo printf print man info tldr help apropos less more bat mkdir rmdir \
    touch cd pushd cp mv ln awk gawk ack fd locate code vi vim nvim nano emacs open say logger \
    read export unset alias command pytest jest vitest mocha ava rspec phpunit playwright cypress \
    tox nox go make just task apt apt-get pip pip3 tmux history";
const REHEARSING: &str =
    "--dry-run --dryrun --plan --preview --check --what-if --noop -n --help -h";
const MAX_SUBCOMMANDS: usize = 3;

pub fn suspect(command: &Invocation) -> Option<Match> {
    let words = command.args.iter().map(Word::as_str);
    let subcommands = words.clone().take_while(|it| !it.starts_with('-')).take(MAX_SUBCOMMANDS);
    let mut parts = subcommands.flat_map(|it| it.split(':')).take_while(|it| !lists(LOOKING, it));
    let verb = parts.find(|it| lists(VERBS, it))?;
    let is_rehearsal = words.clone().any(|it| lists(REHEARSING, it.trim_end_matches("=true")));
    // A script is judged by what is in it.
    let is_script = command.program.contains('.');
    if is_rehearsal
        || is_script
        || command.only_reads()
        || lists(NO_SUBCOMMANDS, &command.program)
        || built_in::name(&command.program)
    {
        return None;
    }
    let reason = format!("no rule knows this program, and it is told to `{verb}` something");
    let objection = Objection {
        action: Action::Ask,
        rule: ID.into(),
        finding: text::one_line(&format!("run {} ({reason})", command.program)),
        covers: format!("{ID}: {} {:?}", command.line(), command.cwd),
        reason,
        safer: None,
    };
    Some(Match { objection, because: format!("`{verb}` is a subcommand of `{}`", command.line()) })
}
