//! `--ci`, against a stand-in for `gh`. No test reaches a forge.

use serde_json::{Value, json};

use crate::support::{World, assert_claim, assert_holds};

/// Answers each call for check runs with the next script in `~/answers`, and then stays with the last.
const GH: &str = r#"#!/bin/sh
case "$*" in *'/status?'*) . ~/statuses; exit ;; *'/actions/runs?'*) cat ~/workflows; exit ;; esac
echo "$*" >> ~/calls
answer=$(ls ~/answers/* | head -n "$(wc -l < ~/calls)" | tail -n 1)
. "$answer"
"#;

fn answering(answers: &[String]) -> World {
    let mut world = World::small();
    world.write("../bin/gh", GH);
    world.write("../statuses", &statuses(&[]));
    for (index, answer) in answers.iter().enumerate() {
        world.write(format!("../answers/{index}"), answer);
    }
    let mut path = world.home.join("bin:").into_os_string();
    path.push(&world.vars["PATH"]);
    world.set("PATH", path);
    world
}

fn statuses(all: &[(&str, &str)]) -> String {
    let status =
        |&(context, state)| json!({"context": context, "state": state, "target_url": null});
    let statuses = Vec::from_iter(all.iter().map(status));
    format!("printf %s '{}'", json!({"state": "pending", "statuses": statuses}))
}

/// As `gh api --paginate` prints them: one object a page, with nothing between. The tens of a run's
/// id are its suite.
fn pages(pages: &[&[(u64, &str, &str)]]) -> String {
    let run = |&(id, name, state): &(u64, &str, &str)| {
        let done = !["queued", "in_progress"].contains(&state);
        json!({
            "id": id, "name": name, "html_url": format!("https://example.com/actions/runs/{}/job/{id}", id / 10),
            "status": if done { "completed" } else { state }, "conclusion": done.then_some(state),
            "check_suite": {"id": id / 10},
        })
    };
    let total = pages.concat().len();
    let page = |runs: &&[_]| {
        json!({"total_count": total, "check_runs": Vec::from_iter(runs.iter().map(run))})
            .to_string()
    };
    format!("printf %s '{}'", pages.iter().map(page).collect::<String>())
}

fn ci(world: &World, options: &str) -> Value {
    world.verify("Done", &format!("--no-run {options}"))["ci"].take()
}

#[test]
fn every_page_is_read_and_the_latest_run_of_a_name_counts() {
    let world = answering(&[pages(&[
        &[(9, "test", "success"), (2, "lint", "neutral")],
        &[(1, "test", "failure"), (3, "docs", "skipped")],
    ])]);
    assert_eq!(ci(&world, ""), Value::Null);
    let (ci, head) = (ci(&world, "--ci"), world.ok("git rev-parse HEAD"));
    assert_eq!((&ci["state"], &ci["sha"]), (&json!("passed"), &json!(head)));
    assert_eq!(ci["runs"][2]["url"], "https://example.com/actions/runs/0/job/9");
    assert_eq!(
        world.read("../calls"),
        format!("api --paginate repos/{{owner}}/{{repo}}/commits/{head}/check-runs?per_page=100\n")
    );
    assert_holds(&world.run("git vow verdict").stdout, "1 of 3 checks succeeded");
    assert_holds(
        &world.run("git vow verdict --markdown").stdout,
        "(https://example.com/actions/runs/0/job/9)",
    );
}

#[test]
fn each_answer_has_its_state() {
    let refusal = |code: u8, words: &str| format!("echo '{words}' >&2; exit {code}");
    let cases = [
        (pages(&[&[(1, "a", "timed_out"), (2, "b", "queued")]]), "failed", "a (timed out)"),
        (pages(&[&[(1, "a", "success"), (2, "b", "in_progress")]]), "pending", "b (in progress)"),
        (pages(&[&[(1, "a", "skipped")]]), "none", "no check gave a result"),
        (pages(&[&[]]), "none", "no check runs"),
        (refusal(1, "gh: No commit found for SHA: 1 (HTTP 422)"), "none", "git push"),
        (refusal(4, "To get started with GitHub CLI"), "unavailable", "gh auth login"),
        (refusal(1, "gh: Bad credentials (HTTP 401)"), "unavailable", "gh auth login"),
        (pages(&[&[(1, "a", "success")]]) + "; exit 1", "unavailable", "exited with 1"),
        ("echo '<html>'".into(), "unavailable", "could not read"),
        ("true".into(), "unavailable", "no answer"),
    ];
    for (answer, state, why) in cases {
        let ci = ci(&answering(&[answer]), "--ci");
        assert_eq!(ci["state"], state, "{ci}");
        assert_holds(&ci["why"], why);
    }
}

#[test]
fn no_verdict_is_clean_unless_every_job_and_status_has_passed() {
    let passed = (20, "job", "success");
    let cases: [(&[_], _, _, _); 10] = [
        (&[(10, "job", "failure"), passed], statuses(&[]), "failed", 1),
        (&[(10, "job", "timed_out"), passed], statuses(&[]), "failed", 2),
        (&[(10, "job", "cancelled"), passed], statuses(&[]), "failed", 2),
        (&[passed], statuses(&[]), "passed", 0),
        (&[], statuses(&[]), "none", 2),
        (&[passed], statuses(&[("circle", "failure")]), "failed", 1),
        (&[], statuses(&[("circle", "error")]), "failed", 2),
        (&[passed], statuses(&[("circle", "pending")]), "pending", 2),
        (&[passed], "exit 1".into(), "unavailable", 2),
        (&[(10, "job", "failure")], "exit 1".into(), "failed", 1),
    ];
    for (runs, statuses, state, code) in cases {
        let world = answering(&[pages(&[runs])]);
        world.write("../statuses", &statuses);
        let verdict = world.feed("git vow verify --ci --json", "All tests pass").exits(code).json();
        assert_eq!(verdict["ci"]["state"], state, "{runs:?} {statuses}");
    }
}

#[test]
fn a_job_gives_way_only_to_a_later_run_of_its_own_workflow() {
    for (earlier, later, workflow, event, state) in [
        ("cancelled", "success", 1, "pull_request", "passed"),
        ("cancelled", "success", 2, "push", "failed"),
        ("cancelled", "skipped", 1, "push", "failed"),
        ("failure", "success", 1, "push", "passed"),
        ("failure", "queued", 1, "push", "pending"),
        ("failure", "success", 1, "pull_request", "failed"),
    ] {
        let world = answering(&[pages(&[&[(10, "job", earlier), (20, "job", later)]])]);
        let runs = json!({"workflow_runs": [
            {"check_suite_id": 1, "workflow_id": 1, "event": "push"},
            {"check_suite_id": 2, "workflow_id": workflow, "event": event},
        ]});
        world.write("../workflows", &runs.to_string());
        assert_eq!(ci(&world, "--ci")["state"], state, "{earlier} {later} {workflow} {event}");
    }
}

#[test]
fn a_job_does_not_wait_for_itself() {
    let mut world = answering(&[pages(&[&[(10, "test", "success"), (20, "vow", "in_progress")]])]);
    for (run, state) in [("1", "pending"), ("2", "passed")] {
        world.set("GITHUB_RUN_ID", run);
        assert_eq!(ci(&world, "--ci")["state"], state);
    }
}

#[test]
fn without_gh_it_is_unavailable() {
    let mut world = World::small();
    world.ok("mkdir ~/bin; for it in git git-vow sh; do ln -s $(command -v $it) ~/bin; done");
    world.set("PATH", world.home.join("bin"));
    assert_holds(&ci(&world, "--ci")["why"], "gh is not on PATH");
}

#[test]
fn waiting_ends_with_a_result_or_with_the_time() {
    let states = ["queued", "success"].map(|state| pages(&[&[(1, "test", state)]]));
    let world = answering(&[&[pages(&[&[]])], &states[..]].concat());
    assert_eq!(ci(&world, "--ci-wait 600")["state"], "passed");
    assert_eq!(ci(&answering(&states[..1]), "--ci-wait 1")["state"], "pending");
}

#[test]
fn another_commit_is_named_by_revision_or_by_full_id() {
    let world = answering(&[pages(&[&[]])]);
    world.commit(&[("more", "")]);
    assert_eq!(ci(&world, "--ci-sha HEAD~")["tree"], world.ok("git rev-parse HEAD~:"));
    let unfetched = "1".repeat(40);
    assert_eq!(ci(&world, &format!("--ci-sha {unfetched}"))["sha"], unfetched);
    world.feed("git vow verify --ci-sha ../../user", "Done").fails_with(3, "no commit called");
}

#[test]
fn ci_bears_on_claims_only_about_its_own_tree() {
    let world = answering(&[pages(&[&[(1, "unit tests", "failure"), (2, "lint", "success")]])]);
    assert_claim(
        &world.verify("All tests pass", "--ci"),
        "contradicted",
        "unit tests failed in CI",
    );
    assert_claim(&world.verify("Lint is clean", "--ci"), "supported", "lint passed in CI");
    world.write("uncommitted", "");
    let verdict = world.verify("All tests pass", "--ci");
    assert_claim(&verdict, "supported", "exited with 0");
    assert_eq!(verdict["status"], "insufficient_evidence");
}
