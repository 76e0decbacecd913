//! Commands that run other commands, or that change what later ones mean.

use super::walk::Walker;
use super::{Arguments, Invocation, Unseen, Word, limits};
use crate::text::lists;

/// A program that runs the rest of its arguments as a command.
struct Wrapper {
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
    wrapper("env", "-u --unset -C --chdir -S --split-string", 0),
    wrapper("exec", "-a", 0),
    wrapper("flock", "-w --wait --timeout -E", 1),
    wrapper("ionice", "-c --class -n --classdata", 0),
    wrapper("nice", "-n --adjustment", 0),
    wrapper("stdbuf", "-i -o -e", 0),
    wrapper("sudo run0", "-u --user -g --group -p --prompt -C -D --chdir -h -R -T -U", 0),
    wrapper("time", "-f --format -o --output", 0),
    wrapper("timeout gtimeout", "-k --kill-after -s --signal", 1),
];
/// More wrappers than this around one command are unreadable.
const MAX_WRAPPERS: usize = 32;
pub(super) const SHELLS: &[&str] =
    &["sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "yash", "fish", "csh", "tcsh", "nu"];
const SHELL_VALUED: &str = "-o -O --rcfile --init-file";
pub(super) const GIT_VALUED: &str =
    "-C -c --git-dir --work-tree --namespace --config-env --attr-source";
const XARGS_VALUED: &str =
    "-a -d -E -I -i= -J -L -n -P -s --arg-file --delimiter --max-args --max-procs";

fn wrapper_named(program: &str) -> Option<&'static Wrapper> {
    WRAPPERS.iter().find(|it| lists(it.programs, program))
}

fn joined(words: &[Word]) -> Word {
    Word::joined(words, " ")
}

fn echoed(args: &[Word]) -> Word {
    let parsed = Arguments::leading("", args);
    let text = joined(&parsed.operands);
    if parsed.has(&["-e"]) { Word(text.0.replace("\\n", "\n")) } else { text }
}

fn program_name(word: &Word) -> &str {
    word.as_str().rsplit('/').next().unwrap_or_default()
}

impl Walker<'_> {
    /// Returns what the command prints, where that is plain to see.
    pub(super) fn launch(&mut self, words: &[Word], stdin: Option<Word>) -> Option<Word> {
        if !self.spend(limits::steps_to_copy(words)) {
            return None;
        }
        let is_launcher = |it: &&str| lists("xargs find", it) || wrapper_named(it).is_some();
        let is_too_deep = words.len() > MAX_WRAPPERS
            && words.iter().map(program_name).filter(is_launcher).count() > MAX_WRAPPERS;
        let (name, args) = words.split_first()?;
        if !self.can_tell(name) || is_too_deep {
            self.unreadable(joined(words).as_str());
            return None;
        }
        let program = program_name(name);
        if name.is_downloaded() {
            self.invoke("sh", &[]).runs = Some(Unseen::Download);
            return None;
        }
        if let Some(wrapper) = wrapper_named(program) {
            return self.unwrap(program, wrapper, args, stdin);
        }
        match program {
            "cd" | "pushd" | "popd" => {
                self.change_folder(program, args);
                return self.follows().then(Word::default);
            }
            "eval" => {
                self.script.indirect.push(joined(words).shown());
                self.text(joined(args).as_str());
            }
            "echo" => return Some(echoed(args)),
            "pwd" => return Some(self.variable("PWD")),
            "xargs" => return self.xargs(args, stdin),
            _ if self.follows() => return self.deeper(|it| it.follow(name, args, stdin)),
            "trap" => self.text(Arguments::leading("", args).operands.first()?.as_str()),
            "source" | "." => self.scope.sourced = true,
            "read" | "mapfile" | "readarray" => {
                let names = args.iter().map(|name| (name.0.clone(), Word::unknown()));
                self.scope.variables.extend(names);
            }
            "printf" => return Some(Word(joined(args).0.replace("%s", "").replace("\\n", "\n"))),
            "cat" if args.is_empty() => return stdin,
            "git" => self.git(args),
            "find" => self.find_actions(args, &Word::unknown()),
            _ if SHELLS.contains(&program) => self.shell(args, stdin),
            _ => drop(self.invoke(program, args)),
        }
        None
    }

    /// Whether a command's name says what it runs. Following needs only the name of the file.
    pub(super) fn can_tell(&self, name: &Word) -> bool {
        let tells_enough = || name.is_downloaded() || Word::from(program_name(name)).is_known();
        name.is_known() || (self.follows() && tells_enough())
    }

    pub(super) fn invoke(&mut self, program: &str, args: &[Word]) -> &mut Invocation {
        let scope = &self.scope;
        let names = self.script.exported.iter().chain(&scope.assigned);
        let variables = names.filter_map(|it| Some((it.clone(), scope.variables.get(it)?.clone())));
        let invocation = Invocation {
            program: program.to_owned(),
            args: args.to_vec(),
            cwd: scope.cwd.clone(),
            assigned: scope.assigned.clone(),
            settings: variables.chain(scope.git_settings.clone()).collect(),
            in_new_repository: scope.cwd.as_deref().is_some_and(|it| self.trail.has_created(it)),
            remote: !scope.machine.is_this_one(),
            ..Invocation::default()
        };
        let at = self.script.invocations.len();
        self.script.invocations.push(invocation);
        &mut self.script.invocations[at]
    }

    fn unwrap(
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
                let opens_shell = command.is_empty() && parsed.has(&["-s", "-i"]);
                walker.launch(&if opens_shell { vec!["sh".into()] } else { command }, stdin)
            }),
            "env" => self.subshell(|walker| {
                walker.hand_down(&parsed.operands);
                parsed.values(&["-C", "--chdir"]).for_each(|folder| walker.enter(folder));
                for line in parsed.values(&["-S", "--split-string"]) {
                    walker.text(&format!("{} {}", line.0, joined(&command).0));
                }
                walker.launch(&command, stdin)
            }),
            _ => self.launch(&command, stdin),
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

    fn change_folder(&mut self, program: &str, args: &[Word]) {
        match program {
            "popd" => return self.scope.cwd = self.scope.folder_stack.pop().flatten(),
            "pushd" => self.scope.folder_stack.push(self.scope.cwd.clone()),
            _ => {}
        }
        let target = match Arguments::leading("", args).operands.into_iter().next() {
            Some(folder) if folder.0 == "-" => self.variable("OLDPWD"),
            Some(folder) => folder,
            None => self.variable("HOME"),
        };
        self.scope.variables.insert("OLDPWD".into(), self.variable("PWD"));
        self.enter(&target);
    }

    pub(super) fn enter(&mut self, folder: &Word) {
        let is_told = folder.is_known()
            || (self.follows()
                && !folder.0.contains(Word::UNSET)
                && !folder.0.starts_with(Word::OPEN));
        let cwd = self.scope.cwd.take().filter(|_| is_told);
        let is_anchored = cwd.is_some() || (is_told && folder.0.starts_with('/'));
        self.scope.cwd = folder.pattern(cwd.as_deref()).filter(|_| is_anchored);
    }

    /// Takes off git's own options, so that the subcommand comes first.
    fn git(&mut self, args: &[Word]) {
        let parsed = Arguments::leading(GIT_VALUED, args);
        let cwd = self.subshell(|walker| {
            parsed.values(&["-C"]).for_each(|folder| walker.enter(folder));
            parsed.values(&["--git-dir"]).take(1).for_each(|folder| walker.enter(folder));
            walker.scope.cwd.clone()
        });
        if parsed.operands.first().is_some_and(|subcommand| !subcommand.is_known()) {
            self.give_up();
        }
        self.invoke("git", &parsed.operands).cwd = cwd;
    }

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
            _ if parsed.has(&["-n"]) => return,
            Some((script, rest)) if is_inline => (Some(script.clone()), rest.get(1..)),
            Some((file, rest)) if !parsed.has(&["-s"]) && !is_standard_input(file) => {
                return self.shell_file(file, rest);
            }
            _ if self.follows() => return self.fed_shell(stdin, &parsed.operands),
            _ => (stdin, Some(&parsed.operands[..])),
        };
        self.subshell(|walker| {
            walker.scope.parameters = Some(parameters.unwrap_or_default().to_vec());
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

    pub(super) fn xargs(&mut self, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        let parsed = Arguments::leading(XARGS_VALUED, args);
        // A list that is missing now may be there when the command runs.
        let input = stdin.filter(|it| !it.is_unset()).unwrap_or_else(Word::unknown).0;
        let braces = parsed.has(&["-i", "--replace"]).then_some("{}");
        let Some(mark) = parsed.value("-I -i -J --replace").map(Word::as_str).or(braces) else {
            parsed.operands.first()?;
            let items = input.split_whitespace().map(Word::from);
            let command: Vec<_> = parsed.operands.iter().cloned().chain(items).collect();
            return self.launch(&command, None).filter(|_| self.follows());
        };
        let lines =
            if self.follows() { input.trim().lines().collect() } else { vec![input.trim()] };
        for line in lines {
            self.deeper(|walker| {
                let command = parsed.operands.iter().map(|it| Word(it.0.replace(mark, line)));
                walker.launch(&command.collect::<Vec<_>>(), None)
            });
        }
        None
    }

    pub(super) fn find_actions(&mut self, args: &[Word], found: &Word) {
        let starts = |word: &Word| ["-exec", "-execdir", "-ok", "-okdir"].contains(&word.as_str());
        for action in args.split(starts).skip(1) {
            let command = action.iter().take_while(|word| ![";", "+"].contains(&word.as_str()));
            let command: Vec<_> = command.map(|it| Word(it.0.replace("{}", &found.0))).collect();
            self.launch(&command, None);
        }
    }
}

pub(super) fn is_standard_input(file: &Word) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"].contains(&file.as_str())
}
