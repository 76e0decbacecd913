//! The scripts in the folder that `core.hooksPath` names.

use std::path::Path;

use crate::files;
use crate::text::shell_word;

const PRELUDE: &str = include_str!("../../git-hooks/prelude.sh");

/// Every hook that githooks(5) looks up by name, under the script that stands in for it.
const SCRIPTS: &[(&str, &str)] = &[
    (
        include_str!("../../git-hooks/record.sh"),
        "pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit post-merge \
         applypatch-msg post-applypatch",
    ),
    (include_str!("../../git-hooks/post-rewrite.sh"), "post-rewrite"),
    (include_str!("../../git-hooks/pre-push.sh"), "pre-push"),
    (include_str!("../../git-hooks/proc-receive.sh"), "proc-receive"),
    (include_str!("../../git-hooks/push-to-checkout.sh"), "push-to-checkout"),
    (
        include_str!("../../git-hooks/forward.sh"),
        "pre-applypatch pre-rebase \
         post-checkout pre-receive update post-receive post-update reference-transaction \
         pre-auto-gc sendemail-validate post-index-change p4-changelist \
         p4-prepare-changelist p4-post-changelist p4-pre-submit",
    ),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SCRIPTS.iter().flat_map(|(_, names)| names.split_whitespace())
}

/// Whether a file is one of our scripts, and not something that another tool wrote over it.
pub fn is_ours(path: &Path) -> bool {
    let signature = PRELUDE.lines().next().unwrap_or_default();
    files::read_text(path).is_ok_and(|text| text.is_some_and(|text| text.contains(signature)))
}

/// Each hook's name and text. `earlier` is the hooks path that was in force before ours; with
/// `ask_git`, it can differ from one repository to the next.
pub fn scripts(
    executable: &Path,
    earlier: Option<&str>,
    ask_git: bool,
) -> Vec<(&'static str, String)> {
    let values = [
        ("git_vow", &*executable.to_string_lossy()),
        ("earlier_hooks", earlier.unwrap_or("")),
        ("ask_git", if ask_git { "yes" } else { "" }),
    ]
    .map(|(variable, value)| format!("{variable}={}\n", shell_word(value)))
    .concat();
    let script =
        |name, body| (name, format!("#!/bin/sh\nname='{name}'\n{values}\n{PRELUDE}\n{body}"));
    SCRIPTS
        .iter()
        .flat_map(|(body, names)| names.split_whitespace().map(|it| script(it, *body)))
        .collect()
}
