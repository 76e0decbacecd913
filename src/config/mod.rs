//! Settings: the built-in ones, then the user's, then the repository's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::env::Env;
use crate::error::Result;
use crate::files;
use crate::redact::Redactor;
use crate::sandbox::Grants;

#[derive(Debug)]
pub struct Settings {
    pub intent_trailer: bool,
    pub grants: Grants,
    /// By name, such as `test`.
    pub commands: BTreeMap<String, String>,
    pub background: bool,
    pub feedback: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Layer {
    intent: IntentLayer,
    verify: VerifyLayer,
}

#[derive(Default, Deserialize)]
struct IntentLayer {
    trailer: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VerifyLayer {
    sandbox: Option<Grants>,
    commands: BTreeMap<String, String>,
    background: Option<bool>,
    feedback: Option<bool>,
}

impl Settings {
    pub fn load(env: &Env, checkout: Option<&Path>) -> Result<Self> {
        let mut settings = Self {
            intent_trailer: true,
            grants: Grants::default(),
            commands: BTreeMap::new(),
            background: true,
            feedback: false,
        };
        for folder in user_folders(env) {
            settings.apply(read_layer(&folder)?);
        }
        if let Some(checkout) = checkout {
            settings.apply(read_layer(&checkout.join(".gitvow"))?.untrusted());
        }
        Ok(settings)
    }

    fn apply(&mut self, Layer { intent, verify }: Layer) {
        self.intent_trailer = intent.trailer.unwrap_or(self.intent_trailer);
        self.grants = verify.sandbox.unwrap_or_else(|| std::mem::take(&mut self.grants));
        self.commands.extend(verify.commands);
        self.background = verify.background.unwrap_or(self.background);
        self.feedback = verify.feedback.unwrap_or(self.feedback);
    }
}

impl Layer {
    /// A cloned repository may tighten the settings but not loosen them. Its commands stay,
    /// because they run only in the sandbox.
    fn untrusted(self) -> Self {
        Self {
            intent: IntentLayer { trailer: self.intent.trailer.filter(|published| !published) },
            verify: VerifyLayer {
                sandbox: None,
                commands: self.verify.commands,
                background: None,
                feedback: self.verify.feedback.filter(|&on| on),
            },
        }
    }
}

/// The `verify.commands` in the text of a repository's policy file.
pub fn commands_in(policy: &str) -> BTreeMap<String, String> {
    serde_json::from_str::<Layer>(policy).map(|layer| layer.verify.commands).unwrap_or_default()
}

pub fn redactor(env: &Env, checkout: Option<&Path>) -> Result<Redactor> {
    let folders = user_folders(env).into_iter().chain(checkout.map(|root| root.join(".gitvow")));
    Redactor::load(folders.map(|folder| folder.join("redact-rules.json")))
}

pub fn user_policy_file(env: &Env) -> PathBuf {
    env.config_dir.join("policy.json")
}

fn user_folders(env: &Env) -> [PathBuf; 2] {
    [env.home.join(".gitvow"), env.config_dir.clone()]
}

fn read_layer(folder: &Path) -> Result<Layer> {
    let layer = files::read_json(&folder.join("policy.json"));
    Ok(layer.map_err(|error| error.hint("mend the file, or remove it"))?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_can_tighten_the_settings_but_not_loosen_them() {
        let home = tempfile::tempdir().unwrap();
        let env = Env::of_process().unwrap().newcomer(home.path());
        let checkout = home.path().join("project");
        let user = r#"{"verify": {"sandbox": {"env": ["A"]}, "feedback": true}}"#;
        let repository = r#"{"intent": {"trailer": false}, "verify": {"feedback": false,
            "background": false, "sandbox": {"network": true}, "commands": {"test": "make check"}}}"#;
        files::replace(&user_policy_file(&env), user.as_bytes()).unwrap();
        files::replace(&checkout.join(".gitvow/policy.json"), repository.as_bytes()).unwrap();

        let settings = Settings::load(&env, Some(&checkout)).unwrap();
        assert!(!settings.grants.network && settings.background && settings.feedback);
        assert_eq!(settings.grants.env, ["A"]);
        assert!(!settings.intent_trailer);
        assert_eq!(settings.commands["test"], "make check");
    }
}
