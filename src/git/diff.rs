//! A change, file by file and line by line.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::{Git, Oid, Repo, items, path_of};
use crate::error::Result;
use crate::text;

#[derive(Debug)]
pub struct FileChange {
    pub path: PathBuf,
    /// The same, unless it was renamed.
    pub old_path: PathBuf,
    /// Lines added and removed. `None` for a file that is binary or very large.
    pub counts: Option<(usize, usize)>,
}

/// An added line has no old number, and a removed one no new number.
#[derive(Debug, PartialEq, Eq)]
pub struct DiffLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub text: String,
}

impl Repo {
    pub fn file_changes(&self, from: Oid, to: Oid) -> Result<Vec<FileChange>> {
        let listing = self.diff_tree(&["--numstat", "-z"], from, to).bytes()?;
        let mut items = items(&listing);
        let next = || {
            let mut fields = items.next()?.splitn_str(3, "\t");
            let mut count = || fields.next()?.to_str().ok()?.parse().ok();
            let counts = count().zip(count());
            let (old_path, path) = match fields.next()? {
                b"" => (items.next()?, items.next()?),
                path => (path, path),
            };
            Some(FileChange { path: path_of(path), old_path: path_of(old_path), counts })
        };
        Ok(std::iter::from_fn(next).collect())
    }

    pub fn hunks(&self, from: Oid, to: Oid, file: &FileChange) -> Result<Vec<Vec<DiffLine>>> {
        Ok(parse_hunks(&self.patch(from, to, &[file.old_path.clone(), file.path.clone()])?))
    }

    /// As `git diff` shows it, for the given paths if there are any.
    pub fn patch(&self, from: Oid, to: Oid, paths: &[PathBuf]) -> Result<String> {
        let mut git = self.diff_tree(&["--patch", "--no-ext-diff", "--no-textconv"], from, to);
        Ok(text::decode(&git.args(["--"]).args(paths).bytes()?))
    }

    fn diff_tree(&self, options: &[&str], from: Oid, to: Oid) -> Git {
        let mut git = self.git(["-c", "core.bigFileThreshold=1m", "--literal-pathspecs"]);
        git.args(["diff-tree", "-r", "--find-renames", "--ignore-submodules=none"]);
        git.args(options).args([from.to_string(), to.to_string()]);
        git
    }
}

/// Of the patch's first file only: the path of a file that became a folder matches more.
fn parse_hunks(patch: &str) -> Vec<Vec<DiffLine>> {
    let heading = patch.lines().next();
    let own = patch.lines().take_while(|it| !it.starts_with("diff ") || Some(*it) == heading);
    let (mut hunks, mut numbers) = (Vec::<Vec<_>>::new(), None);
    for line in own {
        // Under `diff.suppressBlankEmpty`, an empty line of context has no sign.
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
        match (sign, &mut numbers, hunks.last_mut()) {
            ("d", ..) => numbers = None,
            ("@", ..) => {
                numbers = first_numbers(line);
                hunks.push(Vec::new());
            }
            (" " | "+" | "-", Some((old, new)), Some(hunk)) => hunk.push(DiffLine {
                old: (sign != "+").then(|| std::mem::replace(old, *old + 1)),
                new: (sign != "-").then(|| std::mem::replace(new, *new + 1)),
                text: text.to_owned(),
            }),
            _ => {}
        }
    }
    hunks
}

/// From `@@ -12,7 +14,8 @@`.
fn first_numbers(header: &str) -> Option<(usize, usize)> {
    let mut ranges = header.split(' ').skip(1);
    let mut start = || ranges.next()?.get(1..)?.split(',').next()?.parse().ok();
    start().zip(start())
}

#[cfg(test)]
mod tests {
    use crate::testing::Project;

    #[test]
    fn renames_binaries_odd_names_and_lines_that_look_like_headers() {
        let project = Project::new("seq 9 > old; echo '-- a' > '*'; echo x > grown");
        project.sh(r"git mv old new; echo 10 >> new; printf '++ b\n@@ c' > '*'; printf '\0' > bin
            rm grown; mkdir grown; echo y > grown/leaf; git add -A; git commit -qm Next");
        let repo = project.repo();
        let (from, to) = (repo.resolve("HEAD~").unwrap().id, repo.resolve("HEAD").unwrap().tree);
        let mut seen = Vec::new();
        for file in repo.file_changes(from, to).unwrap() {
            seen.push(format!("{:?} {:?} {:?}", file.old_path, file.path, file.counts));
            for line in repo.hunks(from, to, &file).unwrap().iter().flatten() {
                seen.push(format!("  {:?} {:?} {}", line.old, line.new, line.text));
            }
        }
        insta::assert_snapshot!(seen.join("\n"), @r#"
        "*" "*" Some((2, 1))
          Some(1) None -- a
          None Some(1) ++ b
          None Some(2) @@ c
        "bin" "bin" None
        "grown" "grown" Some((0, 1))
          Some(1) None x
        "grown/leaf" "grown/leaf" Some((1, 0))
          None Some(1) y
        "old" "new" Some((1, 0))
          Some(7) Some(7) 7
          Some(8) Some(8) 8
          Some(9) Some(9) 9
          None Some(10) 10
        "#);
    }
}
