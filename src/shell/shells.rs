//! A shell's command line: where its script comes from.

use super::walk::Walker;
use super::{Arguments, Word};

pub(super) const SHELLS: &[&str] =
    &["sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "yash", "fish", "csh", "tcsh", "nu"];
const SHELL_VALUED: &str = "-o -O --rcfile --init-file";

impl Walker<'_> {
    pub(super) fn shell(&mut self, args: &[Word], stdin: Option<Word>) {
        let mut parsed = Arguments::leading(SHELL_VALUED, args);
        // `+x` and `+o name` turn options off.
        while let Some(option) = parsed.operands.first().filter(|it| it.0.starts_with('+')) {
            if option.0.ends_with(['o', 'O']) {
                parsed.shift("");
            }
            parsed.shift(SHELL_VALUED);
        }
        let is_inline = parsed.has(&["-c", "--command"]);
        let (script, parameters) = match parsed.operands.split_first() {
            _ if parsed.has(&["-n"]) || parsed.values(&["-o"]).any(|it| it.0 == "noexec") => return,
            Some((script, rest)) if is_inline => (Some(script.clone()), rest.get(1..)),
            Some((file, rest)) if !parsed.has(&["-s"]) && !is_standard_input(file) => {
                return self.shell_file(file, rest);
            }
            _ if self.follows() => return self.fed_shell(stdin, &parsed.operands),
            _ => (stdin.clone(), Some(&parsed.operands[..])),
        };
        self.subshell(|walker| {
            walker.scope.parameters = Some(parameters.unwrap_or_default().to_vec());
            if is_inline && stdin.is_some() {
                walker.scope.input = stdin;
            }
            let name = parsed.operands.get(1).filter(|_| is_inline);
            walker.scope.variables.extend(name.map(|it| ("0".to_owned(), it.clone())));
            match script {
                Some(script) if walker.follows() || !script.0.starts_with(Word::UNKNOWN) => {
                    walker.text(&script.0)
                }
                _ => walker.give_up(),
            }
        });
    }
}

pub(super) fn is_standard_input(file: &Word) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"].contains(&file.as_str())
}
