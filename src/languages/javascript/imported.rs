//! From an import to the package that supplies it, and whether a clone would have that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::manifest::{self, MANIFEST};
use super::node_modules::FOLDER;
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::languages::manifest::read_plain;
use crate::languages::{ImportedPackages, PackageSearch};

pub const PACKAGES: ImportedPackages =
    ImportedPackages { name_in, guards: Phrases(&["catch"]), undeclared };

const BUILT_IN: Words = Words(
    "assert async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path \
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls \
    trace_events tty url util v8 vm wasi worker_threads zlib bun",
);
/// What an installed package brings with it.
const BROUGHT: Words = Words("dependencies optionalDependencies peerDependencies");

fn name_in(module: &str) -> Option<&str> {
    let parts = if module.starts_with('@') { 2 } else { 1 };
    let end = module.match_indices('/').nth(parts - 1).map_or(module.len(), |(index, _)| index);
    let name = &module[..end];
    let is_bare = name.trim_start_matches('@').starts_with(char::is_alphanumeric);
    (is_bare && !name.contains(':') && !BUILT_IN.contains(name)).then_some(name)
}

fn undeclared(search: &PackageSearch) -> Vec<PathBuf> {
    let PackageSearch { name, project, is_declared, .. } = *search;
    let has_manifest = project.folder.ancestors().any(|it| project.tree.holds(&it.join(MANIFEST)));
    let Some(package) = resolve(name, &project.checkout.join(project.folder)) else {
        return Vec::new();
    };
    let is_member = package
        .strip_prefix(project.checkout)
        .is_ok_and(|inside| inside == Path::new("") || !project.tree.under(inside).is_empty());
    if !has_manifest || is_member || is_declared(name) || brought(search).contains(&package) {
        return Vec::new();
    }
    vec![package]
}

/// The real folder of the package that Node finds from `folder`.
fn resolve(name: &str, folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find_map(|it| it.join(FOLDER.name).join(name).canonicalize().ok())
}

/// The folders of the declared packages that the file relies on, and of all that those need.
fn brought(
    PackageSearch { project, is_declared, is_relied_on, .. }: &PackageSearch,
) -> BTreeSet<PathBuf> {
    let mut waiting = Vec::new();
    for path in project.tree.paths().iter().filter(|it| files::name(it) == MANIFEST) {
        let package = parsed(project.tree.read(path));
        let folder = project.checkout.join(path).with_file_name("");
        let relied_on = manifest::declared(&package)
            .filter(|(name, _)| is_declared(name) && is_relied_on(name));
        waiting.extend(relied_on.filter_map(|(name, _)| resolve(name, &folder)));
    }
    let mut brought = BTreeSet::new();
    while let Some(folder) = waiting.pop() {
        if !brought.insert(folder.clone()) {
            continue;
        }
        let package = parsed(read_plain(&folder.join(MANIFEST)));
        let names = BROUGHT.iter().filter_map(|table| package[table].as_object()).flatten();
        let needed =
            names.filter(|(name, _)| package["peerDependenciesMeta"][name]["optional"] != true);
        waiting.extend(needed.filter_map(|(name, _)| resolve(name, &folder)));
    }
    brought
}

fn parsed(text: Option<String>) -> Value {
    text.and_then(|it| it.parse().ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::checks::Project as Folder;
    use crate::replay::Tree;
    use crate::testing::Project;

    #[test]
    fn only_a_bare_name_is_a_packages() {
        let modules = "a a/b @s/a/b ./a ../a @/a ~/a #a node:fs fs/promises /a npm:a";
        assert_eq!(Vec::from_iter(modules.split(' ').filter_map(name_in)), ["a", "a", "@s/a"]);
    }

    #[test]
    fn a_member_and_what_a_declared_package_needs_are_no_strays() {
        let project = Project::new(
            r#"echo node_modules > .gitignore; echo '{"devDependencies": {"a": "1"}}' > package.json
            mkdir -p member node_modules; echo {} > member/package.json; cd node_modules
            mkdir a needed peer stray; ln -s ../member member
            echo '{"dependencies": {"needed": "1"}, "peerDependencies": {"peer": "1"},
                "peerDependenciesMeta": {"peer": {"optional": true}}}' > a/package.json; cd .."#,
        );
        let repo = project.repo();
        let tree = Tree::load(&repo, repo.head_tree().unwrap()).unwrap();
        let (checkout, env) = (&project.env.cwd, &project.env);
        let project = Folder { tree: &tree, folder: "src".as_ref(), checkout, ignored: &[], env };
        for (is_relied_on, expected) in [(true, "peer stray"), (false, "needed peer stray")] {
            let (is_declared, is_relied_on) = (&|it: &str| it == "a", &|_: &str| is_relied_on);
            let is_stray = |name: &&str| {
                !undeclared(&PackageSearch { name, project, is_declared, is_relied_on }).is_empty()
            };
            let names = "a needed peer stray member absent".split(' ');
            assert_eq!(Vec::from_iter(names.filter(is_stray)).join(" "), expected);
        }
    }
}
