//! Going back, with files that no snapshot's tree holds.

use serde_json::json;

use super::project;
use crate::authorship::authors;
use crate::support::{Agent, World, assert_holds};

const PASSWORD: &str = "Zx81kQp0aLm3Vt";

fn settings(password: &str) -> String {
    format!("db:\n  password: {password}\n")
}

fn unguarded() -> World {
    let world = project();
    world.configure(json!({"review": {"when": []}, "disable": ["discard-work", "lose-only-copy"]}));
    world
}

#[test]
fn a_file_that_holds_a_secret_comes_back_and_is_never_an_object() {
    let (secret, plain) = (settings(PASSWORD), settings("${DB_PASSWORD}"));
    for (before, after) in [(&secret, &plain), (&plain, &secret)] {
        for back in ["git vow undo -y", "git vow restore 1"] {
            let world = unguarded();
            world.write("config.yml", before);
            Agent::start(&world, "A", "Change the settings").write("config.yml", after);
            let undo = world.run(&format!("{back} --json")).exits(0).json()["undo"].clone();
            assert_eq!(&world.read("config.yml"), before);
            world.ok(&format!("git vow restore {undo}"));
            assert_eq!(&world.read("config.yml"), after);
            let objects = "git cat-file --batch-all-objects --batch";
            assert_eq!(world.ok(&format!("{objects} | grep -ac {PASSWORD} || true")), "0");
            assert_eq!(world.ok("find .git/vow/copies -type f ! -perm 600"), "");
        }
    }
}

#[test]
fn taking_a_secret_out_of_a_file_does_not_make_its_lines_the_agents() {
    let world = unguarded();
    world.write("config.yml", &settings(PASSWORD));
    Agent::start(&world, "A", "Change the settings").write("config.yml", &settings("${DB}"));
    assert_eq!(authors(&world, "config.yml"), "??");
}

#[test]
fn a_removed_secret_comes_back_private() {
    let world = unguarded();
    world.write("config.yml", &settings(PASSWORD));
    world.ok("chmod 600 config.yml");
    Agent::start(&world, "A", "Clear it all out").ok("rm config.yml");
    world.ok("umask 022; git vow undo -y");
    assert_eq!(world.read("config.yml"), settings(PASSWORD));
    assert_eq!(world.ok("ls -l config.yml | cut -c2-10"), "rw-------");
}

#[test]
fn a_file_that_was_too_large_to_keep_is_not_taken_for_a_new_one() {
    let world = unguarded();
    world.ok("truncate -s 65M data");
    Agent::start(&world, "A", "Shorten the data").ok("echo short > data");
    for back in ["git vow undo -y --all", "git vow restore 1"] {
        assert_holds(&world.run(back).exits(1).stdout, "no snapshot holds what they were");
        assert_eq!(world.read("data"), "short\n");
    }
}

#[test]
fn a_turn_that_changed_only_a_credential_is_still_the_last() {
    let world = unguarded();
    world.write(".env", "K=1\n");
    let agent = Agent::start(&world, "A", "Change the file");
    let ways: [&dyn Fn(); 2] =
        [&|| agent.write(".env", "K=22\n"), &|| agent.ok("echo L=3 >> .env")];
    for (round, change) in ways.iter().enumerate() {
        agent.prompt("Change the file again");
        agent.write("f", &round.to_string());
        agent.prompt("Now set the variable");
        change();
        assert_holds(&world.run("git vow undo -y").exits(1).stdout, "cannot be taken back");
        assert_eq!(world.read("f"), round.to_string());
    }
}

#[test]
fn a_moved_folder_goes_back_and_what_stays_behind_is_named() {
    for command in ["mv d e", "git mv d e"] {
        let world = unguarded();
        world.write("d/x.log", "ignored\n");
        Agent::start(&world, "A", "Rename the folder").ok(command);
        let undone = world.run("git vow undo -y --json").exits(1).json();
        assert_eq!(undone["left_out"], json!(["e/x.log"]));
        assert_eq!(world.ok("find d e -type f"), "d/g\ne/x.log");
    }
}
