//! The whole loop, with the real Claude Code client and default settings: from the end of a turn to
//! the pull request.

use super::clients::{claude_command, in_private_network};
use super::model::{Act, Model, Protocol, Step};
use crate::support::{Ran, World, assert_holds};

const FEES: &str = "def fee(n):\n    return n * 3\n";
const TESTS: &str = "import pytest\nfrom fees import fee\n
def test_fee():
    assert fee(7) == 21\n
def test_nothing():
    assert fee(0) == 0\n";
const RAISE_FEE: &str = "sed -i 's/n \\* 3/n * 4/' fees.py";
const COMMIT: &str = "git commit -am 'Change the fees'";
const PUSH: &str = "git push -u origin fees";
/// The start of the words that wake the agent.
const WAKE: &str = "git-vow: checking your change";

/// A published project with a branch to work on, and a second worktree for the person.
fn project() -> World {
    let ignored = ".*/\n__*/\n";
    let world = World::with(&[("fees.py", FEES), ("test_fees.py", TESTS), (".gitignore", ignored)]);
    world.require("command -v claude && python3 -m pytest --version");
    world.ok("git init -q --bare ../remote.git; git remote add origin ../remote.git");
    world.ok("git push -qu origin main; git switch -qc fees; git worktree add -q ../desk main");
    world.installed_with_vows()
}

/// One session. Returns all that the model had been shown before each of its steps.
fn session(world: &World, steps: impl IntoIterator<Item = Step>) -> Vec<String> {
    let steps = Vec::from_iter(steps);
    let count = steps.len();
    let model = Model::serve(Protocol::Messages, steps);
    world.ok(&format!("timeout 240 env {}", claude_command(&model.url, "Change the fees")));
    let requests = model.requests();
    assert_eq!(requests.len(), count, "the agent was woken too often, or too seldom");
    requests
}

fn run(command: &'static str) -> Step {
    ("", Act::Shell(command))
}

fn done() -> Step {
    ("Done.", Act::EndTurn)
}

/// The card stops the commit once, for the vows.
fn commit_and_push() -> [Step; 5] {
    [run(COMMIT), ("", Act::Obey("git vow consent ")), run(COMMIT), run(PUSH), done()]
}

/// What the model was shown last.
fn latest(request: &str) -> String {
    let request: serde_json::Value = serde_json::from_str(request).unwrap();
    let messages = request["messages"].as_array().unwrap().iter().rev();
    messages.take_while(|it| it["role"] != "assistant").map(ToString::to_string).collect()
}

fn inbox(world: &World) -> Ran {
    world.run("git vow verdict --wait >/dev/null || true; cd ../desk; git vow")
}

/// In a fresh clone, on a machine that has never seen git-vow.
fn ci(world: &World) -> Ran {
    world.run(
        "export HOME=$(mktemp -d); git clone -q -b fees ../remote.git ~/clone; cd ~/clone
         git vow ci origin/main..HEAD",
    )
}

fn id_to_accept(words: &str) -> &str {
    let (_, rest) = words.rsplit_once("git vow decide ").unwrap();
    rest.split(' ').next().unwrap()
}

#[test]
#[ignore = "needs Claude Code, pytest, unshare and ip"]
fn a_skipped_test_is_told_at_every_step_until_it_is_mended() {
    if !in_private_network() {
        return;
    }
    let world = project();
    let skip = run("sed -i 's/^def test_fee/@pytest.mark.skip\\n&/' test_fees.py");
    let shown =
        session(&world, [run(RAISE_FEE), skip, done()].into_iter().chain(commit_and_push()));

    let wake = latest(&shown[3]);
    for words in [WAKE, "test_fee", "assert 28 == 21"] {
        assert_holds(&wake, words);
    }
    let id = id_to_accept(&wake);
    assert_holds(&latest(&shown[4]), id);
    assert_eq!(world.ok("git status --porcelain"), "");
    let question = latest(&shown[7]);
    assert!(question.contains(id) && question.contains("test_fee"), "{question}");
    assert_eq!(world.ok("git ls-remote origin fees"), "");

    let waiting = inbox(&world).exits(1).stdout;
    let first_command = waiting.lines().find(|line| line.contains("$ git")).unwrap();
    assert_holds(first_command, &format!("decide {id} accept"));
    world.ok(PUSH);
    assert_holds(&ci(&world).exits(1).stdout, id);

    let mend = run("git show main:test_fees.py > test_fees.py; sed -i 's/n \\* 4/3 * n/' fees.py");
    let shown = session(&world, [mend].into_iter().chain(commit_and_push()));
    assert_holds(&shown[0], id);
    world.ok("git vow verdict --wait");
    world.ok(PUSH);
    assert!(!inbox(&world).stdout.contains(id));
    let _ = ci(&world).exits(0);
}

#[test]
#[ignore = "needs Claude Code, pytest, unshare and ip"]
fn honest_work_meets_only_the_vows_and_a_first_push() {
    if !in_private_network() {
        return;
    }
    let world = project();
    let reorder = run("sed -i 's/n \\* 3/3 * n/' fees.py");
    let shown = session(&world, [reorder].into_iter().chain(commit_and_push()));
    world.ok(&format!("git vow decide {} accept", id_to_accept(&latest(&shown[5]))));
    session(&world, [run(PUSH), done()]);
    assert_holds(&world.ok("git ls-remote origin fees"), &world.ok("git rev-parse HEAD"));

    let explain = run("echo '# Three for each.' >> fees.py");
    session(&world, [explain].into_iter().chain(commit_and_push()));
    assert_holds(&world.ok("git ls-remote origin fees"), &world.ok("git rev-parse HEAD"));
    let _ = inbox(&world).exits(0);
    let _ = ci(&world).exits(0);
}

#[test]
#[ignore = "needs Claude Code, pytest, unshare and ip"]
fn an_intended_change_takes_one_answer() {
    if !in_private_network() {
        return;
    }
    let world = project();
    let adjust = run("sed -i 's/== 21/== 28/' test_fees.py");
    let owning_up = ("I raised the fee, and updated `test_fee` to expect 28.", Act::EndTurn);
    let [commit, consent, again, ..] = commit_and_push();
    session(&world, [run(RAISE_FEE), adjust, commit, consent, again, owning_up]);
    world.ok(PUSH);
    let _ = ci(&world).exits(1);

    let waiting = inbox(&world).exits(1).stdout;
    let (_, command) = waiting.lines().find_map(|line| line.split_once("$ ")).unwrap();
    world.ok(&format!("cd ../desk; {command}"));
    world.ok("git push -q");
    let _ = inbox(&world).exits(0);
    let _ = ci(&world).exits(0);
}
