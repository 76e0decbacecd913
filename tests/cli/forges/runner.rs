//! Plays the part of GitHub's runner: checks out, runs the step in `action.yml`, and reads its log.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{ROOT, archive, bare_path};
use crate::support::{Ran, World};

pub struct Job<'a> {
    world: &'a World,
    pub folder: PathBuf,
    pub vars: BTreeMap<String, String>,
    pub inputs: BTreeMap<String, String>,
}

pub struct Step {
    pub ran: Ran,
    /// The workflow commands that a runner would have obeyed, but for those that stop it doing so.
    pub commands: Vec<String>,
    pub summary: String,
    pub outputs: BTreeMap<String, String>,
    /// The folders that later steps have on `PATH`.
    pub path: String,
}

impl<'a> Job<'a> {
    /// For pull request 7, whose commits are those checked out here. `from` names its repository.
    pub fn of_pull_request(world: &'a World, from: &str, branch: &str, title: &str) -> Self {
        world.ok("head=$PWD; cd $(mktemp -d); git clone -q ~/origin.git .; git fetch -q $head HEAD
            git merge -q --no-ff --no-edit FETCH_HEAD
            git push -qf origin FETCH_HEAD:refs/pull/7/head HEAD:refs/pull/7/merge");
        let repo = |name| json!({"clone_url": format!("file://{}/{name}", world.home.display())});
        let event = json!({"pull_request": {
            "number": 7, "title": title, "body": title,
            "base": {"ref": "main", "repo": repo("origin.git")},
            "head": {"ref": branch, "sha": world.ok("git rev-parse HEAD"), "repo": repo(from)},
        }});
        let mut job = Self::new(world, "pull_request", &event, "refs/pull/7/merge");
        job.set("GITHUB_BASE_REF", "main").set("GITHUB_HEAD_REF", branch);
        job
    }

    pub fn of_push(world: &'a World) -> Self {
        let event = json!({"ref": "refs/heads/main", "repository": {"default_branch": "main"}});
        Self::new(world, "push", &event, "refs/heads/main")
    }

    /// With one commit checked out, as `actions/checkout` leaves it by default.
    fn new(world: &'a World, name: &str, event: &Value, full_ref: &str) -> Self {
        let folder = world.ok("mktemp -d");
        let commit = world.ok(&format!(
            "cd {folder}; mkdir home temp; git init -q work; cd work
            git remote add origin file://$HOME/origin.git
            git fetch -q --depth 1 origin {full_ref}; git checkout -q FETCH_HEAD; git rev-parse HEAD"
        ));
        fs::write(format!("{folder}/event.json"), event.to_string()).unwrap();
        let (archive, sum) = archive(world);
        let inputs = [("archive".into(), archive), ("sha256".into(), sum)].into();
        let mut job = Self { world, folder: folder.clone().into(), vars: BTreeMap::new(), inputs };
        for (name, file) in [
            ("HOME", "home"),
            ("RUNNER_TEMP", "temp"),
            ("GITHUB_WORKSPACE", "work"),
            ("GITHUB_EVENT_PATH", "event.json"),
            ("GITHUB_OUTPUT", "output"),
            ("GITHUB_PATH", "path"),
            ("GITHUB_STEP_SUMMARY", "summary"),
        ] {
            job.set(name, &format!("{folder}/{file}"));
        }
        job.set("PATH", &bare_path(world)).set("CI", "true").set("GITHUB_ACTIONS", "true");
        job.set("GITHUB_EVENT_NAME", name).set("GITHUB_REF", full_ref).set("GITHUB_SHA", &commit);
        job.set("GITHUB_ACTION_PATH", &format!("{ROOT}/integrations/github"));
        job.set("RUNNER_OS", "Linux").set("RUNNER_ENVIRONMENT", "self-hosted");
        job
    }

    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.vars.insert(name.into(), value.into());
        self
    }

    pub fn with(&mut self, input: &str, value: &str) -> &mut Self {
        self.inputs.insert(input.into(), value.into());
        self
    }

    #[track_caller]
    pub fn run(&self, code: i32) -> Step {
        let action: Value =
            serde_saphyr::from_str(include_str!("../../../integrations/github/action.yml"))
                .unwrap();
        assert!(self.inputs.keys().all(|name| action["inputs"].get(name).is_some()));
        let expanded = |text: &Value| {
            let mut text = text.as_str().unwrap().to_owned();
            for (name, input) in action["inputs"].as_object().unwrap() {
                let default = input["default"].as_str().unwrap();
                let value = self.inputs.get(name).map_or(default, String::as_str);
                text = text.replace(&format!("${{{{ inputs.{name} }}}}"), value);
            }
            text
        };
        let [step] = &action["runs"]["steps"].as_array().unwrap()[..] else { panic!("one step") };
        let file = |name| self.folder.join(name);
        fs::write(file("step.sh"), expanded(&step["run"])).unwrap();
        for name in ["output", "path", "summary"] {
            fs::write(file(name), "").unwrap();
        }
        let script = format!("bash --noprofile --norc -eo pipefail {}", file("step.sh").display());
        let mut command = self.world.command(&script);
        command.current_dir(file("work").join(expanded(&step["working-directory"])));
        let env = step["env"].as_object().unwrap().iter();
        command.envs(&self.vars).envs(env.map(|(name, value)| (name, expanded(value))));

        let ran = Ran::of(command, Some(b"")).exits(code);
        assert_eq!(ran.stderr, "");
        let read = |name| fs::read_to_string(file(name)).unwrap();
        let pair = |line: &str| line.split_once('=').map(|(a, b)| (a.into(), b.into())).unwrap();
        Step {
            commands: obeyed(&ran.stdout),
            ran,
            summary: read("summary"),
            outputs: read("output").lines().map(pair).collect(),
            path: read("path").trim_end().into(),
        }
    }
}

/// A command starts a line, or in its older form stands anywhere in one.
fn obeyed(log: &str) -> Vec<String> {
    let (mut commands, mut resume) = (Vec::new(), None);
    for line in log.split(['\n', '\r']).map(str::trim_start) {
        if let Some(word) = resume {
            resume = (line != format!("::{word}::")).then_some(word);
        } else if let Some(word) = line.strip_prefix("::stop-commands::") {
            resume = Some(word);
        } else if line.starts_with("::") || line.contains("##[") {
            commands.push(line.to_owned());
        }
    }
    assert_eq!(resume, None, "commands were left switched off");
    commands
}

impl Step {
    #[track_caller]
    pub fn only_command(&self) -> &str {
        assert_eq!(self.commands.len(), 1, "{:#?}\n{}", self.commands, self.ran.stdout);
        &self.commands[0]
    }

    /// The id in the title of the first annotation.
    pub fn finding(&self) -> &str {
        self.commands[0].split(',').next().unwrap().rsplit(' ').next().unwrap()
    }
}
