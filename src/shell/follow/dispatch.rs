//! Choosing how to follow a command, by its program.

use super::code::InlineLanguage;
use super::{git, output, powershell};
use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::shell::programs::SHELLS;
use crate::shell::state::{Followed, Walker};
use crate::shell::{Arguments, Word, program_named};

impl Walker<'_> {
    /// Returns what the command prints, where that is plain to see.
    pub fn follow(&mut self, name: &Word, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        let program = program_named(&name.0);
        // A command with no input of its own reads that of the group or the `ssh` around it.
        let stdin = stdin.or_else(|| self.scope.input.clone());
        // Out of the table while it runs, so that `alias ls='ls -l'` ends. Not every shell
        // expands it, so the plain command counts too.
        if let Some(alias) = self.scope.aliases.remove(name.as_str()) {
            let mut line = vec![alias.clone()];
            line.extend(args.iter().map(|arg| Word(shell_word(&arg.0))));
            self.line(&Word::joined(&line, " "), stdin.clone());
            self.scope.aliases.insert(name.0.clone(), alias);
        }
        match program {
            "alias" => {
                for (name, line) in args.iter().filter_map(|it| it.0.split_once('=')) {
                    self.scope.aliases.insert(name.to_owned(), line.into());
                }
            }
            "trap" => {
                let script = Arguments::leading(Words(""), args).operands.into_iter().next();
                self.scope.traps.extend(script);
            }
            "source" | "." => self.source_file(args, stdin),
            "getopts" => {
                self.scope.set(args.get(1)?.0.clone(), Word::unknown());
                self.scope.set("OPTARG".into(), Word::unknown());
            }
            "read" => self.read_into(args, stdin),
            "mapfile" | "readarray" => self.read_lines_into(args, stdin),
            "set" | "shift" | "unset" => {
                self.change_parameters(program, args);
                return Some(Word::default());
            }
            "printf" => match args {
                [option, name, rest @ ..] if option.0 == "-v" => {
                    self.scope.set(name.0.clone(), output::printf(rest)?);
                }
                _ => return output::printf(args),
            },
            "git" | "hub" => return self.follow_git(args, stdin),
            "find" | "gfind" => return self.follow_find(args),
            "fd" | "fdfind" => return self.follow_fd(args),
            "pwsh" | "powershell" => self.powershell(args, stdin),
            shell if SHELLS.contains(shell) => self.shell(args, stdin),
            name if powershell::is_cmdlet(name) => return self.cmdlet(name, args, stdin),
            dashed if git::is_dashed_form(dashed) => {
                let subcommand = Word::from(dashed.trim_start_matches("git-"));
                return self.follow_git(&[&[subcommand], args].concat(), stdin);
            }
            _ => return self.follow_program(name, args, stdin),
        }
        None
    }

    /// A command that is an invocation itself, and may start others.
    fn follow_program(&mut self, name: &Word, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        let program = program_named(&name.0);
        let index = self.script.invocations.len();
        self.record(program, args, stdin.clone());
        if name.0.contains('/') {
            self.script.invocations[index].file = self.path_of(name);
            self.executable_file(name, args);
        }
        self.shell_escapes(program, args, stdin.as_ref());
        let printed = self.look_through(program, args, stdin.clone());
        let starts_others = self.script.invocations.len() > index + 1;
        self.script.invocations[index].starts_others = starts_others;
        if !starts_others {
            self.hidden_command(program, args, &stdin);
        }
        // Any repository can declare a wrapper, so the command itself is still judged.
        self.declared_wrapper(program, args, &stdin);
        printed
    }

    fn look_through(&mut self, program: &str, args: &[Word], stdin: Option<Word>) -> Option<Word> {
        match program {
            "npm" | "pnpm" | "yarn" | "bun" => self.package_manager(program, args, stdin),
            "make" | "gmake" | "just" => self.recipes(program, args),
            "at" | "batch" => self.fed_shell(stdin, &[]),
            "su" if !args.iter().any(|arg| arg.0.starts_with('-') && arg.0.contains('c')) => {
                self.subshell(|walker| {
                    walker.become_another_user();
                    walker.fed_shell(stdin, &[]);
                });
            }
            "kill" => self.note_kill(args),
            "parallel" => self.parallel(args, stdin),
            "awk" | "gawk" | "mawk" => {
                // Its calls are written as Perl's are.
                for program in args.iter().filter(|arg| arg.0.contains("system(")) {
                    self.code(InlineLanguage::Perl, &program.0);
                }
                return self.printed_by("awk", args, stdin);
            }
            name if InlineLanguage::of(name).is_some() => self.interpreter(name, args, stdin),
            _ => {
                self.runner(program, args, &stdin);
                return self.printed_by(program, args, stdin);
            }
        }
        None
    }

    /// Runs a line in a new shell.
    pub fn line(&mut self, line: &Word, stdin: Option<Word>) {
        self.subshell(|walker| {
            walker.scope.input = stdin;
            walker.text(&line.0);
        });
    }

    /// Visits a file or a task, unless it is being visited already.
    pub fn once(&mut self, followed: Followed, visit: impl FnOnce(&mut Self)) {
        if !self.trail.open.contains(&followed) {
            self.trail.open.push(followed);
            self.deeper(|walker| {
                visit(walker);
                None
            });
            self.trail.open.pop();
        }
    }

    /// As `once`, for a task in the working folder.
    pub fn task(&mut self, name: &str, visit: impl FnOnce(&mut Self)) {
        self.once(Followed::Task { folder: self.scope.cwd.clone(), name: name.to_owned() }, visit);
    }
}
