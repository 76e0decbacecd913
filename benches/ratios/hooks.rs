//! What the installed git hooks cost a person.

use std::cell::Cell;

use crate::client::Client;
use crate::harness::{Bench, Result, seconds};

const INSTALL: &str = "cp ~/.gitconfig ~/plain.gitconfig; git vow install --user -y --agent claude";
const INSTALL_GITVOW: &str = "cp ~/plain.gitconfig ~/gitvow.gitconfig
    GIT_CONFIG_GLOBAL=~/gitvow.gitconfig gitvow install --user --agent claude";

pub fn run(bench: &Bench) -> Result {
    bench.sh(INSTALL)?;
    // The same git, with the config that it had before the installation or after it.
    let git = |config: &str, words: &[&str]| {
        let mut command = bench.command(&[&["git"], words].concat());
        command.env("GIT_CONFIG_GLOBAL", bench.home.join(config));
        seconds(command, "")
    };

    let commit = |config: &str, round: usize| {
        bench.write("file", format!("{config} {round}"))?;
        git(config, &["add", "file"])?;
        git(config, &["commit", "-qm", "Change"])
    };
    bench.compare(
        200,
        ("a commit without hooks", &|round| commit("plain.gitconfig", round)),
        &[("with ours", &|round| commit(".gitconfig", round))],
    )?;
    if bench.find("gitvow").is_some() {
        bench.sh(INSTALL_GITVOW)?;
        bench.compare(
            50,
            ("a commit without hooks", &|round| commit("plain.gitconfig", round)),
            &[("with gitvow's", &|round| commit("gitvow.gitconfig", round))],
        )?;
    }

    let branches = bench.size(200);
    bench.sh(&format!(
        "seq {branches} | sed 's|.*|create refs/heads/b& HEAD|' | git update-ref --stdin"
    ))?;
    let fetch = |config: &str| {
        bench.sh("rm -rf ../clone; git init -q ../clone")?;
        git(
            config,
            &["-C", "../clone", "fetch", "-q", "../project", "refs/heads/*:refs/remotes/o/*"],
        )
    };
    bench.compare(
        30,
        (&format!("a fetch of {branches} branches without hooks"), &|_| fetch("plain.gitconfig")),
        &[("with ours", &|_| fetch(".gitconfig"))],
    )?;

    let calls = &Cell::new(0);
    let agent = Client::new(bench, calls);
    agent.prompt()?;
    bench.write(".gitvow/policy.json", r#"{"verify": {"budget": 200}}"#)?;
    agent.edit("notes.md", "")?;
    agent.commit()?;
    agent.send("SessionEnd", serde_json::json!({}))?;
    bench.compare(
        200,
        ("a commit without hooks", &|round| commit("plain.gitconfig", round)),
        &[("with ours, a policy and an agent's earlier work", &|round| {
            commit(".gitconfig", round)
        })],
    )
}
