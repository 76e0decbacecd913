//! Kotlin's source code, with kotlin.test and Kotest.

mod shape;

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::words::Words;
use crate::languages::syntax::tables::{
    Frameworks, Interfaces, JUNIT, Skips, Sources, Tables, VOCABULARY, is_comment, zero_of,
};
use crate::languages::syntax::{Grammar, Node, Passing, Vocabulary, callee, opening_with};
use crate::shell::wildcard::Patterns;

pub static DIALECT: Tables = Tables {
    grammars: std::slice::from_ref(&GRAMMAR),
    sources: Sources::NAMED_FOR_TYPES,
    interfaces: Interfaces {
        private: Words("private internal"),
        passing: Passing::PositionOrName,
        constructor: Some("constructor"),
        ..Interfaces::USUAL
    },
    frameworks: Frameworks {
        tests: Words(
            r#""" test it should then Then expect scenario xtest xit xshould xthen xexpect xscenario"#,
        ),
        groups: Words(
            "context describe given Given When and And feature xcontext xdescribe xgiven xfeature",
        ),
        skips: Skips {
            always: Patterns(
                "Disabled Ignore Ignored xtest xit xshould xthen xexpect xscenario xcontext \
                xdescribe xgiven xfeature",
            ),
            options: Words("enabled=false enabledIf="),
            prefix: Some("!"),
            ..JUNIT.skips
        },
        may_fail: |node| matches!(callee(node), "error" | "require" | "coVerify" | "forAll"),
        ..JUNIT
    },
    vocabulary: &Vocabulary {
        constructors: Words("listOf setOf mapOf emptyList emptySet emptyMap to Unit"),
        failures: Words("throw TODO error"),
        runner_traces: Words("junit org.junit io.kotest org.gradle.test.worker"),
        call_stack: Words("stackTrace getStackTrace StackWalker"),
        mock_answers: Words("returns thenReturn"),
        ..VOCABULARY
    },
    catch_alls: Words("Exception Throwable RuntimeException"),
    empty_body,
};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("kt"),
    parser: LazyLock::new(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    is_comment,
    respell: Some(respell),
    shape: Some(&shape::SHAPE),
};

/// The grammar wants a semicolon after a member that shares a line with its class's closing brace.
fn respell(text: &str) -> String {
    let closing = Regex::new(r"([^\s{;,]) \}").expect("tested");
    closing.replace_all(text, "$1;}").into_owned()
}

/// A result that has no plain default is an error instead.
fn empty_body(function: Node, body: Node) -> Option<String> {
    const ZEROS: Words = Words(
        r#"= Unit=Unit Boolean=false Int=0 Long=0L Double=0.0 Float=0f String="" List=emptyList()
        Set=emptySet() Map=emptyMap() Sequence=emptySequence()"#,
    );
    let result = function.text_of("type");
    let zero = if result.ends_with('?') { Some("null") } else { zero_of(function, ZEROS) };
    let zero = zero.unwrap_or("TODO()");
    if body.has("=") {
        // Without its expression, a result that is not declared would have another type.
        return (!result.is_empty()).then(|| format!("= {zero}"));
    }
    opening_with(format!("if (true) return {zero}").trim_end(), body)
}
