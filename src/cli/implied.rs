//! The command lines that mean a command without naming it.

use std::ffi::OsString;

use super::ui::prompt;
use crate::base::env::Env;
use crate::base::words::Words;
use crate::git::Repo;
use crate::install::Site;

/// The flags with which vow installs when it is given no command.
const VOWS_FLAGS: Words = Words(
    "-y -v -yv -vy --yes --verbose --git --husky --claude --all --global --dry-run --force
    --uninstall",
);

/// Options of agentvow's `check`, which is our `verify`. Our own `check` has none of them.
const AGENTVOWS_FLAGS: Words = Words(
    "--repo --base --transcript --session --run-tests --python --test-cmd --new-test-failures",
);

/// Reads `git vow --git -y` as vow does, as `install` with those options. A bare `git vow` is the
/// inbox, but while nothing is installed it is `install` on a terminal. `words` start with the program.
pub fn with_command(mut words: Vec<OsString>) -> Vec<OsString> {
    if let [_program, command, rest @ ..] = &mut words[..]
        && command == "check"
        && is_agentvows(rest)
    {
        *command = "verify".into();
    }
    let implied = match &words[..] {
        [_program] if is_installed() => "inbox",
        [_program] if prompt::is_attended() => "install",
        [_program, first, ..] if VOWS_FLAGS.contains(&first.to_string_lossy()) => "install",
        _ => return words,
    };
    words.insert(1, implied.into());
    words
}

/// By the first, since a later word may be a path or part of a command to judge.
fn is_agentvows(arguments: &[OsString]) -> bool {
    let first = arguments.iter().find(|word| *word != "--json").and_then(|word| word.to_str());
    first.and_then(|word| word.split('=').next()).is_some_and(|it| AGENTVOWS_FLAGS.contains(it))
}

fn is_installed() -> bool {
    Env::of_process().is_ok_and(|env| {
        Site::user(&env).is_ok_and(|site| site.is_installed())
            || Repo::current(&env).is_ok_and(|repo| Site::nearest(&repo).is_installed())
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use clap::error::ErrorKind;

    use super::*;
    use crate::cli::vow::Cli;

    fn parse(line: &str) -> Result<Cli, ErrorKind> {
        let words = with_command(line.split(' ').map(Into::into).collect());
        Cli::try_parse_from(words).map_err(|error| error.kind())
    }

    #[test]
    fn each_of_vows_flags_means_install() {
        for flag in VOWS_FLAGS.iter() {
            let parsed = parse(&format!("git-vow {flag} --agent codex"));
            assert!(matches!(parsed, Ok(Cli::Install(_))), "{flag}");
        }
    }

    #[test]
    fn check_is_verify_only_if_it_starts_with_one_of_agentvows_options() {
        for options in ["--repo . --run-tests", "--json --base=main", "--transcript -"] {
            assert!(matches!(parse(&format!("git-vow check {options}")), Ok(Cli::Verify(_))));
        }
        for options in ["-- tool --repo", "--path --base", "--json -- --run-tests"] {
            assert!(matches!(parse(&format!("git-vow check {options}")), Ok(Cli::Check(_))));
        }
    }

    #[test]
    fn any_other_leading_option_is_a_usage_error() {
        for line in ["git-vow --json", "git-vow --repo -y", "git-vow --check", "git-vow -x status"]
        {
            assert_eq!(parse(line).err(), Some(ErrorKind::UnknownArgument), "{line}");
        }
        assert_eq!(parse("git-vow --version").err(), Some(ErrorKind::DisplayVersion));
    }
}
