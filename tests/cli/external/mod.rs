//! The external group: `cargo test --test cli external -- --ignored`. A missing tool is a failure.

mod bubblewrap;
mod budget;
mod build_folders;
mod chromium;
mod claude_code;
mod clients;
mod config_reads;
mod ecosystems;
mod faults;
mod findings;
mod forges;
mod gits;
mod go;
mod javascript;
mod jj;
mod journey;
mod kills;
mod learnt;
mod managers;
mod manual;
mod maven;
mod model;
mod mounts;
mod nextest;
mod packages;
mod probes;
mod profiles;
mod projects;
mod pull_request_ci;
mod python;
mod read_only;
mod red_tests;
mod rspec;
mod runners;
mod services;
mod setup;
mod signatures;
mod unwritable;

use crate::support::{World, assert_holds};

#[test]
#[ignore = "needs git 2.45 or newer"]
fn reftable() {
    crate::shapes::whole_path("git clone -q --ref-format=reftable ../origin .");
}

#[test]
#[ignore = "needs git-lfs"]
fn lfs_files_are_replayed_as_checked_out_and_still_pushed() {
    let world = World::small().installed();
    world.require("git lfs install --skip-repo");
    world.write(".gitattributes", "*.bin filter=lfs -text\n");
    world.commit(&[("large.bin", "content")]);
    assert_holds(&world.ok("git show HEAD:large.bin"), "oid sha256");
    assert_eq!(
        world.verify("All tests pass", "--test-cmd 'grep content large.bin'")["status"],
        "no_contradiction"
    );
    world.ok("git init -q --bare ../remote.git; git remote add origin file://$HOME/remote.git; git push -q origin main");
    assert_eq!(world.ok("find ../remote.git/lfs/objects -type f -exec cat {} +"), "content");
}

#[test]
#[ignore = "needs shellcheck"]
fn the_installed_hooks_pass_shellcheck() {
    World::new().installed().ok("shellcheck --exclude=SC2034 \"$(git config core.hooksPath)\"/*");
}
