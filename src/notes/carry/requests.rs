//! The pull requests that a forge has merged, whose own commits it keeps after their branches go.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::error::Result;
use crate::base::{files, state};
use crate::git::remote::Remote;
use crate::git::{Commit, Oid, Repo};
use crate::notes::share;
use crate::record::Records;

const HEADS: [&str; 2] = ["refs/pull/*/head", "refs/merge-requests/*/head"];
/// How many requests are fetched for each of the three reasons to want one.
const MAX_OF_A_KIND: usize = 20;
const MAX_LATER_COMMITS: usize = 500;

/// The number of the request that a forge's own message says it merged.
pub fn named_in(message: &str) -> Option<u64> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"\A.*\([#!](\d+)\)\r?$",
            r"\AMerge pull request #(\d+) ",
            r"^See merge request \S*!(\d+)\r?$",
        ];
        Regex::new(&format!("(?m){}", forms.join("|"))).expect("tested")
    });
    NUMBER.captures(message)?.iter().skip(1).flatten().next()?.as_str().parse().ok()
}

/// That of a commit which leads to `tip`. GitLab names it only in the merge that follows a squash.
pub(super) fn that_merged(repo: &Repo, commit: &Commit, tip: Oid) -> Result<Option<u64>> {
    if commit.parents.len() > 1 {
        return Ok(None);
    }
    if let Some(number) = named_in(&commit.message) {
        return Ok(Some(number));
    }
    for id in repo.commits_between(&[tip], &[commit.id], MAX_LATER_COMMITS)? {
        let later = repo.commit(id)?;
        if later.parents.get(1) == Some(&commit.id) {
            return Ok(named_in(&later.message));
        }
    }
    Ok(None)
}

/// Gets the notes, all history, and the requests that may have been merged at `tips` or shortly
/// before. Gives their last commits, which no ref here names.
pub(super) fn fetch(remote: &Remote, tips: &[Oid]) -> Result<Vec<Oid>> {
    let repo = remote.repo();
    // Keeping a fork's notes would make its answers ours.
    if remote.name.as_deref() == repo.remotes()?.usual_base() {
        share::fetch(remote)?;
    } else {
        share::look(remote)?;
    }
    if repo.is_shallow() {
        remote.fetch_history("HEAD")?;
    }
    let mut named = BTreeSet::new();
    let mut done = fetched_for(repo);
    done.extend(tips);
    for commit in repo.commits_between(tips, &[], MAX_OF_A_KIND)? {
        if let Some(number) = named_in(&repo.commit(commit)?.message) {
            named.insert(number);
            done.insert(commit);
        }
    }
    let heads = fetch_heads(remote, &named)?;
    files::save_json(&state::FETCHED_REQUESTS.path(repo), &done)?;
    Ok(heads)
}

/// The commits whose requests `fetch` has already asked for.
pub(super) fn fetched_for(repo: &Repo) -> BTreeSet<Oid> {
    files::json_if_readable(&state::FETCHED_REQUESTS.path(repo)).unwrap_or_default()
}

/// Gets the commits of these requests and of the latest, in one go, and gives the last of each.
pub fn fetch_heads(remote: &Remote, named: &BTreeSet<u64>) -> Result<Vec<Oid>> {
    let repo = remote.repo();
    let noted = Records::open(repo)?.commits()?;

    let number = |name: &str| name.split('/').nth(2)?.parse::<u64>().ok();
    let listed = remote.list(&HEADS)?.into_iter();
    let heads: BTreeSet<_> = listed.filter_map(|(name, id)| Some((number(&name)?, id))).collect();
    // A message can be edited, and an agent need not have made a request's last commit.
    let latest = || heads.iter().rev();
    let wanted = (latest().filter(|(number, _)| named.contains(number)))
        .chain(latest().filter(|(_, id)| noted.contains(id)).take(MAX_OF_A_KIND))
        .chain(latest().take(MAX_OF_A_KIND));
    let wanted: BTreeSet<_> = wanted.map(|&(_, id)| id).collect();
    let missing: Vec<_> = wanted.iter().filter(|&&id| !repo.has(id)).map(Oid::to_string).collect();
    remote.fetch_histories(&Vec::from_iter(missing.iter().map(String::as_str)))?;
    Ok(Vec::from_iter(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_forges_own_words_name_a_request() {
        for (message, number) in [
            ("Add a fee (#7)", Some(7)),
            ("Mend (#3) again (#12)\r\n\r\n* One (#4)\r\n", Some(12)),
            ("Add a fee (!8)\n", Some(8)),
            ("Merge pull request #9 from shop/topic\n\nAdd a fee", Some(9)),
            ("Merge branch 'topic' into 'main'\n\nFee\n\nSee merge request a/b!10\n", Some(10)),
            ("Fixes #7", None),
            ("Add a fee\n\nAs before (#7)\n", None),
            ("Huge (#99999999999999999999999)", None),
        ] {
            assert_eq!(named_in(message), number, "{message}");
        }
    }
}
