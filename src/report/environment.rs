//! What the tests ran with, for the terminal.

use super::{Page, Tone};
use crate::environment::{Audit, Capsule, Found, Pack, Undeclared};
use crate::evidence::{Preparation, StepKind};
use crate::text;

pub fn add_capsule(page: &mut Page, capsule: &Capsule) {
    page.fact("platform", &capsule.platform);
    for project in &capsule.projects {
        let version =
            capsule.toolchains.get(&project.ecosystem).map_or("not found", String::as_str);
        let mut line = format!("{version}, {}", text::counted(project.packages.len(), "package"));
        if !project.folder.as_os_str().is_empty() {
            line += &format!(" for {}", project.folder.display());
        }
        page.fact(&text::label(project.ecosystem), line);
    }
    if capsule.projects.is_empty() {
        page.fact("packages", "none: this tree has no Python, Node, Rust or Go project");
    }
    page.fact("variables", capsule.variables.join(" "));
}

pub fn add_audit(page: &mut Page, audit: &Audit) {
    let commands = text::counted(audit.commands, "command");
    if audit.undeclared.is_empty() {
        page.line(Tone::Good, format!("Nothing undeclared in the session's {commands}"));
    } else {
        let things = text::counted(audit.undeclared.len(), "undeclared thing");
        page.line(Tone::Doubtful, format!("{things} in the session's {commands}"));
        for Undeclared { kind, name, by } in &audit.undeclared {
            page.row(Tone::Doubtful, &text::label(kind), format!("{name} ({by})"));
        }
        page.line(Tone::Faint, "Add what the tests need to a manifest or a recipe.");
    }
    if audit.unreadable > 0 {
        page.line(
            Tone::Faint,
            format!("{} could not be read in full.", text::counted(audit.unreadable, "command")),
        );
    }
}

pub(super) fn add_pack(page: &mut Page, pack: &Pack) {
    page.gap();
    match &pack.capsule {
        Some(Found { capsule, ancestor }) => {
            let place = ancestor.map_or("this tree".into(), |it| {
                format!("commit {}, not on this tree", it.short())
            });
            add_capsule(page.line(Tone::Strong, format!("Captured on {place}")), capsule);
        }
        None => {
            page.line(Tone::Faint, "Nothing was captured; to do so, run: git vow capture");
        }
    }
    page.gap();
    match &pack.preparation {
        Some(preparation) => add_preparation(page, preparation),
        None => {
            page.line(Tone::Faint, "No set-up: the replay uses the checkout's own environment");
        }
    }
    page.gap();
    match &pack.audit {
        Some(audit) => add_audit(page, audit),
        None => {
            page.line(Tone::Faint, "There is no session to audit");
        }
    }
}

fn add_preparation(page: &mut Page, preparation: &Preparation) {
    page.line(Tone::Strong, format!("Set-up from {}", preparation.origin));
    for step in &preparation.steps {
        let place =
            if step.folder.is_empty() { String::new() } else { format!(" (in {})", step.folder) };
        let label = if step.kind == StepKind::Install { "with network" } else { "offline" };
        page.fact(label, format!("{}{place}", step.command));
    }
    for caveat in preparation.caveats.iter().chain(&preparation.obstacle) {
        page.row(Tone::Doubtful, "but", caveat);
    }
}
