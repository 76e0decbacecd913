//! The go command, and the linters beside it.

mod cache;
pub mod report;
mod runner;

use crate::base::files;
use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::checks::{Check, ErrorSigns, Project, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::languages::declared::Declarations;
use crate::shell::wildcard::Patterns;
use runner::{EVERY_PACKAGE, GoTest};

pub static TOOLS: Tools = Tools {
    // `./...` stops at the edge of a module.
    encloses: |_| false,
    detect,
    test_files: Patterns("*_test.go"),
    runners: &[&GoTest],
    declared: Declarations {
        tool_variables: Patterns(
            "GO111MODULE GOFLAGS GOOS GOARCH GOARM GOPATH GOROOT GOBIN GOPROXY GOPRIVATE GO*CACHE \
            GOTOOLCHAIN GOCOVERDIR GO_VERSION CGO_ENABLED",
        ),
        unless_chosen: Some("//go:build !"),
        ..Declarations::NONE
    },
    prepare: cache::prepare,
    programs: Programs {
        test: Words("gotestsum"),
        lint: Words("vet gofmt gofumpt goimports golangci golangci-lint staticcheck"),
        toolchains: Words("go"),
        other_names: &[("go vet", &["vet"])],
        ..Programs::NONE
    },
    linter_settings: Prefixes(".golangci"),
    errors: ErrorSigns {
        has_run: Phrases(&["--- FAIL: "]),
        does_not_load: Phrases(&["[build failed]", "undefined: "]),
        summaries: Phrases(&["build failed"]),
        not_installed: Phrases(&["cannot find package"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    if !project.has("go.mod") {
        return Vec::new();
    }
    let verb = match purpose {
        Purpose::Test => return tests(project),
        Purpose::Lint => "vet",
        Purpose::Build | Purpose::Types => "build -o /dev/null",
    };
    vec![Check::plain(purpose, project.folder, format!("go {verb} {EVERY_PACKAGE}"))]
}

fn tests(project: &Project) -> Vec<Check> {
    if !project.files().any(|path| files::name(path).ends_with("_test.go")) {
        return Vec::new();
    }
    vec![Check::detected(&GoTest, project.folder, format!("go test {EVERY_PACKAGE}"))]
}
