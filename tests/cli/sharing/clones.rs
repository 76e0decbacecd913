//! Three clones commit, rewrite, push and fetch at random.
//!
//! The model needs no account of rewrites: session `N` writes only the file `agent-N`, so a commit
//! should have the records of just those sessions whose files it adds.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use super::PUBLISHED;
use crate::rewrites::table;
use crate::support::{Agent, World};

const CLONES: [&str; 3] = ["one", "two", "three"];
const STEPS: usize = 45;

/// Each with how many unpushed commits it needs. `$N` is new each time.
const REWRITES: &[(usize, &str)] = &[
    (1, "git commit -q --amend -m Reworded$N"),
    (1, "echo $N > person-$N; git add -A; git commit -q --amend"),
    (1, "git rebase -q @~ --exec 'git commit -q --amend -m Executed$N'"),
    (1, "git branch aside-$N; git reset -q --hard @~"),
    (
        1,
        "git format-patch -1 --stdout > ../mail; git reset -q --hard @~; git am -q --ignore-date ../mail",
    ),
    (2, "git reset -q --soft @~2; git commit -qm Joined$N"),
    (2, "GIT_SEQUENCE_EDITOR='sed -i.bak 2s/pick/fixup/' git rebase -qi @~2"),
    (2, "GIT_SEQUENCE_EDITOR='sed -i.bak 2s/pick/squash/' git rebase -qi @~2"),
    (2, "GIT_SEQUENCE_EDITOR='sed -i.bak 1d' git rebase -qi @~2"),
    (2, "old=$(git rev-parse @); git reset -q --hard @~2; git cherry-pick $old $old~"),
    (
        2,
        "old=$(git rev-parse @); git reset -q --hard @~2; git merge -q --squash $old; git commit -qm Squashed$N",
    ),
];

const EXCHANGES: &[&str] = &[
    "git pull -q --rebase; git push -q",
    "git pull -q --rebase; git push -q",
    "git pull -q --rebase; git push -q --dry-run",
    "git push -q || true",
    "git pull -q --rebase",
    "git vow-notes fetch",
    "git vow-notes push",
    "git vow-notes repair",
    "git vow-notes prune",
];

type Sessions = BTreeSet<String>;

struct Model {
    world: World,
    random: Rng,
    /// What was done, to show on failure.
    story: String,
}

impl Model {
    fn new(world: World, seed: u64) -> Self {
        world.ok(&format!(
            "git init -q; git commit -q --allow-empty -m Base; git clone -q --bare . ../remote.git
            for clone in {}; do git clone -q ../remote.git ../$clone; git -C ../$clone vow-notes fetch; done",
            CLONES.join(" ")
        ));
        Self { world, random: Rng::with_seed(seed), story: format!("seed {seed}\n") }
    }

    fn step(&mut self, number: usize) {
        let clone = self.random.choice(CLONES).unwrap();
        self.world.project.set_file_name(clone);
        self.world.set("N", number.to_string());
        let unpushed = self.world.ok("git rev-list @{upstream}..").lines().count();
        let rewrites: Vec<_> =
            REWRITES.iter().filter(|it| it.0 <= unpushed).map(|it| it.1).collect();
        let script = match self.random.u8(..10) {
            0..2 => self.random.choice(EXCHANGES).copied(),
            2 => Some("echo $N > person-$N; git add -A; git commit -qm Person$N"),
            3..7 => self.random.choice(rewrites),
            _ => None,
        };
        self.story += &format!("{number} in {clone}: {}\n", script.unwrap_or("an agent commits"));
        match script {
            Some(script) => drop(self.world.ok(script)),
            None => {
                Agent::start(&self.world, &number.to_string(), "Write one file down").ok(&format!(
                    "echo {number} > agent-{number}; git add -A; git commit -qm Agent{number}"
                ))
            }
        }
        self.check("@{upstream}..");
    }

    fn check(&self, range: &str) {
        let shown = self.world.ok(&format!(
            "for commit in $(git rev-list {range}); do
                echo commit $commit; git diff-tree --no-commit-id --name-only $commit; git vow-notes show $commit
            done"
        ));
        for commit in shown.split("commit ").skip(1) {
            assert_eq!(recorded(commit), written(commit), "{commit}\n{}", self.story);
        }
    }

    /// Everything that was pushed has been published, and nothing else.
    fn check_remote(&self) {
        let files = self.world.ok("git -C ../remote.git ls-tree --name-only main");
        assert_eq!(recorded(&self.world.ok(PUBLISHED)), written(&files), "{}", self.story);
    }
}

fn written(listing: &str) -> Sessions {
    listing.lines().filter_map(|line| line.strip_prefix("agent-")).map(String::from).collect()
}

fn recorded(listing: &str) -> Sessions {
    let records = listing.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    records.filter_map(|it| it["session"].as_str().map(String::from)).collect()
}

pub fn play(world: World, seed: u64) {
    let mut model = Model::new(world, seed);
    (0..STEPS).for_each(|number| model.step(number));
    model.check_remote();
    for script in ["git pull -q --rebase; git push -q", "git pull -q; git fsck --no-dangling"] {
        for clone in CLONES {
            model.world.project.set_file_name(clone);
            model.world.ok(script);
        }
    }
    for clone in CLONES {
        model.world.project.set_file_name(clone);
        model.check("--branches");
    }
    model.check_remote();
}

/// `SEED` picks another game.
#[test]
#[expect(clippy::disallowed_methods, reason = "the seed comes from whoever runs the test")]
fn every_commit_has_the_records_of_its_content_and_the_remote_has_no_others() {
    play(table::world_with(None), std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
}

#[test]
fn the_same_holds_with_sha256() {
    let mut world = table::world_with(None);
    world.set("GIT_DEFAULT_HASH", "sha256");
    play(world, 2);
}
