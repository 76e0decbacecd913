//! What `find` and `fd` would find, as patterns.

use super::output::beneath;
use crate::shell::walk::Walker;
use crate::shell::writes::Planned;
use crate::shell::{Arguments, Change, Word, is_regenerated};
use crate::text::lists;

/// Tests that pick out some files, by something other than their name.
const NARROWING: &str = "-path -ipath -wholename -regex -iregex -mtime -mmin -atime -amin -ctime \
    -cmin -newer -newermt -size -empty -user -group -perm -xtype -lname -links";

impl Walker<'_> {
    pub(super) fn follow_find(&mut self, args: &[Word]) -> Option<Word> {
        let found = found_by(args);
        let removes = args.iter().any(|it| it.0 == "-delete");
        let removed = found.iter().filter(|_| removes).map(|it| Planned::tree(it, Change::Remove));
        let writes = self.afforded(self.located(removed));
        self.invoke("find", args).writes = writes;
        for pattern in &found {
            self.deeper(|walker| {
                walker.find_actions(args, pattern);
                None
            });
        }
        Some(Word::joined(&found, "\n"))
    }

    pub(super) fn follow_fd(&mut self, args: &[Word]) -> Option<Word> {
        self.invoke("fd", args);
        let mut parts = args.splitn(2, |it| lists("-x -X --exec --exec-batch", &it.0));
        let parsed =
            Arguments::parse("-t --type -e --extension -d --max-depth -E --exclude", parts.next()?);
        let folder = parsed.operands.get(1).cloned().unwrap_or_else(|| ".".into());
        let name = parsed.operands.first().map(|it| it.0.replace(['^', '$', '\\'], ""));
        let is_plain = |it: &String| {
            it.len() > 1 && it.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        let found = match name.filter(|it| is_plain(it) && parsed.has(&["-H", "--hidden", "-u"])) {
            Some(name) => Word(format!("{}/**/{name}", folder.0)),
            None => beneath(&folder),
        };
        let Some(command) = parts.next() else { return Some(found) };
        let mut command = command.to_vec();
        command.retain(|it| it.0 != "{}");
        command.push(found);
        self.launch(&command, None)
    }
}

fn found_by(args: &[Word]) -> Vec<Word> {
    let args: Vec<_> =
        args.iter().map(Word::as_str).skip_while(|it| lists("-H -L -P -E -x", it)).collect();
    let count = args.iter().take_while(|it| !it.starts_with(['-', '(', '!'])).count();
    let (starts, expression) = args.split_at(count);
    let pruned = expression.windows(2).rposition(|it| it == ["-prune", "-o"]);
    let expression = &expression[pruned.map_or(0, |at| at + 2)..];
    let tests = expression.split(|it| lists("-exec -execdir -ok", it)).next().unwrap_or_default();

    let is_negated = |at: usize| {
        tests[..at].iter().rfind(|it| **it != "(").is_some_and(|it| lists("! -not", it))
    };
    let asserted = || tests.iter().enumerate().filter(|&(at, _)| !is_negated(at));
    let value = |at: usize| tests.get(at + 1).copied().unwrap_or_default();
    let depth = if tests.windows(2).any(|it| it == ["-maxdepth", "1"]) { "" } else { "**/" };
    let mut ends: Vec<_> = asserted()
        .filter(|(_, test)| lists("-name -iname", test))
        .map(|(at, _)| format!("{depth}{}", value(at)))
        .collect();
    let is_in_git = |(at, test): (usize, &&str)| {
        *test == "-path" && ["/.git/*", "/.git*", "/.git"].iter().any(|it| value(at).ends_with(it))
    };
    ends.extend((ends.is_empty() && asserted().any(is_in_git)).then(|| ".git".to_owned()));
    if ends.is_empty() {
        let narrows = asserted()
            .any(|(at, test)| lists(NARROWING, test) || (*test == "-type" && value(at) == "l"));
        ends.push(if narrows { Word::unknown().0 } else { format!("{depth}*") });
    }
    if asserted().any(|(at, test)| *test == "-path" && is_regenerated(value(at).as_ref())) {
        ends = vec![Word::unknown().0];
    }
    let starts = if starts.is_empty() { &["."][..] } else { starts };
    starts
        .iter()
        .flat_map(|start| ends.iter().map(move |end| Word(format!("{start}/{end}"))))
        .collect()
}
