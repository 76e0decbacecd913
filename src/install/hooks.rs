//! The scripts in the folder that `core.hooksPath` names.

use std::path::Path;

use crate::text::shell_word;

const PRELUDE: &str = include_str!("../../git-hooks/prelude.sh");

/// Every hook that githooks(5) looks up by name, under the script that stands in for it.
const SCRIPTS: &[(&str, &str)] = &[
    (
        include_str!("../../git-hooks/record.sh"),
        "prepare-commit-msg commit-msg post-commit post-merge",
    ),
    (include_str!("../../git-hooks/pre-push.sh"), "pre-push"),
    (include_str!("../../git-hooks/proc-receive.sh"), "proc-receive"),
    (include_str!("../../git-hooks/push-to-checkout.sh"), "push-to-checkout"),
    (
        include_str!("../../git-hooks/forward.sh"),
        "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit pre-rebase \
         post-checkout pre-receive update post-receive post-update reference-transaction \
         pre-auto-gc post-rewrite sendemail-validate post-index-change p4-changelist \
         p4-prepare-changelist p4-post-changelist p4-pre-submit",
    ),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SCRIPTS.iter().flat_map(|(_, names)| names.split_whitespace())
}

/// Each hook's name and text. `earlier` is the hooks path that was in force before ours.
pub fn scripts(executable: &Path, earlier: Option<&str>) -> Vec<(&'static str, String)> {
    let (git_vow, earlier) =
        (shell_word(&executable.to_string_lossy()), shell_word(earlier.unwrap_or("")));
    let script = |name, body| {
        (
            name,
            format!(
                "#!/bin/sh\nname='{name}'\ngit_vow={git_vow}\nearlier_hooks={earlier}\n\n{PRELUDE}\n{body}"
            ),
        )
    };
    SCRIPTS
        .iter()
        .flat_map(|(body, names)| names.split_whitespace().map(move |it| script(it, body)))
        .collect()
}
