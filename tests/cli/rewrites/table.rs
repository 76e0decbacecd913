//! Runs each row of a table on its own copy of one prepared folder.

use std::path::Path;
use std::sync::Mutex;

use crate::support::{Agent, World};

/// A name, a script, and what the table's probe should print after it.
pub type Row = (&'static str, &'static str, &'static str);

const WORKERS: usize = 4;

/// A world with git-vow installed, in which `git` is this one, or else the usual.
pub fn world_with(git: Option<&Path>) -> World {
    let mut world = World::new();
    if let Some(git) = git {
        let mut path = world.root.join("bin").into_os_string();
        std::fs::create_dir(&path).unwrap();
        std::os::unix::fs::symlink(git, world.root.join("bin/git")).unwrap();
        path.extend([":".into(), world.vars["PATH"].clone()]);
        world.set("PATH", path);
    }
    world.set("GIT_EDITOR", "true");
    world.project = world.home.join("template/project");
    std::fs::create_dir_all(&world.project).unwrap();
    world.installed()
}

/// Makes a commit of what each script changes, as steps 1, 2, … of one session.
pub fn agent_commits(world: &World, commits: &[(&str, &str)]) {
    let agent = Agent::start(world, "s", "Write some files down");
    for (subject, script) in commits {
        agent.ok(&format!("{script}; git add -A; git commit -qm {subject}"));
    }
}

/// Each row starts in `project`, in a copy of the folder above it. `helpers` are shell functions.
#[track_caller]
pub fn check(world: &World, helpers: &str, rows: &[Row], probe: impl Fn(&str) -> String + Sync) {
    let (pending, failures) = (Mutex::new(rows.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap().next();
    let work = || {
        while let Some((number, (name, script, expected))) = next() {
            let enter = format!("cd ~/row{number}/project");
            let ran = world.run(&format!("cp -a .. ~/row{number}; {enter}\n{helpers}\n{script}"));
            let found = if ran.code == 0 { probe(&enter) } else { format!("exit {}", ran.code) };
            if found != *expected || ran.stderr.contains("git-vow: could not") {
                let failure = format!("{name}: {found:?}, not {expected:?}\n{}", ran.stderr);
                failures.lock().unwrap().push(failure);
            }
        }
    };
    std::thread::scope(|scope| (0..WORKERS).for_each(|_| drop(scope.spawn(work))));
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{}\n{}", world.ok("git --version"), failures.join("\n"));
}

/// The step of each session record in some JSON lines, in order, repeats and all.
pub fn steps(lines: &str) -> Vec<String> {
    let records =
        lines.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let sessions = records.filter(|it| it["kind"] == "session" && it["step"] != 0);
    let mut steps: Vec<_> = sessions.map(|it| it["step"].to_string()).collect();
    steps.sort();
    steps
}
