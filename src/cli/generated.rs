//! Keeps `man/` and `completions/` in step with the command lines. `UPDATE=1 cargo test` rewrites
//! them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::env::Env;
use crate::files;

fn add_pages(command: &Command, into: &mut BTreeMap<PathBuf, Vec<u8>>) {
    let manual = clap_mangen::Man::new(command.clone()).source("git-vow").manual("Git Manual");
    manual.render(into.entry(Path::new("man").join(manual.get_filename())).or_default()).unwrap();
    command.get_subcommands().for_each(|subcommand| add_pages(subcommand, into));
}

#[test]
fn man_pages_and_completions_are_fresh() {
    let mut expected = BTreeMap::new();
    for command in
        [super::vow::Cli::command(), super::promise::Cli::command(), super::notes::Cli::command()]
    {
        let mut command = command.disable_help_subcommand(true);
        let name = command.get_name().to_owned();
        for (shell, file) in [
            (Shell::Bash, format!("{name}.bash")),
            (Shell::Zsh, format!("_{name}")),
            (Shell::Fish, format!("{name}.fish")),
        ] {
            let script = expected.entry(Path::new("completions").join(file)).or_default();
            clap_complete::generate(shell, &mut command.clone(), &name, script);
        }
        command.build();
        add_pages(&command, &mut expected);
    }

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let update = Env::of_process().unwrap().var("UPDATE").is_some();
    for (file, content) in &expected {
        if update {
            std::fs::write(root.join(file), content).unwrap();
        }
        let fresh = std::fs::read(root.join(file)).is_ok_and(|it| it == *content);
        assert!(fresh, "{} is out of date; run: UPDATE=1 cargo test", file.display());
    }
    let present = ["man", "completions"].map(|folder| files::children(&root.join(folder)).len());
    assert_eq!(present.iter().sum::<usize>(), expected.len(), "a generated file is left over");
}
