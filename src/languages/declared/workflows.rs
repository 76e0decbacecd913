//! The steps of GitHub Actions and of GitLab CI that could run on this machine as they stand.

use std::path::Path;

use serde_json::{Map, Value};

use super::{Declared, ROOT, filled, items, scalars, yaml};
use crate::base::files;
use crate::base::text::shell_word;
use crate::base::words::{Phrases, Suffixes, Words};
use crate::languages::checks::Project;

const WORKFLOWS: &str = ".github/workflows";
const GITLAB: &str = ".gitlab-ci.yml";
/// The events by which every change is tested, unlike a release or a nightly run.
const ON_A_CHANGE: Words = Words("push pull_request merge_group workflow_call");
/// The names of the job with the ordinary suite, the likeliest first.
const USUAL_JOBS: Words = Words("test tests unit unit-tests unittest testing build ci");
const OTHER_SYSTEMS: Phrases = Phrases(&["windows", "macos"]);

struct Job {
    name: String,
    steps: Vec<Declared>,
}

pub fn lines(project: &Project) -> Vec<Declared> {
    let mut jobs = gitlab(project);
    jobs.extend(workflow_files(project).flat_map(|file| github(project, &file)));
    jobs.sort_by_key(|job| {
        let rank = USUAL_JOBS.iter().position(|name| name.eq_ignore_ascii_case(&job.name));
        (rank.unwrap_or(usize::MAX), job.name.len())
    });
    let steps =
        |Job { name, steps }| steps.into_iter().map(move |it| Declared { job: name.clone(), ..it });
    jobs.into_iter().flat_map(steps).collect()
}

/// Whether a task's name is a word of a job that is run for every change, as in `tox -e db`.
pub fn is_named_by_ci(project: &Project, task: &str) -> bool {
    let workflows = workflow_files(project).filter_map(|file| yaml(project, file));
    let jobs = workflows.filter(runs_on_a_change).map(|it| it["jobs"].to_string());
    let mut texts = jobs.map(|it| it.replace("\\n", " ")).chain(project.read(GITLAB));
    texts.any(|text| {
        text.split(|c: char| c.is_whitespace() || "\"',=[]".contains(c)).any(|it| it == task)
    })
}

fn workflow_files(project: &Project) -> impl Iterator<Item = String> {
    let names =
        project.tree.under(&project.folder.join(WORKFLOWS)).iter().map(|it| files::name(it));
    names.filter(|it| Suffixes(".yml .yaml").matches(it)).map(|name| format!("{WORKFLOWS}/{name}"))
}

fn github(project: &Project, file: &str) -> Vec<Job> {
    let Some(workflow) = yaml(project, file).filter(runs_on_a_change) else { return Vec::new() };
    let fill = |text: &str| {
        filled(text, ("${{", "}}"), |name| (name == "github.workspace").then(|| ROOT.to_owned()))
    };
    let mut jobs = Vec::new();
    for (name, job) in workflow["jobs"].as_object().into_iter().flatten() {
        let system = job["runs-on"].to_string().to_lowercase();
        let needs_more = has_any(job, "services container") || OTHER_SYSTEMS.found_in(&system);
        if needs_more
            || items(&job["steps"]).iter().any(checks_out_another)
            || job["continue-on-error"] == true
        {
            continue;
        }
        let mut steps = Vec::new();
        for step in items(&job["steps"]).iter().filter(|it| !has_any(it, "if continue-on-error")) {
            let Some(line) = step["run"].as_str() else { continue };
            let variables = [&workflow, job, step].map(|it| scalars(&it["env"])).concat();
            let variables: Vec<_> = variables.into_iter().map(|it| (it.0, fill(&it.1))).collect();
            let settings = [step, &job["defaults"]["run"], &workflow["defaults"]["run"]];
            let folder = settings.into_iter().find_map(|it| it["working-directory"].as_str());
            let line = format!("cd {}\n{}", shell_word(&fill(folder.unwrap_or("."))), fill(line));
            steps.push(Declared::new(project, file, &variables, &line));
        }
        jobs.push(Job { name: name.clone(), steps });
    }
    jobs
}

/// Then the job's tests may be that project's. An expression names this repository or a fork.
fn checks_out_another(step: &Value) -> bool {
    step["uses"].as_str().is_some_and(|it| it.starts_with("actions/checkout"))
        && step["with"]["repository"].as_str().is_some_and(|it| !it.contains("github."))
}

fn runs_on_a_change(workflow: &Value) -> bool {
    let is_for_branches =
        |filter: &Value| !has_any(filter, "tags") || has_any(filter, "branches branches-ignore");
    ON_A_CHANGE.iter().any(|event| {
        workflow["on"].get(event).is_some_and(is_for_branches)
            || items(&workflow["on"]).iter().any(|it| *it == event)
    })
}

fn gitlab(project: &Project) -> Vec<Job> {
    let Some(pipeline) = yaml(project, Path::new(GITLAB)) else { return Vec::new() };
    if has_any(&pipeline, "services") || has_any(&pipeline["default"], "services") {
        return Vec::new();
    }
    let mut jobs = Vec::new();
    for (name, job) in pipeline.as_object().into_iter().flatten() {
        let job = &extended(job, &pipeline, 0);
        if name.starts_with('.') || has_any(job, "services extends allow_failure when") {
            continue;
        }
        let script = items(&job["before_script"]).iter().chain(items(&job["script"]));
        let lines: Vec<_> = script.flat_map(items).filter_map(Value::as_str).collect();
        let variables = [&pipeline, job].map(|it| scalars(&it["variables"])).concat();
        let step = Declared::new(project, GITLAB, &variables, &lines.join("\n"));
        jobs.push(Job { name: name.clone(), steps: vec![step] });
    }
    jobs
}

/// With the keys of the jobs that it extends. It keeps `extends` if one of them is not in this file.
fn extended(job: &Value, pipeline: &Value, depth: usize) -> Value {
    const MAX_DEPTH: usize = 4;
    let parents = items(&job["extends"]).iter().map(|name| pipeline.get(name.as_str()?));
    let parents: Option<Vec<_>> = parents.collect();
    let Some(parents) = parents.filter(|it| depth < MAX_DEPTH && it.len() <= MAX_DEPTH) else {
        return job.clone();
    };
    let mut own = job.as_object().cloned().unwrap_or_default();
    own.remove("extends");
    let layers = parents.into_iter().map(|it| extended(it, pipeline, depth + 1));
    let mut merged = Map::new();
    for layer in layers.chain([Value::Object(own)]) {
        for (key, value) in layer.as_object().cloned().unwrap_or_default() {
            match (merged.get_mut(&key), value) {
                (Some(Value::Object(known)), Value::Object(more)) => known.extend(more),
                (_, value) => drop(merged.insert(key, value)),
            }
        }
    }
    Value::Object(merged)
}

fn has_any(map: &Value, keys: &'static str) -> bool {
    Words(keys).iter().any(|key| map.get(key).is_some())
}
