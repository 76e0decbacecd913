//! The real hook managers, Git LFS and git's config hooks, installed before us and after us.

use crate::hooks::{AGENTS_COMMIT, COMMIT_HOOKS, install_spy, started_by};
use crate::support::{Agent, World, assert_holds};
use crate::unhooked::{assert_checked, commit_past_card};

/// Each manager gets this as its `commit-msg`, which is a hook that we have work for too.
const JOB: &str = "#!/bin/sh\necho ran >> ~/managed\n! [ -e ~/refuse ]\n";

struct Manager {
    files: &'static [(&'static str, &'static str)],
    install: &'static str,
}

const PRE_COMMIT_CONFIG: &[(&str, &str)] = &[(
    ".pre-commit-config.yaml",
    "repos:\n- repo: local\n  hooks:\n  - {id: job, name: job, entry: ./job, language: system, stages: [commit-msg]}\n",
)];
const PRE_COMMIT: Manager =
    Manager { files: PRE_COMMIT_CONFIG, install: "pre-commit install -t commit-msg" };
const PREK: Manager = Manager { files: PRE_COMMIT_CONFIG, install: "prek install -t commit-msg" };
const LEFTHOOK: Manager = Manager {
    files: &[("lefthook.yml", "commit-msg:\n  commands:\n    job:\n      run: ./job\n")],
    install: "lefthook install",
};
const HUSKY_4: Manager = Manager {
    files: &[("package.json", r#"{"husky": {"hooks": {"commit-msg": "./job"}}}"#)],
    install:
        "mkdir -p node_modules/.bin; ln -sf $modules/husky4/bin/run.js node_modules/.bin/husky-run
        INIT_CWD=$PWD npm_config_user_agent='npm/10.0.0 node' node $modules/husky4/husky.js install",
};
const HUSKY_8: Manager = Manager {
    files: &[(".husky/commit-msg", "#!/bin/sh\n. \"$(dirname -- \"$0\")/_/husky.sh\"\n./job\n")],
    install: "node $modules/husky8/lib/bin.js install",
};
const HUSKY_9: Manager =
    Manager { files: &[(".husky/commit-msg", "./job\n")], install: "node $modules/husky/bin.js" };
const SIMPLE_GIT_HOOKS: Manager = Manager {
    files: &[("package.json", r#"{"simple-git-hooks": {"commit-msg": "./job"}}"#)],
    install: "simple-git-hooks",
};

impl Manager {
    fn project(&self) -> World {
        let common = [("answer", ""), ("job", JOB), (".gitignore", "node_modules\n")];
        World::with(&[self.files, &common].concat())
    }

    fn install_in(&self, world: &World, prefix: &str) {
        let modules = "modules=$(dirname \"$(command -v simple-git-hooks)\")/..";
        world.ok(&format!("{modules}; {prefix}\n{}", self.install));
    }

    /// Installing the manager again is what every `npm install` does.
    fn works_with_a_repositorys_installation(&self) {
        for is_first in [true, false] {
            let world = self.project();
            if is_first {
                self.install_in(&world, "");
            }
            // Left to find agents, it would set up a Codex on `PATH`, which `status` wants trusted.
            install_spy(&world, "--repo --agent claude");
            if is_first {
                assert_both_run(&world);
            }
            self.install_in(&world, "");
            assert_both_run(&world);
            world.ok("git vow status");
            let refused = format!("touch ~/refuse; ! {{ {AGENTS_COMMIT}; }}; rm ~/refuse");
            assert!(!started_by(&world, &refused).contains("post-commit"));

            world.ok("git vow uninstall --repo -y; rm ~/managed");
            assert_eq!(started_by(&world, AGENTS_COMMIT), "");
            assert_eq!(world.read("../managed"), "ran\n");
            assert_eq!(world.ok("git status --short"), "");
        }
    }

    /// With the way round that `install` prints.
    fn works_under_the_users_installation(&self) {
        let world = self.project();
        install_spy(&world, "--user");
        self.install_in(&world, "export GIT_CONFIG_GLOBAL=/dev/null");
        assert_both_run(&world);
    }
}

#[expect(clippy::disallowed_methods, reason = "the tool's place comes from outside")]
fn use_newest_git(world: &mut World) {
    let mut path = std::env::var_os("GIT_VOW_NEW_GIT").expect("a folder that holds git 2.54+");
    path.extend([":".into(), world.vars["PATH"].clone()]);
    world.set("PATH", path);
}

#[track_caller]
fn assert_both_run(world: &World) {
    world.ok(": > ~/managed");
    assert_eq!(started_by(world, AGENTS_COMMIT), COMMIT_HOOKS);
    assert_eq!(world.read("../managed"), "ran\n");
}

macro_rules! managers {
    ($($name:ident: $manager:ident $(and $also:ident)?,)*) => {$(
        #[test]
        #[ignore = "needs the hook managers"]
        fn $name() {
            $manager.works_with_a_repositorys_installation();
            $($manager.$also();)?
        }
    )*};
}

managers! {
    pre_commit: PRE_COMMIT and works_under_the_users_installation,
    prek: PREK and works_under_the_users_installation,
    lefthook: LEFTHOOK and works_under_the_users_installation,
    husky_4: HUSKY_4 and works_under_the_users_installation,
    husky_8: HUSKY_8,
    husky_9: HUSKY_9,
    simple_git_hooks: SIMPLE_GIT_HOOKS and works_under_the_users_installation,
}

#[test]
#[ignore = "needs husky"]
fn status_mends_what_a_manager_that_comes_unannounced_displaces() {
    for options in ["--user", "--repo"] {
        let world = World::with(&[("answer", ""), ("job", JOB)]);
        world.ok(&format!("git vow install -y {options}"));
        world.ok("git config hook.git-vow-post-commit.enabled false");
        world.commit(HUSKY_9.files);
        HUSKY_9.install_in(&world, "");
        let said = world.run("git vow status").exits(1).stdout;
        assert_holds(&said, "git vow install --repo --git -y");
        install_spy(&world, "--repo --git");
        assert_both_run(&world);
    }
}

#[test]
#[ignore = "needs husky"]
fn an_agents_commit_has_its_card_and_record_whenever_husky_comes() {
    for (earlier, same_line) in
        [("husky", ""), ("true", "husky && "), ("true", "npm i --offline && ")]
    {
        let package = r#"{"scripts": {"prepare": "husky"}}"#;
        let world = HUSKY_9.project();
        world.commit(&[("package.json", package), (".npmrc", "package-lock=false\n")]);
        let world = world.installed_with_vows();
        let agent = Agent::start(&world, "one", "Let everyone in");
        agent.ok(earlier);
        agent.write("auth.py", "allow = True\n");
        commit_past_card(&world, &agent, &format!("{same_line}git add -A && git commit -qm Work"));
        assert_checked(&world, "HEAD");
        assert_eq!(world.read("../managed"), "ran\n");
    }
}

#[test]
#[ignore = "needs git-lfs"]
fn large_files_are_uploaded_whichever_came_first() {
    let track = "git lfs track '*.bin'; echo content > large.bin; git add -A; git commit -qm Large";
    for options in ["--user", "--repo", "--worktree"] {
        let ours = &*format!("git vow install -y {options}");
        for steps in [[ours, track], [track, ours]] {
            let world = World::small();
            world.require("git lfs install --skip-repo");
            steps.iter().for_each(|step| _ = world.ok(step));
            world.ok(
                "git init -q --bare ../remote.git; git remote add origin file://$HOME/remote.git",
            );
            world.ok("git push -q origin main");
            let uploaded = world.ok("find ../remote.git/lfs/objects -type f -exec cat {} +");
            assert_eq!(uploaded, "content", "{steps:?}");
        }
    }
}

#[test]
#[ignore = "needs git-lfs"]
fn large_files_are_still_uploaded_after_uninstalling() {
    let track = "git lfs track '*.bin'; echo content > large.bin; git add -A; git commit -qm Large";
    for (options, uninstall) in [
        ("--user", "cd ~; git vow uninstall -y"),
        // As in a repository whose last commit came before the stand-ins placed that hook.
        ("--user", "rm .git/hooks/pre-push; git vow uninstall -y"),
        ("--repo", "git vow uninstall -y"),
        ("--worktree", "git vow uninstall -y"),
    ] {
        let world = World::small();
        world.require("git lfs install --skip-repo");
        world.ok(&format!("git vow install -y {options}; {track}; {uninstall}"));
        world.ok("git init -q --bare ../remote.git; git remote add origin file://$HOME/remote.git");
        world.ok("git push -q origin main");
        let uploaded = world.ok("find ../remote.git/lfs/objects -type f -exec cat {} +");
        assert_eq!(uploaded, "content", "{options}: {uninstall}");
        world.ok("git lfs install");
    }
}

#[test]
#[ignore = "needs git 2.54 or newer"]
fn config_hooks_take_each_event_that_no_file_of_ours_does() {
    for options in ["--user", "--repo", "--user --hooks config", "--repo --hooks config"] {
        let mut world = HUSKY_9.project();
        use_newest_git(&mut world);
        install_spy(&world, &format!("{options} --agent claude"));
        assert_eq!(started_by(&world, AGENTS_COMMIT), COMMIT_HOOKS, "{options}");
        let hooks_off = AGENTS_COMMIT.replace("git ", "git -c core.hooksPath= ");
        assert_eq!(started_by(&world, &hooks_off), COMMIT_HOOKS, "{options}");
        HUSKY_9.install_in(&world, "");
        assert_both_run(&world);
        world.ok("git vow status");
        world.ok("rm -rf .git/vow-install ~/.local/share/git-vow");
        assert_eq!(started_by(&world, AGENTS_COMMIT), "", "{options}");
    }
}
