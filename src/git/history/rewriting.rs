//! What git is rewriting. Much of this is in files that are git's own business, so the tests of
//! rewrites run on several versions of it.

use std::path::Path;

use bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Words;
use crate::git::program::Git;
use crate::git::{Oid, Repo};

/// What the commit that is being made takes its content from.
pub enum RewriteSource {
    /// A cherry-pick, or a step of a rebase.
    Picked(Oid),
    /// A rebase's `fixup` or `squash`.
    Folded(Oid),
    /// All that a `merge --squash` brought, which may since have been discarded.
    Squashed(Vec<Oid>),
}

/// The step that a rebase is at, if that names a commit.
struct RebaseStep {
    commit: Oid,
    /// Whether it is a `fixup` or a `squash`.
    folds: bool,
}

impl RebaseStep {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let verb = words.next()?;
        let folds = Words("fixup squash f s").contains(verb);
        if !folds && !Words("pick reword edit merge p r e m").contains(verb) {
            return None;
        }
        let commit = first_id(words.find(|word| !word.starts_with('-'))?)?;
        Some(Self { commit, folds })
    }
}

impl Repo {
    /// Call it from `prepare-commit-msg`: after a conflict, git clears its state before `post-commit`.
    pub fn source_of_commit(&self) -> Result<Option<RewriteSource>> {
        let step = self.rebase_step()?;
        if let Some(RebaseStep { commit, folds: true }) = step {
            return Ok(Some(RewriteSource::Folded(commit)));
        }
        if let Some(commit) = self.target_of("CHERRY_PICK_HEAD")? {
            return Ok(Some(RewriteSource::Picked(commit)));
        }
        if let Some(log) = self.own_file("SQUASH_MSG")? {
            let ids = log.lines().filter_map(|line| line.strip_prefix("commit "));
            return Ok(Some(RewriteSource::Squashed(ids.filter_map(first_id).collect())));
        }
        // At an `edit` stop the pick is over, and further commits are the person's own.
        if self.git_dir.join("rebase-merge/amend").exists() {
            return Ok(None);
        }
        Ok(step.map(|step| RewriteSource::Picked(step.commit)))
    }

    /// Whether the step that a rebase is at, and its next, are both a `fixup` or a `squash`.
    pub fn is_amid_folds(&self) -> Result<bool> {
        let todo = self.own_file("rebase-merge/git-rebase-todo")?.unwrap_or_default();
        let next = todo.lines().next().and_then(RebaseStep::parse);
        Ok([self.rebase_step()?, next].iter().all(|step| step.as_ref().is_some_and(|it| it.folds)))
    }

    fn rebase_step(&self) -> Result<Option<RebaseStep>> {
        let done = self.own_file("rebase-merge/done")?.unwrap_or_default();
        Ok(done.lines().last().and_then(RebaseStep::parse))
    }

    /// The commit from which the patch that `git am` has just applied was made.
    pub fn source_of_patch(&self) -> Result<Option<Oid>> {
        let number = self.own_file("rebase-apply/next")?.unwrap_or_default();
        let mail = self.own_file(format!("rebase-apply/{:0>4}", number.trim()))?;
        Ok(mail.as_deref().and_then(|mail| first_id(mail.strip_prefix("From ")?)))
    }

    /// The base and the old tip of the rebase under way. Whatever leads to them, it did not make.
    pub fn rebase_bounds(&self) -> Result<Vec<Oid>> {
        let mut bounds = Vec::new();
        for folder in ["rebase-merge", "rebase-apply"] {
            for file in ["onto", "orig-head"] {
                bounds.extend(
                    self.own_file(Path::new(folder).join(file))?.as_deref().and_then(first_id),
                );
            }
        }
        Ok(bounds)
    }

    /// The latest commits that lead to `tips` and not to `bounds`, none before its children.
    pub fn commits_between(&self, tips: &[Oid], bounds: &[Oid], limit: usize) -> Result<Vec<Oid>> {
        let range = tips
            .iter()
            .map(|id| format!("{id}\n"))
            .chain(bounds.iter().map(|id| format!("^{id}\n")));
        let mut list = self.git(["rev-list", "--ignore-missing", "--date-order", "--stdin"]);
        list.args([format!("--max-count={limit}")]).input(range.collect::<String>().into());
        list.bytes()?.lines().map(Oid::parse).collect()
    }

    /// The tips of the refs that match, the most recently committed first.
    pub fn latest_tips(&self, patterns: &[&str], limit: usize) -> Result<Vec<Oid>> {
        let mut list =
            self.git(["for-each-ref", "--sort=-committerdate", "--format=%(objectname)"]);
        list.args([format!("--count={limit}")])
            .args(patterns)
            .bytes()?
            .lines()
            .map(Oid::parse)
            .collect()
    }

    pub fn common_ancestor(&self, one: Oid, other: Oid) -> Result<Option<Oid>> {
        self.merge_base(one, &other.to_string())
    }

    /// Without context lines and with whitespace, so that it survives nearby edits and squashing.
    pub fn patch_id(&self, from: Oid, to: Oid) -> Result<Option<Oid>> {
        let mut diff = self.diff_for_patch_ids();
        let patch = diff.args([from.to_string(), to.to_string()]).bytes()?;
        let ids = self.git(["patch-id", "--verbatim"]).input(patch).bytes()?;
        ids.fields().next().map(Oid::parse).transpose()
    }

    /// Each commit's patch id, against the given base or else its parent. One that changes nothing
    /// has none.
    pub fn patch_ids(&self, commits: &[(Oid, Option<Oid>)]) -> Result<Vec<(Oid, Oid)>> {
        let mut found = Vec::new();
        // In parts, since all of a part's patches are in memory at once.
        for part in commits.chunks(100) {
            let ids = self.git(["patch-id", "--verbatim"]).input(self.patches(part)?).bytes()?;
            for (patch, commit) in ids.lines().filter_map(|line| line.split_once_str(" ")) {
                found.push((Oid::parse(commit)?, Oid::parse(patch)?));
            }
        }
        Ok(found)
    }

    /// Each patch without context, after a line that holds only its commit's id.
    pub fn patches(&self, commits: &[(Oid, Option<Oid>)]) -> Result<Vec<u8>> {
        let line = |(id, base): &(Oid, Option<Oid>)| {
            base.map_or_else(|| format!("{id}\n"), |base| format!("{id} {base}\n"))
        };
        let mut diff = self.diff_for_patch_ids();
        diff.args(["--stdin", "--root"]);
        diff.input(commits.iter().map(line).collect::<String>().into()).bytes()
    }

    /// File names are part of a patch id, so every clone has to spell them alike.
    fn diff_for_patch_ids(&self) -> Git {
        self.git(["-c", "core.quotePath=true", "diff-tree", "-p", "-U0", "--full-index"])
    }

    fn own_file(&self, path: impl AsRef<Path>) -> Result<Option<String>> {
        files::read_text(&self.git_dir.join(path))
    }
}

/// What git tells a post-rewrite hook: each old commit, with the one that it takes for the new.
pub fn rewritten(input: &str) -> Vec<(Oid, Oid)> {
    let pair = |line: &str| first_id(line).zip(first_id(line.split_once(' ')?.1));
    input.lines().filter_map(pair).collect()
}

fn first_id(text: &str) -> Option<Oid> {
    Oid::parse(text.split_whitespace().next()?).ok()
}

#[cfg(test)]
mod tests {
    use crate::testing::Project;

    #[test]
    fn a_patch_id_does_not_depend_on_the_users_settings() {
        let mut project = Project::new("seq 9 > é");
        project.sh("echo 10 >> é; git commit -qam Next");
        let patch_id = |project: &Project| {
            let repo = project.repo();
            let head = repo.resolve("HEAD").unwrap();
            repo.patch_id(repo.parent_tree(&head).unwrap(), head.tree).unwrap().unwrap()
        };
        let usual = patch_id(&project);
        project.sh("git config core.quotePath false; git config diff.noPrefix true");
        project.env.vars.insert("GIT_DIFF_OPTS".into(), "-u5".into());
        assert_eq!(patch_id(&project), usual);
    }
}
