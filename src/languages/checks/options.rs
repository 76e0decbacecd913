//! Sorts the arguments with which a project starts its runner, by what they do to its suite.

use std::path::{Path, PathBuf};

use super::{Call, Operands, Project, is_incidental};
use crate::base::files;
use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::declared::{self, ROOT};
use crate::languages::reports::IN_FILE;
use crate::shell::Word;
use crate::shell::wildcard::Patterns;

/// Any option that is not named here is taken to be one that the tests need.
#[derive(Clone, Copy)]
pub struct SuiteOptions {
    /// They say how to report, measure, instrument, build or hurry, which a replay decides for itself.
    pub incidental: Patterns,
    /// They leave tests out, as the runner's filters do.
    pub narrowing: Patterns,
    /// They bring in more tests, the more values they have. One that starts with `--all` has all.
    pub widening: Patterns,
    /// They leave out a path, which may hold no tests.
    pub ignoring: Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Needed,
    /// One of the paths that together hold every file of tests.
    Place,
    Narrowing,
}

/// An option with its value, or an operand, as it is typed in the project's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub typed: String,
    pub effect: Effect,
    /// How much it is known to add to the suite, to compare it with others of the same runner.
    pub width: usize,
}

impl SuiteOptions {
    /// Whether one of a runner's arguments may leave tests out, whatever the project holds.
    pub fn may_narrow(self, argument: &str) -> bool {
        let name = argument.split('=').next().unwrap_or(argument);
        self.narrowing.matches(name) || self.ignoring.contains(name)
    }
}

impl Call {
    /// Without those that are incidental or not known. None for a runner whose options we cannot sort.
    pub(super) fn arguments(&self, project: &Project) -> Vec<Argument> {
        let Some(options) = self.runner.suite_options() else { return Vec::new() };
        let grammar = self.runner.arguments();
        let folder = declared::folder_of(project);
        let local = |arg: &String| arg.replace(&format!("{folder}/"), "").replace(&folder, ".");
        let is_known = |arg: &str| Word::from(arg).is_known() && !arg.contains(ROOT);
        let path_of = |arg: &str| self.path_in(project, arg.split(IN_FILE).next()?);

        let (mut arguments, mut operands) = (Vec::new(), Vec::new());
        let mut args = self.args.iter().map(local).peekable();
        while let Some(arg) = args.next() {
            if !arg.starts_with('-') {
                if is_known(&arg) && !arg.starts_with('+') && !grammar.subcommands.contains(&arg) {
                    operands.push(arg);
                }
                continue;
            }
            let (name, attached) =
                arg.split_once('=').map_or((&*arg, None), |it| (it.0, Some(it.1)));
            let is_valued = [grammar.valued, grammar.filters].iter().any(|it| it.contains(name));
            let may_be_valued = grammar.operands == Operands::Paths && name.starts_with("--");
            let apart = args.next_if(|next| {
                let is_no_operand = may_be_valued && is_known(next) && path_of(next).is_none();
                attached.is_none() && !next.starts_with('-') && (is_valued || is_no_operand)
            });
            let value = attached.or(apart.as_deref());
            if options.incidental.matches(name) || !is_known(name) || !value.is_none_or(is_known) {
                continue;
            }
            let ignores_tests = options.ignoring.contains(name)
                && value.and_then(path_of).is_some_and(|ignored| {
                    self.test_files(project).any(|file| file.starts_with(&ignored))
                });
            let narrows =
                ignores_tests || options.narrowing.matches(name) || grammar.filters.contains(name);
            let width = match value {
                _ if !options.widening.matches(name) => 0,
                Some(values) => values.split([',', ' ']).count(),
                None if name.starts_with("--all") => usize::MAX,
                None => 1,
            };
            let separator = if attached.is_some() { "=" } else { " " };
            let value = value.map(|it| format!("{separator}{}", shell_word(it)));
            let typed = shell_word(name) + &value.unwrap_or_default();
            let effect = if narrows { Effect::Narrowing } else { Effect::Needed };
            arguments.push(Argument { typed, effect, width });
        }

        // Packages add to those of the detected command, and so choose nothing.
        if grammar.operands != Operands::Packages {
            let places: Option<Vec<PathBuf>> = operands.iter().map(|it| path_of(it)).collect();
            let holds_all = places.is_some_and(|places| {
                self.test_files(project).all(|file| places.iter().any(|it| file.starts_with(it)))
            });
            let is_whole = holds_all
                && grammar.operands == Operands::Paths
                && !operands.iter().any(|it| it.contains(IN_FILE));
            let effect = if is_whole { Effect::Place } else { Effect::Narrowing };
            arguments.extend(operands.iter().map(|it| Argument {
                typed: shell_word(it),
                effect,
                width: 0,
            }));
        }
        arguments
    }

    fn test_files<'a>(&self, project: &'a Project) -> impl Iterator<Item = &'a Path> {
        let names = self.runner.language().tools.test_files;
        project.files().filter(move |path| names.matches(files::name(path)) && !is_incidental(path))
    }
}
