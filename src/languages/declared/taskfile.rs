//! The `test` task of a Taskfile.

use serde_json::Value;

use super::{Declared, TEST_TASKS, exports, filled, folder_of, items, scalars, yaml};
use crate::base::text::shell_word;
use crate::base::words::Words;
use crate::languages::checks::Project;

const FILES: Words = Words(
    "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml",
);

/// The task itself, for where Task is installed, and then what it runs.
pub fn lines(project: &Project) -> Vec<Declared> {
    let Some((file, taskfile)) = FILES.iter().find_map(|it| Some((it, yaml(project, it)?))) else {
        return Vec::new();
    };
    let Some(name) = TEST_TASKS.iter().find(|name| !taskfile["tasks"][*name].is_null()) else {
        return Vec::new();
    };
    let script = script(project, &taskfile, name, &mut Vec::new());
    [format!("task {name}"), script].map(|line| Declared::new(project, file, &[], &line)).into()
}

/// `seen` are the tasks that have been read, each of which is read once.
fn script<'a>(
    project: &Project,
    taskfile: &'a Value,
    name: &'a str,
    seen: &mut Vec<&'a str>,
) -> String {
    if seen.contains(&name) {
        return String::new();
    }
    seen.push(name);
    let task = &taskfile["tasks"][name];
    let known = [scalars(&taskfile["vars"]), scalars(&task["vars"])].concat();
    let fill = |text: &str| {
        filled(text, ("{{", "}}"), |reference| match reference.strip_prefix('.')? {
            "CLI_ARGS" => Some(String::new()),
            "ROOT_DIR" | "TASKFILE_DIR" => Some(folder_of(project)),
            wanted => known.iter().rfind(|(name, _)| name == wanted).map(|it| it.1.clone()),
        })
    };
    let variables = [scalars(&taskfile["env"]), scalars(&task["env"])].concat();
    let variables: Vec<_> = variables.into_iter().map(|(name, it)| (name, fill(&it))).collect();
    let folder = shell_word(&fill(task["dir"].as_str().unwrap_or(".")));

    let mut lines = Vec::new();
    for needed in items(&task["deps"]).iter().filter_map(|it| it.as_str().or(it["task"].as_str())) {
        lines.push(script(project, taskfile, needed, seen));
    }
    let commands = if task.is_object() { task.get("cmds").unwrap_or(&task["cmd"]) } else { task };
    for command in items(commands) {
        if let Some(line) = command.as_str().or(command["cmd"].as_str()) {
            lines.push(format!("(cd {folder}\n{}{}\n)", exports(&variables), fill(line)));
        } else if let Some(other) = command["task"].as_str() {
            lines.push(script(project, taskfile, other, seen));
        }
    }
    lines.join("\n")
}
