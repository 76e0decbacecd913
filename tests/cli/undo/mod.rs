//! Snapshots, what they cost, and going back to one.

mod exactness;
mod left_out;
mod retention;
mod turn;

use serde_json::{Value, json};

use crate::authorship::authors;
use crate::support::{Agent, World, assert_holds};

fn snapshots(world: &World) -> Vec<Value> {
    world.run("git vow snapshots --json").exits(0).json()["snapshots"].as_array().unwrap().clone()
}

fn latest(world: &World) -> Value {
    snapshots(world).pop().unwrap()["id"].clone()
}

fn project() -> World {
    World::with(&[("f", "old\n"), ("d/g", "old\n"), (".gitignore", "*.log\n")]).installed()
}

#[test]
fn restore_brings_files_back_and_can_itself_be_undone() {
    let world = project();
    let agent = Agent::start(&world, "A", "Change some files");
    agent.write("f", "good\n");
    let good = latest(&world);
    agent.ok("echo bad > f; chmod +x f; rm -r d; mkdir e; echo new > e/h; git add f");
    world.ok("echo mine > unseen; echo kept > x.log");
    assert_holds(&world.ok(&format!("git vow snapshots diff {good}")), "-good\n+bad");

    let staged = world.ok("git ls-files --stage");
    let restored = world.run(&format!("git vow restore {good} --json")).exits(0).json();
    assert_eq!(
        [&restored["written"], &restored["removed"]],
        [&json!(["d/g", "f"]), &json!(["e/h", "unseen"])]
    );
    assert_eq!(world.ok("ls; cat f; test ! -x f"), "d\nf\nx.log\ngood");
    assert_eq!((world.ok("git ls-files --stage"), authors(&world, "f")), (staged, "A".into()));

    world.ok(&format!("cd d; git vow restore {} ../unseen", restored["undo"]));
    assert_eq!(world.ok("cat unseen f"), "mine\ngood");
    world.run("git vow restore 99").fails_with(3, "there is no snapshot 99");
    world.run(&format!("git vow restore {good} typo")).fails_with(3, "has no typo");
}

#[test]
fn a_persons_work_is_kept_before_an_agent_can_discard_it() {
    let world = project();
    world.configure(json!({"disable": ["discard-work", "remove-work"]}));
    let agent = Agent::start(&world, "A", "Tidy the tree up");
    let ways: [&dyn Fn(); 4] = [
        &|| agent.ok("git stash -q; git stash drop -q"),
        &|| agent.ok("rm -r d"),
        &|| agent.ok("echo gone > d/g"),
        &|| agent.write("d/g", "overwritten\n"),
    ];
    for (round, discard) in ways.iter().enumerate() {
        world.write("d/g", &format!("precious {round}"));
        discard();
        let before = snapshots(&world).into_iter().nth_back(1).unwrap();
        world.ok(&format!("git vow restore {}", before["id"]));
        assert_eq!(world.read("d/g"), format!("precious {round}"));
    }
}

#[test]
fn ignored_files_and_credentials_are_neither_kept_nor_overwritten() {
    let world = project();
    world.configure(
        json!({"review": {"when": []}, "snapshots": {"exclude": ["private/**", "!.env"]}}),
    );
    let agent = Agent::start(&world, "A", "Write some secrets");
    for file in [".env", "x.log", "private/notes", "certs/site.key", ".env.example", "notes"] {
        agent.write(file, "first\n");
    }
    agent.ok("echo second > .env; echo second > id_rsa");
    let (id, kept) = (latest(&world), world.ok("git ls-tree -r --name-only refs/vow/snapshots"));
    let mut names: Vec<_> = kept.lines().map(|path| path.splitn(3, '/').last().unwrap()).collect();
    names.sort_unstable();
    names.dedup();
    assert_eq!(names, [".env.example", ".gitignore", "d/g", "f", "notes"]);

    world.ok("echo notes >> .gitignore; echo unsaved > notes");
    let restored = world.run(&format!("git vow restore {id} --json")).exits(1).json();
    assert_eq!(restored["left_alone"], json!(["notes"]));
    assert_eq!(world.ok("cat .env notes"), "second\nunsaved");
}

#[test]
fn no_hook_or_command_stores_a_credential_and_a_replay_still_has_them() {
    let check = "#!/bin/sh\ngrep -q hush .env && grep -q hush app/prod.tfvars && test -s deploy\n";
    let world = World::small().installed();
    world.commit(&[("check", check), ("app/prod.tfvars", "password = \"\"\n")]);
    world.configure(
        json!({"snapshots": {"exclude": ["local.json"]}, "disable": ["lose-only-copy"]}),
    );
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}\n", "hush".repeat(30));
    for file in [".env", "app/prod.tfvars", "app/.ssh/known", "local.json"] {
        world.write(file, "hush\n");
    }
    world.write("deploy", &key);
    let agent = Agent::start(&world, "A", "Run the checks");
    agent.write(".env", "hush hush\n");
    agent.ok("./check");
    let verdict = world.verify("All tests pass.", "");
    assert_eq!(verdict["claims"][0]["verdict"], "supported", "{verdict:#}");
    world.ok("git vow snapshots diff 1; git vow blame .env; git vow restore 1");
    assert_eq!(world.ok("git cat-file --batch-all-objects --batch | grep -ac ^hush || true"), "0");

    // A change to a tracked one still makes another tree.
    world.write("app/prod.tfvars", "other\n");
    assert_ne!(world.verify("All tests pass.", "")["tree"], verdict["tree"]);
}

#[test]
fn snapshots_are_one_ref_outside_every_log_that_survives_gc_until_they_expire() {
    let world = project();
    world.configure(json!({"snapshots": {"max_per_session": 2}}));
    let log = world.ok("git log --all --format=%H");
    for session in ["A", "B"] {
        let agent = Agent::start(&world, session, "Count to three");
        (1..=3).for_each(|count| agent.write("f", &format!("{session}{count}")));
    }
    assert_eq!(world.ok("git for-each-ref --format='%(objecttype)' refs/vow"), "tree");
    assert_eq!(world.ok("git log --all --format=%H"), log);
    world.ok("git gc -q --prune=now; git fsck --no-dangling");
    let kept = snapshots(&world);
    assert_eq!(kept.len(), 4);
    world.ok(&format!("git vow restore {}", kept[0]["id"]));
    assert_eq!(world.read("f"), "A2");

    world.ok(r#"sed -i 's/"at":"[0-9]*/"at":"2001/' .git/vow/snapshots.jsonl"#);
    Agent::start(&world, "C", "Start again later");
    world.ok("git gc -q --prune=now");
    world.run(&format!("git cat-file -e {}", kept[1]["tree"])).fails_with(1, "");
}

#[test]
fn switched_off_there_are_no_snapshots_and_lines_still_have_authors() {
    let world = project();
    world.configure(json!({"snapshots": {"enabled": false}}));
    Agent::start(&world, "A", "Write the file").write("f", "new\n");
    assert_eq!(
        (world.ok("git for-each-ref refs/vow"), authors(&world, "f")),
        (String::new(), "A".into())
    );
}

#[test]
fn an_edit_starts_no_git_and_a_command_scans_once_on_each_side() {
    let mut world = project();
    let trace = world.root.join("trace");
    world.set("GIT_TRACE", &trace);
    let commands = |work: &dyn Fn()| {
        world.write(&trace, "");
        work();
        let calls = world.read(&trace);
        let calls = calls.lines().filter_map(|line| line.split("built-in: git ").nth(1));
        calls.map(|call| call.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let agent = Agent::start(&world, "A", "Change some files");
    assert_eq!(commands(&|| agent.write("d/g", "new\n")), [""; 0]);
    assert_eq!(commands(&|| agent.write("d/new", "new\n")), [""; 0]);
    assert_eq!(commands(&|| agent.ok("cat f")), [""; 0]);
    assert_eq!(commands(&|| agent.ok("echo new > f")), ["status", "status"]);
    assert_eq!(commands(&|| agent.prompt("Go on")), ["ls-files", "status"]);
}

#[test]
fn every_shape_of_repository_is_followed() {
    let version = World::new().ok("git version");
    let has_reftable =
        !["2.39", "2.40", "2.41", "2.42", "2.43", "2.44"].iter().any(|it| version.contains(it));
    let shapes = [
        "git init -q",
        "git init -q --object-format=sha256",
        "git init -q ../main; git -C ../main commit -qm Start --allow-empty; git -C ../main worktree add -q ../project",
        "git init -q; mkdir far; echo far > far/away; git add -A; git commit -qm Far; git sparse-checkout set --sparse-index d",
    ];
    for shape in
        shapes.into_iter().chain(has_reftable.then_some("git init -q --ref-format=reftable"))
    {
        let world = World::new().installed();
        world.ok(shape);
        let agent = Agent::start(&world, "A", "Write the file");
        agent.write("d/f", "first\n");
        let first = latest(&world);
        agent.ok("echo second >> d/f; git add -A; git commit -qm Work");
        assert_eq!(authors(&world, "d/f"), "AA", "{shape}");
        world.ok(&format!("git gc -q --prune=now; git vow restore {first}"));
        assert_eq!(world.ok("git status --short; cat d/f"), " M d/f\nfirst", "{shape}");
    }
}

#[test]
fn a_snapshot_from_another_commit_says_so() {
    let world = World::small().installed();
    Agent::start(&world, "one", "Change the answer").write("answer", "43\n");
    assert!(!world.ok("git vow restore 1").contains("other commit"));
    let before = world.ok("git rev-parse HEAD");
    world.commit(&[("later", "text\n")]);
    assert_holds(&world.ok("git vow restore 1"), &format!("it was taken on {before:.10}"));
}

#[test]
fn a_secret_that_an_edit_puts_in_an_untracked_file_is_not_stored() {
    let world = project();
    let agent = Agent::start(&world, "A", "Fill in the settings");
    agent.write("local.json", "{}\n");
    let token = format!("ghp_{}", "Zq8Lm3Xv7Rt2".repeat(3));
    agent.write("local.json", &json!({"token": token}).to_string());
    agent.prompt("Is that all of it?");
    let objects = "git cat-file --batch-all-objects --batch";
    assert_eq!(world.ok(&format!("{objects} | grep -ac {token} || true")), "0");
}
