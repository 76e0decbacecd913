//! The repository that a range would be merged into, and those that it may have come from.

use super::forge::Forge;
use crate::base::error::{Error, Result};
use crate::git::Repo;
use crate::git::remote::{Remote, Remotes};
use crate::notes::share;
use crate::pull_request::Reason;
use crate::record::Records;

pub struct Repositories<'a> {
    /// `None` where there is no remote, so that this repository is itself the base.
    pub base: Option<Remote<'a>>,
    pub forks: Vec<Remote<'a>>,
}

impl<'a> Repositories<'a> {
    /// `typed_base` decides, if it is a remote's branch.
    pub fn of(remotes: &'a Remotes<'a>, forge: &Forge, typed_base: Option<&str>) -> Self {
        let names = remotes.names();
        let known = |name: &str| names.get(name).copied();
        let at = |url: &Option<String>| {
            let is_there = |name: &&str| url.iter().any(|url| remotes.source(name).is_at(url));
            names.iter().copied().find(is_there)
        };
        let typed = typed_base.map(|it| it.strip_prefix("refs/remotes/").unwrap_or(it));
        let typed = names.iter().copied().find(|name| {
            typed.and_then(|it| it.strip_prefix(name)).is_some_and(|rest| rest.starts_with('/'))
        });
        let own = known("origin").or(names.first().copied());
        let fork = if forge.is_from_a_fork() {
            at(&forge.head_url).or(forge.head_url.as_deref())
        } else {
            None
        };
        // What the forge says comes first: in a fork's clone, `origin/main` is the fork's.
        let beyond_the_fork = if fork.is_some() && fork == own {
            at(&forge.base_url).or(known("upstream")).or(forge.base_url.as_deref())
        } else {
            None
        };
        let base = beyond_the_fork.or(typed).or(at(&forge.base_url)).or(remotes.usual_base());

        let mut forks: Vec<_> =
            own.into_iter().chain(fork).filter(|it| Some(*it) != base).collect();
        forks.dedup();
        Self {
            base: base.map(|name| remotes.source(name)),
            forks: forks.into_iter().map(|name| remotes.source(name)).collect(),
        }
    }

    /// The base first.
    pub fn all(&self) -> impl Iterator<Item = &Remote<'a>> {
        self.base.iter().chain(&self.forks)
    }

    /// Says which could not be had. Without the base's, nothing is known to be answered or absent.
    pub fn fetch_notes(&self) -> Vec<Reason> {
        let mut reasons = Vec::new();
        if let Some(Err(error)) = self.base.as_ref().map(share::look) {
            reasons.push(Reason::doubt(format!(
                "the notes were not fetched, so findings and answers may be missing: {}",
                first_line(&error)
            )));
        }
        for error in self.forks.iter().filter_map(|fork| share::look(fork).err()) {
            reasons.push(Reason::note(format!(
                "the fork's notes were not fetched, so only its commits tell what an agent did: {}",
                first_line(&error)
            )));
        }
        reasons
    }

    /// The only notes whose answers count.
    pub fn base_notes<'r>(&self, repo: &'r Repo) -> Result<Records<'r>> {
        match &self.base {
            Some(remote) => Records::of_remote(repo, &remote.key()),
            None => Records::open(repo),
        }
    }
}

/// Git's first line says what went wrong, and the rest is advice for another day.
pub(super) fn first_line(error: &Error) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}
