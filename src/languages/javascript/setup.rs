//! Node's packages.

use std::path::Path;

use serde_json::Value;

use super::manifest::{self, MANIFEST};
use crate::base::files;
use crate::base::words::{Prefixes, Words};
use crate::languages::Files;
use crate::languages::checks::Project;
use crate::languages::manifest::read_plain;
use crate::languages::setup::{
    Captured, IndexSettings, Installer, Package, PackageManager, PackageSource, Preparation, Probe,
    RESTORE, Setup, script_words,
};

pub const LOCK_FILES: Words = Words("package-lock.json pnpm-lock.yaml yarn.lock");
/// The first file that a project has chooses its client.
const CLIENTS: [(&str, &str); 4] = [
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
    (".yarnrc.yml", "yarn install --immutable"),
    ("yarn.lock", "yarn install --frozen-lockfile"),
    ("package-lock.json", "npm ci --no-audit --no-fund"),
];
const INSTALLING: Words = Words("install i add link");
const INDEX_VARIABLES: Words =
    Words("NODE_EXTRA_CA_CERTS COREPACK_NPM_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER");
const NPM_KEYS: Words = Words("REGISTRY PROXY HTTPS_PROXY NOPROXY CAFILE STRICT_SSL");

pub static SETUP: Setup = Setup {
    manifests: Words(MANIFEST),
    own_locks: LOCK_FILES,
    variables: Prefixes("NODE_ NPM_ JEST_ VITEST"),
    variable_files: Words(MANIFEST),
    provisioning_files: Prefixes("deno."),
    installers: &[Installer {
        programs: Words("npm pnpm yarn bun"),
        verbs: &["install", "i", "add", "global add", "link"],
        valued: Words(
            "--prefix --registry -w --workspace -F --filter -C --dir --cwd --tag --omit --include \
            --loglevel --cache",
        ),
        lists: Words(""),
    }],
    index: IndexSettings {
        files: |env| vec![env.folder("NPM_CONFIG_USERCONFIG", ".npmrc")],
        variable_for,
        is_setting,
        caseless: Prefixes("NPM_CONFIG_"),
        ..IndexSettings::NONE
    },
    ..Setup::new("node", 2, &Npm)
};

fn variable_for(key: &str) -> String {
    let is_scoped = key.starts_with('@');
    format!("npm_config_{}", if is_scoped { key.into() } else { key.replace('-', "_") })
}

fn is_setting(name: &str) -> bool {
    match name.strip_prefix("NPM_CONFIG_") {
        Some(key) => NPM_KEYS.contains(key) || (key.starts_with('@') && key.ends_with(":REGISTRY")),
        None => INDEX_VARIABLES.contains(name),
    }
}

struct Npm;

impl PackageManager for Npm {
    fn version(&self, probe: &Probe) -> Option<String> {
        probe.version("node", &["--version"])
    }

    /// The packages that it can import: those at the top of its `node_modules`.
    fn installed(&self, project: &Project, _probe: &Probe) -> Vec<Package> {
        let modules = project.checkout.join(project.folder).join("node_modules");
        let mut folders = Vec::new();
        for entry in files::children(&modules) {
            if manifest::is_scope(&entry) {
                folders.extend(files::children(&entry));
            } else if !files::name(&entry).starts_with('.') {
                folders.push(entry);
            }
        }
        folders.iter().filter_map(|it| package_at(it, &modules, project.checkout)).collect()
    }

    fn install_command(
        &self,
        _: &mut Preparation,
        tree: &dyn Files,
        folder: &Path,
    ) -> Option<String> {
        let chosen = CLIENTS.iter().find(|(file, _)| tree.holds(&folder.join(file)));
        Some(chosen.map_or("npm install --no-audit --no-fund", |(_, command)| command).into())
    }

    fn restore(&self, plan: &mut Preparation, _tree: &dyn Files, captured: Captured) {
        let pins = captured.pins(plan, "@");
        if !pins.is_empty() {
            let file = plan.attach("packages.txt", pins);
            let command = format!(
                "npm install --no-save --no-audit --no-fund --legacy-peer-deps $(cat {file})"
            );
            plan.install(RESTORE, captured.folder, command);
        }
    }

    fn declared_in(&self, tree: &dyn Files, path: &Path) -> Option<Vec<String>> {
        if !path.ends_with(MANIFEST) {
            return None;
        }
        let package: Value = tree.read(path).unwrap_or_default().parse().unwrap_or_default();
        let mut names: Vec<_> =
            manifest::declared(&package).map(|(name, _)| name.clone()).collect();
        let client = package["packageManager"].as_str().and_then(|it| it.split('@').next());
        names.extend(client.map(str::to_owned));
        Some(names)
    }

    /// Its own name, and the words of each script that installs something.
    fn wanted_in(&self, _file_name: &str, text: &str) -> Vec<String> {
        let package: Value = text.parse().unwrap_or_default();
        let scripts = package["scripts"].as_object().into_iter().flat_map(|it| it.values());
        let scripts = scripts.filter_map(Value::as_str).map(script_words);
        let installing = scripts.filter(|words| words.iter().any(|it| INSTALLING.contains(it)));
        installing.flatten().chain(package["name"].as_str().map(str::to_owned)).collect()
    }
}

fn package_at(folder: &Path, modules: &Path, checkout: &Path) -> Option<Package> {
    let manifest: Value = read_plain(&folder.join(MANIFEST))?.parse().ok()?;
    let name = folder.strip_prefix(modules).ok()?.to_str()?;
    let version = manifest["version"].as_str().unwrap_or_default();
    let mut package = match manifest["name"].as_str() {
        Some(aliased) if aliased != name => Package::new(name, &format!("npm:{aliased}@{version}")),
        _ => Package::new(name, version),
    };
    let real = folder.canonicalize().ok()?;
    let is_linked = !real.iter().any(|part| part == "node_modules");
    if is_linked {
        package.source = Some(PackageSource::of_folder(&real, checkout));
    }
    Some(package)
}
