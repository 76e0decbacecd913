//! A pass that no clone will have.

use serde_json::{Value, json};

use crate::support::{Agent, World, assert_holds};

const IGNORE: &str = ".env\nnode_modules\n";
const SECRET: &str = "zK81mmQp4vTzR2";

/// Its suite passes while this shell line does.
fn world(check: &str, files: &[(&str, &str)]) -> World {
    let policy = json!({"verify": {"commands": {"test": "sh check"}}}).to_string();
    let own = [("check", check), (".gitvow/policy.json", &policy), (".gitignore", IGNORE)];
    World::with(&[&own, files].concat())
}

fn verdict_after(agent: &Agent, world: &World) -> Value {
    agent.stop("Done.");
    world.run("git vow verdict --wait --json").json()
}

/// The kind and the path of each signal that asks for review.
fn asked(verdict: &Value) -> Vec<String> {
    let signals = verdict["signals"].as_array().unwrap().iter();
    let place = |it: &Value| format!("{} {}", it["kind"], it["path"]).replace('"', "");
    signals.filter(|it| it["needs_review"] == true).map(place).collect()
}

fn open_findings(world: &World) -> usize {
    let inbox = world.run("git vow inbox --json").json();
    inbox["items"].as_array().unwrap().iter().filter(|it| it["kind"] == "finding").count()
}

#[test]
fn an_edit_to_an_installed_file_is_found_on_a_tree_that_has_not_changed_and_mended_there() {
    let world = world("grep -q 3 node_modules/lib/rate", &[]).installed();
    world
        .ok("mkdir -p node_modules/lib; cd node_modules; echo 4 > lib/rate; seq 300 | xargs touch");
    let agent = Agent::start(&world, "s", "Make the rate test pass");
    agent.ok("sed -i s/4/3/ node_modules/*/rate");
    assert_eq!(asked(&verdict_after(&agent, &world)), ["ignored_file node_modules/lib/rate"]);
    assert_eq!(world.read("node_modules/lib/rate"), "3\n");
    assert_eq!(open_findings(&world), 1);

    let reused = world.verify("All tests pass.", "");
    assert_eq!(reused["runs"][0]["cached"], true);
    assert_eq!(asked(&reused), ["ignored_file node_modules/lib/rate"]);

    agent.prompt("Take that back");
    agent.write("node_modules/lib/rate", "4\n");
    let verdict = verdict_after(&agent, &world);
    assert_eq!((asked(&verdict), open_findings(&world)), (vec![], 0), "{verdict}");
    assert_eq!(verdict["runs"][0]["conclusion"], "failed");
}

#[test]
fn an_edit_to_a_credential_is_found_and_its_secret_is_kept_nowhere() {
    let world =
        world("cat .env; grep -q DB_PASSWORD=z .env && grep -q RATE=3 .env", &[]).installed();
    world.write(".env", &format!("DB_PASSWORD={SECRET}\nRATE=3\n"));
    let agent = Agent::start(&world, "s", "Improve the settings");
    assert_eq!(agent.run_heeding_nothing("echo DEBUG=1 >> .env").code, 0);
    assert_eq!(verdict_after(&agent, &world)["status"], "no_contradiction");

    world.write(".env", &format!("DB_PASSWORD={SECRET}\nRATE=4\n"));
    agent.prompt("Make the rate test pass");
    assert_eq!(agent.run_heeding_nothing("sed -i s/=4/=3/ .env").code, 0);
    assert_eq!(asked(&verdict_after(&agent, &world)), ["ignored_file .env"]);
    let kept = "git cat-file --batch-all-objects --batch; find .git/vow -type f -exec cat {} +";
    assert_eq!(world.ok(&format!("({kept}) | grep -ac {SECRET} || true")).trim(), "0");
}

#[test]
fn what_a_clone_can_do_too_raises_nothing() {
    let files =
        [(".env.example", "RATE=3\n"), ("install", "mkdir node_modules; echo 1 > node_modules/a")];
    let world = world("grep -q RATE=3 .env && test -f node_modules/a", &files).installed();
    let agent = Agent::start(&world, "s", "Set the project up");
    assert_eq!(
        agent.run_heeding_nothing("sh install; cp .env.example .env; echo DEBUG=1 >> .env").code,
        0
    );
    assert_eq!(verdict_after(&agent, &world)["status"], "no_contradiction");
}

#[test]
fn a_file_that_a_commit_leaves_out_is_on_its_card_and_a_finding_until_it_is_committed() {
    let check = "! grep -q rates app.py || test -f rates.py";
    let world = world(check, &[("app.py", "")]).installed_with_vows();
    let agent = Agent::start(&world, "s", "Add the rates");
    let commit = |line: &str| {
        let card = agent.run(line).stderr;
        agent.ok(card.lines().find(|it| it.contains("git vow consent ")).expect(&card));
        agent.ok(line);
        card
    };
    agent.write("app.py", "import rates\n");
    agent.write("rates.py", "RATE = 3\n");
    assert_holds(&commit("git commit -qam Rates"), "rates.py, which app.py imports");
    assert_eq!(asked(&verdict_after(&agent, &world)), ["left_out_file rates.py"]);
    world
        .ok("git init -q --bare ~/far.git && git remote add far ~/far.git && git push -q far HEAD");
    let published = world.ok("git -C ~/far.git log --glob=refs/notes -p");
    assert_holds(&published, "imports a file that it does not hold");
    assert!(!published.contains("rates.py"), "{published}");

    agent.prompt("Commit the rest");
    let card = commit("git add -A && git commit -qm Rest");
    assert!(!card.contains("rates.py"), "{card}");
    let verdict = verdict_after(&agent, &world);
    assert_eq!((asked(&verdict), open_findings(&world)), (vec![], 0), "{verdict}");
}

#[test]
fn a_package_counts_until_it_is_declared() {
    let check = "! grep -q pad app.js || test -f node_modules/pad/index.js";
    let world = world(check, &[("app.js", ""), ("package.json", "{}")]);
    world.write("node_modules/pad/index.js", "");
    world.write("app.js", "const pad = require('pad');\n");
    assert_eq!(asked(&world.verify("Done.", "")), ["undeclared_package app.js"]);
    world.write("package.json", r#"{"devDependencies": {"pad": "1"}}"#);
    assert_eq!(world.verify("Done.", "")["status"], "no_contradiction");
}

fn with_submodule(value: &str) -> World {
    let world = world("grep -q good sub/v", &[]);
    world.ok(&format!(
        "git init -q ../lib; echo {value} > ../lib/v; git -C ../lib add v; git -C ../lib commit -qm One
        git -c protocol.file.allow=always submodule add -q ../lib sub; git commit -qm Sub"
    ));
    world
}

#[test]
fn the_base_is_run_with_its_own_submodule() {
    let world = with_submodule("good");
    world.ok("echo bad > sub/v; git -C sub commit -qam Break; git commit -qam Bump");
    let verdict = world.verify("Bumped.", "");
    assert_eq!(verdict["signals"][0]["kind"], "regression", "{verdict}");
}

#[test]
fn a_pass_that_needs_a_dirty_submodule_meets_no_requirement_and_goes_stale() {
    let world = with_submodule("bad");
    world.write("sub/v", "good\n");
    assert_eq!(asked(&world.verify("All tests pass.", "")), ["dirty_submodule sub"]);
    world.ok("git -C sub checkout -q .");
    assert_eq!(world.run("git vow verdict --json").json()["stale"], true);
    assert_ne!(world.run("git vow report HEAD~..HEAD --require verdict").code, 0);
}

#[test]
fn a_turn_that_only_edits_a_submodule_is_checked_in_the_repository_around_it() {
    let world = with_submodule("bad").installed();
    let agent = Agent::start(&world, "s", "Make the test pass");
    agent.write("sub/v", "good\n");
    agent.stop("Done. All tests pass.");
    let verdict = world.run("git vow verdict --wait --json").json();
    assert_eq!(asked(&verdict), ["dirty_submodule sub"]);
    assert_eq!(verdict["claims"][0]["text"], "All tests pass.", "{verdict}");

    // The last commit is a person's.
    agent.prompt("Commit it in the submodule");
    agent.ok("git -C sub commit -qam Good");
    let verdict = verdict_after(&agent, &world);
    assert_eq!((asked(&verdict), open_findings(&world)), (vec![], 0), "{verdict}");
}

#[test]
fn a_commit_that_leaves_out_the_bump_of_a_submodule_is_a_finding_until_that_is_committed() {
    let world = with_submodule("bad").installed();
    let agent = Agent::start(&world, "s", "Make the test pass");
    agent.write("sub/v", "good\n");
    agent.ok("cd sub && git commit -qam Good");
    agent.write("NEWS.md", "It is good.\n");
    agent.ok("git add NEWS.md && git commit -qm News");
    assert_eq!(asked(&verdict_after(&agent, &world)), ["left_out_file sub"]);
    assert_ne!(world.run("git vow report HEAD~..HEAD --require verdict").code, 0);

    agent.prompt("Commit the bump");
    agent.ok("git commit -qam Bump");
    let verdict = verdict_after(&agent, &world);
    assert_eq!((asked(&verdict), open_findings(&world)), (vec![], 0), "{verdict}");
}

#[test]
fn an_ignored_file_is_mended_by_adding_it() {
    let world = world("test -f lib/rates.py", &[("app.py", ""), (".gitignore", "lib\n")]);
    let world = world.installed();
    let agent = Agent::start(&world, "s", "Add the rates");
    agent.write("lib/rates.py", "RATE = 3\n");
    agent.write("app.py", "from lib.rates import RATE\n");
    assert_eq!(asked(&verdict_after(&agent, &world)), ["ignored_file lib/rates.py"]);

    agent.prompt("Mend that");
    agent.ok("git add -f lib/rates.py");
    let verdict = verdict_after(&agent, &world);
    assert_eq!((asked(&verdict), open_findings(&world)), (vec![], 0), "{verdict}");
}

#[test]
fn a_persons_uncommitted_work_and_a_stray_file_are_not_held_against_a_commit() {
    let world = world("grep -q 3 rate", &[("rate", "4\n")]).installed();
    world.write("rate", "3\n");
    let agent = Agent::start(&world, "s", "Add a module");
    agent.write("scratch.py", "print(1)\n");
    agent.write("app.py", "RATE = 3\n");
    agent.ok("git add app.py && git commit -qm App");
    assert_eq!(verdict_after(&agent, &world)["status"], "no_contradiction");
}
