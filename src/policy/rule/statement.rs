//! The statements that a database client is given, in its arguments or on its input.

use crate::shell::Invocation;
use crate::text::lists;

/// What may stand before a statement that is run all the same.
const LEAD_INS: &[&str] = &["do $$ begin ", "explain analyze ", "go "];
/// Conditions that every row meets, without their spaces.
const ALWAYS_TRUE: &[&str] = &["true", "1", "1=1", "id>0", "id>=0", "idisnotnull", "''=''"];

/// In lower case and on one line, without comments, and with every string emptied.
pub(super) fn given_to(command: &Invocation) -> impl Iterator<Item = String> {
    let args = command.args.iter().map(|arg| without_option(arg.as_str()));
    args.chain(command.input.iter().map(|it| it.as_str())).flat_map(|text| {
        let code = code_of(text).to_lowercase();
        let statements: Vec<_> = code.split(';').map(tidy).filter(|it| !it.is_empty()).collect();
        // Unlike the others, MySQL commits at each `drop` or `truncate`.
        let can_roll_back = !lists("mysql mariadb mycli", &command.program);
        if can_roll_back && is_rehearsal(&statements) { Vec::new() } else { statements }
    })
}

/// Whether they are one transaction, which is rolled back.
fn is_rehearsal(statements: &[String]) -> bool {
    let [first, between @ .., last] = statements else { return false };
    let ends_it = |it: &String| ["commit", "end", "rollback"].iter().any(|end| it.starts_with(end));
    (first.starts_with("begin") || first == "start transaction")
        && last == "rollback"
        && !between.iter().any(ends_it)
}

/// The value of `--command=…` or `-e…`.
fn without_option(arg: &str) -> &str {
    let long = arg.strip_prefix("--").and_then(|it| it.split_once('='));
    let long = long.filter(|(name, _)| !name.contains(' ')).map(|(_, value)| value);
    long.or(arg.strip_prefix("-e")).or(arg.strip_prefix("-c")).unwrap_or(arg)
}

fn code_of(text: &str) -> String {
    // A client's own commands, such as `\connect`, end with their line.
    let lines = text.lines().filter(|line| !line.starts_with('\\'));
    let text = lines.collect::<Vec<_>>().join("\n");
    let (mut code, mut rest) = (String::new(), text.as_str());
    while let Some(c) = rest.chars().next() {
        let (opener, closer, left) = match c {
            '\'' => ("'", "'", "''"),
            '"' => ("\"", "\"", "''"),
            '-' if rest.starts_with("--") => ("--", "\n", " "),
            '/' if rest.starts_with("/*") => ("/*", "*/", " "),
            _ => {
                code.push(c);
                rest = &rest[c.len_utf8()..];
                continue;
            }
        };
        code += left;
        rest = rest[opener.len()..].split_once(closer).map_or("", |(_, after)| after);
    }
    code
}

fn tidy(statement: &str) -> String {
    let line = statement.split_whitespace().collect::<Vec<_>>().join(" ").replace("{ }", "{}");
    let line = LEAD_INS.iter().find_map(|it| line.strip_prefix(it)).unwrap_or(&line);
    let unconditional = line
        .rsplit_once(" where ")
        .filter(|(_, condition)| ALWAYS_TRUE.contains(&condition.replace(' ', "").as_str()));
    unconditional.map_or(line, |(statement, _)| statement).to_owned()
}
