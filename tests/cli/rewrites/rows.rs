//! Every way of rewriting history, and where the records are afterwards.
//!
//! An agent has made A, B and C on `topic`, as steps 1, 2 and 3; B edits `shared`. `main` has
//! gained U. Each of `clash_a`, `clash_b` and `clash_c` has an X that conflicts with one of them.

use std::path::Path;

use super::table::{self, Row};

const HELPERS: &str = r#"
    todo() { script=$1; shift; GIT_SEQUENCE_EDITOR="sed -i.bak -e '$script'" git rebase -q -i "$@"; }
    stops() { if "$@"; then exit 9; fi; }
    unhooked() {
        GIT_NOTES_REWRITE_REF= git -c core.hooksPath=/dev/null -c hook.post-commit.enabled=false \
            -c hook.prepare-commit-msg.enabled=false -c hook.post-rewrite.enabled=false "$@"
    }
    resolve() { echo resolved > shared; git add shared; }
    forge_squash() { git switch -q main; unhooked merge -q --squash "$1"; shift; unhooked commit -q "$@"; }
    trailers() { git log --format=%B main..topic; }
    collect() { git reflog expire --expire=all --all; git gc -q --prune=now; }
"#;

#[rustfmt::skip]
const WITH_HOOKS: &[Row] = &[
    ("amend", "echo x >> c; git commit -qa --amend", "A=1 B=2 C=3"),
    ("amend -m", "git commit -q --amend -m D", "A=1 B=2 D=3"),
    ("amend unannounced", "git commit -q --amend -m D --no-post-rewrite", "A=1 B=2 D=3"),
    ("rebase", "git rebase -q main", "U A=1 B=2 C=3"),
    ("rebase --apply", "git rebase -q --apply main", "U A=1 B=2 C=3"),
    ("rebase -r", "git merge -q --no-ff -m M $(git commit-tree -p @~3 -m N @~3:); git rebase -qr main; git reset -q --hard @~", "U A=1 B=2 C=3"),
    ("rebase --update-refs", "git branch part @~; git rebase -q --update-refs main; git switch -q part", "U A=1 B=2"),
    ("pull --rebase", "git pull -q --rebase . main", "U A=1 B=2 C=3"),
    ("reorder", "todo '1{h;d;};3G' main", "U B=2 C=3 A=1"),
    ("reword", "GIT_EDITOR='sed -i.bak 1s/B/D/' todo 2s/pick/reword/ main", "U A=1 D=2 C=3"),
    ("edit", "todo 2s/pick/edit/ main; echo x > x; git add x; git commit -q --amend -m D; git rebase --continue", "U A=1 D=2 C=3"),
    ("edit and add a commit", "todo 2s/pick/edit/ main; echo more >> shared; git commit -qam D; git rebase --continue", "U A=1 B=2 D C=3"),
    ("edit in place and add a commit", "todo 2s/pick/edit/ @~3; echo more >> shared; git commit -qam D; git rebase --continue", "A=1 B=2 D C=3"),
    ("split", "todo 2s/pick/edit/ main; git reset -q @~; git commit -qam D; git add b; git commit -qm E; git rebase --continue", "U A=1 D=2 E=2 C=3"),
    ("conflict", "stops git rebase -q clash_b; resolve; git rebase --continue", "X A=1 B=2 C=3"),
    ("conflict, committed by hand", "stops git rebase -q clash_b; resolve; git commit -qm D; git rebase --continue", "X A=1 D=2 C=3"),
    ("conflict, --apply", "stops git rebase -q --apply clash_b; resolve; git rebase --continue", "X A=1 B=2 C=3"),
    ("abort", "stops git rebase -q clash_b; git rebase --abort; echo x > x; git add x; git commit -qm D", "A=1 B=2 C=3 D"),
    ("quit", "stops git rebase -q clash_c; git reset -q --hard; git rebase --quit", "X A=1 B=2"),
    ("squash", "todo 2,3s/pick/squash/ main", "U A=1,2,3"),
    ("fixup in place", "todo 2s/pick/fixup/ @~3", "A=1,2 C=3"),
    ("fixup -C", "todo '3s/pick/fixup -C/' main", "U A=1 C=2,3"),
    ("autosquash", "git commit -q --amend -m 'fixup! A'; todo '' --autosquash main", "U A=1,3 B=2"),
    ("fixup with a conflict", "stops todo 2s/pick/fixup/ clash_b; resolve; git rebase --continue", "X A=1,2 C=3"),
    ("last of two fixups dropped at its conflict", "stops todo 2,3s/pick/fixup/ clash_c; git reset -q --hard; git rebase --continue", "X A=1,2"),
    ("fixup skipped", "stops todo 2s/pick/fixup/ clash_b; git rebase --skip", "X A=1 C=3"),
    ("last of two fixups skipped", "stops todo 2,3s/pick/squash/ clash_c; git rebase --skip", "X A=1,2"),
    ("drop", "todo 2d main", "U A=1 C=3"),
    ("already upstream", "git switch -q main; unhooked cherry-pick topic~; git rebase -q main topic", "U B A=1 C=3"),
    ("skip the first", "stops git rebase -q clash_a; git rebase --skip", "X B=2 C=3"),
    ("skip the middle", "stops git rebase -q clash_b; git rebase --skip", "X A=1 C=3"),
    ("skip the last", "stops git rebase -q clash_c; git rebase --skip", "X A=1 B=2"),
    ("skip, --apply", "stops git rebase -q --apply clash_a; git rebase --skip", "X B=2 C=3"),
    ("skip after commits that stay", "echo 2 > c; git commit -qam D; echo 3 > c; git commit -qam E; git notes --ref vow copy @~4; stops todo 4d @~5; git rebase --skip", "A=1 B=2 C=3"),
    ("skip onto its own amended version", "git branch old; echo other > c; git commit -qa --amend; stops git rebase -q topic old; git rebase --skip", "A=1 B=2 C=3"),
    ("picks become empty", "forge_squash topic~ -m S; git rebase -q main topic", "U S C=3"),
    ("exec amend", "git rebase -q main --exec 'echo x >> x; git add x; git commit -q --amend'", "U A=1 B=2 C=3"),
    ("exec amend, then skip", "stops git rebase -q clash_b --exec 'echo x >> x; git add x; git commit -q --amend'; git rebase --skip", "X A=1 C=3"),
    ("exec commit", "todo '1{p;s/.*/exec touch x \\&\\& git add x \\&\\& git commit -qm D/;}' main", "U A=1 D B=2 C=3"),
    ("cherry-pick", "git switch -q main; git cherry-pick topic~2 topic", "U A=1 C=3"),
    ("cherry-pick -x with a conflict", "git switch -q clash_b; stops git cherry-pick -x topic~; resolve; git cherry-pick --continue", "X B=2"),
    ("cherry-pick aborted", "git switch -q clash_b; stops git cherry-pick topic~; git cherry-pick --abort; resolve; git commit -qm D", "X D"),
    ("cherry-pick -n", "git switch -q main; git cherry-pick -n topic; git commit -q", "U C=3"),
    ("am", "git format-patch -2 --stdout > ../mail; git switch -q main; git am -q ../mail", "U B=2 C=3"),
    ("am without ids", "git format-patch -2 --zero-commit --stdout > ../mail; git switch -q main; git am -q ../mail", "U B=2 C=3"),
    ("merge --squash", "git switch -q main; git merge -q --squash topic; git commit -qm S", "U S=1,2,3"),
    ("merge --squash, discarded", "git switch -q main; git merge -q --squash topic; git restore -SW .; echo x > x; git add x; git commit -qm D", "U D"),
    ("merge --squash of overwritten work", "echo other > a; git commit -qam D; git switch -q main; git merge -q --squash topic; git commit -q; git commit -q --amend -m S", "U S=1,2,3"),
    ("reset --soft", "git reset -q --soft @~2; git commit -qm S", "A=1 S=2,3"),
    ("reset --soft, and more work", "git reset -q --soft @~; git switch -qc other; echo x >> c; git commit -qam S", "A=1 B=2 S=3"),
    ("reset, and commit in parts", "git reset -q @~3; git add c; git commit -qm D; git add a; git commit -qm E", "D=3 E=1"),
    ("reset --hard, and other work", "git reset -q --hard @~2; echo other > shared; git commit -qam D", "A=1 D"),
    ("a borrowed message", "git switch -q main; echo x > x; git add x; git commit -qC topic", "U C"),
    ("revert", "git revert -n @; git commit -qm R", "A=1 B=2 C=3 R"),
    ("no rewriteRef", "export GIT_NOTES_REWRITE_REF=; git commit -q --amend -m D; todo 2s/pick/fixup/ main; git rebase -q --apply clash_a~", "U A=1,2 D=3"),
    ("rewriteMode=overwrite", "git config notes.rewriteMode overwrite; todo 2,3s/pick/fixup/ main", "U A=1,2,3"),
    ("in a linked worktree's subfolder", "git worktree add -q ../linked main; mkdir ../linked/sub; (cd ../linked/sub; git cherry-pick topic); git switch -qd main", "U C=3"),
];

#[rustfmt::skip]
const WITHOUT_HOOKS: &[Row] = &[
    ("forge squash", "forge_squash topic -m S; git branch -qD topic; git vow-notes carry", "U S=1,2,3"),
    ("forge squash beside a nearby edit", "git switch -q main; printf 'near\\none\\n' > shared; git commit -qam N; git switch -q topic; git rebase -q --onto @~3 @~3; git switch -q main; git checkout -q topic -- a b c; printf 'near\\nby the agent\\n' > shared; unhooked commit -qam S; git vow-notes carry main", "U N S=1,2,3"),
    ("forge squash with a person's last commit", "echo x > x; git add x; git commit -qm D; forge_squash topic -m S; git branch -qD topic; git vow-notes carry", "U S=1,2,3"),
    ("forge squash of a branch that merged main", "git merge -q -m M main; forge_squash topic -m S; git vow-notes carry", "U S=1,2,3"),
    ("forge squashes of stacked branches", "forge_squash topic~2 -m S; forge_squash topic -m T; git vow-notes carry", "U S=1 T=2,3"),
    ("forge squash, edited", "trailers > ../body; forge_squash topic -m S; echo x > x; git add x; unhooked commit -q --amend -m S -m \"$(cat ../body)\"; git vow-notes carry", "U S=1,2,3"),
    ("forge squash, the branch long gone", "forge_squash topic -m S -m \"$(trailers)\"; git branch -qD topic; collect; git vow-notes prune", "U S=1,2,3"),
    ("forge rebase without trailers", "git switch -q main; for c in 2 1; do git cherry-pick -n topic~$c; unhooked commit -qm R$c; done; git vow-notes carry; git vow-notes carry", "U R2=1 R1=2"),
    ("forge rebase, the branch long gone", "git switch -q main; git cherry-pick -n topic; unhooked commit -qm R; git branch -qD topic; collect; git vow-notes carry", "U R=3"),
    ("the same change made again", "git rm -q c; git commit -qm R; git checkout -q @~ -- c; git commit -qm D; git vow-notes repair", "A=1 B=2 C=3 R D"),
    ("a borrowed message", "git switch -q main; echo x > c; git add c; git commit -qC topic; git vow-notes repair", "U C"),
    ("filter-branch", "FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --msg-filter 'sed 1s/$/2/' @~3..@; git vow-notes repair", "A2=1 B2=2 C2=3"),
    ("rebase without hooks", "todo 2s/pick/fixup/ @~3; unhooked rebase -q main; git vow-notes repair", "U A=1,2 C=3"),
    ("the ref deleted", "todo 2s/pick/fixup/ main; git update-ref -d refs/notes/vow; collect; git vow-notes repair", "U A=1,2 C=3"),
    ("a note removed", "git notes --ref vow remove @~; git vow-notes repair", "A=1 B=2 C=3"),
    ("post-commit never ran", "git update-ref -d refs/notes/vow; rm .git/vow/records.jsonl; git vow-notes repair", "A=1 B=2 C=3"),
    ("forgotten", "git vow-notes forget @~; git rebase -q main; git vow-notes repair", "U A=1 B C=3"),
];

/// Each with a subcommand that older gits lack.
#[rustfmt::skip]
const NEWER: &[(&str, Row)] = &[
    ("replay", ("replay", "git switch -qd; git replay --onto main main..topic | git update-ref --stdin; git switch -q topic; git vow-notes repair", "U A=1 B=2 C=3")),
    ("history", ("history reword", "GIT_EDITOR='sed -i.bak 1s/B/D/' git history reword @~; git vow-notes repair", "A=1 D=2 C=3")),
];

pub fn check(git: Option<&Path>) {
    let world = table::world_with(git);
    world.ok("git init -q; echo one > shared; git add -A; git commit -qm Base; git tag base
        add() { git switch -qc $1 base; echo upstream > $2; git add -A; git commit -qm $3; }
        add clash_a a X; add clash_b shared X; add clash_c c X; git branch -qD main; add main u U
        git switch -qc topic base");
    let b = "echo by the agent > shared; echo beta > b";
    table::agent_commits(&world, &[("A", "echo alpha > a"), ("B", b), ("C", "echo gamma > c")]);

    let commands = world.ok("git --list-cmds=main");
    let newer = NEWER.iter().filter(|it| commands.lines().any(|name| name == it.0)).map(|it| it.1);
    let rows: Vec<_> = [WITH_HOOKS, WITHOUT_HOOKS].concat().into_iter().chain(newer).collect();
    // The notes as git has them, so that a repeated or outdated line would show.
    table::check(&world, HELPERS, &rows, |enter| {
        let log =
            world.ok(&format!("{enter}; git log -z --reverse --notes=vow --format=%s%n%N base.."));
        let commits = log.split_terminator('\0').map(|commit| {
            let (subject, note) = commit.split_once('\n').unwrap();
            format!("{subject}={}", table::steps(note).join(",")).trim_end_matches('=').to_owned()
        });
        commits.collect::<Vec<_>>().join(" ")
    });
}
