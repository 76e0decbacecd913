//! The manual's own examples.

use std::fs;
use std::path::Path;

use crate::support::{World, assert_holds};

/// An `sh` block has to succeed. In a `console` block, a command has to print the lines below it.
#[test]
fn the_tour_goes_as_written() {
    let mut world = World::new();
    let mut checked = 0;
    for block in include_str!("../../docs/getting-started.md").split("```").skip(1).step_by(2) {
        let (language, lines) = block.split_once('\n').unwrap();
        if language == "sh" {
            world.project = world.ok(&format!("{{ {lines} }} >&2; pwd")).into();
            continue;
        }
        for example in format!("\n{lines}").split("\n$ ").skip(1) {
            let (command, expected) = example.split_once('\n').unwrap();
            let printed = world.run(command).stdout;
            expected.lines().for_each(|line| assert_holds(&printed, line));
            checked += 1;
        }
    }
    assert!(checked >= 9, "only {checked} examples were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut broken = Vec::new();
    for page in pages.chain([root.join("README.md")]).filter(|it| it.extension().unwrap() == "md") {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                |text: String| anchor.is_empty() || anchors(&text).any(|it| it == anchor);
            if !fs::read_to_string(&target).map_or(target.is_dir(), has_anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn anchors(page: &str) -> impl Iterator<Item = String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#'));
    headings.map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    })
}
