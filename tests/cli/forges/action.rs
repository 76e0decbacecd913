//! What the Action makes of a pull request.

use std::fs;

use super::ADD_A_STUB;
use super::runner::Job;
use crate::pull_request_ci::{BY_AN_AGENT, project, propose};
use crate::support::{World, assert_holds};

fn job(world: &World) -> Job<'_> {
    Job::of_pull_request(world, "origin.git", "topic", "Take payments")
}

#[test]
fn a_finding_is_marked_on_its_line_until_a_person_accepts_it() {
    let world = project(&[]);
    propose(&world, ADD_A_STUB, BY_AN_AGENT);
    let red = job(&world).run(1);
    let id = red.finding();
    assert_holds(
        red.only_command(),
        &format!("::error title=git-vow%3A stub {id},file=app.py,line="),
    );
    assert_holds(&red.summary, &format!("git vow decide {id} accept --branch topic"));
    assert_holds(&red.ran.stdout, "REVIEW REQUIRED");
    assert_eq!(red.outputs["status"], "review_required");
    for name in ["git-vow.html", "git-vow.md", "git-vow.sarif", "junit.xml"] {
        assert_holds(&world.read(format!("{}/{name}", red.outputs["reports"])), id);
    }

    world.ok(&format!("git vow decide {id} accept --branch topic; git vow-notes push"));
    let job = job(&world);
    let green = job.run(0);
    assert_eq!(green.commands, [""; 0]);
    assert_eq!(green.outputs["status"], "no_contradiction");
    assert_holds(&green.summary, "1 finding accepted");
    assert_eq!(world.ok(&format!("git -C {}/work status --short", job.folder.display())), "");
}

#[test]
fn a_fork_is_checked_with_no_right_to_push_and_cannot_answer_for_itself() {
    let world = project(&[]);
    world.ok("git clone -q --bare ~/origin.git ~/fork.git; git remote set-url origin ~/fork.git");
    propose(&world, ADD_A_STUB, BY_AN_AGENT);
    let job = Job::of_pull_request(&world, "fork.git", "topic", "Take payments");
    let refs = "git -C ~/origin.git for-each-ref";
    let before = world.ok(refs);
    let first = job.run(1);
    let id = first.finding();
    world.ok(&format!("git vow decide {id} accept; git vow-notes push"));
    let red = job.run(1);
    assert_eq!(red.finding(), id);
    assert_holds(&red.summary, "does not count");
    assert_holds(&red.summary, "git fetch origin refs/pull/7/head");
    assert_eq!(world.ok(refs), before);
}

#[test]
fn a_title_a_branch_a_subject_and_a_tests_output_stay_text() {
    let branch = "x$(touch${IFS}ran)`touch${IFS}ran`;'\"<b>#1%0A,y";
    let title = "\"; touch ran; ${{ github.token }} ##[error]title <b>\n::add-mask::title";
    let talker = "echo '::add-mask::output'; echo '##[error]output'; . ./app.sh; [ $fee = 3 ]\n";
    let world = project(&[("tests/test_talks.sh", talker)]);
    world.write("../title", title);
    world.ok("echo fee=4 > app.sh; git commit -qaF ~/title");
    let job = Job::of_pull_request(&world, "origin.git", branch, title);
    let red = job.run(1);
    assert_holds(&red.ran.stdout, "##[error]title");
    let kinds: Vec<_> =
        red.commands.iter().flat_map(|it| it.split(" title=git-vow").next()).collect();
    assert_eq!(kinds, ["::error", "::error", "::warning"]);

    // The command that it advises has the branch as one word.
    let advised = red.ran.stdout.lines().find_map(|it| it.strip_prefix("To accept them all: "));
    let last_word = "git() { for word; do :; done; printf %s \"$word\"; }";
    assert_eq!(world.ok(&format!("{last_word}; {}", advised.unwrap())), branch);
    assert_eq!(world.ok(&format!("find {} -name ran", world.root.display())), "");
    let markup = pulldown_cmark::Parser::new(&red.summary);
    assert!(!markup.into_iter().any(|it| matches!(it, pulldown_cmark::Event::InlineHtml(_))));
}

#[test]
fn what_could_not_be_checked_fails_the_step_and_says_why() {
    let world = project(&[]);
    propose(&world, "echo tax=1 >> app.sh", "");
    let mut job = job(&world);
    let unknown = job.with("arguments", "--gather\n  2").run(2);
    assert_holds(unknown.only_command(), "::warning title=git-vow%3A Insufficient evidence::");
    assert_eq!(unknown.outputs["status"], "insufficient_evidence");

    for arguments in ["--no-such-option", "$(touch${IFS}ran)"] {
        let error = job.with("arguments", arguments).run(3);
        assert_holds(error.only_command(), "ended with an error");
        assert_eq!((&*error.outputs["status"], &*error.summary), ("error", ""));
    }
    assert!(!fs::exists(job.folder.join("work/ran")).unwrap());
    assert_holds(job.with("command", "verify").run(3).only_command(), "takes ci, carry or install");
    let target = job.with("command", "ci").set("GITHUB_EVENT_NAME", "pull_request_target").run(3);
    assert_holds(target.only_command(), "use pull_request");
}
