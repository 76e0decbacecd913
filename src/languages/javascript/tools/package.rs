//! A project's `package.json`.

use serde_json::Value;

use crate::languages::checks::{Check, Project, Purpose};

pub struct PackageJson<'a> {
    project: &'a Project<'a>,
    /// Null if it is missing or broken.
    manifest: Value,
}

impl<'a> PackageJson<'a> {
    pub fn of(project: &'a Project<'a>) -> Self {
        let manifest = project.read("package.json").and_then(|it| serde_json::from_str(&it).ok());
        Self { project, manifest: manifest.unwrap_or_default() }
    }

    pub fn is_workspace(project: &Project) -> bool {
        project.has("pnpm-workspace.yaml")
            || project.has("lerna.json")
            || PackageJson::of(project).has_key("workspaces")
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.manifest.get(key).is_some()
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest["name"].as_str()
    }

    /// The file that an import of the package loads.
    pub fn entry(&self) -> Option<&str> {
        let mut entry = &self.manifest["exports"];
        while let Some(inner) =
            [".", "import", "require", "default"].iter().find_map(|it| entry.get(it))
        {
            entry = inner;
        }
        entry.as_str().or(self.manifest["main"].as_str())
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.manifest["scripts"][name].as_str().filter(|script| !script.trim().is_empty())
    }

    pub fn depends_on(&self, name: &str) -> bool {
        ["dependencies", "devDependencies"].iter().any(|it| self.manifest[it].get(name).is_some())
    }

    /// npm runs any package's scripts, and unlike the others it never installs anything first.
    /// Only Yarn's Plug'n'Play needs its own manager.
    pub fn run(&self, script: &str, purpose: Purpose) -> Check {
        let Project { checkout, folder, .. } = self.project;
        let command = if folder.ancestors().any(|it| checkout.join(it).join(".pnp.cjs").exists()) {
            format!("yarn run {script}")
        } else if script == "test" {
            "npm test".to_owned()
        } else {
            format!("npm run {script}")
        };
        Check::plain(purpose, folder, command).with_script(self.script(script).unwrap_or_default())
    }
}
