//! The commands of `git vow` by job, for its help and its man page.

use std::fmt::Write;

use clap::Command;

use super::program::Program;

/// The first group is all that most people need.
const GROUPS: [(&str, &str); 7] = [
    ("Most people need", "install inbox decide verify undo"),
    ("Check an agent's work", "verdict claims ci report capture audit-env"),
    ("Answer and review", "decisions revisit review consent"),
    ("Say what agents may do", "rules check trust revoke"),
    ("Read the record", "show blame sessions intent scan redact"),
    ("Go back", "snapshots restore"),
    ("Set up", "status status-line demo selftest agent-instructions uninstall"),
];

/// Each heading, with its commands. None for a program that has few.
pub fn of(program: &Command) -> Vec<(&'static str, Vec<&Command>)> {
    if program.get_name() != Program::Vow.name() {
        return Vec::new();
    }
    let commands =
        |names: &str| names.split(' ').flat_map(|it| program.find_subcommand(it)).collect();
    GROUPS.iter().map(|&(heading, names)| (heading, commands(names))).collect()
}

/// Clap itself can only list them under one heading.
pub fn in_help(program: Command) -> Command {
    let groups = of(&program);
    let names = groups.iter().flat_map(|(_, commands)| commands).map(|it| it.get_name().len());
    let Some(width) = names.max() else { return program };
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n\n");
    for (heading, commands) in groups {
        let _ = writeln!(template, "{header}{heading}:{header:#}");
        for command in commands {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            let _ =
                writeln!(template, "  {literal}{:width$}{literal:#}  {about}", command.get_name());
        }
        template += "\n";
    }
    let _ = write!(template, "{header}Options:{header:#}\n{{options}}\n\n");
    template += "For more on one command, run: git vow help COMMAND\n";
    program.help_template(template)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command_lines;

    #[test]
    fn every_command_is_in_exactly_one_group() {
        let program = command_lines::of(Program::Vow);
        let mut commands: Vec<_> = program.get_subcommands().map(Command::get_name).collect();
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.split(' ')).collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
