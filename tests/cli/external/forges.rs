//! What we hand to forges, held against their schemas and linters, and the GitLab template in
//! gitlab-ci-local.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use crate::forges::runner::Job;
use crate::forges::{ADD_A_STUB, ROOT, archive, bare_path, published_intents, squashed};
use crate::pull_request_ci::{BY_AN_AGENT, on_topic, project, propose};
use crate::support::{Ran, World, assert_holds};

const TEMPLATE: &str = include_str!("../../../integrations/gitlab/git-vow.gitlab-ci.yml");
/// `.ci/run` puts the schemas beside the program that checks against them.
const SCHEMAS: &str = "$(dirname $(realpath $(command -v check-jsonschema)))/..";

fn yaml_in_the_docs() -> impl Iterator<Item = &'static str> {
    let blocks = include_str!("../../../docs/ci.md").split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix("yaml\n"))
}

/// GitLab keeps this schema only in its own source, so these are the rules of its documentation.
#[track_caller]
fn assert_is_code_quality(json: &str) -> usize {
    let issues: Vec<Value> = serde_json::from_str(json).unwrap();
    for issue in &issues {
        for field in ["/description", "/check_name", "/fingerprint", "/location/path"] {
            assert!(issue.pointer(field).and_then(Value::as_str).is_some_and(|it| !it.is_empty()));
        }
        let severity = issue["severity"].as_str().unwrap();
        assert!(["info", "minor", "major", "critical", "blocker"].contains(&severity));
        assert!(issue["location"]["lines"]["begin"].as_u64().unwrap() > 0);
        assert!(!issue["location"]["path"].as_str().unwrap().starts_with("./"));
        assert_eq!(issues.iter().filter(|it| it["fingerprint"] == issue["fingerprint"]).count(), 1);
    }
    issues.len()
}

#[test]
#[ignore = "needs check-jsonschema and xmlschema"]
fn the_reports_of_ci_and_verify_fit_their_schemas() {
    let world = project(&[]);
    world.require("check-jsonschema --version");
    let odd = "mkdir 'a b'; mv app.py 'a b/é [1] <&>%,:.py'; echo fee=4 > app.sh";
    propose(&world, &format!("{ADD_A_STUB}; {odd}"), BY_AN_AGENT);
    let verify = "echo All tests pass | git vow verify";
    for (name, command, code, issues) in [
        ("ci-red", on_topic() + "git vow ci", 1, 3),
        ("ci-unknown", on_topic() + "git vow ci --gather 2 HEAD..HEAD", 2, 1),
        ("ci-green", on_topic() + "git vow ci HEAD..HEAD", 0, 0),
        ("verify-red", format!("{verify} --base main"), 1, 2),
        ("verify-green", format!("git switch -q main; {verify}"), 0, 0),
        ("verify-unknown", format!("{verify} --test-cmd absent"), 2, 1),
    ] {
        let to = format!("{}/{name}", world.home.display());
        let options = format!("--junit {to}.xml --sarif {to}.sarif --code-quality {to}.json");
        let _ = world.run(&format!("{command} {options}")).exits(code);
        assert_eq!(assert_is_code_quality(&world.read(format!("{to}.json"))), issues, "{name}");
    }
    // One of the schema's own patterns is too loose for JavaScript's rules.
    let check =
        format!("check-jsonschema --regex-variant python --schemafile {SCHEMAS}/sarif.json");
    let validate = format!("xmlschema-validate --schema {SCHEMAS}/junit.xsd");
    world.ok(&format!("{check} ~/*.sarif; {validate} ~/*.xml"));

    world.ok("sed -i s/ruleId/rule_id/ ~/ci-red.sarif; sed -i s/classname/class/ ~/ci-red.xml");
    assert_holds(&world.run(&format!("{check} ~/ci-red.sarif")).stdout, "rule_id");
    assert_ne!(world.run(&format!("{validate} ~/ci-red.xml")).code, 0);
}

#[test]
#[ignore = "needs actionlint, shellcheck and check-jsonschema"]
fn every_workflow_and_the_action_are_clean() {
    let world = World::with(&[]);
    world.require("actionlint --version && shellcheck --version");
    let folders = [".github", "integrations"].map(|name| Path::new(ROOT).join(name));
    let walk = |folder| {
        WalkDir::new(folder).into_iter().filter_entry(|it| it.file_name() != "node_modules")
    };
    let files = folders.into_iter().filter(|it| it.exists()).flat_map(walk).map(Result::unwrap);
    let is_yaml = |path: &Path| path.extension().is_some_and(|it| it == "yml" || it == "yaml");
    let texts =
        files.filter(|it| is_yaml(it.path())).map(|it| fs::read_to_string(it.path()).unwrap());
    let texts = texts.chain(yaml_in_the_docs().map(str::to_owned));
    let workflows: Vec<_> = texts.filter(|it| it.lines().any(|line| line == "jobs:")).collect();
    assert!(workflows.len() >= 3);
    // Only a local action has its inputs and outputs checked.
    world.ok(&format!("cp -r {ROOT}/integrations/github action"));
    for (index, text) in workflows.iter().enumerate() {
        let text = text.replace("OWNER/git-vow/integrations/github@COMMIT", "./action");
        world.write(format!(".github/workflows/{index}.yml"), &text);
    }
    world.ok("actionlint
        check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/*
        check-jsonschema --builtin-schema vendor.github-actions action/action.yml");
}

#[test]
#[ignore = "needs shellcheck and check-jsonschema"]
fn the_gitlab_template_is_clean() {
    let world = World::new();
    let examples = yaml_in_the_docs().filter(|it| it.contains("include:"));
    for (index, text) in examples.chain([TEMPLATE]).enumerate() {
        world.write(format!("{index}.yml"), text);
    }
    let template: Value = serde_saphyr::from_str(TEMPLATE).unwrap();
    for job in ["git-vow", "git-vow-carry"] {
        let lines = template[job]["script"].as_array().unwrap().iter();
        let lines: Vec<_> = lines.map(|it| it.as_str().unwrap()).collect();
        world.write(format!("{job}.sh"), &lines.join("\n"));
    }
    world.ok("check-jsonschema --builtin-schema vendor.gitlab-ci ./*.yml; shellcheck -s sh ./*.sh");
}

/// Runs the jobs that these variables call for, in a new clone, which is left as `~/job`.
/// gitlab-ci-local needs bun, or a newer Node.js than ours.
fn pipeline(world: &World, branch: &str, variables: &str) -> Ran {
    let (archive, sum) = archive(world);
    world.write("../template.yml", TEMPLATE);
    let variables = format!("GIT_VOW_ARCHIVE={archive} GIT_VOW_SHA256={sum} {variables}");
    let options: String =
        variables.split_whitespace().map(|it| format!(" --variable {it}")).collect();
    world.run(&format!(
        "cd; rm -rf job; git clone -q -b {branch} file://$HOME/origin.git job; cd job
        cp ~/template.yml .; echo 'include: [local: template.yml]' > .gitlab-ci.yml; git add -A
        export HOME=$(mktemp -d) PATH={}
        bun --no-install $(command -v gitlab-ci-local) {options} 2>&1",
        bare_path(world)
    ))
}

#[test]
#[ignore = "needs gitlab-ci-local, bun and rsync"]
fn the_gitlab_template_reports_on_a_merge_request() {
    let world = project(&[]);
    world.require("which gitlab-ci-local bun rsync");
    propose(&world, ADD_A_STUB, BY_AN_AGENT);
    let request = "CI_PIPELINE_SOURCE=merge_request_event CI_MERGE_REQUEST_IID=7 \
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=topic";
    assert_holds(&pipeline(&world, "topic", request).exits(1).stdout, "REVIEW REQUIRED");
    let template: Value = serde_saphyr::from_str(TEMPLATE).unwrap();
    let artifacts = &template["git-vow"]["artifacts"];
    let read = |path: &Value| world.read(format!("../job/{}", path.as_str().unwrap()));
    assert_eq!(assert_is_code_quality(&read(&artifacts["reports"]["codequality"])), 1);
    assert_holds(&read(&artifacts["reports"]["junit"]), "git-vow.stub");
    assert_holds(&read(&artifacts["paths"][0]), "NotImplementedError");

    let refused = pipeline(&world, "topic", &format!("{request} GIT_VOW_SHA256=0")).exits(1);
    assert_holds(&refused.stdout, "not what GIT_VOW_SHA256 holds");
    assert!(!refused.stdout.contains("REVIEW REQUIRED"));
}

#[test]
#[ignore = "needs gitlab-ci-local, bun and rsync"]
fn the_gitlab_template_carries_records_over_a_squash() {
    let world = squashed("Taxes", "refs/merge-requests/7/head");
    let _ = pipeline(&world, "main", "CI_PIPELINE_SOURCE=push GIT_VOW_CARRY=true").exits(0);
    assert_eq!(published_intents(&world), ["Add the taxes"; 2]);
}

#[test]
#[ignore = "needs curl"]
fn the_action_downloads_an_archive() {
    let world = project(&[]);
    let mut job = Job::of_push(&world);
    let archive = fs::read(&job.inputs["archive"]).unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/git-vow.tar.gz", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for status in ["404 Not Found", "200 OK"] {
            let (mut stream, _) = server.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            let head = format!("HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", archive.len());
            let _ = stream.write_all(&[head.as_bytes(), &archive].concat());
        }
    });
    job.with("command", "install").with("archive", &url);
    assert_holds(job.run(3).only_command(), "could not get the archive");
    assert_holds(&world.ok(&format!("{}/git-vow --version", job.run(0).path)), "git-vow");
}
