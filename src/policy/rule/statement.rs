//! The statements that a database client is given, in its arguments or on its input.

use crate::shell::Invocation;

/// In lower case and on one line, without comments, and with every string emptied.
pub(super) fn given_to(command: &Invocation) -> impl Iterator<Item = String> {
    let args = command.args.iter().map(|arg| without_option(arg.as_str()));
    args.chain(command.input.iter().map(|it| it.as_str())).flat_map(|text| {
        let statements = code_of(text).to_lowercase();
        statements.split(';').map(tidy).filter(|it| !it.is_empty()).collect::<Vec<_>>()
    })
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
    // The first statement of a block.
    let line = line.strip_prefix("do $$ begin ").map_or(line.clone(), str::to_owned);
    let always = [" where true", " where 1=1", " where 1 = 1", " where 1"];
    always.iter().find_map(|it| line.strip_suffix(it)).unwrap_or(&line).to_owned()
}
