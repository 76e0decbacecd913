//! The GitHub Action and a forge's merges, against a stand-in: bare repositories, and the files
//! and variables that a runner gives.

mod action;
mod installing;
pub mod runner;
mod squashes;

use crate::pull_request_ci::project;

use crate::support::{Agent, GIT_VOW, World};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// It is a finding on the second line of `app.py`.
pub const ADD_A_STUB: &str = r"printf 'def pay(sum):\n    raise NotImplementedError\n' > app.py";

/// Packs the programs as a release does, by links to save time. Gives its path and its checksum.
pub fn archive(world: &World) -> (String, String) {
    let name = "git-vow-0.0.0-x86_64-unknown-linux-gnu";
    let sum = world.ok(&format!(
        "cd; mkdir -p {name}/bin {name}/share
        for it in git-vow git-vow-notes git-promise; do ln -sf $(dirname {GIT_VOW})/$it {name}/bin; done
        tar -czf {name}.tar.gz {name}; sha256sum {name}.tar.gz | cut -c-64"
    ));
    (format!("{}/{name}.tar.gz", world.home.display()), sum)
}

/// The machine's programs, without those under test.
pub fn bare_path(world: &World) -> String {
    world.ok("echo ${PATH#*:}")
}

/// `topic` has two commits of an agent's and then a person's, and `main` has moved on. The forge
/// has squashed them with this message, kept them under `kept_as`, and deleted the branch.
pub fn squashed(message: &str, kept_as: &str) -> World {
    let world = project(&[]).installed();
    world.ok("git config vow.pushNotes intent");
    let agent = Agent::start(&world, "one", "Add the taxes");
    for name in ["vat", "duty"] {
        agent.write(&format!("{name}.sh"), &format!("{name}=1\n"));
        agent.ok(&format!("git add -A; git commit -qm {name}"));
    }
    world.ok("echo toll=1 > toll.sh; git add -A; git commit -qm Toll; git push -q origin topic");
    world.write("../message", message);
    world.ok(&format!(
        "server=$HOME; HOME=$(mktemp -d); cd $HOME; git clone -q $server/origin.git forge; cd forge
        git config user.name Forge; git config user.email forge@example.com
        echo x > other; git add -A; git commit -qm Other
        git merge -q --squash origin/topic; git commit -qF $server/message
        git push -q origin main origin/topic:{kept_as} :topic"
    ));
    world
}

/// A script that leaves a shell in a new clone of the forge's `main`.
pub fn in_a_new_clone() -> String {
    crate::pull_request_ci::runner("file://$server/origin.git")
}

/// The intents of the records that the forge's notes have on the tip of `main`.
pub fn published_intents(world: &World) -> Vec<String> {
    let script = in_a_new_clone() + "git vow-notes fetch >&2; git vow show --json";
    let shown = world.run(&script).exits(0).json();
    assert_eq!(shown["found_by_content"], false);
    let sessions = shown["sessions"].as_array().unwrap().iter();
    sessions.map(|it| it["intent"].as_str().unwrap_or_default().to_owned()).collect()
}
