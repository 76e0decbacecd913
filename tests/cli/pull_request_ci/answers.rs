//! Whose answers count, and how they get to CI.

use serde_json::{Value, json};

use super::{BY_AN_AGENT, ci, each, project, propose, report, runner};
use crate::support::{Agent, World, assert_holds};

const RISKY: &str = "echo 'x = 1' > auth.py";

#[track_caller]
fn next(report: &Value) -> &str {
    report["next"].as_str().unwrap()
}

#[test]
fn the_printed_command_and_a_plain_push_turn_it_green_until_the_text_changes() {
    let world = project(&[]).installed();
    propose(&world, &format!("{RISKY}; echo fee=4 > app.sh"), BY_AN_AGENT);
    let red = ci(&world, 1);
    assert_eq!(each(&red["open"], "kind"), ["regression", "path_rule"]);

    world.ok(next(&red));
    assert_holds(&report(&world, "", "", 1)["reasons"], "not in the notes of origin");
    world.ok("git push -q origin topic");
    assert_eq!(each(&ci(&world, 0)["accepted"], "id"), each(&red["open"], "id"));

    propose(&world, "echo 'x = 2' > auth.py", BY_AN_AGENT);
    assert_eq!(each(&ci(&world, 1)["open"], "obstacle"), ["stale"]);
}

#[test]
fn a_trailer_and_a_relayed_answer_are_not_believed() {
    let world = project(&[]).installed();
    let trailer = "-m 'Gitvow-Accepted: edit auth.py by dev@example.com'";
    propose(&world, RISKY, &format!("{BY_AN_AGENT} {trailer}"));
    let red = ci(&world, 1);
    assert_holds(&red["reasons"], "does not count: a person answers");

    world.ok(&format!("{}; git vow-notes push", next(&red)));
    propose(&world, "touch permissions.py", BY_AN_AGENT);
    let red = ci(&world, 1);
    let agent = Agent::start(&world, "one", "Go on");
    assert_ne!(agent.run_unseen(next(&red)).code, 0);
    agent.prompt("Yes");
    assert_eq!(agent.run_unseen(next(&red)).code, 0);
    world.ok("git vow-notes push");
    assert_eq!(each(&ci(&world, 1)["open"], "obstacle"), ["relayed"]);
}

#[test]
fn a_failure_that_only_ci_has_can_be_answered_too() {
    let world = project(&[]);
    propose(&world, "echo '[ -z \"$ON_THE_RUNNER\" ] || fee=4' >> app.sh", "");
    let job = super::on_topic() + "export ON_THE_RUNNER=1";
    let red = report(&world, &job, "", 1);
    world.run(next(&red)).fails_with(3, "--unseen");
    world.run(next(&red)).fails_with(3, "git fetch origin refs/pull/N/head");
    world.ok(&format!("{} --unseen; git vow-notes push", next(&red)));
    report(&world, &job, "", 0);
}

#[test]
fn an_answer_outlives_the_forges_squash_and_a_push_to_the_default_branch_can_get_one() {
    let world = project(&[]);
    propose(&world, RISKY, BY_AN_AGENT);
    world.ok(&format!("{}; git vow-notes push", next(&ci(&world, 1))));
    world.ok("git switch -q main");
    propose(&world, "git merge -q --squash topic", &format!("-m Squashed {BY_AN_AGENT}"));
    let on_main = runner("file://$server/origin.git");
    assert_eq!(each(&report(&world, &on_main, "", 0)["accepted"], "kind"), ["path_rule"]);

    propose(&world, "echo 'x = 2' > auth.py", BY_AN_AGENT);
    world.ok(&format!("{}; git vow-notes push", next(&report(&world, &on_main, "", 1))));
    report(&world, &on_main, "", 0);
}

#[test]
fn an_answer_outlives_a_rebase_without_the_notes_and_settles_no_later_change() {
    let world = project(&[("test_a.py", "def test_a():\n    assert f()\n")]);
    let change = "rm test_a.py; echo fee=4 > app.sh";
    propose(&world, change, BY_AN_AGENT);
    let red = ci(&world, 1);
    assert_eq!(each(&red["open"], "kind"), ["regression", "lost_test"]);
    world.ok(&format!("{}; git vow-notes push; git switch -q main", next(&red)));
    propose(&world, "echo Words > README.md", "");
    world.ok("git rebase -q main topic; git push -qf origin topic");
    assert_eq!(each(&ci(&world, 0)["accepted"], "id"), each(&red["open"], "id"));

    world.ok("git reset -q --hard main; git push -qf origin topic");
    propose(&world, change, &format!("{BY_AN_AGENT} --date 2090-01-01T00:00:00"));
    assert_eq!(each(&ci(&world, 1)["open"], "id"), each(&red["open"], "id"));
}

/// The fork's notes tell of the agent's session, and hold the author's own answer.
fn from_a_fork() -> World {
    let world = project(&[]).installed();
    world.ok("git init -q --bare ~/fork.git; git remote set-url origin ~/fork.git");
    world.ok("git push -q origin main");
    let agent = Agent::start(&world, "one", "Change the login");
    agent.write("auth.py", "x = 1\n");
    world.ok("git add -A; git commit -qm Login; git vow decide all accept
        git push -q origin topic; git vow-notes push
        git -C ~/origin.git fetch -q ~/fork.git topic:refs/pull/7/head");
    let repo = |name| json!({"clone_url": format!("file://{}/{name}.git", world.home.display())});
    let head = json!({"sha": world.ok("git rev-parse HEAD"), "ref": "topic", "repo": repo("fork")});
    let base = json!({"ref": "main", "repo": repo("origin")});
    let event = json!({"pull_request": {"number": 7, "base": base, "head": head}});
    world.write("../event.json", &event.to_string());
    world
}

#[test]
fn a_forks_answer_is_not_believed_and_a_maintainers_is() {
    let world = from_a_fork();
    let in_the_base = runner("file://$server/origin.git");
    let event = "export GITHUB_EVENT_PATH=$server/event.json\n";
    let in_the_fork = runner("-b topic file://$server/fork.git");
    let jobs = [
        format!("{in_the_base}{event}"),
        format!("{in_the_fork}{event}"),
        format!("{in_the_fork}git remote add upstream file://$server/origin.git"),
    ];
    let reds = jobs.each_ref().map(|job| report(&world, job, "", 1));
    for red in &reds {
        assert_eq!(each(&red["open"], "finding"), ["edit auth.py"]);
        assert_eq!(each(&red["sessions"], "agent"), ["claude"]);
    }
    assert_holds(&reds[0]["reasons"], "refs/pull/7/head");

    let maintainer = format!(
        "{in_the_base}git config user.name Max; git config user.email max@example.com
        git fetch -q origin refs/pull/7/head; git switch -q --detach FETCH_HEAD\n"
    );
    // Having looked at the fork's notes, a maintainer does not pass its answers on.
    world.ok(&format!("{maintainer}({event} git vow ci) || true; git vow-notes push"));
    report(&world, &jobs[0], "", 1);
    world.ok(&format!("{maintainer}{}; git vow-notes push", next(&reds[0])));
    for job in &jobs {
        assert_eq!(report(&world, job, "", 0)["accepted"][0]["answer"]["by"], "max");
    }
}

#[test]
fn a_maintainers_rewrite_carries_a_forks_session_and_not_its_answer() {
    let world = from_a_fork();
    let squash = "git merge -q --squash $theirs; git commit -qm Login";
    let unhooked =
        "git merge -q --squash $theirs; git -c core.hooksPath=/dev/null commit -qm Login";
    for rewrite in [
        "git cherry-pick $theirs",
        "git rebase -q main $theirs",
        "git switch -q --detach $theirs; git commit -q --amend -m Again",
        squash,
        &format!("{unhooked}; git vow-notes carry"),
        &format!("{unhooked}; git vow-notes prune"),
        &format!(
            "{unhooked}; git remote add fork ~/fork.git; git config branch.main.remote fork
            git vow-notes carry --fetch"
        ),
    ] {
        let carried = world.ok(&format!(
            "cd $(mktemp -d); git clone -q ~/origin.git .
            git fetch -q origin refs/pull/7/head; theirs=$(git rev-parse FETCH_HEAD)
            GITHUB_EVENT_PATH=~/event.json git vow ci >&2 || true
            echo x > other; git add -A; git commit -qm Other
            {{ {rewrite}; }} >&2
            git notes --ref vow show >&2; git log -p refs/notes/vow"
        ));
        assert_holds(&carried, r#""kind":"session""#);
        assert!(!carried.contains(r#""answer":"accepted""#), "{rewrite}: {carried}");
    }
}
