//! The one loader. A hook's context or a command's `run` calls it, and hands the result down.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;

use super::file::PolicyFile;
use super::layer::Prices;
use super::merge::{self, Loosening};
use super::places::{BUILT_IN_POLICY, REPOSITORY_POLICY, redaction_files, user_folders};
use super::settings::{Price, Settings};
use super::trust;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::git::tracked::Checkout;
use crate::git::{Oid, Repo};
use crate::redact::Redactor;

/// Every policy file that applies in one place, and what they come to.
#[derive(Debug, Default)]
pub struct Config {
    /// Those that could be read, the lowest layer first.
    pub files: Vec<PolicyFile>,
    /// Why the others could not.
    pub faults: Vec<Error>,
    /// What the readable files come to. Use `checked_settings` where a broken file must stop you.
    pub settings: Settings,
    /// What the repository's file sets that counts only with trust.
    pub loosenings: Vec<Loosening>,
    pub is_trusted: bool,
    /// The settings below the repository's layer.
    user_settings: Settings,
    /// How many of the `files`, and how many of the `faults`, are the user's.
    user_files: usize,
    user_faults: usize,
    redaction_files: Vec<PathBuf>,
    /// Read on first use, since most tool calls store no text.
    redactor: OnceCell<Result<Redactor>>,
    user_redaction_files: Vec<PathBuf>,
    user_redactor: OnceCell<Result<Redactor>>,
}

impl Config {
    /// Reads the user's policy files and the checkout's. A broken one goes into `faults`.
    pub fn load(env: &Env, checkout: Option<&Path>) -> Self {
        let mut config = Self {
            redaction_files: redaction_files(env, checkout),
            user_redaction_files: redaction_files(env, None),
            ..Self::default()
        };
        for folder in user_folders(env) {
            config.add(PolicyFile::read(&folder.join("policy.json")), |_| true);
        }
        // It is no part of the merge, so that not even a trusted repository can set it.
        let notify = config.files.iter().rev().find_map(|file| file.layer.verify.notify.clone());
        config.settings.notify = notify.filter(|command| !command.trim().is_empty());
        config.user_settings = config.settings.clone();
        config.user_files = config.files.len();
        config.user_faults = config.faults.len();
        // Where the home folder is itself a checkout, its file has been read as the user's.
        if let Some(root) = checkout.filter(|root| *root != env.home) {
            config.add_repository(root, env);
        }
        config
    }

    /// For a repository's checkout. A bare repository has only the user's files.
    pub fn of_repo(repo: &Repo) -> Self {
        Self::load(repo.env(), repo.work_tree().ok())
    }

    /// With a repository's file as a commit has it, which is never trusted.
    pub fn with_committed(env: &Env, text: Option<String>) -> Self {
        let mut config = Self::load(env, None);
        config.add(committed_file(text.unwrap_or_default()), |_| false);
        config
    }

    /// With a tree's files, trusted, as a pull request's base is. Of the user's own it takes only
    /// what the sandbox grants and what is redacted, so that every machine judges alike.
    pub fn of_commit(repo: &Repo, tree: Oid) -> Result<Self> {
        let users = Self::load(repo.env(), None);
        users.check()?;
        let mut config = Self::default();
        config.settings.grants = users.settings.grants.clone();
        let policy = repo.read_file(tree, REPOSITORY_POLICY.as_ref())?;
        config.add(committed_file(policy.unwrap_or_default()), |_| true);
        config.check()?;
        // A provider is a program. It was asked when the change was made, and that is on record.
        config.settings.providers.clear();

        let path = Path::new(REPOSITORY_POLICY).with_file_name("redact-rules.json");
        let rules = repo.read_file(tree, &path)?.unwrap_or_default();
        let redactor = Redactor::load(&users.redaction_files)?.with_rules(&rules, &path)?;
        Ok(Self { redactor: OnceCell::from(Ok(redactor)), ..config })
    }

    fn add_repository(&mut self, root: &Path, env: &Env) {
        let mut loosenings = Vec::new();
        let mut is_trusted = false;
        self.add(repository_file(root, env), |wanted| {
            loosenings = wanted.to_vec();
            is_trusted = trust::is_trusted(env, root, trust::POLICY, &trust::digest(wanted));
            is_trusted
        });
        self.loosenings = loosenings;
        self.is_trusted = is_trusted;
    }

    /// `may_loosen` is asked only if the file would.
    fn add(
        &mut self,
        file: Result<Option<PolicyFile>>,
        may_loosen: impl FnOnce(&[Loosening]) -> bool,
    ) {
        match file {
            Ok(Some(file)) => {
                merge::apply(&file.layer, &mut self.settings, may_loosen);
                self.files.push(file);
            }
            Ok(None) => {}
            Err(fault) => self.faults.push(fault),
        }
    }

    /// Fails if a policy file is broken.
    pub fn check(&self) -> Result<()> {
        self.faults.last().map_or(Ok(()), |fault| Err(fault.clone()))
    }

    /// The settings, unless a policy file is broken.
    pub fn checked_settings(&self) -> Result<&Settings> {
        self.check()?;
        Ok(&self.settings)
    }

    /// The repository's own layer, or why it could not be read.
    pub fn repository_layer(&self) -> Result<Option<&PolicyFile>> {
        match self.faults.get(self.user_faults) {
            Some(fault) => Err(fault.clone()),
            None => Ok(self.files.get(self.user_files)),
        }
    }

    /// What the settings would be with this text, untrusted, in place of the repository's file.
    /// A text that cannot be read changes nothing.
    pub fn settings_under(&self, committed: String) -> Settings {
        let mut settings = self.user_settings.clone();
        if let Ok(Some(file)) = committed_file(committed) {
            merge::apply(&file.layer, &mut settings, |_| false);
        }
        settings
    }

    /// The built-in prices and the files' own. There are none while a file is broken.
    pub fn prices(&self) -> BTreeMap<String, Price> {
        #[derive(Deserialize)]
        struct BuiltIn {
            #[serde(default)]
            pricing: Prices,
        }
        let Ok(settings) = self.checked_settings() else { return BTreeMap::new() };
        let BuiltIn { pricing } = serde_json::from_str(BUILT_IN_POLICY).expect("a test reads it");
        let mut prices = pricing.0;
        prices.values_mut().for_each(|price| price.is_built_in = true);
        prices.extend(settings.pricing.clone());
        prices
    }

    /// Fails if a file of redaction rules is broken. A broken policy file does not matter here.
    pub fn redactor(&self) -> Result<&Redactor> {
        self.redactor
            .get_or_init(|| Redactor::load(&self.redaction_files))
            .as_ref()
            .map_err(Error::clone)
    }

    /// Without the repository's rules if they are broken, for whoever has to approve their mending.
    pub fn lenient_redactor(&self) -> Result<&Redactor> {
        let load = || Redactor::load(&self.user_redaction_files);
        self.redactor()
            .or_else(|_| self.user_redactor.get_or_init(load).as_ref().map_err(Error::clone))
    }
}

/// The configuration of each checkout that a process comes to, loaded when it is first asked for.
pub struct Configs<'a> {
    env: &'a Env,
    /// A list that only grows, so that it can lend out what it holds.
    first: OnceCell<Box<Loaded>>,
}

struct Loaded {
    checkout: Option<PathBuf>,
    config: Rc<Config>,
    next: OnceCell<Box<Self>>,
}

impl<'a> Configs<'a> {
    pub fn new(env: &'a Env) -> Self {
        Self { env, first: OnceCell::new() }
    }

    pub fn env(&self) -> &'a Env {
        self.env
    }

    /// `checkout` is the real path of a checkout's root, or `None` outside any.
    pub fn of(&self, checkout: Option<&Path>) -> &Rc<Config> {
        let load = || {
            let config = Rc::new(Config::load(self.env, checkout));
            Box::new(Loaded {
                checkout: checkout.map(Path::to_owned),
                config,
                next: OnceCell::new(),
            })
        };
        let mut loaded = self.first.get_or_init(load);
        while loaded.checkout.as_deref() != checkout {
            loaded = loaded.next.get_or_init(load);
        }
        &loaded.config
    }

    pub fn of_repo(&self, repo: &Repo) -> &Rc<Config> {
        self.of(repo.work_tree().ok())
    }
}

/// Deleting the file must not be a way to switch its rules off.
fn repository_file(root: &Path, env: &Env) -> Result<Option<PolicyFile>> {
    let path = root.join(REPOSITORY_POLICY);
    if path.exists() {
        return PolicyFile::read(&path);
    }
    match Checkout::at(root) {
        Some(checkout) if checkout.tracks(REPOSITORY_POLICY, env)? => Err(Error::new(format!(
            "{} is tracked, but missing from the work tree",
            path.display()
        ))
        .hint(format!(
            "bring it back with `git restore :/{REPOSITORY_POLICY}`, or in a sparse checkout with \
             `git sparse-checkout add .gitvow`"
        ))),
        _ => Ok(None),
    }
}

fn committed_file(text: String) -> Result<Option<PolicyFile>> {
    PolicyFile::of(Path::new(REPOSITORY_POLICY), text)
}

#[cfg(test)]
impl Repo {
    /// With the built-in exclusions alone, for tests that have no policy.
    pub fn snapshot(&self) -> Result<crate::git::CheckoutState> {
        self.snapshot_without(&Settings::default().exclusions())
    }
}
