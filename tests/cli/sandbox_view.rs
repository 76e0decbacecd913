//! What a replay sees of the home folder and of the checkout's neighbours.

use std::path::Path;

use serde_json::json;

use crate::containment::{replay, world_under};
use crate::support::{World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";

/// Of these files, each of which holds its own name, those that a replay can read.
fn readable(world: &World, files: &[&str]) -> Vec<String> {
    let paths = files.iter().map(|file| format!("'{}'", world.home.join(file).display()));
    let output = replay(world, &format!("cat {} 2>/dev/null", Vec::from_iter(paths).join(" ")));
    output.lines().skip(1).map(str::to_owned).collect()
}

fn plant(world: &World, files: &[&str]) {
    for file in files {
        world.write(world.home.join(file), &format!("{file}\n"));
    }
}

fn add_to_path(world: &mut World, folders: &[&str]) {
    let added = folders.iter().map(|folder| world.home.join(folder));
    let path = std::env::split_paths(&world.vars["PATH"]).chain(added);
    let path = std::env::join_paths(path).unwrap();
    world.set("PATH", path);
}

pub fn sees_only_toolchains(backend: &str) {
    let mut world = world_under(backend);
    let shown = [
        ".pyenv/versions/3/lib/os.py",
        ".nvm/versions/node/v20/lib/a.js",
        ".local/share/uv/python/3/lib/os.py",
        ".cache/go-build/a",
        "go/pkg/mod/a",
        "tools/zig/lib/std",
        "work/bin/tool",
        "work/billing/deploy",
        "conda/ssl/roots",
    ];
    let hidden = [
        "Documents/diary",
        "work/.env",
        "work/billing/.env",
        "work/billing/code",
        "go/src/other/code",
        ".cache/chat/history",
        "../beside-home",
        "work/bin/claude/history",
        "tools/zig/lib/.gemini/history",
        ".cache/pip/codex/history",
        "project/.copilot-home/history",
    ];
    let all = [&shown[..], &hidden].concat();
    plant(&world, &all);
    world.ok(
        "cd; mkdir -p conda/bin conda/conda-meta work/lib work/billing/.git; touch tools/zig/zig
        ln -s ../billing/deploy ~/tools/zig/zig work/bin",
    );
    add_to_path(&mut world, &["work/bin", "conda/bin"]);
    for (name, folder) in [
        ("CLAUDE_CONFIG_DIR", "work/bin/claude"),
        ("GEMINI_CLI_HOME", "tools/zig/lib"),
        ("CODEX_HOME", ".cache/pip/codex"),
        ("COPILOT_HOME", "project/.copilot-home"),
    ] {
        world.set(name, world.home.join(folder));
    }
    assert_eq!(readable(&world, &all), shown);
    let names =
        replay(&world, &format!("ls {0} {0}/Documents .. 2>/dev/null", world.home.display()));
    assert!(!names.contains("diary") && !names.contains("Documents"), "{names}");

    world.configure(json!({"verify": {"sandbox": {"read": ["~/work"]}}}));
    assert_eq!(readable(&world, &["work/.env", "work/bin/claude/history"]), ["work/.env"]);
}

pub fn sees_path_dependencies_and_no_other_neighbour(backend: &str) {
    let world = world_under(backend);
    let shown =
        ["go-library/a.go", "linked/a.js", "filed/a.js", "editable/src/a.py", "deeper/a.js"];
    let hidden = ["filed/.env", "filed/.git/config", "Documents/diary", "site/code"];
    let all = [&shown[..], &hidden].concat();
    plant(&world, &all);
    world.ok("mkdir -p node_modules/@us .venv/lib/python3/site-packages; touch .venv/pyvenv.cfg
        ln -s ~/linked node_modules/@us; echo ~/editable/src > .venv/lib/python3/site-packages/a.pth
        cd; touch go-library/go.mod linked/package.json deeper/package.json site/package.json");
    world.write("../filed/package.json", r#"{"dependencies": {"a": "link:../deeper"}}"#);
    let package = json!({
        "dependencies": {"a": "file:../filed", "b": "file:../Documents", "c": "file:../"},
        "scripts": {"deploy": "cd ../site && make"},
    });
    world.write("package.json", &package.to_string());
    world.write("tool/go.mod", "replace example.com/a => ../../go-library\n");
    assert_eq!(readable(&world, &all), shown);
    assert_holds(&replay(&world, "cat ../filed/a.js"), "\nfiled/a.js");
}

pub fn sees_no_credential_in_what_it_needs(backend: &str) {
    let world = world_under(backend);
    let shown = ["lib/a.js", "lib/src/log/a.js", ".npm/_cacache/a", ".cache/pypoetry/artifacts/a"];
    let hidden = [
        "lib/deploy.pem",
        "lib/config/master.key",
        "lib/infra/envs/prod/eu/terraform.tfstate",
        "lib/.claude/settings.local.json",
        "lib/CLAUDE.local.md",
        "lib/src/AGENTS.override.md",
        "lib/.aider.chat.history.md",
        "lib/.specstory/history/a.md",
        ".cache/pypoetry/auth.toml",
        ".nvm/.npmrc",
        ".npm/_logs/a.log",
        ".conda/.condarc",
    ];
    let all = [&shown[..], &hidden].concat();
    plant(&world, &all);
    world.write("../lib/package.json", "{}");
    world.write("package.json", r#"{"dependencies": {"a": "file:../lib"}}"#);
    assert_eq!(readable(&world, &all), shown);

    world.write("../lib/roots.pem", "-----BEGIN CERTIFICATE-----\n");
    let key = format!("-----BEGIN OPENSSH PRIVATE KEY-----\n{}", "planted\n".repeat(20));
    world.write("../lib/deploy", &key);
    world.write("../.config/go/env", "GOPROXY=https://me:planted42@example.com\nGOFLAGS=-v\n");
    let shell = "cat ../lib/roots.pem ~/.config/go/env; cat ../lib/deploy ~/.config/go/env | grep -c planted";
    let output = replay(&world, &format!("({shell}) 2>/dev/null"));
    for expected in ["CERTIFICATE", "GOFLAGS=-v", "\n0"] {
        assert_holds(&output, expected);
    }
}

pub fn cargo_keeps_its_settings_without_their_tokens(backend: &str) {
    let mut world = world_under(backend);
    let settings = "[env]\nSUM = '5'\n[registries.ours]\ntoken = 'planted42'\n";
    world.write("../.cargo/config.toml", settings);
    world.set("CARGO_HOME", world.home.join(".cargo"));
    world.commit(&[
        ("Cargo.toml", "[package]\nname = 'app'\nedition = '2021'\n"),
        ("src/lib.rs", "#[test] fn adds() { assert_eq!(env!(\"SUM\"), \"5\"); }"),
    ]);
    let real = world.home.join(".cargo/config.toml");
    let files = format!("{} ~/.cargo/config.toml ../.cargo/config.toml", real.display());
    let options = format!("--test-cmd '! grep -qs planted {files} && cargo test'");
    assert_claim(&world.verify(CLAIM, &options), "supported", "1 test passed");
}

/// From a linked worktree, on a member of another workspace.
pub fn builds_with_a_crate_from_elsewhere(backend: &str) {
    let mut world = world_under(backend);
    let manifest = "[package]\nname = 'app'\nedition = '2021'\n\
        [dependencies]\nsums = { path = '../../libraries/crates/sums' }\n";
    world.commit(&[
        ("Cargo.toml", manifest),
        ("src/lib.rs", "#[test] fn adds() { assert_eq!(sums::SUM, 5); }"),
    ]);
    let workspace = "[workspace]\nmembers = ['crates/*']\n[workspace.package]\nedition = '2021'\n";
    world.write("../libraries/Cargo.toml", workspace);
    let member = "[package]\nname = 'sums'\nedition.workspace = true\n";
    world.write("../libraries/crates/sums/Cargo.toml", member);
    world.write("../libraries/crates/sums/src/lib.rs", "pub const SUM: u8 = 5;");
    world.ok("git worktree add -q ../trees/topic");
    world.project = world.home.join("trees/topic");
    let options = "--test-cmd 'git log -1 && cargo test'";
    assert_claim(&world.verify(CLAIM, options), "supported", "1 test passed");

    // The pass is not reused once the dependency has changed.
    world.write("../../libraries/crates/sums/src/lib.rs", "pub const SUM: u8 = 50;");
    assert_claim(&world.verify(CLAIM, options), "contradicted", "adds fails");
}

pub fn a_missed_file_is_unknown_and_names_the_setting(backend: &str) {
    let world = world_under(backend);
    plant(&world, &["data/prices"]);
    world.write("../data/tool", "#!/bin/sh\n");
    world.ok("ln -s ~/data linked");
    for script in [
        "cat ../data/prices",
        "cat ~/data/prices",
        "cat linked/prices",
        "test -s \"$HOME/data/prices\" && grep -q . ~/data/prices 2>/dev/null",
        "~/data/tool",
    ] {
        world.commit(&[("check", &format!("#!/bin/sh\n{script}\n"))]);
        world.configure(json!({}));
        assert_claim(&world.verify(CLAIM, "--base HEAD"), "unknown", "verify.sandbox.read");
        world.configure(json!({"verify": {"sandbox": {"read": ["~/data"]}}}));
        assert_claim(&world.verify(CLAIM, "--base HEAD"), "supported", "");
    }

    world.configure(json!({}));
    world.commit(&[("check", crate::support::CHECK)]);
    for (script, expected) in
        [("cat ~/data/prices", "unknown"), ("cat ~/data/none", "contradicted")]
    {
        world.write("check", &format!("#!/bin/sh\n{script}\n"));
        assert_claim(&world.verify(CLAIM, "--base HEAD"), expected, "");
    }
}

/// The test's own temporary folder stands in for `/srv`.
pub fn hides_neighbours_outside_the_home_folder(backend: &str) {
    let mut world = world_under(backend);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let srv: &Path = folder.path();
    world.write(srv.join("billing/.env"), "planted\n");
    world.ok(&format!("git clone -q --shared . '{}/app'", srv.display()));
    world.project = srv.join("app");
    let output = replay(
        &world,
        &format!("cat '{}'/billing/.env; ls -d ~ && git log --format=%s", srv.display()),
    );
    assert!(!output.contains("planted") && output.contains("\nChange"), "{output}");
}

#[test]
fn a_checkout_that_is_the_home_folder_lends_only_its_toolchains() {
    let mut world = World::new();
    world.set("GIT_VOW_SANDBOX", "landlock");
    world.project = world.home.clone();
    plant(&world, &["Documents/diary", ".pyenv/version"]);
    world.ok("git init -q; echo '*' > .gitignore; git add -f .gitignore; git commit -qm Start");
    let options = "--test-cmd 'test -s .pyenv/version && ! test -e Documents/diary'";
    assert_claim(&world.verify(CLAIM, options), "supported", "");
}

#[test]
fn what_an_earlier_run_left_in_tmp_excuses_no_regression() {
    let world = World::small();
    let left = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    world.write("check", &format!("#!/bin/sh\ncat {}\n", left.path().display()));
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "fails");
}

#[test]
fn landlock_shows_only_toolchains() {
    sees_only_toolchains("landlock");
}

#[test]
fn landlock_shows_path_dependencies() {
    sees_path_dependencies_and_no_other_neighbour("landlock");
    builds_with_a_crate_from_elsewhere("landlock");
}

#[test]
fn landlock_names_what_a_test_missed() {
    a_missed_file_is_unknown_and_names_the_setting("landlock");
}

#[test]
fn landlock_hides_neighbours_anywhere() {
    hides_neighbours_outside_the_home_folder("landlock");
}

#[test]
fn landlock_hides_credentials_in_what_it_shows() {
    sees_no_credential_in_what_it_needs("landlock");
    cargo_keeps_its_settings_without_their_tokens("landlock");
}
