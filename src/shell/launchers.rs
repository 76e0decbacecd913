//! Commands that run other commands, or that change what later ones mean.

use std::path::PathBuf;

use super::walk::Walker;
use super::{Arguments, Grammar, Invocation, Word};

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
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh", "ash"];
const SHELL_VALUED: &[&str] = &["-o", "-O", "--rcfile", "--init-file"];
const GIT_VALUED: &[&str] =
    &["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];
const XARGS_VALUED: &[&str] = &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"];

fn leading_options(valued: &[&str], args: &[Word]) -> Arguments {
    Grammar { valued, options_first: true }.parse(args)
}

fn joined(words: &[Word]) -> Word {
    Word(words.iter().map(Word::as_str).collect::<Vec<_>>().join(" "))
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
        if !name.is_known() || launchers.count() > MAX_WRAPPERS {
            self.unreadable(joined(words).as_str());
            return None;
        }
        let program = program_name(name);
        if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| wrapper.program == program) {
            return self.unwrap(wrapper, args, stdin);
        }
        match program {
            "cd" | "pushd" | "popd" => self.change_folder(program, args),
            "eval" => self.text(joined(args).as_str()),
            "trap" => self.text(leading_options(&[], args).operands.first()?.as_str()),
            "source" | "." => self.scope.sourced = true,
            "read" | "mapfile" | "readarray" => {
                let names = args.iter().map(|name| (name.0.clone(), Word::unknown()));
                self.scope.variables.extend(names);
            }
            "echo" => return Some(joined(&leading_options(&[], args).operands)),
            "printf" => return Some(Word(joined(args).0.replace("%s", "").replace("\\n", "\n"))),
            "cat" if args.is_empty() => return stdin,
            "pwd" => return Some(self.variable("PWD")),
            "git" => self.git(args),
            "xargs" => self.xargs(args, stdin),
            "find" => self.find(args),
            _ if SHELLS.contains(&program) => self.shell(args, stdin),
            _ => self.invoke(program, args.to_vec(), self.scope.cwd.clone()),
        }
        None
    }

    fn invoke(&mut self, program: &str, args: Vec<Word>, cwd: Option<PathBuf>) {
        let (program, assigned) = (program.to_owned(), self.scope.assigned.clone());
        self.script.invocations.push(Invocation {
            program,
            args,
            cwd,
            assigned,
            status_hidden: false,
            writes: Vec::new(),
        });
    }

    fn unwrap(&mut self, wrapper: &Wrapper, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        let parsed = leading_options(wrapper.valued, args);
        let operands = parsed.operands.iter().skip(wrapper.own_operands);
        let sets_variable = |word: &&Word| word.0.contains('=') || word.0 == "-";
        let command: Vec<_> = operands.skip_while(sets_variable).cloned().collect();
        match wrapper.program {
            "command" if parsed.has(&["-v", "-V"]) => None,
            "env" => self.subshell(|walker| {
                let names = parsed.operands.iter().map_while(|word| word.0.split_once('='));
                walker.scope.assigned.extend(names.map(|(name, _)| name.to_owned()));
                parsed.values(&["-C", "--chdir"]).for_each(|folder| walker.enter(folder));
                for line in parsed.values(&["-S", "--split-string"]) {
                    walker.text(&format!("{} {}", line.0, joined(&command).0));
                }
                walker.launch(&command, stdin)
            }),
            _ => self.launch(&command, stdin),
        }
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

    fn enter(&mut self, folder: &Word) {
        self.scope.cwd = folder.path(self.scope.cwd.as_deref()).filter(|_| folder.is_known());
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
        self.invoke("git", parsed.operands, cwd);
    }

    fn shell(&mut self, args: &[Word], stdin: Option<Word>) {
        let parsed = leading_options(SHELL_VALUED, args);
        let (script, parameters) = match parsed.operands.split_first() {
            _ if parsed.has(&["-n"]) => return,
            Some((script, rest)) if parsed.has(&["-c"]) => (Some(script.clone()), rest.get(1..)),
            Some(_) if !parsed.has(&["-s"]) => return,
            _ => (stdin, Some(&parsed.operands[..])),
        };
        self.subshell(|walker| {
            walker.scope.parameters = Some(parameters.unwrap_or_default().to_vec());
            match script {
                Some(script) if !script.0.starts_with(Word::UNKNOWN) => walker.text(&script.0),
                _ => walker.unreadable(&walker.source.clone()),
            }
        });
    }

    fn xargs(&mut self, args: &[Word], stdin: Option<Word>) {
        let parsed = leading_options(XARGS_VALUED, args);
        let input = stdin.unwrap_or_else(Word::unknown).0;
        let mut command = parsed.operands.clone();
        match parsed.values(&["-I"]).last() {
            Some(mark) => {
                command.iter_mut().for_each(|it| it.0 = it.0.replace(&mark.0, input.trim()))
            }
            None => command.extend(input.split_whitespace().map(|item| Word(item.to_owned()))),
        }
        self.launch(&command, None);
    }

    fn find(&mut self, args: &[Word]) {
        let starts = |word: &Word| ["-exec", "-execdir", "-ok", "-okdir"].contains(&word.as_str());
        for action in args.split(starts).skip(1) {
            let command = action.iter().take_while(|word| ![";", "+"].contains(&word.as_str()));
            let found = Word::unknown();
            let command: Vec<_> = command.map(|it| Word(it.0.replace("{}", &found.0))).collect();
            self.launch(&command, None);
        }
    }
}
