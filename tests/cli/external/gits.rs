//! The rewrite and sharing tables, on each version of git that is at hand.

use std::path::{Path, PathBuf};

use crate::support::World;
use crate::{rewrites, sharing};

fn check(git: &Path) {
    // The one on the path has been through all this in the main group.
    let world = World::new();
    if world.ok(&format!("'{}' --version", git.display())) != world.ok("git --version") {
        rewrites::rows::check(Some(git));
        rewrites::racing_amends(Some(git));
        sharing::rows::check(Some(git));
        sharing::racing_clones(Some(git));
    }
}

#[expect(clippy::disallowed_methods, reason = "its place comes from outside")]
fn newest() -> PathBuf {
    let folder = std::env::var_os("GIT_VOW_NEW_GIT");
    Path::new(&folder.expect("GIT_VOW_NEW_GIT names no folder; .ci/run shows how")).join("git")
}

#[test]
#[ignore = "needs the system's git"]
fn the_installed_gits() {
    check(Path::new("/usr/bin/git"));
    Some(Path::new("/usr/local/bin/git")).into_iter().filter(|it| it.exists()).for_each(check);
}

#[test]
#[ignore = "needs the newest git, named by GIT_VOW_NEW_GIT"]
fn the_newest_git() {
    check(&newest());
}

#[test]
#[ignore = "needs the newest git, named by GIT_VOW_NEW_GIT"]
fn three_clones_with_reftable() {
    let mut world = rewrites::table::world_with(Some(&newest()));
    world.set("GIT_DEFAULT_REF_FORMAT", "reftable");
    sharing::clones::play(world, 3);
}
