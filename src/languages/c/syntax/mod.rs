//! The source code of C and C++.

mod frameworks;
mod macros;
mod shape;
mod tokens;

use std::path::Path;
use std::sync::LazyLock;

use crate::base::files;
use crate::base::words::{Suffixes, Words};
use crate::languages::Files;
use crate::languages::paths::{is_among_tests, is_third_party, is_within};
use crate::languages::syntax::tables::{Interfaces, Sources, Tables, VOCABULARY, is_comment};
use crate::languages::syntax::{Grammar, Node, Vocabulary};

const HEADERS: Suffixes = Suffixes(".h .hh .hpp");
const INTERNAL_FOLDERS: Words = Words("internal detail details impl private");
const INTERNAL_NAMES: Suffixes = Suffixes("internal private priv impl _p");

pub static DIALECT: Tables = Tables {
    grammars: &GRAMMARS,
    sources: Sources {
        roots: Words("include src"),
        is_offered,
        listed: Suffixes(".c .cc .cpp .cxx"),
    },
    interfaces: Interfaces { is_public, universal: Words("operator="), ..Interfaces::USUAL },
    frameworks: frameworks::FRAMEWORKS,
    vocabulary: &Vocabulary {
        constructors: Words("nullopt"),
        failures: Words("throw abort assert"),
        runner_traces: Words("gtest --gtest_filter GTEST_FILTER"),
        call_stack: Words("backtrace"),
        ..VOCABULARY
    },
    catch_alls: Words("... exception"),
    empty_body,
};

/// A header may be of either language, and the grammar of C++ reads both.
static GRAMMARS: [Grammar; 2] = [
    grammar("c", || tree_sitter_c::LANGUAGE.into()),
    grammar("h cc cpp cxx hh hpp", || tree_sitter_cpp::LANGUAGE.into()),
];

const fn grammar(extensions: &'static str, parser: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        extensions: Words(extensions),
        parser: LazyLock::new(parser),
        is_comment,
        respell: Some(macros::without_conditions),
        shape: Some(&shape::SHAPE),
    }
}

fn is_header(path: &Path) -> bool {
    HEADERS.matches(files::name(path))
}

/// The headers in `include`, or all of them in a project that has no such folder.
fn is_offered(files: &dyn Files, path: &Path) -> bool {
    let is_installed = |path: &Path| is_header(path) && is_within(path, Words("include"));
    let is_own = |path: &Path| !is_third_party(path) && !is_among_tests(path);
    is_header(path)
        && !is_within(path, INTERNAL_FOLDERS)
        && !INTERNAL_NAMES.matches(files::name(&path.with_extension("")))
        && (is_installed(path) || !files.paths().iter().any(|it| is_installed(it) && is_own(it)))
}

fn is_public(definition: Node) -> bool {
    let class = definition.ancestors().find(|it| it.kind() == "class_definition");
    is_header(&definition.file.path) && class.is_none_or(|it| it.has("enum") || !it.has("class"))
}

/// The old code gets a block of its own, since C89 allows no declaration after a statement.
fn empty_body(function: Node, body: Node) -> Option<String> {
    let result = function.field("type")?.text();
    let exit = match result {
        _ if function.has("*") => "if (1) return 0;".to_owned(),
        _ if function.has("&") || function.has("&&") => return None,
        "auto" => return None,
        "void" => "if (1) return;".to_owned(),
        _ if files::name(&function.file.path).ends_with(".c") => {
            format!("static {result} nothing_; if (1) return nothing_;")
        }
        "int" | "bool" => "if (1) return 0;".to_owned(),
        _ => "if (1) return {};".to_owned(),
    };
    Some(format!("{{ {exit} {} }}", body.text()))
}
