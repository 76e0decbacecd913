//! Finds the arguments by which a runner chooses tests.

use crate::base::words::{Prefixes, Words};

/// Common long options that take no value in any runner that has them.
const SWITCHES: Words = Words(
    "-- --all --all-features --all-targets --bins --ci --coverage --doc --exact --exitfirst \
    --frozen --ignored --include-ignored --lib --locked --no-fail-fast --no-header --nocapture \
    --offline --quiet --release --run --runInBand --test --tests --verbose --workspace",
);

/// How a runner reads its command line.
pub struct RunnerArguments {
    pub subcommands: Words,
    /// Options whose value chooses no tests.
    pub valued: Words,
    /// Options whose value is a pattern of test names.
    pub filters: Words,
    /// Words that bring in tests which it does not run without them.
    pub widening: Prefixes,
    /// Words that have it run tests which it otherwise reports as skipped.
    pub waking: Prefixes,
    pub operands: Operands,
    /// An option whose value names a file or folder of tests, and the folder in which that lies.
    pub target: Option<(&'static str, &'static str)>,
}

/// What the words are that belong to no option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    /// Files, folders or names of tests.
    Paths,
    /// Like paths, but a file says nothing of the tests in it, which are named after their package.
    Packages,
    /// Names of tests, whatever a folder may be called.
    Names,
    /// Tasks of a build, which choose no tests.
    Tasks,
}

impl RunnerArguments {
    pub const PLAIN: Self = Self {
        subcommands: Words(""),
        valued: Words(""),
        filters: Words(""),
        widening: Prefixes(""),
        waking: Prefixes(""),
        operands: Operands::Paths,
        target: None,
    };

    pub fn selectors(&self, args: &[String]) -> Vec<String> {
        self.selectors_among(args, |_| false)
    }

    /// Without any word that may be the value of an option that we do not know.
    pub fn sure_selectors(&self, args: &[String]) -> Vec<String> {
        self.selectors_among(args, |arg| {
            arg.starts_with("--") && !arg.contains('=') && !SWITCHES.contains(arg)
        })
    }

    /// The paths that the `target` option names.
    pub fn targets(&self, args: &[String]) -> Vec<String> {
        let Some((option, folder)) = self.target else { return Vec::new() };
        let given = args.windows(2).filter(|pair| pair[0] == option);
        given.map(|pair| format!("{folder}/{}", pair[1])).collect()
    }

    fn selectors_among(&self, args: &[String], may_take_value: fn(&str) -> bool) -> Vec<String> {
        let mut selectors = Vec::new();
        let mut args = args.iter().map(String::as_str).peekable();
        let mut subcommands: Vec<_> = self.subcommands.iter().collect();
        while let Some(arg) = args.next() {
            let (option, attached) = match arg.split_once('=') {
                Some((option, value)) => (option, Some(value)),
                None => (arg, None),
            };
            if self.filters.contains(option) {
                selectors.extend(attached.or_else(|| args.next()).unwrap_or_default().split('|'));
            } else if self.valued.contains(arg) {
                args.next();
            } else if may_take_value(arg) {
                args.next_if(|value| !value.starts_with('-'));
            } else if selectors.is_empty() && subcommands.contains(&arg) {
                subcommands.retain(|subcommand| *subcommand != arg);
            } else if !arg.starts_with(['-', '+']) && self.operands != Operands::Tasks {
                selectors.push(arg);
            }
        }
        // `./...` and `.` narrow nothing.
        selectors.retain(|selector| selector.contains(char::is_alphanumeric));
        selectors.into_iter().map(str::to_owned).collect()
    }
}
