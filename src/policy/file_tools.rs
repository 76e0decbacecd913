//! A client's own tools for files, as the shell commands that would do the same.

use std::path::{Path, PathBuf};

use super::guard;
use crate::agent::ToolCall;
use crate::env::Env;
use crate::text::shell_word;

/// The rules that care whether a file is replaced, whatever takes its place.
pub const RULES_ON_REPLACING: &str = "lose-only-copy overwrite-vital";

/// Empty for a tool that shows no file.
pub fn reading(call: &ToolCall, folder: &Path, env: &Env) -> String {
    let mut script = String::new();
    for word in words(&call.paths_read(), folder, env) {
        script += &format!("cat {word}\n");
        if call.searches() {
            script += &format!("grep -r . {word}\n");
        }
    }
    script
}

/// Empty for a tool that leaves some of each file, or that makes a new one.
pub fn replacing(call: &ToolCall, folder: &Path, env: &Env) -> String {
    let mut paths = call.paths_replaced();
    paths.retain(|path| whole(path, folder, env).exists());
    words(&paths, folder, env).iter().map(|word| format!(": > {word}\n")).collect()
}

/// Each path, and where it leads if it is a link.
fn words(paths: &[PathBuf], folder: &Path, env: &Env) -> Vec<String> {
    let spellings = paths.iter().flat_map(|path| guard::spellings(&whole(path, folder, env)));
    spellings.map(|path| shell_word(&path.to_string_lossy())).collect()
}

fn whole(path: &Path, folder: &Path, env: &Env) -> PathBuf {
    path.strip_prefix("~").map_or_else(|_| folder.join(path), |rest| env.home.join(rest))
}
