//! Programs such as `sudo` and `timeout`, which are taken off the command that they run.

use super::walk::Walker;
use super::{Arguments, GIT_CONFIG_PLACES, Word};
use crate::text::lists;

/// A program that runs the rest of its arguments as a command.
pub(super) struct Wrapper {
    programs: &'static str,
    valued: &'static str,
    /// Operands of its own before the command, such as a duration.
    own_operands: usize,
}

const fn wrapper(programs: &'static str, valued: &'static str, own_operands: usize) -> Wrapper {
    Wrapper { programs, valued, own_operands }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("builtin busybox toybox command nohup setsid noglob nocorrect", "", 0),
    wrapper("caffeinate", "-t -w", 0),
    wrapper("doas", "-u -C", 0),
    wrapper("env", "-u --unset -C --chdir -P -S --split-string", 0),
    wrapper("exec", "-a", 0),
    wrapper("flock", "-w --wait --timeout -E", 1),
    wrapper("ionice", "-c --class -n --classdata", 0),
    wrapper("nice", "-n --adjustment", 0),
    wrapper("stdbuf", "-i -o -e", 0),
    wrapper("sudo run0", "-u --user -g --group -p --prompt -C -D --chdir -h -R -T -U", 0),
    wrapper("time", "-f --format -o --output", 0),
    wrapper("timeout gtimeout", "-k --kill-after -s --signal", 1),
];

pub(super) fn wrapper_named(program: &str) -> Option<&'static Wrapper> {
    WRAPPERS.iter().find(|it| lists(it.programs, program))
}

impl Walker<'_> {
    pub(super) fn unwrap(
        &mut self,
        program: &str,
        wrapper: &Wrapper,
        args: &[Word],
        stdin: Option<Word>,
    ) -> Option<Word> {
        let parsed = Arguments::leading(wrapper.valued, args);
        let operands = parsed.operands.iter().skip(wrapper.own_operands);
        let sets_variable = |word: &&Word| word.0.contains('=') || word.0 == "-";
        let command: Vec<_> = operands.skip_while(sets_variable).cloned().collect();
        match program {
            "command" if parsed.has(&["-v", "-V"]) => {
                command.first().filter(|_| self.follows()).cloned()
            }
            "flock" if self.follows() && command.first().is_some_and(|it| it.0 == "-c") => {
                self.launch(&[vec!["sh".into()], command].concat(), stdin)
            }
            "sudo" if parsed.has(&["-l", "--list"]) => None,
            "sudo" if self.follows() => self.subshell(|walker| {
                parsed.values(&["-D", "--chdir"]).for_each(|folder| walker.enter(folder));
                walker.hand_down(&parsed.operands);
                let command = match (&command[..], parsed.has(&["-s", "-i", "--shell", "--login"]))
                {
                    ([], true) => vec!["sh".into()],
                    ([line], true) => vec!["sh".into(), "-c".into(), line.clone()],
                    _ => command.clone(),
                };
                walker.launch(&command, stdin)
            }),
            "env" => self.subshell(|walker| {
                let lone_dash = parsed.operands.first().is_some_and(|it| it.0 == "-");
                walker.withhold(&parsed, lone_dash || parsed.has(&["-i", "--ignore-environment"]));
                walker.hand_down(&parsed.operands[usize::from(lone_dash)..]);
                parsed.values(&["-C", "--chdir"]).for_each(|folder| walker.enter(folder));
                for line in parsed.values(&["-S", "--split-string"]) {
                    walker.text(&format!("{} {}", line.0, Word::joined(&command, " ").0));
                }
                walker.launch(&command, stdin)
            }),
            _ => self.launch(&command, stdin),
        }
    }

    /// Such a variable still expands as in our environment, because `~` does without `HOME`.
    fn withhold(&mut self, env: &Arguments, clears_all: bool) {
        for name in GIT_CONFIG_PLACES {
            if clears_all || env.values(&["-u", "--unset"]).any(|it| it.0 == name) {
                self.scope.variables.remove(name);
                self.scope.withheld.push(name);
            }
        }
    }

    /// Sets the variables that lead a command's words, and returns how many there were.
    pub(super) fn hand_down(&mut self, words: &[Word]) -> usize {
        let before = self.scope.assigned.len();
        for (name, value) in words.iter().map_while(|word| word.0.split_once('=')) {
            self.scope.assigned.push(name.to_owned());
            self.scope.variables.insert(name.to_owned(), value.into());
        }
        self.scope.assigned.len() - before
    }
}
