use std::net::TcpListener;

use serde_json::json;

use super::{promises, verdicts};
use crate::support::{CHECK, World, assert_holds};

/// Passes one test for each line of the file `cases`.
const TAP_SUITE: &str = "#!/bin/sh\necho 1..$(wc -l < cases); sed 's/^/ok - /' cases\n";

const TREE: &str = r#"nodes:
- {id: top, title: Top}
- {id: mid, title: Mid, parent: top, verifiers: [{run: 'true', scope: repo}]}
- id: low
  title: Low <&>
  parent: mid
  verifiers:
  - {run: 'printf "\033[31mbad\033[0m\n\n" >&2; echo later; exit 3', scope: repo}
  - {run: exit 4, scope: artifact}
- {id: soft, title: Soft, verifiers: [{run: 'false', scope: repo, blocking: no}]}
- {id: bare, title: Bare}
"#;

#[test]
fn failures_roll_up_in_every_format() {
    let world = World::with(&[("promises.yaml", TREE)]);
    let brief = world.run("git promise verify --json --junit ../out/report.xml").exits(1).json();
    let detail = "bad; exited 4 with no output";
    assert_eq!(
        brief["failed"][0],
        json!({"id": "low", "title": "Low <&>", "breaks": ["Mid", "Top"], "detail": detail})
    );
    assert_eq!(brief, world.run("git promise verify --json --workers 1").json());

    let xml = world.read("../out/report.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let messages: Vec<_> = xml.descendants().filter_map(|it| it.attribute("message")).collect();
    assert_eq!(messages, ["promise failed", detail, "exited 1 with no output"]);
    assert_eq!(xml.root_element().attribute("tests"), Some("3"));

    let full = world.run("git promise verify mid --json --full").exits(1).json();
    assert_eq!(
        full["summary"],
        json!({"verdict": "fail", "exit": 1, "counts": {"pass": 0, "fail": 2}})
    );
    let mid = &full["nodes"][0];
    assert_eq!(
        json!([full["root"], mid["failing_leaves"], mid["breaks"]]),
        json!(["mid", ["low"], ["top"]])
    );

    for soft in ["soft", "bare"] {
        assert!(
            world
                .ok(&format!("git promise verify {soft}"))
                .starts_with("FAIL  exit=0  0/1 promises green")
        );
        let _ = world.run(&format!("git promise verify {soft} --fail-on any")).exits(1);
    }
    insta::assert_snapshot!(world.ok("git promise list").replace("\n  ", "\n").trim(), @r"
    fail          top       Top
    fail          mid         Mid
    fail          low           Low <&>
                                  bad; exited 4 with no output
    fail          soft      Soft
                              exited 1 with no output
    unbacked      bare      Bare
    ");
}

#[test]
fn no_verifier_sees_what_another_wrote() {
    let clean = "test ! -e made -a -x check -a -e sub/file && grep -qx 42 answer";
    let writes = [
        "mkdir -p made/deep",
        "echo 0 > answer",
        "rm sub/file",
        "chmod -x check",
        "ln answer l; echo 0 > l; rm l",
        "true",
    ];
    let runs = writes.map(|it| format!("{clean} && {{ {it}; }}"));
    let file = promises(&Vec::from_iter(writes.iter().zip(&runs).map(|(id, run)| (*id, &**run))));
    let mut world = World::with(&[
        ("promises.yaml", &file),
        ("answer", "42\n"),
        ("check", CHECK),
        ("sub/file", ""),
    ]);
    world.ok("git promise verify --workers 1; git promise verify --workers 1 --no-sandbox");
    world.set("GIT_VOW_SANDBOX", "landlock");
    world.ok("git promise verify --workers 2 --fresh");
    assert_eq!(world.ok("git status --porcelain"), "");
}

#[test]
fn a_pass_is_reused_only_while_all_that_it_rests_on_is_the_same() {
    let file = promises(&[("a", "./check && test ! -e ignored -a -z \"$BREAK\"")]);
    let world = World::with(&[
        ("promises.yaml", &file),
        ("answer", "42\n"),
        ("check", CHECK),
        (".gitignore", "ignored"),
    ]);
    assert_holds(&world.ok("git promise list"), "not run");
    assert_eq!(verdicts(&world, ""), ["a pass"]);
    world.ok("git commit -q --amend -m Reworded");
    assert_eq!(verdicts(&world, ""), ["a pass cached"]);
    assert_eq!(verdicts(&world, "--fresh"), ["a pass"]);

    for (harm, repair) in [
        ("echo 41 > answer", "echo 42 > answer"),
        ("touch ignored", "rm ignored"),
        ("export BREAK=1", "true"),
        (
            "git update-index --assume-unchanged answer; git promise verify; echo 40 > answer",
            "echo 42 > answer",
        ),
    ] {
        assert_holds(
            &world.ok("git promise verify >/dev/null; git promise verify"),
            "1 result reused",
        );
        let _ = world.run(&format!("{harm}; git promise verify")).exits(1);
        world.ok(repair);
    }
}

#[test]
fn an_unchanged_tree_is_answered_by_one_run_of_git() {
    let world = World::with(&[("promises.yaml", &promises(&[("a", "true")]))]);
    world.write("untracked", "");
    let trace =
        world.ok("git-promise verify; GIT_TRACE=$HOME/trace git-promise verify; cat ~/trace");
    assert_holds(&trace, "1 result reused");
    assert_eq!(
        trace.lines().filter(|it| it.contains("built-in") && !it.contains("rev-parse")).count(),
        1,
        "{trace}"
    );
}

#[test]
fn leaving_the_sandbox_takes_a_flag_or_trust() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("exec 3<>/dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    let live =
        "- {id: live, title: Live, verifiers: [{run: 'echo >> ../calls', scope: runtime}]}\n";
    let mut world = World::with(&[("promises.yaml", &(promises(&[("net", &connect)]) + live))]);
    let failed = &world.run("git promise verify --json").exits(1).json()["failed"];
    assert_holds(&failed[0]["hint"], "--no-sandbox");
    assert_holds(&failed[1]["detail"], "not run");
    assert_holds(&failed[1]["detail"], "--trust");
    assert!(verdicts(&world, "--no-sandbox")[1].starts_with("live fail not run"));
    assert!(!world.home.join("calls").exists());

    assert_eq!(verdicts(&world, "--no-sandbox --trust"), ["net pass", "live pass"]);
    assert!(verdicts(&world, "").iter().all(|it| it.contains(" fail ")));
    world.ok("git vow trust -y; git promise verify live --fail-on any");
    assert_eq!(world.read("../calls"), "\n\n");
    world.ok("git promise edit live --verify true");
    assert_holds(&verdicts(&world, "live")[0], "not run");

    world.set("GIT_VOW_SANDBOX", "none");
    assert_holds(&verdicts(&world, "net")[0], "--no-sandbox");
}

#[test]
fn a_timeout_ends_every_process_and_a_missing_folder_cannot_start() {
    let world = World::with(&[(
        "promises.yaml",
        "nodes:
- {id: slow, title: S, verifiers: [{run: 'setsid sleep 60 & echo $! > ../pid; wait', scope: deploy, timeout: 1}]}
- {id: lost, title: L, verifiers: [{run: 'true', scope: repo, cwd: gone}]}",
    )]);
    let nodes = &world.run("git promise verify --trust --json --full").exits(1).json()["nodes"];
    let [slow, lost] = [0, 1].map(|it| &nodes[it]["verifiers"][0]);
    assert_eq!(
        json!([slow["exit"], slow["detail"], lost["exit"]]),
        json!([124, "timed out after 1s", 126])
    );
    world.ok("test ! -e /proc/$(cat ../pid)");
}

#[test]
fn any_commit_is_checked_in_place_and_bisect_finds_the_break() {
    let world = World::small();
    for (step, answer) in ["42\n", "41\n", "41\n"].iter().enumerate() {
        world.commit(&[("answer", answer), ("step", &step.to_string())]);
    }
    world.write("promises.yaml", &promises(&[("a", "./check")]));
    assert_eq!(verdicts(&world, "--rev HEAD~2"), ["a pass"]);
    assert_eq!(verdicts(&world, "--rev HEAD~2 --no-sandbox"), ["a pass"]);
    assert_eq!(verdicts(&world, "--rev HEAD~"), ["a fail wrong answer: 41"]);
    assert_eq!(world.ok("git status --porcelain"), "?? promises.yaml");
    for (start, rev) in [("", ""), ("--no-checkout", "--rev BISECT_HEAD")] {
        let found = world.ok(&format!(
            "{{ git bisect start {start} main main~3; git bisect run git promise verify {rev}; }} >&2
            git rev-parse refs/bisect/bad; git bisect reset >&2"
        ));
        assert_eq!(found, world.ok("git rev-parse main~"));
    }
}

#[test]
fn shards_split_the_work_and_their_evidence_merges() {
    let world =
        World::with(&[("promises.yaml", &promises(&[("a", ": a"), ("b", ": b"), ("c", ": c")]))]);
    world.ok("git clone -q --bare . ../hub.git; git remote add origin ../hub.git; git fetch -q; git clone -q ../hub.git ../other");
    assert_eq!(verdicts(&world, "--shard 1/2"), ["a pass", "b skipped", "c pass"]);
    world.run("git promise verify --shard 3/2").fails_with(2, "I/N");
    world.ok("git vow-notes push; cd ../other; git promise verify --shard 2/2; git vow-notes push");
    world.ok("git vow-notes fetch");
    assert_eq!(verdicts(&world, ""), ["a pass cached", "b pass cached", "c pass cached"]);

    let elsewhere = world.ok("XDG_DATA_HOME=$HOME/elsewhere git promise list");
    assert_eq!(elsewhere.matches("unverified").count(), 3, "{elsewhere}");
}

#[test]
fn a_backing_test_may_not_go_quietly() {
    let world = World::with(&[
        ("promises.yaml", &promises(&[("a", "./suite")])),
        ("suite", TAP_SUITE),
        ("cases", "one\ntwo\n"),
    ]);
    for (cases, options, expected) in [
        ("one\ntwo\n", "", "a pass"),
        ("", "", "a fail ran no tests"),
        ("one\ntwo # SKIP\n", "", "a fail backing test two was skipped"),
        ("one\nrenamed\n", "", "a pass"),
        ("one\ntwo\ntrial\n", "", "a pass"),
        ("two\none\n", "", "a pass"),
        ("one\n", "", "a fail backing test two no longer runs: it was deleted or deselected"),
        ("one\n", "--accept-lost", "a pass"),
        ("one\n", "--fresh", "a pass"),
    ] {
        world.write("cases", cases);
        assert_eq!(verdicts(&world, options), [expected], "{cases}");
    }
}

#[test]
fn checking_a_commit_alone_does_not_accept_a_lost_test() {
    let world = World::with(&[
        ("promises.yaml", &promises(&[("a", "./suite")])),
        ("suite", TAP_SUITE),
        ("cases", "one\ntwo\n"),
    ]);
    assert_eq!(verdicts(&world, ""), ["a pass"]);
    world.commit(&[("cases", "one\n")]);
    assert_eq!(verdicts(&world, "--rev HEAD"), ["a pass"]);
    assert_holds(&verdicts(&world, "")[0], "a fail backing test two no longer runs");
}
