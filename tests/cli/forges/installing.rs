//! How the Action gets the program and its sandbox.

use super::runner::Job;
use crate::pull_request_ci::project;
use crate::support::{World, assert_holds};

fn job(world: &World) -> Job<'_> {
    let mut job = Job::of_push(world);
    job.with("command", "install");
    job
}

#[test]
fn an_archive_is_unpacked_only_if_its_checksum_is_right() {
    let world = project(&[]);
    let mut job = job(&world);
    let (archive, sum) = (job.inputs["archive"].clone(), job.inputs["sha256"].clone());
    let zeros = "0".repeat(64);
    for (archive, sum, words) in [
        (&*archive, &*zeros, "the archive's checksum is"),
        (&archive, "", "needs the input 'sha256'"),
        (&archive, "../../etc", "needs the input 'sha256'"),
        ("", &sum, "'archive' is empty"),
        ("--help", &sum, "could not get the archive"),
    ] {
        let refused = job.with("archive", archive).with("sha256", sum).run(3);
        assert_holds(refused.only_command(), words);
        assert_eq!(refused.path, "");
    }
    assert_eq!(world.ok(&format!("find {} -name git-vow", job.folder.display())), "");

    let installed = job.with("archive", &archive).with("sha256", &sum.to_uppercase()).run(0);
    assert_holds(&world.ok(&format!("{}/git-promise --version", installed.path)), "0.");
    world.ok(&format!("rm {archive}"));
    assert_eq!(job.run(0).path, installed.path);
}

/// A small crate stands in for the checkout, whose own release build takes minutes.
#[test]
fn with_no_archive_its_own_checkout_is_built_whatever_rust_the_project_pins() {
    let world = project(&[(".cargo/config.toml", "[build]\nrustc = \"absent\"\n")]);
    world.write("../own/Cargo.toml", "[package]\nname = \"git-vow\"\nversion = \"0.0.0\"\n");
    world.write("../own/src/main.rs", "fn main() { println!(\"built here\"); }");
    world.ok(&format!(
        "cd ~/own; cargo generate-lockfile -q --offline; mkdir integrations
        cp -r {}/integrations/github integrations",
        super::ROOT
    ));
    let mut job = job(&world);
    job.inputs.retain(|name, _| name == "command");
    job.set("GITHUB_ACTION_PATH", &world.ok("echo ~/own/integrations/github"));
    assert_eq!(world.ok(&format!("{}/git-vow", job.run(0).path)), "built here");
}

#[test]
fn a_kernel_setting_is_changed_only_on_a_hosted_runner_whose_sandbox_needs_it() {
    let world = project(&[]);
    world.write(
        "../fake/sudo",
        &format!("#!/bin/sh\necho \"$*\" >>{}/asked\n", world.home.display()),
    );
    let mut job = job(&world);
    job.set("PATH", &format!("{}/fake:{}", world.home.display(), job.vars["PATH"]));
    for (runner, bwrap, asked) in [
        ("self-hosted", 1, ""),
        ("github-hosted", 0, ""),
        ("github-hosted", 1, "-n sysctl -w kernel.apparmor_restrict_unprivileged_userns=0\n"),
    ] {
        world.write("../fake/bwrap", &format!("#!/bin/sh\nexit {bwrap}\n"));
        world.write("../asked", "");
        job.set("RUNNER_ENVIRONMENT", runner).run(0);
        assert_eq!(world.read("../asked"), asked);
    }
}
