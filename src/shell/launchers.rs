//! Commands that run other commands, or that change what later ones mean.

use super::walk::Walker;
use super::{Arguments, Grammar, Invocation, Unseen, Word};

/// A program that runs the rest of its arguments as a command.
struct Wrapper {
    program: &'static str,
    valued: &'static [&'static str],
    /// Operands of its own before the command, such as a duration.
    own_operands: usize,
}

const fn wrapper(program: &'static str, valued: &'static [&str], own_operands: usize) -> Wrapper {
    Wrapper { program, valued, own_operands }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("builtin", &[], 0),
    wrapper("busybox", &[], 0),
    wrapper("caffeinate", &["-t", "-w"], 0),
    wrapper("command", &[], 0),
    wrapper("doas", &["-u", "-C"], 0),
    wrapper("env", &["-u", "--unset", "-C", "--chdir", "-S", "--split-string"], 0),
    wrapper("exec", &["-a"], 0),
    wrapper("flock", &["-w", "--timeout", "-E"], 1),
    wrapper("ionice", &["-c", "--class", "-n", "--classdata"], 0),
    wrapper("nice", &["-n", "--adjustment"], 0),
    wrapper("nohup", &[], 0),
    wrapper("setsid", &[], 0),
    wrapper("stdbuf", &["-i", "-o", "-e"], 0),
    wrapper("sudo", &["-u", "--user", "-g", "--group", "-p", "-C", "-D", "-R", "-T", "-U"], 0),
    wrapper("time", &["-f", "--format", "-o", "--output"], 0),
    wrapper("timeout", &["-k", "--kill-after", "-s", "--signal"], 1),
];
/// More wrappers than this around one command are unreadable.
const MAX_WRAPPERS: usize = 32;
pub(super) const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh", "ash", "fish"];
const SHELL_VALUED: &[&str] = &["-o", "-O", "--rcfile", "--init-file"];
pub(super) const GIT_VALUED: &[&str] =
    &["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];
const XARGS_VALUED: &[&str] = &[
    "-a",
    "-d",
    "-E",
    "-I",
    "-i=",
    "-J",
    "-L",
    "-n",
    "-P",
    "-s",
    "--arg-file",
    "--delimiter",
    "--max-args",
    "--max-procs",
];

pub(super) fn leading_options(valued: &[&str], args: &[Word]) -> Arguments {
    Grammar { valued, options_first: true }.parse(args)
}

fn joined(words: &[Word]) -> Word {
    Word::joined(words, " ")
}

fn program_name(word: &Word) -> &str {
    word.as_str().rsplit('/').next().unwrap_or_default()
}

impl Walker<'_> {
    /// Returns what the command prints, where that is plain to see.
    pub(super) fn launch(&mut self, words: &[Word], stdin: Option<Word>) -> Option<Word> {
        let launchers = words.iter().map(program_name).filter(|program| {
            ["xargs", "find"].contains(program) || WRAPPERS.iter().any(|it| it.program == *program)
        });
        let (name, args) = words.split_first()?;
        if !self.can_tell(name) || launchers.count() > MAX_WRAPPERS {
            self.unreadable(joined(words).as_str());
            return None;
        }
        let program = program_name(name);
        if name.is_downloaded() {
            self.invoke("sh", &[]).runs = Some(Unseen::Download);
            return None;
        }
        if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| wrapper.program == program) {
            return self.unwrap(wrapper, args, stdin);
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
            "echo" => return Some(joined(&leading_options(&[], args).operands)),
            "pwd" => return Some(self.variable("PWD")),
            "xargs" => return self.xargs(args, stdin),
            _ if self.follows() => return self.deeper(|it| it.follow(name, args, stdin)),
            "trap" => self.text(leading_options(&[], args).operands.first()?.as_str()),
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
            remote: !scope.machine.is_this_one(),
            ..Invocation::default()
        };
        let at = self.script.invocations.len();
        self.script.invocations.push(invocation);
        &mut self.script.invocations[at]
    }

    fn unwrap(&mut self, wrapper: &Wrapper, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        let parsed = leading_options(wrapper.valued, args);
        let operands = parsed.operands.iter().skip(wrapper.own_operands);
        let sets_variable = |word: &&Word| word.0.contains('=') || word.0 == "-";
        let command: Vec<_> = operands.skip_while(sets_variable).cloned().collect();
        match wrapper.program {
            "command" if parsed.has(&["-v", "-V"]) => {
                command.first().filter(|_| self.follows()).cloned()
            }
            "flock" if self.follows() && command.first().is_some_and(|it| it.0 == "-c") => {
                self.launch(&[vec!["sh".into()], command].concat(), stdin)
            }
            "sudo" if self.follows() => self.subshell(|walker| {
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
        let target = match leading_options(&[], args).operands.into_iter().next() {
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
        let parsed = leading_options(GIT_VALUED, args);
        let cwd = self.subshell(|walker| {
            parsed.values(&["-C"]).for_each(|folder| walker.enter(folder));
            parsed.values(&["--git-dir"]).take(1).for_each(|folder| walker.enter(folder));
            walker.scope.cwd.clone()
        });
        if parsed.operands.first().is_some_and(|subcommand| !subcommand.is_known()) {
            let source = self.source.clone();
            self.unreadable(&source);
        }
        self.invoke("git", &parsed.operands).cwd = cwd;
    }

    pub(super) fn shell(&mut self, args: &[Word], stdin: Option<Word>) {
        let parsed = leading_options(SHELL_VALUED, args);
        let (script, parameters) = match parsed.operands.split_first() {
            _ if parsed.has(&["-n"]) => return,
            Some((script, rest)) if parsed.has(&["-c"]) => (Some(script.clone()), rest.get(1..)),
            Some((file, rest)) if !parsed.has(&["-s"]) && !is_standard_input(file) => {
                return self.shell_file(file, rest);
            }
            _ if self.follows() => return self.fed_shell(stdin, &parsed.operands),
            _ => (stdin, Some(&parsed.operands[..])),
        };
        self.subshell(|walker| {
            walker.scope.parameters = Some(parameters.unwrap_or_default().to_vec());
            let name = parsed.operands.get(1).filter(|_| parsed.has(&["-c"]));
            walker.scope.variables.extend(name.map(|it| ("0".to_owned(), it.clone())));
            match script {
                Some(script) if walker.follows() || !script.0.starts_with(Word::UNKNOWN) => {
                    walker.text(&script.0)
                }
                _ => walker.unreadable(&walker.source.clone()),
            }
        });
    }

    pub(super) fn xargs(&mut self, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        let parsed = leading_options(XARGS_VALUED, args);
        let input = stdin.unwrap_or_else(Word::unknown).0;
        // A list that is missing now may be there when the command runs.
        let input = if input == Word::UNSET.to_string() { Word::unknown().0 } else { input };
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
            let command: Vec<_> =
                parsed.operands.iter().map(|it| Word(it.0.replace(mark, line))).collect();
            self.deeper(|walker| walker.launch(&command, None));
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
