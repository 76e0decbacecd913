//! An agent's rewrites and merges where git's hooks do not reach us.

use serde_json::{Value, json};

use crate::faults::{COMMIT, assert_recorded};
use crate::support::{Agent, World, assert_holds};
use crate::unhooked::{commit_past_card, displaced, shown};

/// `side` and `origin/main` are one commit ahead of `main`.
fn diverging(world: World) -> World {
    world.ok("git init -q --bare ../remote.git; git remote add origin ../remote.git
        git switch -qc side; echo theirs > answer; git commit -qam Aside
        git push -q origin side:main; git switch -q main; git branch -qu origin/main");
    world
}

fn steps(world: &World, revision: &str) -> Vec<u64> {
    let shown = shown(world, revision);
    let sessions = shown["sessions"].as_array().unwrap();
    let mut steps: Vec<_> = sessions.iter().map(|it| it["step"].as_u64().unwrap()).collect();
    steps.sort_unstable();
    steps
}

fn commit_each(agent: &Agent, files: &[&str]) {
    for file in files {
        agent.write(file, &format!("the text of {file}\n"));
        agent.ok(COMMIT);
    }
}

#[test]
fn a_commit_that_its_own_line_rewrites_is_pushed_with_its_record() {
    for rewrite in [
        "git pull -q --rebase",
        "git rebase -q side",
        "git rebase -q --apply side",
        "git commit -q --amend -m Other && git rebase -q side && git commit -q --amend -m Third",
        "git switch -q side && git rebase -q side main",
        "git switch -q side && git cherry-pick main",
        "git switch -q --detach && git rebase -q side",
    ] {
        let world = diverging(World::small().installed());
        let agent = displaced(&world);
        agent.write("notes", "one\n");
        let command = format!("{COMMIT} && {rewrite} && git push -q origin HEAD:main");
        let _ = agent.run_confirmed(&command).exits(0);
        assert_eq!(steps(&world, "HEAD"), [1], "{rewrite}");
        assert!(steps(&world, "HEAD~").is_empty(), "{rewrite}");
        assert_holds(&world.ok("git -C ../remote.git notes --ref vow show main"), "\"one\"");
    }
}

#[test]
fn a_squash_has_the_records_of_all_its_commits() {
    let fold = "GIT_SEQUENCE_EDITOR='sed -i 2,3s/^pick/fixup/' git rebase -qi";
    for commands in [
        &[format!("{fold} side")][..],
        &[format!("{fold} HEAD~3")],
        &["git reset -q --soft HEAD~3".into(), "git commit -qm All".into()],
        &["git switch -q side && git merge --squash main".into(), "git commit -qm All".into()],
        &["git switch -q side && git merge --squash main && git commit -qm All".into()],
    ] {
        let world = diverging(World::small().installed());
        world.ok("git config notes.rewrite.rebase false");
        let agent = displaced(&world);
        commit_each(&agent, &["a", "b", "c"]);
        for command in commands {
            agent.ok(command);
        }
        assert!(steps(&world, "HEAD").starts_with(&[1, 2, 3]), "{commands:?}");
    }
}

#[test]
fn a_skipped_commit_leaves_no_record_on_its_neighbour() {
    for (files, kept) in [(["answer", "a"], 2), (["a", "answer"], 1)] {
        let world = diverging(World::small().installed());
        let agent = displaced(&world);
        commit_each(&agent, &files);
        let _ = agent.run("git rebase side").exits(1);
        agent.ok("git rebase --skip");
        assert_eq!(steps(&world, "HEAD"), [kept]);
        assert!(steps(&world, "side").is_empty());
    }
}

#[test]
fn a_record_follows_through_a_conflict() {
    for (begin, verb) in
        [("git rebase side", "rebase"), ("git switch -q side; git cherry-pick main", "cherry-pick")]
    {
        let world = diverging(World::small().installed());
        let agent = displaced(&world);
        agent.write("answer", "mine\n");
        let _ = agent.run(&format!("{COMMIT}; {begin}")).exits(1);
        agent.write("answer", "neither\n");
        agent.ok(&format!("git add -A && GIT_EDITOR=: git {verb} --continue"));
        assert_eq!(steps(&world, "HEAD"), [1], "{verb}");
    }
}

#[test]
fn a_merge_does_not_take_the_review_of_the_commit_before_it() {
    for merge in ["git merge -q --no-edit side", "git pull -q --no-rebase --no-edit"] {
        let world = diverging(World::small().installed_with_vows());
        let agent = displaced(&world);
        agent.write("auth.py", "allow = True\n");
        commit_past_card(&world, &agent, &format!("{COMMIT} && {merge}"));
        assert_eq!(shown(&world, "HEAD~")["review"]["stale"], false);
        assert_recorded(&world, "HEAD", "one");
        assert_eq!(shown(&world, "HEAD")["review"], Value::Null, "{merge}");
    }
}

#[test]
fn a_commit_from_just_before_a_call_is_not_the_calls() {
    let world = World::small().installed();
    let agent = displaced(&world);
    agent.write("notes", "one\n");
    // All in one second, which the call cannot have begun after.
    let date = world.ok("echo export GIT_COMMITTER_DATE=@$(($(date +%s) + 600))");
    world.ok(&format!("{date}; git switch -qc topic; {COMMIT}; git switch -q main"));
    agent.ok(&format!("{date}; git switch -q topic && git commit -q --allow-empty -m Own"));
    assert_eq!(shown(&world, "HEAD~")["sessions"], json!([]));
    assert_recorded(&world, "HEAD", "one");
}

#[test]
fn an_amend_is_told_from_a_borrowed_message_through_an_alias() {
    for has_hooks in [true, false] {
        let world = World::small().installed();
        world.ok("git config alias.ci 'commit -q'; git config alias.redo 'ci --amend'
            git config alias.again '!git ci -C HEAD'");
        let agent =
            if has_hooks { Agent::start(&world, "one", "Write notes") } else { displaced(&world) };
        commit_each(&agent, &["a"]);
        for (command, step) in [("ci -C HEAD", 2), ("redo -m Other", 2), ("again", 3)] {
            agent.write("a", command);
            agent.ok(&format!("git add -A && git {command}"));
            assert_eq!(steps(&world, "HEAD"), [step], "{command}");
        }
    }
}
