//! Changes to the promises' own text.

use std::collections::HashMap;
use std::path::Path;

use super::Weakening;
use crate::promise::{Promise, Promises, Verifier};

/// `new` is `None` if the file is gone. A promise lives on under its id, or else its title.
pub fn losses(old: &Promises, new: Option<&Promises>) -> Vec<Weakening> {
    let all = || new.iter().flat_map(|it| it.all.iter().enumerate());
    let by_id: HashMap<_, _> = all().map(|(index, it)| (&it.id, index)).collect();
    let by_title: HashMap<_, _> = all().map(|(index, it)| (&it.title, index)).collect();
    let fate = |(index, promise): (usize, &Promise)| {
        let successor = by_id.get(&promise.id).or_else(|| by_title.get(&promise.title));
        let (what, reason) = match new.zip(successor) {
            None => ("deleted", format!("\"{}\" is no longer promised", promise.title)),
            Some((new, &successor)) => {
                ("weakened", Versions { old, before: index, new, after: successor }.loss()?)
            }
        };
        Some(Weakening::of(old, index, what, Path::new(&old.name), reason))
    };
    old.all.iter().enumerate().filter_map(fate).collect()
}

/// One promise, by its index in each of two files.
struct Versions<'a> {
    old: &'a Promises,
    before: usize,
    new: &'a Promises,
    after: usize,
}

impl Versions<'_> {
    fn loss(&self) -> Option<String> {
        for verifier in &self.old.all[self.before].verifiers {
            if let Some(fate) = self.fate_of(verifier) {
                return Some(format!("its verifier `{}` {fate}", verifier.run.trim()));
            }
        }
        let is_bereft = self.new.is_unbacked(self.after) && !self.old.is_unbacked(self.before);
        is_bereft.then(|| "nothing backs it any more".into())
    }

    /// `None` if some verifier of the new version is at least as strong.
    fn fate_of(&self, verifier: &Verifier) -> Option<String> {
        let was = &self.old.all[self.before].verifiers;
        let now = &self.new.all[self.after].verifiers;
        let run = verifier.run.trim();
        let heirs = now.iter().filter(|it| it.run.trim() == run || only_adds_to(run, &it.run));
        let shortfalls: Vec<_> =
            heirs.map(|heir| self.shortfall(verifier, heir)).collect::<Option<_>>()?;
        Some(match (shortfalls.first(), now.iter().find(|it| !was.contains(it))) {
            (Some(&shortfall), _) => shortfall.to_owned(),
            (None, Some(newcomer)) => format!("became `{}`", newcomer.run.trim()),
            (None, None) => "was removed".to_owned(),
        })
    }

    fn shortfall(&self, was: &Verifier, now: &Verifier) -> Option<&'static str> {
        if was.blocking && !now.blocking {
            Some("no longer blocks")
        } else if !was.scope.is_worldly() && now.scope.is_worldly() {
            Some("no longer checks the tree")
        } else if self.old.folder_of(was) != self.new.folder_of(now) {
            Some("now runs in another folder")
        } else {
            None
        }
    }
}

/// Whether a command is the old one with further conditions.
fn only_adds_to(old: &str, new: &str) -> bool {
    let added = new.strip_prefix(old).and_then(|it| it.strip_prefix(" && "));
    added.is_some_and(|it| !it.trim_end().replace("&&", "").contains(['|', ';', '&', '\n']))
}
