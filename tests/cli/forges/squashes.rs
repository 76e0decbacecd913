//! The records of a pull request that was squashed, and whose branch is gone.

use super::runner::Job;
use super::{ADD_A_STUB, in_a_new_clone, published_intents, squashed};
use crate::pull_request_ci::{BY_AN_AGENT, each, project, propose, report};
use crate::support::{Agent, assert_holds};

#[test]
fn the_action_carries_them_whatever_became_of_the_message() {
    let world = squashed("::add-mask::Taxes ##[error]", "refs/pull/7/head");
    assert_eq!(published_intents(&world), [""; 0]);
    let mut job = Job::of_push(&world);
    assert_eq!(job.with("command", "carry").run(0).commands, [""; 0]);
    assert_eq!(published_intents(&world), ["Add the taxes"; 2]);

    let notes = "git -C ~/origin.git log -1 --format='%cn %H' refs/notes/vow";
    let published = world.ok(notes);
    assert_holds(&published, "github-actions[bot]");
    Job::of_push(&world).with("command", "carry").run(0);
    assert_eq!(world.ok(notes), published);
}

#[test]
fn a_persons_answer_is_carried_too() {
    let world = project(&[]);
    propose(&world, ADD_A_STUB, BY_AN_AGENT);
    propose(&world, "echo tax=1 >> app.sh", "");
    let red = Job::of_pull_request(&world, "origin.git", "topic", "Pay").run(1);
    world.ok(&format!("git vow decide {} accept; git vow-notes push", red.finding()));
    world.ok("git switch -q main; git merge -q --squash topic; git commit -qm Pay
        git push -q origin main :topic");
    Job::of_push(&world).with("command", "carry").run(0);
    let show = in_a_new_clone() + "git vow-notes fetch >&2; git vow show --json";
    let shown = world.run(&show).exits(0).json();
    assert_eq!(shown["found_by_content"], false);
    assert_eq!(shown["decisions"][0]["answer"], "accepted");
}

#[test]
fn an_old_request_is_found_by_the_number_in_the_message() {
    let world = squashed("Taxes (#7)", "refs/pull/7/head");
    world.ok(
        "for n in $(seq 8 40); do git -C ~/origin.git update-ref refs/pull/$n/head main~; done",
    );
    Job::of_push(&world).with("command", "carry").run(0);
    assert_eq!(published_intents(&world).len(), 2);
}

#[test]
fn a_job_that_may_not_push_says_so_unless_there_is_nothing_to_carry() {
    let refuse = "#!/bin/sh\nexit 1\n";
    let world = squashed("Taxes (#7)", "refs/pull/7/head");
    world.write("../origin.git/hooks/pre-receive", refuse);
    let refused = Job::of_push(&world).with("command", "carry").run(3);
    assert_holds(refused.only_command(), "contents: write");

    let world = project(&[]);
    world.write("../origin.git/hooks/pre-receive", refuse);
    Job::of_push(&world).with("command", "carry").run(0);
}

#[test]
fn show_finds_them_where_the_branch_was_and_writes_nothing() {
    let world = squashed("Taxes", "refs/pull/7/head");
    world.ok("git switch -q main; git pull -q origin main; git branch -qD topic");
    let refs = world.ok("git for-each-ref");
    let shown = world.ok("git vow show");
    assert_holds(&shown, "Add the taxes");
    assert_eq!(world.ok("git for-each-ref"), refs);
    assert!(!world.ok("git vow show HEAD~").contains("git vow-notes"));

    world.ok(shown.lines().find_map(|it| it.trim().strip_prefix("to keep them")).unwrap());
    assert_eq!(published_intents(&world), ["Add the taxes"; 2]);
}

#[test]
fn in_a_new_clone_show_names_the_command_that_gets_them() {
    let merge = "git switch -q --detach HEAD~; git -c user.name=F -c user.email=f@example.com \
        merge -q --no-ff -m Merge -m 'See merge request shop/app!7' $squash";
    for (message, kept_as, then) in
        [("Taxes (#7)", "refs/pull/7/head", ""), ("Taxes", "refs/merge-requests/7/head", merge)]
    {
        let world = squashed(message, kept_as);
        let script = format!(
            "{}squash=$(git rev-parse HEAD); {then}
            git switch -qC main
            $(git vow show $squash | sed -n 's/.*pull request 7 .*with: //p'); git vow show $squash",
            in_a_new_clone()
        );
        let shown = world.ok(&script);
        assert_holds(&shown, "Add the taxes");
        assert!(!shown.contains("Get them with"), "{shown}");
    }
}

#[test]
fn ci_judges_a_squash_alike_before_and_after_they_are_carried() {
    for (answer, code) in [("true", 1), ("git vow decide all accept", 0)] {
        let world = project(&[]).installed();
        let agent = Agent::start(&world, "one", "Change the login");
        agent.write("auth.py", "x = 1\n");
        // Only the pull request has the last commit, which no record names.
        world.ok(&format!(
            "git add -A; git commit -qm Login; {answer}
            git config core.hooksPath /dev/null; echo toll=1 > toll.sh; git add -A; git commit -qm Toll
            git push -q origin topic:refs/pull/7/head topic; git vow-notes push
            git switch -q main; echo x > other; git add -A; git commit -qm Other
            git merge -q --squash topic; git commit -qm 'Title (#7)'; git push -q origin main :topic"
        ));
        let carry = "git vow-notes carry --fetch >&2";
        let notes = world.ok("git -C ~/origin.git rev-parse refs/notes/vow");
        let judged = |first: &str| {
            let report = report(&world, &(in_a_new_clone() + first), "", code);
            assert_eq!(each(&report["sessions"], "agent"), ["claude"]);
            let findings = &report[if code == 1 { "open" } else { "accepted" }];
            assert_eq!(each(findings, "finding"), ["edit auth.py"]);
        };
        judged("");
        judged(carry);
        assert_eq!(world.ok("git -C ~/origin.git rev-parse refs/notes/vow"), notes);
        Job::of_push(&world).run(code);
        Job::of_push(&world).with("command", "carry").run(0);
        judged("");
    }
}

#[test]
fn show_does_not_send_for_a_request_that_had_none() {
    let world = project(&[]);
    world.ok("git switch -q main; echo x > a; git add -A; git commit -qm 'Title (#7)'");
    assert_holds(&world.ok("git vow show"), "carry --fetch");
    assert!(!world.ok("git vow-notes carry --fetch; git vow show").contains("carry --fetch"));
}
