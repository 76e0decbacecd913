//! What `integrations/packaging/build` makes, installed by the real installers with no network.

use std::path::Path;

use serde_json::Value;

use super::clients::in_private_network;
use crate::support::{Agent, GIT_VOW, World, assert_holds};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A way to get the program. In each script, `$FROM` is a folder of packages.
struct Way {
    get: &'static str,
    /// Starts `git-vow`.
    run: &'static str,
    /// Deletes whatever the person may delete without meaning to uninstall.
    clear_away: &'static str,
}

const CLEAR_CACHES: &str = "rm -rf ~/.cache ~/.npm $TMPDIR/*";

/// A machine with no Rust and no git-vow.
fn world() -> World {
    let mut world = World::small();
    let has_none =
        |it: &Path| ["git-vow", "cargo", "rustc"].iter().all(|name| !it.join(name).exists());
    let others = std::env::split_paths(&world.vars["PATH"]).filter(|it| has_none(it));
    let path = [world.home.join(".local/bin")].into_iter().chain(others);
    world.set("PATH", std::env::join_paths(path).unwrap());
    world.set("FROM", Path::new(GIT_VOW).ancestors().nth(2).unwrap().join("packages"));
    world.require("cd $FROM; test -e SHA256SUMS");
    world.set("VERSION", VERSION);
    world.set("NEWER", newer_version());
    for (name, value) in
        [("UV_OFFLINE", "1"), ("PIP_NO_INDEX", "1"), ("npm_config_offline", "true")]
    {
        world.set(name, value);
    }
    world.set("npm_config_prefix", world.home.join(".local"));
    world.configure(serde_json::json!({"review": {"when": []}}));
    world
}

/// As long as ours, so that it can take its place in an executable.
fn newer_version() -> String {
    format!("9{}", &VERSION[1..])
}

/// `repack` fills the current folder with the next version's packages, and may call `bump FILE...`.
fn try_each(ways: &[Way], repack: &str) {
    let store = world();
    let bump =
        r#"bump() { LC_ALL=C sed -i "s/$(echo $VERSION | sed 's/\./\\./g')/$NEWER/g" "$@"; }"#;
    store.ok(&format!("{bump}; mkdir ~/newer; cd ~/newer; {repack}"));
    store.ok(&format!("{}\n{} demo", ways[0].get, ways[0].run));
    for way in ways {
        let mut world = world();
        let config = world.read("../.gitconfig");
        world.ok(&format!("{}\n{} install -y --agent claude", way.get, way.run));
        world.ok(way.clear_away);
        assert_hooks_work(&world, VERSION);

        world.set("FROM", store.home.join("newer"));
        world.ok(&format!("{}\n{} status", way.get, way.run));
        world.ok(way.clear_away);
        assert_hooks_work(&world, &newer_version());

        world.ok("git vow uninstall -y");
        assert_eq!(world.read("../.gitconfig"), config);
        let left = "ls -d ~/.claude ~/.local/share/git-vow/bin ~/.local/share/git-vow/hooks* \
            2>/dev/null; grep -Ils 'this shortcut' ~/.local/bin/*; true";
        assert_eq!(world.ok(&format!("set +e; {left}")), "", "{}", way.run);
    }
}

fn assert_hooks_work(world: &World, version: &str) {
    let settings: Value = serde_json::from_str(&world.read("../.claude/settings.json")).unwrap();
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let program = command.split(' ').next().unwrap();
    assert_eq!(world.ok(&format!("head -c 4 {program}")), "\u{7f}ELF", "{program} is a launcher");
    assert_eq!(world.ok(&format!("{program} --version")), format!("git-vow {version}"));

    let agent = Agent::start(world, version, "Take a note");
    assert_eq!(agent.gate("git push --force").0, "deny");
    agent.write("NOTES.md", version);
    agent.ok("git add -A; git commit -qm Note");
    assert_holds(&world.ok("git log -1 --format=%B"), "Gitvow-Session");
    assert_eq!(world.verify("All tests pass", "")["status"], "no_contradiction");
    world.ok("git promise --version; git vow-notes --version");
}

#[test]
#[ignore = "needs the packages, auditwheel, pipx, uv, unshare and ip"]
fn the_wheel() {
    if !in_private_network() {
        return;
    }
    let audit = world().ok("auditwheel show $FROM/*.whl | tr -s '\\n ' ' '");
    assert_holds(&audit, "consistent with the following platform tag: \"manylinux_2_17_");
    let ways = [
        Way { get: "", run: "uv tool run --from $FROM/*.whl git-vow", clear_away: CLEAR_CACHES },
        Way {
            get: "",
            run: "pipx run --backend uv --spec $FROM/*.whl git-vow",
            clear_away: CLEAR_CACHES,
        },
        Way {
            get: "python3 -m venv --without-pip ~/venv; pip --python ~/venv install $FROM/*.whl",
            run: ". ~/venv/bin/activate; git vow",
            clear_away: "rm -r ~/venv",
        },
        Way { get: "uv tool install $FROM/*.whl", run: "git vow", clear_away: CLEAR_CACHES },
        Way { get: "pip install --user $FROM/*.whl", run: "git vow", clear_away: CLEAR_CACHES },
    ];
    let repack = "wheel unpack $FROM/*.whl; cd git_vow-$VERSION
        bump *.data/scripts/git-vow *.dist-info/METADATA
        for part in data dist-info; do mv git_vow-$VERSION.$part git_vow-$NEWER.$part; done
        wheel pack . --dest-dir ..";
    try_each(&ways, repack);
}

#[test]
#[ignore = "needs the packages, npm, pnpm, unshare and ip"]
fn the_npm_packages() {
    if !in_private_network() {
        return;
    }
    let ways = [
        Way {
            get: "",
            run: "npx --yes $(printf -- '--package=%s ' $FROM/*.tgz) git-vow",
            clear_away: CLEAR_CACHES,
        },
        Way {
            // It lies beside Corepack, off the `PATH` of the other tests.
            get: "own=$(dirname $(realpath $(command -v corepack)))/../..",
            run: "node $own/pnpm/bin/pnpm.cjs $(printf -- '--package=%s ' $FROM/*.tgz) dlx git-vow",
            clear_away: "rm -r ~/.cache ~/.local/share/pnpm",
        },
        Way { get: "npm install --global $FROM/*.tgz", run: "git vow", clear_away: CLEAR_CACHES },
    ];
    let repack = "for file in $FROM/*.tgz; do
            tar -xf $file; bump package/package.json package/bin/git-vow
            tar -c package | gzip -1 > $(basename $file); rm -r package
        done";
    try_each(&ways, repack);

    let alone = "npm install --global $FROM/git-vow-$VERSION.tgz >&2; git vow status";
    world().run(alone).fails_with(3, "next: install git-vow-linux-");
}

#[test]
#[ignore = "needs the packages and man"]
fn the_archive() {
    let get = "mkdir -p ~/.local; tar -xf $FROM/*.tar.gz -C ~/.local --strip-components 1";
    let repack = "tar -xf $FROM/*.tar.gz; bump */bin/git-vow; tar -c * | gzip -1 > .new
        mv .new new.tar.gz";
    try_each(&[Way { get, run: "git vow", clear_away: CLEAR_CACHES }], repack);

    let world = world();
    let name = format!("git-vow-{VERSION}-{}-unknown-linux-gnu", std::env::consts::ARCH);
    assert_holds(
        &world.ok("cd $FROM; sha256sum --check SHA256SUMS"),
        &format!("{name}.tar.gz: OK"),
    );
    let top = world.ok(&format!("tar -tf $FROM/{name}.tar.gz | cut -d/ -f1,2 | sort -u"));
    assert_eq!(top, format!("{name}/\n{name}/bin\n{name}/share"));
    world.ok(get);
    assert_holds(&world.ok("git vow --help; man 5 git-vow-policy"), "GIT-VOW-POLICY");
    world.ok("cd ~/.local/share
        ls bash-completion/completions/git-vow zsh/site-functions/_git-vow fish/*/git-vow.fish
        grep -q '^gix ' doc/git-vow/LICENSE-THIRD-PARTY");
}
