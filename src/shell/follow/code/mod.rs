//! Finds the calls in a short program that remove or write files, run commands or send SQL.

mod tokens;
mod values;

use tokens::Token::{self, Name, Sign, Text};
use values::Values;

use crate::shell::walk::Walker;
use crate::shell::writes::Planned;
use crate::shell::{Change, Unseen, Word};
use crate::text::lists;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

impl Language {
    pub fn of(program: &str) -> Option<Self> {
        match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "python" | "pypy" => Some(Self::Python),
            "node" | "nodejs" | "deno" | "tsx" | "ts-node" | "zx" => Some(Self::JavaScript),
            "ruby" => Some(Self::Ruby),
            "perl" => Some(Self::Perl),
            "php" => Some(Self::Php),
            _ => None,
        }
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::JavaScript => "node",
            Self::Ruby => "ruby",
            Self::Perl => "perl",
            Self::Php => "php",
        }
    }
}

const REMOVES_TREE: &str = "rmtree rm_rf rm_r remove_dir remove_entry remove_tree rimraf \
    rimrafSync removeSync emptyDir emptyDirSync";
const REMOVES: &str = "rm rmSync rmdir rmdirSync unlink unlinkSync rm_f";
const REPLACES: &str = "writeFile writeFileSync write_text write_bytes file_put_contents";
const MOVES: &str = "rename renameSync move mv";
const COPIES: &str = "copy copy2 copyfile copyFile copyFileSync cpSync";
const RUNS: &str =
    "execv execvp system popen shell_exec passthru execSync execFileSync spawnSync execa execaSync";
/// These are common names, and run a command only where the module for that is in use.
const MAY_RUN: &str = "run call check_call check_output Popen getoutput exec execFile spawn";

struct Call<'a> {
    name: &'a str,
    /// What comes before the dot.
    receiver: &'a [Token],
    args: Vec<&'a [Token]>,
}

impl Walker<'_> {
    pub(super) fn code(&mut self, language: Language, code: &str) {
        let tokens = tokens::split(code, language);
        let starts_programs = !matches!(language, Language::Python | Language::JavaScript)
            || ["subprocess", "child_process"].iter().any(|it| code.contains(it));
        let mut values = Values::default();
        for at in 0..tokens.len() {
            values.bind(&tokens, at, self);
            let Some(call) = Call::at(&tokens, at) else { continue };
            let args = || call.args.iter().map(|arg| values.of(arg, self)).collect::<Vec<_>>();
            if lists(RUNS, call.name) || (starts_programs && lists(MAY_RUN, call.name)) {
                let args = args();
                self.subshell(|walker| walker.run_from_code(&call, args, &values));
            } else if lists("execute executescript query exec", call.name)
                && !call.receiver.is_empty()
            {
                let statement =
                    args().concat().into_iter().next().filter(|_| !code.contains(":memory:"));
                self.invoke("sql", statement.as_slice());
            } else if lists("exec eval", call.name) && call.mentions("urlopen requests httpx fetch")
            {
                self.invoke(language.program(), &[]).runs = Some(Unseen::Download);
            } else if let Some((program, words)) = call.as_client_command(code) {
                self.invoke(program, &words);
            } else if call.name == "chdir" {
                let folders = args().concat();
                folders.iter().for_each(|folder| self.enter(folder));
            } else {
                let writes = self.located(call.writes(&values, self));
                if !writes.is_empty() {
                    self.invoke(language.program(), &[call.name.into()]).writes = writes;
                }
            }
        }
    }

    fn run_from_code(&mut self, call: &Call, args: Vec<Vec<Word>>, values: &Values) {
        let folder = call.args.iter().find_map(|arg| match arg {
            [Name(name), Sign('='), value @ ..] if name == "cwd" => Some(values.of(value, self)),
            _ => None,
        });
        folder.iter().flatten().for_each(|it| self.enter(it));
        let is_option = |arg: &[Token]| matches!(arg, [Sign('{'), ..] | [Name(_), Sign('='), ..]);
        let words = call.args.iter().zip(args).take_while(|(arg, _)| !is_option(arg));
        match &words.flat_map(|(_, words)| words).collect::<Vec<_>>()[..] {
            [line, ..] if line.0.contains(' ') => self.line(line, None),
            // The program, then all its words.
            [_, words @ ..] if call.name.starts_with("execv") => drop(self.launch(words, None)),
            words => drop(self.launch(words, None)),
        }
    }
}

impl<'a> Call<'a> {
    fn at(tokens: &'a [Token], at: usize) -> Option<Self> {
        let (before, [Name(name), after @ ..]) = tokens.split_at(at) else { return None };
        let args = match after {
            [Sign('('), rest @ ..] => tokens::items(rest),
            // Ruby and Perl need no brackets.
            [Text(_), ..] => tokens::items(after),
            [Name(module), ..] if lists("Dir File ENV", module) => tokens::items(after),
            _ => return None,
        };
        let receiver = match before {
            [.., Name(keyword)] if lists("def function sub", keyword) => return None,
            [chain @ .., Sign('.')] => tokens::chain_ending(chain),
            _ => &[],
        };
        Some(Self { name, receiver, args })
    }

    fn mentions(&self, names: &str) -> bool {
        self.args.iter().copied().flatten().any(|it| matches!(it, Name(name) if lists(names, name)))
    }

    /// The command that does what this call of a service's library does.
    fn as_client_command(&self, code: &str) -> Option<(&'static str, Vec<Word>)> {
        let verb = self.name.split('_').next()?;
        if lists("delete terminate", verb) && code.contains("boto3") {
            Some(("aws", vec!["api".into(), Word(self.name.replace('_', "-"))]))
        } else if lists("flushall flushdb flushAll flushDb", self.name) && code.contains("redis") {
            Some(("redis-cli", vec![self.name.into()]))
        } else if lists("drop_database dropDatabase", self.name) && code.contains("mongo") {
            Some(("mongosh", vec!["db.dropDatabase()".into()]))
        } else {
            None
        }
    }

    fn writes(&self, values: &Values, walker: &Walker) -> Vec<Planned> {
        let argument = |at: usize| self.args.get(at).map_or(Vec::new(), |it| values.of(it, walker));
        let is_on = |modules: &str| matches!(self.receiver, [.., Name(it)] if lists(modules, it));
        let is_method = lists("write_text write_bytes", self.name)
            || (!self.receiver.is_empty()
                && lists("unlink chmod", self.name)
                && !is_on("os fs File FileUtils promises")
                && self.args.len() < 2
                && !matches!(self.args.first(), Some([Text(_)])));
        let planned = |paths: Vec<Word>, change, recursive| {
            paths.into_iter().map(move |path| Planned { path, change, recursive })
        };
        let subject = |change, recursive| {
            let paths = if is_method { values.of(self.receiver, walker) } else { argument(0) };
            planned(paths, change, recursive).collect()
        };
        match self.name {
            name if lists(REMOVES_TREE, name) => subject(Change::Remove, true),
            name if lists(REMOVES, name) || (name == "remove" && is_on("os Deno")) => {
                subject(Change::Remove, self.mentions("recursive"))
            }
            name if lists(REPLACES, name) => subject(Change::Replace, false),
            "appendFile" | "appendFileSync" => subject(Change::Edit, false),
            "chmod" | "chmodSync" => subject(Change::Mode, false),
            "open" => match argument(1).first().and_then(|mode| mode.0.chars().next()) {
                Some('w') => subject(Change::Replace, false),
                Some('a' | 'x') => subject(Change::Edit, false),
                _ => Vec::new(),
            },
            name if lists(MOVES, name) || lists(COPIES, name) => {
                let moved = if lists(MOVES, name) { argument(0) } else { Vec::new() };
                let copies = planned(argument(1), Change::Replace, false);
                copies.chain(planned(moved, Change::MoveAway, true)).collect()
            }
            _ => Vec::new(),
        }
    }
}
