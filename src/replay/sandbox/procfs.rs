//! Finding processes in `/proc`, which knows them by other ids where a sandbox around us has made a
//! PID namespace and no `/proc` for it. Claude Code's can.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::files;

const SELF: &str = "/proc/self";
/// How many namespaces ours lies beneath that of `/proc`.
static DEPTH: LazyLock<usize> = LazyLock::new(|| ids(Path::new(SELF)).len().saturating_sub(1));

pub(super) fn is_foreign() -> bool {
    *DEPTH > 0
}

/// The folder of the thread that has this id in our namespace.
pub(super) fn thread(id: u32) -> PathBuf {
    let usual = PathBuf::from(format!("/proc/{id}"));
    if !is_foreign() {
        return usual;
    }
    let namespace = |folder: &Path| fs::read_link(folder.join("ns/pid")).ok();
    let ours = namespace(Path::new(SELF));
    let neighbours = processes().filter(|process| namespace(process) == ours);
    let mut threads = neighbours.flat_map(|process| files::children(&process.join("task")));
    threads.find(|thread| id_of(thread) == Some(id)).unwrap_or(usual)
}

/// By their ids in our namespace.
pub(super) fn our_children() -> impl Iterator<Item = u32> {
    let us = fs::read_link(SELF).unwrap_or_default();
    let is_child = move |process: &PathBuf| {
        let stat = files::text_if_readable(&process.join("stat")).unwrap_or_default();
        let parent = stat.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(1));
        parent == Some(files::name(&us))
    };
    processes().filter(is_child).filter_map(|child| id_of(&child))
}

fn processes() -> impl Iterator<Item = PathBuf> {
    let entries = files::children(Path::new("/proc")).into_iter();
    entries.filter(|entry| files::name(entry).parse::<u32>().is_ok())
}

fn id_of(folder: &Path) -> Option<u32> {
    if is_foreign() { ids(folder).get(*DEPTH).copied() } else { files::name(folder).parse().ok() }
}

/// One for each namespace, from that of `/proc` inwards.
fn ids(folder: &Path) -> Vec<u32> {
    let status = files::text_if_readable(&folder.join("status")).unwrap_or_default();
    let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:")).unwrap_or_default();
    ids.split_whitespace().filter_map(|id| id.parse().ok()).collect()
}
