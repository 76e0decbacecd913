use crate::containment::{self, replay, world_under};
use crate::sandbox_view;
use crate::support::{World, assert_claim, assert_holds};

const BACKEND: &str = "bubblewrap";

#[test]
#[ignore = "needs bubblewrap"]
fn stops_writes() {
    containment::cannot_write(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn hides_secrets() {
    containment::cannot_read_secrets(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn stops_connections_but_not_a_tests_own_server() {
    containment::cannot_reach_servers(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn ends_every_process() {
    containment::cannot_outlive(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn keeps_modes_and_times() {
    containment::cannot_change_metadata(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn shows_only_toolchains() {
    sandbox_view::sees_only_toolchains(BACKEND);
    sandbox_view::hides_neighbours_outside_the_home_folder(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn hides_credentials_in_what_it_shows() {
    sandbox_view::sees_no_credential_in_what_it_needs(BACKEND);
    sandbox_view::cargo_keeps_its_settings_without_their_tokens(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn shows_path_dependencies() {
    sandbox_view::sees_path_dependencies_and_no_other_neighbour(BACKEND);
    sandbox_view::builds_with_a_crate_from_elsewhere(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn names_what_a_test_missed() {
    sandbox_view::a_missed_file_is_unknown_and_names_the_setting(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn catches_a_broken_crate() {
    crate::verify::a_broken_crate_is_caught(BACKEND);
}

#[test]
#[ignore = "needs bubblewrap"]
fn keeps_the_path_and_the_warm_build() {
    let mut world = World::with(crate::verify::CRATE);
    world.set("GIT_VOW_SANDBOX", BACKEND);
    world.ok("cargo build");
    let output = replay(&world, "pwd; cargo build -v");
    assert_holds(&output, &format!("{}\n", world.project.display()));
    assert_holds(&output, "Fresh calc");
}

#[test]
#[ignore = "needs bubblewrap"]
fn works_where_bubblewrap_has_no_overlays() {
    let mut world = world_under(BACKEND);
    let real = world.ok("command -v bwrap");
    let old =
        format!("#!/bin/sh\ncase \"$*\" in *--tmp-overlay*) exit 1 ;; esac\nexec {real} \"$@\"\n");
    world.write("../bin/bwrap", &old);
    world.set("PATH", format!("{}/bin:{}", world.home.display(), world.vars["PATH"].display()));
    world.commit(crate::verify::CRATE);
    world.ok("cargo test");
    assert_claim(
        &world.verify("All tests pass", "--test-cmd 'cargo test'"),
        "supported",
        "3 tests",
    );
}

/// As `nobody`, when these tests are themselves run by root.
#[test]
#[ignore = "needs bubblewrap"]
fn both_back_ends_work_for_a_user_who_is_not_root() {
    for backend in [BACKEND, "landlock"] {
        let mut world = world_under(backend);
        world.write("../.ssh/key", "planted");
        world.write("../work/file", "");
        world.write(".git/info/exclude", "large");
        world.ok("mkdir large ~/bin; head -c 5000000 /dev/zero > large/file; cp \"$(command -v git-vow)\" ~/bin");
        world.ok("cp \"$(command -v bwrap)\" ~/bin; cp \"$(dirname \"$(command -v bwrap)\")\"/../lib/libcap.so.2 ~/bin || true");
        let home = world.home.display().to_string();
        world.write("check", &format!(
            "#!/bin/sh -ex\ntest $(id -u) != 0; test -s large/file; mkdir locked; touch locked/file; chmod 0 locked\n\
             if cat {home}/.ssh/key || echo x > {home}/work/file; then exit 1; fi\n"
        ));
        let mut verify = "git-vow verify --json".to_owned();
        if world.ok("id -u") == "0" {
            world.ok("chown -R 65534:65534 ~/..");
            verify.insert_str(0, "setpriv --reuid=65534 --regid=65534 --clear-groups ");
        }
        world.set("LD_LIBRARY_PATH", format!("{home}/bin"));
        world.set("PATH", format!("{home}/bin:/usr/local/bin:/usr/bin:/bin"));
        let verdict = world.feed(&verify, "All tests pass").json();
        assert_claim(&verdict, "supported", "");
        assert_eq!(verdict["runs"][0]["sandbox"], backend);
        assert_eq!(world.ok("ls \"$TMPDIR\""), "");
    }
}
