//! Finds the linters and type checkers that a Python project configures, and its build.

use crate::base::words::{Prefixes, Words};
use crate::base::{files, text};
use crate::languages::checks::{Check, Project, Purpose, is_incidental};
use crate::languages::python::interpreter::Interpreter;

struct Linter {
    purpose: Purpose,
    command: &'static str,
    /// Files that configure it and nothing else.
    files: Words,
    /// How its section starts in a file that tools share.
    sections: Prefixes,
}

const LINTERS: &[Linter] = &[
    Linter {
        purpose: Purpose::Lint,
        command: "ruff check --no-fix .",
        files: Words("ruff.toml .ruff.toml"),
        sections: Prefixes("[tool.ruff"),
    },
    Linter {
        purpose: Purpose::Lint,
        command: "ruff format --check .",
        files: Words(""),
        sections: Prefixes("[tool.ruff.format"),
    },
    Linter {
        purpose: Purpose::Lint,
        command: "flake8",
        files: Words(".flake8"),
        sections: Prefixes("[flake8"),
    },
    Linter {
        purpose: Purpose::Lint,
        command: "black --check .",
        files: Words(""),
        sections: Prefixes("[tool.black"),
    },
    Linter {
        purpose: Purpose::Types,
        command: "mypy",
        files: Words("mypy.ini .mypy.ini"),
        sections: Prefixes("[tool.mypy [mypy"),
    },
    Linter {
        purpose: Purpose::Types,
        command: "pyright",
        files: Words("pyrightconfig.json"),
        sections: Prefixes("[tool.pyright"),
    },
];
const SHARED_FILES: Words = Words("pyproject.toml setup.cfg tox.ini mypy.ini .mypy.ini");

pub fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let interpreter = Interpreter::of(project);
    let settings: Vec<_> = SHARED_FILES.iter().filter_map(|file| project.read(file)).collect();
    let settings = settings.join("\n");
    let mut checks = Vec::new();
    for linter in LINTERS.iter().filter(|linter| linter.purpose == purpose) {
        let is_configured = linter.files.iter().any(|file| project.has(file))
            || settings.lines().any(|line| linter.sections.matches(line));
        if !is_configured {
            continue;
        }
        let name = linter.command.split(' ').next().unwrap_or_default();
        let mut command = linter.command.to_owned();
        if interpreter.has(name) {
            command = format!("{} -m {command}", interpreter.command);
        }
        // A path given to mypy would override the ones that the project chose.
        if name == "mypy" && !names_mypy_targets(&settings) {
            command += " .";
        }
        checks.push(Check::plain(purpose, project.folder, command));
    }
    checks
}

fn names_mypy_targets(settings: &str) -> bool {
    let sections = settings.split("mypy]").skip(1);
    let lines = sections.flat_map(|it| it.lines().take_while(|line| !line.starts_with('[')));
    let mut keys = lines.filter_map(|line| Some(line.split_once('=')?.0.trim()));
    keys.any(|key| matches!(key, "files" | "packages" | "modules"))
}

/// Names the tree's own sources, since `.` would take in an environment too.
pub fn byte_compilation(project: &Project) -> Option<Check> {
    let sources =
        project.files().filter(|path| files::name(path).ends_with(".py") && !is_incidental(path));
    let mut tops: Vec<_> = sources.filter_map(|path| path.iter().next()?.to_str()).collect();
    tops.dedup();
    if tops.is_empty() {
        return None;
    }
    let paths: Vec<_> = tops.iter().map(|top| text::shell_word(&format!("./{top}"))).collect();
    let command = format!(
        "{} -m compileall -q -x '/(fixtures|testdata|templates|node_modules)/' {}",
        Interpreter::of(project).command,
        paths.join(" ")
    );
    Some(Check::plain(Purpose::Build, project.folder, command))
}
