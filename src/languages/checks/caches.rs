//! Keeps a task runner's cache from answering for a check. It knows only the inputs that the project
//! thought to list, and a change to any other would leave its answer standing.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Launch;

const SWITCHES: &[(&str, &str)] = &[
    ("TURBO_FORCE", "true"),
    ("NX_SKIP_NX_CACHE", "true"),
    ("NX_DAEMON", "false"),
    ("MOON_CACHE", "off"),
];

pub(super) fn switch_off(launch: &mut Launch) {
    for (name, value) in SWITCHES {
        launch.set(name, value);
    }
    // Where Task keeps the checksums by which it calls a task up to date.
    launch.set("TASK_TEMP_DIR", launch.cache("task"));
}

/// Bazel has no variable for it.
pub(super) fn bypassed(line: &str) -> String {
    static BAZEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bbazel(isk|w)?( --\S+)* test\b").expect("tested"));
    if !line.contains("bazel") {
        return line.to_owned();
    }
    BAZEL.replace_all(line, "$0 --nocache_test_results").into_owned()
}
