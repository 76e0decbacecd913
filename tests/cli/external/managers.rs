//! The real hook managers, Git LFS and git's config hooks, installed before us and after us.

use serde_json::Value;

use crate::hooks::{AGENTS_COMMIT, COMMIT_HOOKS, SPY, install_spy, started_by};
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

    /// With the way round that any git has.
    fn works_under_the_users_installation(&self) {
        let world = self.project();
        install_spy(&world, "--user");
        self.install_in(&world, "export GIT_CONFIG_GLOBAL=/dev/null");
        assert_both_run(&world);
    }
}

/// From the offer to the way back, under each kind of hooks path that we set.
fn follow_the_offer(manager: &str, config: (&str, &str), is_newest_git: bool) {
    for site in ["--user", "--worktree"] {
        let mut world = World::with(&[config, ("answer", ""), ("job", JOB)]);
        if is_newest_git {
            use_newest_git(&mut world);
        }
        let settings = "cat ~/.gitconfig .git/config";
        let before = world.ok(settings);
        let said = world.ok(&format!("git vow install {site} -y --agent claude"));
        let check = manager_check(&world).unwrap();
        let offer = check["mend"].as_str().unwrap();
        assert_eq!(check["state"], "warning");
        assert_holds(&said, offer);
        assert_holds(offer, &format!("{manager} install"));
        assert_eq!(offer.contains("--hooks config"), is_newest_git, "{offer}");
        // Under a repository's hooks path, some would write over our scripts.
        if site == "--user" {
            assert_ne!(world.run(&format!("{manager} install")).code, 0);
        }

        world.ok(offer);
        let state = manager_check(&world).map(|check| check["state"].clone());
        assert_eq!(state, (!is_newest_git).then(|| "ok".into()));
        assert_each_runs_once(&world);
        if is_newest_git {
            world.ok(&format!("{manager} install; git vow install {site} --git --hooks path -y"));
            assert_eq!(manager_check(&world).unwrap()["state"], "ok");
            assert_each_runs_once(&world);
        }

        world.ok(&format!("git vow uninstall {site} -y; rm ~/managed"));
        assert_eq!(started_by(&world, AGENTS_COMMIT), "");
        assert_eq!(world.read("../managed"), "ran\n");
        assert_eq!(world.ok(settings), before);
        assert_eq!(world.ok("git status --short"), "");
    }
}

/// `status` has to pass.
fn manager_check(world: &World) -> Option<Value> {
    let status = world.run("git vow status --json").exits(0).json();
    status["checks"].as_array().unwrap().iter().find(|it| it["name"] == "hook manager").cloned()
}

/// Turns the scripts that are installed to the spy, without installing again.
#[track_caller]
fn assert_each_runs_once(world: &World) {
    world.write("../git-vow", SPY);
    world.ok("grep -rls ^vow_program= ~/.local .git | xargs sed -i \"s|^vow_program=.*|vow_program=$HOME/git-vow|\"");
    assert_both_run(world);
}

const JOB_FOR_PRE_COMMIT: (&str, &str) = (
    ".pre-commit-config.yaml",
    "default_install_hook_types: [commit-msg]\nrepos:\n- repo: local\n  hooks:\n  \
    - {id: job, name: job, entry: ./job, language: system, stages: [commit-msg]}\n",
);
const JOB_FOR_PREK: (&str, &str) = (
    "prek.toml",
    "default_install_hook_types = ['commit-msg']\n[[repos]]\nrepo = 'local'\n\
    hooks = [{id = 'job', name = 'job', entry = './job', language = 'system', stages = ['commit-msg']}]\n",
);

#[test]
#[ignore = "needs the hook managers, and a git older than 2.54"]
fn on_an_old_git_the_offer_lets_each_manager_install() {
    follow_the_offer("pre-commit", JOB_FOR_PRE_COMMIT, false);
    follow_the_offer("prek", JOB_FOR_PREK, false);
    follow_the_offer("lefthook", LEFTHOOK.files[0], false);
}

#[test]
#[ignore = "needs the hook managers, and git 2.54 or newer"]
fn on_a_new_git_the_offer_is_config_hooks() {
    follow_the_offer("pre-commit", JOB_FOR_PRE_COMMIT, true);
    follow_the_offer("lefthook", LEFTHOOK.files[0], true);
}

#[test]
#[ignore = "needs prek, and git 2.54 or newer"]
fn on_a_new_git_prek_needs_no_offer() {
    let mut world = World::with(&[JOB_FOR_PRE_COMMIT, ("answer", ""), ("job", JOB)]);
    use_newest_git(&mut world);
    world.ok("git vow install -y --agent claude; prek install");
    assert_eq!(manager_check(&world), None);
    for mode in ["path", "config", "path"] {
        world.ok(&format!("git vow install --user --git --hooks {mode} -y; prek install"));
        assert_each_runs_once(&world);
    }
    world.ok("git vow uninstall -y; rm ~/managed");
    assert_eq!(started_by(&world, AGENTS_COMMIT), "");
    assert_eq!(world.read("../managed"), "ran\n");
}

#[test]
#[ignore = "needs script(1), pre-commit and git 2.54 or newer"]
fn the_installer_asks_about_config_hooks_and_keeps_the_hooks_path_unless_told() {
    for (answer, code) in [("y", 0), ("", 1)] {
        let mut world = PRE_COMMIT.project();
        use_newest_git(&mut world);
        let install = "script -qec 'git vow install --user --agent claude' /dev/null";
        let said = world.feed(install, format!("n\n{answer}\ny\n")).exits(0).stdout;
        assert_holds(&said, "Use hooks in git's config");
        let _ = world.run("git vow status; pre-commit install").exits(code);
    }
}

#[test]
#[ignore = "needs lefthook and git 2.54 or newer"]
fn lefthooks_copy_of_our_line_takes_no_event_once_it_leads_nowhere() {
    let mut world = LEFTHOOK.project();
    use_newest_git(&mut world);
    world.ok("git vow install --git -y; lefthook install; git vow install --git --hooks config -y");
    assert_each_runs_once(&world);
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
