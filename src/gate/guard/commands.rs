//! Commands that change the gate without naming one of its files.

use std::path::Path;

use super::part::Part;
use super::places::{self, Guarded, VOWS};
use crate::agents;
use crate::base::words::{Prefixes, Words};
use crate::config::{Action, REPOSITORY_POLICY};
use crate::gate::objection::Objection;
use crate::gate::policy::GUARD;
use crate::shell::wildcard::Patterns;
use crate::shell::{Arguments, Invocation, Script, Word};

/// In lower case. A `*` stands for a subsection or a name.
const OUR_KEYS: Patterns = Patterns(
    "vow.* core.hookspath hook.* include.path includeif.* notes.rewrite* remote.*.vowpush alias.vow*",
);
const OUR_SECTIONS: Words = Words("vow core hook include includeif notes");
const INSTALLERS: Words = Words("brew bun cargo npm pip pipx pnpm python uv yarn");
const REMOVING: Words = Words("uninstall remove rm un r unlink disable");
const UNINSTALLS: &str = "removes git-vow's hooks, and so the gate";
const OUR_REFS: Prefixes = Prefixes("refs/notes/vow refs/notes/gitvow/ refs/vow/");

pub fn commands(script: &Script, text: &str) -> Vec<Objection> {
    let mut objections = Vec::new();
    for command in &script.invocations {
        if let Some(reason) = reason_against(command, text) {
            let because = format!("it runs `{}`", command.line());
            let commands = vec![command.line()];
            let name = match command.git_subcommand() {
                Some(subcommand) => format!("git {subcommand}"),
                None => command.program.clone(),
            };
            objections.push(Objection { commands, ..objection(&name, reason, because, text) });
        }
    }
    for (word, part) in script.unreadable.iter().filter_map(|text| mention(text)) {
        let because = format!("a part that cannot be read mentions `{word}`");
        objections.push(objection("a command that cannot be read", part.reason(), because, text));
    }
    objections
}

fn objection(program: &str, reason: &str, because: String, text: &str) -> Objection {
    Objection {
        action: Action::Ask,
        rule: GUARD.into(),
        reason: reason.into(),
        finding: format!("run {program} ({reason})"),
        covers: format!("{text}\n{because}"),
        evidence: vec![because],
        ..Objection::default()
    }
}

/// Whether all that a script does is to look at the gate or answer it.
pub fn only_answers(script: &Script) -> bool {
    let answers = |command: &Invocation| {
        let verb = ours(command).and_then(|(_, args)| args.first());
        verb.is_some_and(|it| Words("decide decisions check status doctor").contains(it.as_str()))
    };
    !script.invocations.is_empty()
        && script.invocations.iter().all(answers)
        && script.unreadable.is_empty()
        && script.writes().next().is_none()
}

/// `git vow rules > AGENT_VOW.md`, where there is no such file yet, changes no vow.
pub fn starts_vows(guarded: &Guarded, script: &Script, text: &str) -> bool {
    guarded.part == Part::Vows
        && guarded.path.symlink_metadata().is_err()
        && script.invocations.iter().any(prints_vows)
        && script.writes().filter(|write| write.path.ends_with(VOWS)).count() == 1
        && text.split("vow rules").skip(1).any(redirects_to_vows)
}

fn prints_vows(command: &Invocation) -> bool {
    matches!(ours(command), Some((_, [only])) if only.as_str() == "rules")
}

/// For the text that follows a command.
fn redirects_to_vows(rest: &str) -> bool {
    let Some(rest) = rest.trim_start().strip_prefix('>') else { return false };
    let file = rest.trim_start_matches(['>', ' ']).split([' ', ';', '&', '\n']).next();
    file.is_some_and(|file| file.trim_end_matches(['"', '\'']).ends_with(VOWS))
}

/// Which of our programs it is, and its arguments.
fn ours(invocation: &Invocation) -> Option<(&str, &[Word])> {
    let (name, args) = match invocation.program.strip_prefix("git")? {
        "" => invocation.args.split_first().map(|(name, args)| (name.as_str(), args))?,
        name => (name.strip_prefix('-')?, &invocation.args[..]),
    };
    matches!(name, "vow" | "vow-notes").then_some((name, args))
}

fn reason_against(invocation: &Invocation, text: &str) -> Option<&'static str> {
    if let Some((program, args)) = ours(invocation) {
        return reason_against_ours(program, args);
    }
    let (verb, args) = invocation.args.split_first()?;
    let part = match (invocation.program.as_str(), verb.as_str()) {
        ("git", "config") if invocation.in_new_repository && !names_config_file(args) => None,
        ("git", "config") => changes_config(args).then_some(Part::GitConfig),
        ("git", "rm" | "update-index") => untracked_part(invocation),
        // A later write through the link would go unseen, since the link is not there yet.
        ("ln", _) => invocation.args.iter().find_map(|arg| places::named(arg.as_str().as_ref())),
        ("git", "notes") => changes_notes(args, text).then_some(Part::Record),
        ("git", "update-ref" | "symbolic-ref") => changes_ref(args, text).then_some(Part::Record),
        ("git", "fetch" | "pull" | "push") => overwrites_ref(args).then_some(Part::Record),
        _ => removes_our_package(invocation).then_some(Part::Program),
    };
    part.map(Part::reason)
}

/// The program, or our plugin for an agent, which is named `git-vow@MARKETPLACE`.
fn removes_our_package(invocation: &Invocation) -> bool {
    let is_ours = |word: &str| word.split('@').next() == Some("git-vow");
    let mut words = invocation.args.iter().map(Word::as_str);
    // The same program may have a version in its name, as `pip3.12` has.
    let program = invocation.program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    (INSTALLERS.contains(program) || agents::is_client(program))
        && words.any(|word| REMOVING.contains(word))
        && words.any(is_ours)
}

fn reason_against_ours(program: &str, args: &[Word]) -> Option<&'static str> {
    let arguments = Arguments::parse(Words(""), args);
    let words: Vec<_> = arguments.operands.iter().map(Word::as_str).collect();
    // A hook's arguments are not parsed, so no option makes it harmless.
    if arguments.has(&["-h", "--help", "--dry-run"]) && words.first() != Some(&"hook") {
        return None;
    }
    Some(match (program, &words[..]) {
        ("vow", ["uninstall", ..]) => UNINSTALLS,
        ("vow", [] | ["install" | "init", ..]) if arguments.has(&["--uninstall"]) => UNINSTALLS,
        ("vow", ["install" | "init", ..]) => Part::Program.reason(),
        ("vow", ["trust", ..]) => "lets this repository loosen the gate and run its own commands",
        ("vow", ["sessions", "export", ..]) => "copies whole transcripts out of the agent's folder",
        ("vow", ["hook", ..]) => "feeds git-vow an event, which only an agent's client or git may",
        ("vow-notes", ["forget" | "prune", ..]) => Part::Record.reason(),
        _ => return None,
    })
}

fn names_config_file(args: &[Word]) -> bool {
    let arguments = Arguments::parse(Words(""), args);
    arguments.has(&["--global", "--system", "-f", "--file"])
}

fn changes_config(args: &[Word]) -> bool {
    let valued = Words("-f --file --blob --type -t --default --comment --value");
    let arguments = Arguments::parse(valued, args);
    let operands: Vec<_> =
        arguments.operands.iter().map(|operand| operand.as_str().to_lowercase()).collect();
    let operands: Vec<_> = operands.iter().map(String::as_str).collect();
    if arguments.has(&["--get", "--get-all", "--get-regexp", "--get-urlmatch", "-l", "--list"]) {
        return false;
    }
    let is_about_sections = arguments.has(&["--remove-section", "--rename-section"]);
    match operands[..] {
        [] => arguments.has(&["-e", "--edit"]),
        ["edit", ..] => true,
        ["get" | "list", ..] => false,
        ["set" | "unset", key, ..] => OUR_KEYS.matches(key),
        ["remove-section" | "rename-section", ref sections @ ..] => hold_our_keys(sections),
        ref sections if is_about_sections => hold_our_keys(sections),
        [key] => arguments.has(&["--unset", "--unset-all"]) && OUR_KEYS.matches(key),
        [key, ..] => OUR_KEYS.matches(key),
    }
}

fn hold_our_keys(sections: &[&str]) -> bool {
    sections.iter().any(|name| OUR_SECTIONS.contains(name.split('.').next().unwrap_or(name)))
}

/// Once the index has lost a policy, nothing notices that it is missing. A plain `git rm` is a write.
fn untracked_part(invocation: &Invocation) -> Option<Part> {
    let unstages = |it: &Word| Words("--cached --force-remove").contains(it.as_str());
    let holds_policy = |arg: &Word| {
        let path = invocation.path_of(arg);
        path.is_some_and(|path| path.ends_with(".gitvow") || path.ends_with(REPOSITORY_POLICY))
    };
    let args = &invocation.args;
    (args.iter().any(unstages) && args.iter().any(holds_policy)).then_some(Part::Policy)
}

fn changes_notes(args: &[Word], text: &str) -> bool {
    let arguments = Arguments::parse(Words("--ref"), args);
    let verb = arguments.operands.first().map(Word::as_str);
    let in_full = |name: &str| {
        format!("refs/notes/{}", name.trim_start_matches("refs/").trim_start_matches("notes/"))
    };
    let mut refs = arguments.values(&["--ref"]).peekable();
    let is_ours = match refs.peek() {
        Some(_) => refs.any(|name| !name.is_known() || is_our_ref(&in_full(name.as_str()))),
        // A variable or a setting can choose the ref as well.
        None => OUR_REFS.iter().any(|it| text.contains(&format!("={it}"))),
    };
    is_ours && verb.is_some_and(|it| !Words("list show get-ref").contains(it))
}

/// A name that comes from a pipe or a loop counts if the script speaks of our refs.
fn changes_ref(args: &[Word], text: &str) -> bool {
    let arguments = Arguments::parse(Words("-m"), args);
    match arguments.operands.first().filter(|operand| operand.is_known()) {
        Some(name) => is_our_ref(name.as_str()),
        None => text.contains("refs/notes") || text.contains("refs/vow"),
    }
}

/// Whether a refspec forces or deletes one of our refs. Without that, git only adds to it.
fn overwrites_ref(args: &[Word]) -> bool {
    let arguments = Arguments::parse(Words(""), args);
    let is_forced = arguments.has(&["-f", "--force", "-d", "--delete", "-p", "--prune"]);
    arguments.operands.iter().map(Word::as_str).any(|refspec| {
        let destination = refspec.rsplit(':').next().unwrap_or(refspec).trim_start_matches('+');
        let stem = destination.strip_suffix('*').filter(|it| it.starts_with("refs/"));
        (is_forced || refspec.starts_with(['+', ':']))
            && (is_our_ref(destination)
                || stem.is_some_and(|stem| OUR_REFS.iter().any(|ours| ours.starts_with(stem))))
    })
}

fn is_our_ref(name: &str) -> bool {
    OUR_REFS.matches(name)
}

/// The first word that names something of ours.
fn mention(unreadable: &str) -> Option<(&str, Part)> {
    let mut words = unreadable.split(|c: char| c.is_whitespace() || "\"'`;|&<>()=,".contains(c));
    words.find_map(|word| {
        let part = match word.to_lowercase().as_str() {
            "core.hookspath" | "vow.enabled" => Some(Part::GitConfig),
            "agent_vow.md" => Some(Part::Vows),
            name if is_our_ref(name) => Some(Part::Record),
            _ => places::named(Path::new(word)),
        };
        Some((word, part?))
    })
}
