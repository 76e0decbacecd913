//! The files that a call writes by hand, where git may not see them. What an installer, a build or a
//! generator writes is not among them, since a clone can do the same.

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::words::{Prefixes, Words};
use crate::base::{files, paths};
use crate::git::Repo;
use crate::hooks::agent::context::HookContext;
use crate::languages::{self, paths::is_within};
use crate::replay::HandEdit;
use crate::session::authorship::Tracker;
use crate::shell::{Invocation, Script, Write, WriteKind, wildcard};

const MAX_FILES: usize = 100;
const PRINTING: Words = Words("> tee sponge");
const EDITING: Words = Words("sed gsed sd yq awk gawk ed ex patch");
/// They write by hand where the command itself holds their program.
const INTERPRETERS: Prefixes = Prefixes("python node bun deno ruby perl");

/// `files` are from the checkout's root. Without the notes, a replay takes them for a tool's.
pub fn begin(tracker: &Tracker, call: &str, files: &[PathBuf], ctx: &HookContext) {
    let _ = note(tracker, call, files, ctx);
}

pub fn end(repo: &Repo, call: &str) {
    let _ = HandEdit::end(repo, call);
}

/// It reads no file that a snapshot holds.
fn note(tracker: &Tracker, call: &str, files: &[PathBuf], ctx: &HookContext) -> Result<()> {
    let repo = tracker.repo;
    let mut hidden = Vec::new();
    for path in files.iter().filter(|it| it.to_str().is_some()) {
        // A new file is among them, since it may come to be ignored.
        if !tracker.holds(path)? || HandEdit::is_noted(repo, path) {
            hidden.push(path);
        }
    }
    if hidden.is_empty() {
        return Ok(());
    }
    let config = ctx.config(repo);
    let exclusions = config.settings.exclusions();
    let mut paths = Vec::new();
    for path in hidden {
        let is_secret = exclusions.cover(path) || repo.holds_credential(path);
        paths.push((path.as_path(), if is_secret { Some(config.redactor()?) } else { None }));
    }
    HandEdit::begin(repo, (ctx.ledger.id(), call), &paths)
}

/// The real paths that a command writes by hand.
pub fn written_by(text: &str, script: &Script) -> Vec<PathBuf> {
    let mut written = Vec::new();
    let mut follows_a_tool = false;
    for invocation in script.invocations.iter().filter(|it| !it.in_file && !it.remote) {
        for write in invocation.writes.iter().filter(|it| !it.remote && !it.is_unplaced()) {
            if is_by_hand(invocation, write, text, follows_a_tool) {
                written.extend(matching(&write.path).iter().map(|it| paths::resolve(it)));
            }
        }
        follows_a_tool |= invocation.writes.is_empty() && !invocation.only_reads();
    }
    written.truncate(MAX_FILES);
    written
}

/// An edit that `follows_a_tool` may be the last step in generating its file.
fn is_by_hand(invocation: &Invocation, write: &Write, text: &str, follows_a_tool: bool) -> bool {
    let program = invocation.program.as_str();
    if !matches!(write.change, WriteKind::Edit | WriteKind::Replace) {
        false
    } else if is_installed(&write.path) && !write.recursive {
        true
    } else if PRINTING.contains(program) {
        invocation.input.as_ref().is_some_and(|input| is_spelled_in(input.as_str(), text))
    } else if EDITING.contains(program) {
        !follows_a_tool
    } else {
        INTERPRETERS.matches(program) && text.contains(files::name(&write.path))
    }
}

fn is_installed(path: &Path) -> bool {
    languages::all().any(|language| is_within(path, language.generated.installed))
}

/// Not so what a program prints, or what is copied from another file.
fn is_spelled_in(input: &str, text: &str) -> bool {
    let words = input.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let first: Vec<_> = words.take(20).collect();
    2 * first.iter().filter(|word| text.contains(*word)).count() > first.len()
}

/// The path itself, or the files that its wildcards match.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    if pattern.exists() || !wildcard::is_pattern(&pattern.to_string_lossy()) {
        return vec![pattern.to_owned()];
    }
    let mut found = vec![PathBuf::new()];
    for part in pattern {
        match part.to_str().filter(|it| wildcard::is_pattern(it)) {
            Some(part) => {
                found = found.iter().flat_map(|folder| files::children(folder)).collect();
                found.retain(|path| wildcard::matches(part, files::name(path)));
            }
            None => found.iter_mut().for_each(|path| path.push(part)),
        }
    }
    found.retain(|path| path.is_file());
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gate::PLAIN_FOLLOWING;
    use crate::testing::Project;

    #[test]
    fn what_a_tool_makes_is_not_written_by_hand() {
        let project = Project::new(
            r#"mkdir -p node_modules/a; touch node_modules/a/f; echo KEY=1 > template
            echo "open('f', 'w').write('1')" > gen.py; printf 'all:\n\techo 1 > f\n' > Makefile"#,
        );
        let writes = |line: &&str| {
            let script = Script::follow(line, &project.env.cwd, &project.env, PLAIN_FOLLOWING);
            written_by(line, &script).iter().any(|it| it.ends_with("f"))
        };
        let by_hand = [
            "echo A=1 >> f",
            "echo \"A=$B\" > f",
            "printf 'a\\nb\\n' | tee f",
            "cat > f <<END\nA=1\nEND",
            "cp template f && sed -i s/1/2/ f",
            "npm install && sed -i s/1/2/ node_modules/*/f",
            "cp gen.py node_modules/a/f",
            "perl -pi -e s/1/2/ f",
            "python3 -c \"open('f', 'w').write('1')\"",
        ];
        let by_tools = [
            "cp template f",
            "cat template > f",
            "python3 gen.py",
            "python3 gen.py > f",
            "make",
            "protoc a.proto && sed -i s/1/2/ f",
            "curl -o f https://example.com",
            "npm install a; tar xf a.tgz -C node_modules/a",
            "rm -rf node_modules/a/f",
        ];
        assert_eq!(Vec::from_iter(by_hand.into_iter().chain(by_tools).filter(writes)), by_hand);
    }
}
