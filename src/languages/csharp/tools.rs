//! `dotnet test`, read from its TRX reports. Written from the documented format, and never run.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use roxmltree::Node;

use super::CSHARP;
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::base::{files, text};
use crate::languages::Language;
use crate::languages::checks::test_names::family;
use crate::languages::checks::{
    Check, ErrorSigns, Operands, Project, Purpose, RunOutput, Runner, RunnerArguments, Tools,
    operand,
};
use crate::languages::commands::Programs;
use crate::languages::reports::{Outcome, Results, TestResult, xml};
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    detect,
    test_files: Patterns("*Tests.cs"),
    runners: &[&DotnetTest],
    programs: Programs {
        build: Words("msbuild"),
        package_managers: Words("dotnet"),
        ..Programs::NONE
    },
    errors: ErrorSigns {
        does_not_load: Phrases(&[": error CS"]),
        wrong_arguments: Phrases(&["error CS1501", "error CS7036"]),
        not_installed: Phrases(&["error nu1101", "error nu1301", "error netsdk1004"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

const SOLUTIONS: Suffixes = Suffixes(".sln .slnx");
const TEST_PACKAGES: Phrases = Phrases(&["Microsoft.NET.Test.Sdk", "xunit", "NUnit", "MSTest"]);

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let is_of_tests = |file: &&Path| {
        Suffixes(".csproj .props").matches(files::name(file))
            && project.read(file).is_some_and(|text| TEST_PACKAGES.found_in(&text))
    };
    if purpose != Purpose::Test || !project.files().any(|file| is_of_tests(&file)) {
        return Vec::new();
    }
    let own = || project.files().filter_map(Path::to_str).filter(|file| !file.contains('/'));
    let solution = own().find(|file| SOLUTIONS.matches(file));
    let Some(file) = solution.or_else(|| own().find(|file| file.ends_with(".csproj"))) else {
        return Vec::new();
    };
    // The newer platform takes other options, and has no logger.
    if project.read("global.json").is_some_and(|it| it.contains("Microsoft.Testing.Platform")) {
        return vec![Check::plain(purpose, project.folder, "dotnet test".into())];
    }
    let command = format!("dotnet test {}", text::shell_word(&operand(file)));
    vec![Check::detected(&DotnetTest, project.folder, command)]
}

#[derive(Debug)]
pub struct DotnetTest;

impl Runner for DotnetTest {
    fn language(&self) -> &'static Language {
        &CSHARP
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["dotnet", "test", ..])
            && !words.iter().any(|word| matches!(*word, "-t" | "--list-tests" | "--"))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            filters: Words("--filter"),
            widening: Prefixes("-s --settings"),
            operands: Operands::Tasks,
            ..RunnerArguments::PLAIN
        }
    }

    fn reports_in_tree(&self) -> bool {
        true
    }

    /// A replay has no assemblies until it builds them.
    fn instrument(&self, check: &Check, _: &Path) -> String {
        check.command.replace(" --no-build", "") + " --logger trx"
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let filters = tests.iter().map(|test| format!("FullyQualifiedName~{}", family(&test.name)));
        let filters: BTreeSet<_> = filters.collect();
        Some(vec!["--filter".into(), Vec::from_iter(filters).join("|")])
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let reports = run_output.written(|name| name.ends_with(".trx"));
        let each = reports.iter().map(|(path, trx)| {
            read(trx).unwrap_or_else(|| Results::unreadable(&run_output.shown(path)))
        });
        each.reduce(Results::merge).map(Results::renumbered)
    }
}

fn read(trx: &str) -> Option<Results> {
    let trx = xml::repaired(trx);
    let document = xml::parse(&trx)?;
    let all = |tag: &'static str| document.descendants().filter(move |it| it.has_tag_name(tag));
    let methods: HashMap<_, _> =
        all("TestMethod").filter_map(|it| Some((it.parent()?.attribute("id")?, it))).collect();
    // A test with rows of data holds a result for each.
    let leaves = all("UnitTestResult")
        .filter(|it| !it.descendants().skip(1).any(|it| it.has_tag_name("UnitTestResult")));
    let tests = leaves.map(|it| result(it, it.attribute("testId").and_then(|id| methods.get(id))));
    let cut_short = all("ResultSummary")
        .any(|it| matches!(it.attribute("outcome"), Some("Aborted" | "Timeout" | "Error")));
    Some(Results { cut_short, ..tests.collect() })
}

/// Only the method's own entry has its class in every framework.
fn result(node: Node, method: Option<&Node>) -> TestResult {
    let title = node.attribute("testName").unwrap_or_default();
    let (short, arguments) = title.split_once('(').unwrap_or((title, ""));
    let qualified = method.and_then(|it| {
        let class = it.attribute("className")?.split(',').next()?;
        let own = it.attribute("name")?.split('(').next()?.rsplit('.').next()?;
        Some(format!("{class}.{own}"))
    });
    let mut name = qualified.unwrap_or_else(|| short.trim_end().to_owned());
    if let Some(arguments) = arguments.strip_suffix(')') {
        name = format!("{name}[{arguments}]");
    }
    let outcome = match node.attribute("outcome") {
        Some("Passed") => Outcome::Passed,
        Some("Failed" | "Error" | "Timeout") => Outcome::Failed,
        _ => Outcome::Skipped,
    };
    let details =
        node.descendants().filter(|it| it.has_tag_name("Message") || it.has_tag_name("StackTrace"));
    let output: Vec<_> = details.filter_map(|it| it.text()).collect();
    TestResult::with_output(name, outcome, &output.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::reports::outline;

    #[test]
    fn a_result_is_named_by_its_class_its_method_and_its_row() {
        let trx = r#"<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
            <UnitTestResult testId="1" testName="Adds" outcome="Failed"><InnerResults>
              <UnitTestResult testId="1" testName="Adds (1,2)" outcome="Passed"/>
              <UnitTestResult testId="1" testName="Adds (2,3)" outcome="Failed">
                <Output><ErrorInfo><Message>not five</Message></ErrorInfo></Output></UnitTestResult>
            </InnerResults></UnitTestResult>
            <UnitTestResult testId="2" testName="A.T.Later" outcome="NotExecuted"/></Results>
            <TestDefinitions><UnitTest id="1"><TestMethod className="A.T, A" name="Adds"/></UnitTest>
            </TestDefinitions></TestRun>"#;
        let results = read(trx).unwrap();
        let expected = ["Passed A.T.Adds[1,2]", "Failed A.T.Adds[2,3]", "Skipped A.T.Later"];
        assert_eq!(outline(&results), expected);
        assert_eq!(results.tests[1].output, "not five");
    }
}
