//! Exchanging the notes refs with a remote.

use std::collections::{BTreeMap, BTreeSet};

use super::address::is_same_place;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::words::Words;
use crate::git::config::{Entries, boolean};
use crate::git::program::Git;
use crate::git::{Oid, Repo};

/// We talk through a remote of our own, which exists for one command. Through the user's, a push
/// would also move whatever their refspecs map the notes to, and that can be the local notes.
const ALIAS: &str = "git-vow-notes";
/// What it takes over from the user's remote.
const TRANSPORT_KEYS: Words = Words("receivepack uploadpack proxy proxyauthmethod vcs");

/// The remotes, and every other setting, from one call of git.
pub struct Remotes<'a> {
    repo: &'a Repo,
    settings: Entries,
}

/// One address of a remote.
pub struct Remote<'a> {
    all: &'a Remotes<'a>,
    /// `None` for an address that no remote in the config has.
    pub name: Option<String>,
    url: String,
    /// Whether `url` is what `pushInsteadOf` has made, which git rewrites no further.
    is_diverted: bool,
}

/// Moves a remote's ref, provided that it still is where we saw it.
pub struct Swap {
    pub name: &'static str,
    pub from: Option<Oid>,
    pub to: Oid,
}

impl Repo {
    pub fn remotes(&self) -> Result<Remotes<'_>> {
        Ok(Remotes { repo: self, settings: self.all_settings()? })
    }
}

impl<'a> Remotes<'a> {
    /// Section and variable in lower case, as git lists them.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.values(key).pop()
    }

    fn values(&self, key: &str) -> Vec<&str> {
        self.settings.0.iter().filter(|(name, _)| name == key).map(|(_, value)| &**value).collect()
    }

    /// The one that work is merged into, where no CI service says which that is.
    pub fn usual_base(&self) -> Option<&str> {
        let names = self.names();
        names.get("upstream").or(names.get("origin")).or(names.first()).copied()
    }

    pub fn names(&self) -> BTreeSet<&str> {
        let keys = self.settings.0.iter().filter_map(|(key, _)| key.strip_prefix("remote."));
        keys.filter_map(|key| key.strip_suffix(".url")).collect()
    }

    /// The one that `git fetch` would use.
    pub fn usual_for_fetch(&self) -> Result<String> {
        let branch = self.repo.checked_out_branch()?;
        self.first_known(&[self.of_branch(branch.as_deref(), "remote")])
    }

    /// The one that `git push` would use.
    pub fn usual_for_push(&self) -> Result<String> {
        let branch = self.repo.checked_out_branch()?;
        self.first_known(&[
            self.of_branch(branch.as_deref(), "pushremote"),
            self.value("remote.pushdefault"),
            self.of_branch(branch.as_deref(), "remote"),
        ])
    }

    fn of_branch(&self, branch: Option<&str>, key: &str) -> Option<&str> {
        self.value(&format!("branch.{}.{key}", branch?))
    }

    /// The first of these that is a remote's name, or else `origin`, or else the only remote.
    fn first_known(&self, wanted: &[Option<&str>]) -> Result<String> {
        let names = self.names();
        let mut wanted = wanted.iter().flatten().chain(&["origin"]);
        if let Some(name) = wanted.find(|name| names.contains(**name)) {
            return Ok(name.to_string());
        }
        match Vec::from_iter(names)[..] {
            [only] => Ok(only.to_owned()),
            _ => Err(Error::new("there is no remote to use unless you name one")
                .hint("list them with: git remote -v")),
        }
    }

    /// Where `git fetch` of this name or address reads.
    pub fn source(&'a self, name_or_url: &str) -> Remote<'a> {
        let urls = self.values(&format!("remote.{name_or_url}.url"));
        self.at(name_or_url, urls.first().unwrap_or(&name_or_url))
    }

    /// Where `git push` to this name or address writes.
    pub fn destinations(&'a self, name_or_url: &str) -> Vec<Remote<'a>> {
        let destination = |(configured, used): (&str, String)| {
            let remote = self.at(name_or_url, configured);
            if is_same_place(&self.settings.for_fetching(configured), &used) {
                return remote;
            }
            Remote { url: used, is_diverted: true, ..remote }
        };
        self.settings.push_addresses(name_or_url).into_iter().map(destination).collect()
    }

    /// From the arguments of a pre-push hook. Its `url` has been through `insteadOf` once, so it is
    /// used only to choose among several.
    pub fn being_pushed_to(&'a self, name_or_url: &str, url: &str) -> Remote<'a> {
        let mut all = self.destinations(name_or_url);
        if all.len() == 1 { all.remove(0) } else { self.at(name_or_url, url) }
    }

    fn push_urls(&self, name: &str) -> Vec<&str> {
        let own = self.values(&format!("remote.{name}.pushurl"));
        if own.is_empty() { self.values(&format!("remote.{name}.url")) } else { own }
    }

    fn at(&'a self, name_or_url: &str, url: &str) -> Remote<'a> {
        let names = self.names();
        let by_url = || names.iter().find(|name| self.push_urls(name).contains(&url));
        let name = names.get(name_or_url).or_else(by_url).map(|name| name.to_string());
        Remote { all: self, name, url: url.to_owned(), is_diverted: false }
    }
}

impl Remote<'_> {
    pub fn repo(&self) -> &Repo {
        self.all.repo
    }

    /// An address can hold a password.
    pub fn label(&self) -> &str {
        if let Some(name) = &self.name {
            return name;
        }
        let address = self.url.split_once("://").map_or(self.url.as_str(), |(_, rest)| rest);
        let authority = address.split('/').next().unwrap_or_default();
        authority.rfind('@').map_or(&self.url, |at| &address[at + 1..])
    }

    pub fn values(&self, key: &str) -> Vec<&str> {
        self.name.iter().flat_map(|name| self.all.values(&format!("remote.{name}.{key}"))).collect()
    }

    /// Its own setting, or else the general one.
    pub fn setting(&self, own: &str, general: &str) -> Option<&str> {
        self.values(own).pop().or_else(|| self.all.value(general))
    }

    pub fn is_mirror(&self) -> bool {
        self.values("mirror").pop().and_then(boolean) == Some(true)
    }

    /// The name under which git tracks its branches, unless those could be another address's.
    pub fn tracked_as(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| !self.is_diverted && self.all.push_urls(name).len() == 1)
    }

    /// Tells its tracking refs from those of every other address.
    pub fn key(&self) -> String {
        let is_fetched_from = self.values("url").first() == Some(&self.url.as_str());
        match &self.name {
            Some(name) if is_fetched_from => name.clone(),
            _ => format!("url-{}", text::digest(&self.url)),
        }
    }

    pub fn is_this_repository(&self) -> bool {
        let Repo { work_tree, git_dir, common_dir, .. } = self.repo();
        let root = work_tree.as_ref().unwrap_or(git_dir);
        root.join(&self.url)
            .canonicalize()
            .is_ok_and(|it| [root, git_dir, common_dir].contains(&&it))
    }

    /// Whether this is its address, but for the protocol, the login and a closing `.git`.
    pub fn is_at(&self, url: &str) -> bool {
        let plain = |url: &str| url.trim_end_matches('/').trim_end_matches(".git").to_lowercase();
        is_same_place(&plain(&self.url), &plain(url))
    }

    /// The branch that its `HEAD` names, if it has that branch.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let listing = self.git(None).args(["ls-remote", "--symref", ALIAS, "HEAD"]).attempt()?;
        let listing = text::decode(&listing.map_err(|why| self.unreachable(&why))?);
        let named = |line| str::strip_prefix(line, "ref: refs/heads/")?.strip_suffix("\tHEAD");
        Ok(listing.lines().find_map(named).map(str::to_owned))
    }

    /// Gets a commit that no ref here names. A shallow clone also gets all history that it lacks.
    pub fn fetch_history(&self, commit: &str) -> Result<()> {
        self.fetch_histories(&[commit])
    }

    /// As `fetch_history`, for any number of commits in one connection.
    pub fn fetch_histories(&self, commits: &[&str]) -> Result<()> {
        if commits.is_empty() {
            return Ok(());
        }
        let mut git = self.git(None);
        git.args(["fetch", "--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head"]);
        git.args(self.repo().is_shallow().then_some("--unshallow"));
        git.args(["--no-recurse-submodules", "--end-of-options", ALIAS]).args(commits);
        git.attempt()?.map(drop).map_err(|why| self.unreachable(&why))
    }

    /// Its refs that match these patterns.
    pub fn list(&self, patterns: &[&str]) -> Result<BTreeMap<String, Oid>> {
        let listing = self.git(None).args(["ls-remote", ALIAS]).args(patterns).attempt()?;
        let listing = text::decode(&listing.map_err(|why| self.unreachable(&why))?);
        let pairs = listing.lines().filter_map(|line| line.split_once('\t'));
        pairs.map(|(id, name)| Ok((name.to_owned(), Oid::parse(id)?))).collect()
    }

    /// Touches no other ref, nor `FETCH_HEAD`.
    pub fn fetch(&self, refspec: &str) -> Result<()> {
        let mut git = self.git(Some(refspec));
        git.args(["fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-auto-gc"]);
        git.args(["--no-write-fetch-head", "--no-recurse-submodules", ALIAS]);
        git.attempt()?.map(drop).map_err(|why| self.unreachable(&why))
    }

    /// Git then moves the tracking refs that `refspec` gives. A refusal is an answer.
    pub fn push(&self, swaps: &[Swap], refspec: &str) -> Result<Result<(), String>> {
        let mut git = self.git(Some(refspec));
        // The user's push options are about their branch: they can open a merge request.
        git.args(["-c", "push.pushOption=", "-c", "advice.pushUpdateRejected=false", "push"]);
        git.args(["--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", ALIAS]);
        for Swap { name, from, to } in swaps {
            let from = from.map(String::from).unwrap_or_default();
            git.args([format!("--force-with-lease={name}:{from}"), format!("{to}:{name}")]);
        }
        Ok(git.attempt()?.map(drop))
    }

    /// Has plain `git fetch` use a refspec too, and says whether that is new. A remote that has
    /// none, or is a mirror, fetches by other rules, which one more would change.
    pub fn add_refspec(&self, refspec: &str) -> Result<bool> {
        let Some(name) = &self.name else { return Ok(false) };
        let present = self.values("fetch");
        if present.is_empty() || present.contains(&refspec) || self.is_mirror() {
            return Ok(false);
        }
        let key = format!("remote.{name}.fetch");
        self.repo().git(["config", "--local", "--add", &key, refspec]).run().map(|()| true)
    }

    fn git(&self, refspec: Option<&str>) -> Git {
        let mut settings = vec![("url", self.url.as_str()), ("followRemoteHEAD", "never")];
        // We have to write to the repository that we read.
        let config = &self.all.settings;
        let is_elsewhere = |url: String| !is_same_place(&url, &config.for_fetching(&self.url));
        if self.is_diverted || config.for_pushing(&self.url).is_some_and(is_elsewhere) {
            settings.push(("pushurl", &self.url));
        }
        settings.extend(refspec.map(|refspec| ("fetch", refspec)));
        for key in TRANSPORT_KEYS.iter() {
            if let Some(value) = self.values(key).pop() {
                settings.push((key, value));
            }
        }
        let pairs = settings
            .iter()
            .map(|(key, value)| ["-c".into(), format!("remote.{ALIAS}.{key}={value}")]);
        let mut git = self.repo().git(pairs.flatten());
        if self.is_diverted && config.for_fetching(&self.url) != self.url {
            git.args(["-c", &format!("url.{0}.insteadOf={0}", self.url)]);
        }
        git.prompting(&self.repo().env);
        git
    }

    fn unreachable(&self, why: &str) -> Error {
        Error::new(format!("could not read from {}", self.label()))
            .because(why)
            .hint("check its name and address with: git remote -v")
    }
}
