//! What waits for a person, and that each item's command deals with it.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

/// It passes while `answer` holds 42.
const SUITE: &str = "#!/bin/sh\necho 1..1\n\
    if [ \"$(cat answer)\" = 42 ]; then echo 'ok 1 - answer'; else echo 'not ok 1 - answer'; exit 1; fi\n";
const POLICY: &str = r#"{"verify": {"commands": {"test": "./suite"}}}"#;

fn project() -> World {
    World::with(&[("answer", "42\n"), ("suite", SUITE), (".gitvow/policy.json", POLICY)])
        .installed()
}

fn with_remote() -> World {
    let world = project();
    world.ok(
        "git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main",
    );
    world
}

#[track_caller]
fn inbox(world: &World, line: &str) -> Value {
    let ran = world.run(&format!("{line} --json"));
    let inbox = ran.json();
    assert_eq!(ran.code, i32::from(inbox["items"] != json!([])), "{ran:?}");
    inbox
}

#[track_caller]
fn items(world: &World) -> Vec<Value> {
    inbox(world, "git vow inbox")["items"].as_array().unwrap().clone()
}

#[track_caller]
fn kinds(world: &World) -> Vec<String> {
    items(world).iter().map(|it| it["kind"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn deal_with(world: &World, item: &Value) {
    world.ok(&format!("export GIT_EDITOR='echo Work >'; {}", item["next"].as_str().unwrap()));
}

fn end_turn(agent: &Agent, world: &World) {
    let _ = agent.call_hook("Stop", json!({"last_assistant_message": "Done."}));
    let _ = world.run("git vow verdict --wait");
}

#[test]
fn a_bare_command_is_the_inbox_once_installed_also_outside_a_repository() {
    let world = World::with(&[]);
    world.run("git vow").fails_with(3, "Most people need:");
    let world = world.installed();
    assert_eq!(world.ok("git vow"), "Nothing waits for you.");
    assert_eq!(world.ok("cd ..; git vow"), "Nothing waits for you.");
    assert_holds(&world.ok("git vow -h"), "Most people need:\n  install");
    assert_eq!(world.ok("git vow help"), world.ok("git vow -h"));
    world.run("git vow inbox --since soonish").fails_with(3, "--since 2h");
}

#[test]
fn a_finding_is_first_from_another_worktree_and_on_a_branch_that_is_checked_out_nowhere() {
    let mut world = with_remote();
    let (first, second) = (world.project.clone(), world.home.join("it's here"));
    world.ok(r#"git worktree add -q "../it's here" -b work"#);
    world.project = second;
    let agent = Agent::start(&world, "one", "Change the answer");
    agent.write("answer", "41\n");
    end_turn(&agent, &world);
    agent.run("git commit -qam 'Change the answer'").fails_with(1, "OPEN FINDINGS");
    let _ = agent.run("git commit -qam 'Change the answer'").exits(0);
    assert_eq!(agent.gate("git push --force origin main").0, "deny");

    world.project = first;
    assert_eq!(kinds(&world), ["finding", "denied_command", "unpushed"]);
    let all = inbox(&world, "git vow inbox");
    assert_eq!(all["items"][0]["branch"], "work");
    assert_holds(&all["items"][0]["why"], "answer");
    let session = &all["sessions"][0];
    let told = json!([session["branch"], session["commits"], session["verdict"]]);
    assert_eq!(told, json!(["work", 1, "review_required"]));
    assert_eq!(inbox(&world, "git vow inbox --since now")["items"], json!([all["items"][0]]));
    assert_eq!(inbox(&world, "cd /; git vow inbox")["items"][0]["id"], all["items"][0]["id"]);

    world.ok(r#"mv "../it's here" ../away"#);
    let without = inbox(&world, "git vow inbox");
    assert_holds(&without["remarks"][0], "it's here is gone");
    assert_eq!(without["items"][0]["id"], all["items"][0]["id"]);
    assert_holds(&without["items"][0]["next"], "accept --branch work");
    assert_eq!(without["sessions"][0]["branch"], "work");
    world.ok(r#"mv ../away "../it's here""#);

    assert_eq!(all["items"][2]["note"], "first settle its 1 open finding");
    for item in &items(&world)[1..] {
        deal_with(&world, item);
    }
    assert_eq!(kinds(&world), ["finding"]);
    world.ok(r#"git worktree remove "../it's here""#);
    deal_with(&world, &items(&world)[0]);
    assert!(items(&world).is_empty());
}

#[test]
fn a_relayed_answer_stays_until_a_person_confirms_it() {
    let world = project();
    let mut agent = Agent::start(&world, "one", "Change the answer");
    agent.attended = false;
    agent.write("answer", "41\n");
    end_turn(&agent, &world);
    let id = items(&world)[0]["id"].as_str().unwrap().to_owned();
    let relay = format!("git vow decide {id} accept");
    assert_ne!(agent.run(&relay).code, 0);
    agent.prompt("Yes, that is intended");
    agent.ok(&relay);

    let item = items(&world).remove(0);
    assert_holds(&item["note"], "the agent says that you accepted it");
    deal_with(&world, &item);
    assert_eq!(kinds(&world), ["uncommitted"]);
    assert_holds(&world.run("git vow").stdout, "findings settled");
}

#[test]
fn a_replay_is_listed_while_it_runs_and_when_it_came_to_nothing() {
    let world = project();
    world.commit(&[(
        "suite",
        &SUITE.replace(
            "echo 1..1",
            "[ -e slow ] && sleep 600; [ -e broken ] && exec no-such-tool; echo 1..1",
        ),
    )]);
    let agent = Agent::start(&world, "one", "Make it slow");
    agent.write("slow", "yes\n");
    agent.stop("Done.");
    assert_eq!(kinds(&world), ["replay", "uncommitted"]);
    assert_eq!(items(&world)[0]["next"], "git vow verdict --wait");

    agent.prompt("Make it quick");
    agent.ok("mv slow quick.sh");
    end_turn(&agent, &world);
    assert_eq!(kinds(&world), ["uncommitted"]);

    agent.prompt("Use another tool");
    agent.write("broken", "yes\n");
    end_turn(&agent, &world);
    let item = items(&world).remove(0);
    assert_holds(&item["why"], "came to nothing");
    assert_eq!(item["next"], "git vow verify");
}

#[test]
fn work_with_a_secret_is_not_offered_for_a_commit_or_a_push() {
    let world = with_remote();
    let agent = Agent::start(&world, "one", "Set it up");
    agent.write("README.md", "Words\n");
    let _ = agent.run("git add -A; git commit -qm Words").exits(0);
    agent.write(
        "settings.py",
        &format!("TOKEN = 'ghp_{}'\n", "x7Kq2Lm9Zt4Rb8Wn1Vc6Hd3Fs5Jy0PgAeUoI"),
    );
    end_turn(&agent, &world);
    assert_eq!(kinds(&world), ["finding", "uncommitted", "unpushed"]);
    for item in &items(&world)[1..] {
        deal_with(&world, item);
    }
    assert_eq!(kinds(&world), ["finding", "uncommitted", "unpushed"]);
}

#[test]
fn only_an_agents_files_count_as_not_committed_and_nothing_is_unpushed_without_a_remote() {
    let world = project();
    world.write("mine.txt", "a person's own\n");
    let agent = Agent::start(&world, "one", "Write the notes");
    assert!(items(&world).is_empty());
    agent.write("docs/a [1].md", "An agent's line\n");
    world.write("docs/a [1].md", "An agent's line\nand a person's\n");
    agent.prompt("Thank you");

    let before = world.ok("find .git -type f | sort | xargs cksum");
    let item = inbox(&world, "cd docs; git vow inbox")["items"][0].clone();
    assert_eq!(world.ok("find .git -type f | sort | xargs cksum"), before);
    assert_eq!(item["why"], "1 file not committed: docs/a [1].md");
    deal_with(&world, &json!({"next": format!("cd docs; {}", item["next"].as_str().unwrap())}));
    assert!(items(&world).is_empty());
    assert_eq!(world.ok("git status --porcelain"), "?? mine.txt");
}

#[test]
fn refused_commands_are_kept_redacted_and_local_and_wait_until_they_are_answered() {
    let world = with_remote();
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let mut agent = Agent::start(&world, "one", "Deploy it");
    assert_eq!(agent.gate("helm uninstall first").0, "ask");
    assert!(items(&world).is_empty(), "the dialog may still be open");
    end_turn(&agent, &world);
    agent.attended = false;
    for release in [format!("second --set token={token}"), "third".into()] {
        assert_eq!(agent.gate(&format!("helm upgrade {release}")).0, "deny");
    }

    let waiting = items(&world);
    assert_eq!(kinds(&world), ["refused_command"; 3]);
    assert_holds(&waiting[0]["why"], "helm upgrade third");
    assert_holds(&waiting[2]["note"], "turned down");
    deal_with(&world, &waiting[0]);
    assert_eq!(agent.gate("helm upgrade third").0, "");
    deal_with(&world, &waiting[2]);
    assert_eq!(items(&world), [waiting[1].clone()]);
    agent.prompt("Leave the second one alone");
    assert!(items(&world).is_empty());

    let shown = world.ok("git vow sessions show");
    assert_holds(&shown, "turned down   helm uninstall first");
    assert_holds(&shown, "refused       helm upgrade second");
    assert_holds(&shown, "and allowed later");
    assert_eq!(world.run(&format!("grep -r {token} ~")).code, 1);
    agent.write("README.md", "Words\n");
    let _ = agent.run("git add -A; git commit -qm Words").exits(0);
    let notes = world.ok("git log -p --all");
    assert!(!notes.contains("uninstall") && !notes.contains("upgrade second"), "{notes}");
}

#[test]
fn a_finding_that_a_pushed_commit_left_open_stays_until_it_is_answered() {
    let world = with_remote();
    world.write("auth.py", "allow = True\n");
    world.ok("git add -A; git commit -qm Open -m 'Gitvow-Open: edit auth.py'; git push -q");
    let waiting = items(&world);
    assert_eq!(waiting.len(), 1);
    assert_eq!(waiting[0]["why"], "edit auth.py");
    deal_with(&world, &waiting[0]);
    assert!(items(&world).is_empty());
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_shown() {
    let mut world = project();
    Agent::start(&world, "damaged", "Look around");
    world.ok("for ledger in $(find ~ -path '*/sessions/*.jsonl'); do echo rubbish > $ledger; done");
    Agent::start(&world, "one", "Write the notes").write("notes.md", "Some words\n");
    world.write(".gitvow/policy.json", "{");
    world.ok("git init -q ../other");
    world.project = world.home.join("other");
    Agent::start(&world, "two", "Start a project").write("plan.md", "Some words\n");

    assert_eq!(kinds(&world), ["uncommitted", "problem"]);
    deal_with(&world, &items(&world)[1]);
    let all = inbox(&world, "git vow inbox --all");
    let whys: Vec<_> = all["items"].as_array().unwrap().iter().map(|it| &it["why"]).collect();
    assert_eq!(whys.len(), 3, "{all:#}");
    assert_holds(whys[1], "notes.md");
    assert_holds(whys[2], "policy.json");
    assert_eq!(all["sessions"].as_array().unwrap().len(), 2);
    deal_with(&world, &all["items"][1]);
    assert_eq!(world.ok("git -C ../project ls-files notes.md"), "notes.md");
}

#[test]
fn ids_that_begin_alike_are_printed_apart_and_accepted_back() {
    let world = project();
    let ids = ["019a3f2c-1111-7000-8000-000000000001", "019a3f2c-1e22-7000-8000-000000000002"];
    for id in ids {
        Agent::start(&world, id, "Write the notes").write("notes.md", &format!("By {id}\n"));
    }
    for line in [
        "git vow",
        "git vow sessions",
        "git vow snapshots",
        "git vow undo",
        "git vow blame notes.md",
    ] {
        let printed = world.run(line).stdout;
        let mut words = printed.split([' ', ')', ':']);
        assert!(words.any(|word| word == "019a3f2c-1e"), "{line}: {printed}");
    }
    assert_holds(&world.ok("git vow sessions show 019a3f2c-1e"), ids[1]);
}

#[test]
fn a_finding_of_a_persons_own_verify_waits_until_it_is_accepted_or_mended() {
    for then in ["true", "git commit -qam Mine"] {
        let world = project();
        world.write("answer", "41\n");
        let id = world.verify("All tests pass", "")["signals"][0]["finding"].clone();
        world.ok(then);
        assert_holds(&world.ok("git vow decisions"), id.as_str().unwrap());
        let [item] = &items(&world)[..] else { panic!("{:?}", items(&world)) };
        assert_eq!(item["id"], id);

        world.write("answer", "42\n");
        assert_eq!(kinds(&world), [""; 0]);
        world.write("answer", "41\n");
        deal_with(&world, item);
        assert_eq!(kinds(&world), [""; 0]);
    }
}
