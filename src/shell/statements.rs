//! A script's steps, each as it is written.

use shuck_ast::{BinaryOp, Command, Stmt, StmtTerminator};
use shuck_parser::parser::Parser;

use super::walk::limits;

/// Those at its top level, with `a && b` as two, and none that is left running. A script that does
/// not parse has none.
pub fn statements(script: &str) -> Vec<&str> {
    let mut found = Vec::new();
    if !limits::overwhelms_parser(script) {
        let parsed = Parser::new(script).parse();
        if !parsed.is_err() {
            parsed.file.body.as_slice().iter().for_each(|it| collect(it, script, &mut found));
        }
    }
    found
}

fn collect<'a>(statement: &Stmt, script: &'a str, found: &mut Vec<&'a str>) {
    if let Command::Binary(both) = &statement.command
        && both.op == BinaryOp::And
    {
        collect(&both.left, script, found);
        return collect(&both.right, script, found);
    }
    if matches!(statement.terminator, Some(StmtTerminator::Background(_))) {
        return;
    }
    let text = script.get(statement.span.start.offset()..statement.span.end.offset());
    found.extend(text.map(|it| it.trim_end_matches([';', '&', ' ', '\n'])));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_keeps_its_pipes_and_redirections() {
        let script = "cd a; gen 'x;y' | sort > b.py && make\nserve &\n# why\nfor f in *; do cp $f ..; done\n";
        let expected = ["cd a", "gen 'x;y' | sort > b.py", "make", "for f in *; do cp $f ..; done"];
        assert_eq!(statements(script), expected);
    }
}
