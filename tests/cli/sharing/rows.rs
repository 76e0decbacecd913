//! Every way of pushing and fetching, and which records are where afterwards.
//!
//! An agent has made A and B on `main` and P on `private`, as steps 1, 2 and 3. The remote has only
//! the commit before them, and so has the clone `mate`.

use std::path::Path;

use crate::rewrites::table::{self, Row};

const HELPERS: &str = r#"
    fails() { words=$1; shift; if "$@" 2> ../said; then exit 9; fi; grep -q "$words" ../said; }
    says() { words=$1; shift; "$@" 2> ../said; grep -q "$words" ../said; }
    silent() { "$@" 2> ../said; cat ../said >&2; test ! -s ../said; }
    there() { git --git-dir ../remote.git "$@"; }
    mate() { git -C ../mate "$@"; }
    sees() { test "$(mate vow-notes show $1 | grep -c '"kind":"session"')" = $2; }
    remark() { who=$1; shift; $who notes --ref vow append -m "{\"v\":1,\"id\":\"r$1\",\"kind\":\"session\",\"step\":$1}" $2; }
    server() { printf '#!/bin/sh\n%s\n' "$2" > ../remote.git/hooks/$1; chmod +x ../remote.git/hooks/$1; }
"#;

/// The steps that can be found anywhere in the history of the remote's notes, then those shown here.
#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("push", "says 'published to origin: 2 records' git push -q", "1,2 | 1,2,3"),
    ("only the first push speaks", "git push -q origin @~:main; silent git push -q", "1,2 | 1,2,3"),
    ("part of a branch", "git push -q origin @~:main", "1 | 1,2,3"),
    ("a new branch", "git push -q --no-verify origin @~:main; git push -q origin private", "2,3 | 1,2,3"),
    ("a tag", "git tag -am One v1 @~; git push -q origin v1", "1 | 1,2,3"),
    ("by address, from a subfolder", "mkdir sub; git -C sub push -q ../remote.git main", "1,2 | 1,2,3"),
    ("to two addresses", "git clone -q --bare ../remote.git ../first.git; git remote set-url origin ../first.git; git remote set-url --add origin ../remote.git; git push -q origin main:new", "1,2 | 1,2,3"),
    ("to this repository", "tip=$(git rev-parse notes/vow); git push -q . main:copy; test $tip = $(git rev-parse notes/vow)", " | 1,2,3"),
    ("dry run", "silent git push -qn; silent git push -q --dry-run; git -c alias.try='push -q --dry' try", " | 1,2,3"),
    ("up to date", "git push -q --no-verify; git push -q", " | 1,2,3"),
    ("deleting a branch", "git push -q --no-verify origin private; git push -q origin :private", " | 1,2,3"),
    ("behind the remote", "mate commit -q --allow-empty -m M; mate push -q; fails rejected git push -q; git fetch -q; fails rejected git push -q", " | 1,2,3"),
    ("forced", "mate commit -q --allow-empty -m M; mate push -q; git push -qf", "1,2 | 1,2,3"),
    ("the repository's own hook refuses", "printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push; fails error git push -q", " | 1,2,3"),
    ("the server rejects the branch, too late", "server update 'test $1 != refs/heads/main'; fails rejected git push -q", "1,2 | 1,2,3"),
    ("the server rejects the notes", "server update 'test $1 = refs/heads/main'; says 'without its notes' git push -q; test $(there rev-parse main) = $(git rev-parse main)", " | 1,2,3"),
    ("the next push catches up", "server update 'test $1 = refs/heads/main'; says 'without its notes' git push -q origin @~:main; server update true; git push -q", "1,2 | 1,2,3"),
    ("also with nothing to push, but not on a dry run", "server update 'test $1 = refs/heads/main'; says 'without its notes' git push -q; server update true; git push -qn; test -z \"$(there for-each-ref refs/notes)\"; git push -q", "1,2 | 1,2,3"),
    ("but not for a branch that was rejected too", "server update false; fails rejected git push -q origin private; server update true; git push -q", "1,2 | 1,2,3"),
    ("catching up", "git push -q --no-verify; git vow-notes push", "1,2 | 1,2,3"),
    ("switched off", "git config vow.pushNotes false; git push -q", " | 1,2,3"),
    ("switched off for the remote", "git config remote.origin.vowPush false; git push -q ../remote.git @~:main; git push -q; fails 'switched off' git vow-notes push", " | 1,2,3"),
    ("a setting that makes no sense", "says 'not ful' git -c vow.pushNotes=ful push -q", " | 1,2,3"),
    ("overwritten text", "remark git 7; git notes --ref vow remove; remark git 8; git push -q", "1,8 | 1,3,8"),
    ("superseded text", "git notes --ref vow append -m '{\"v\":1,\"id\":\"x\",\"kind\":\"k\",\"supersedes\":[\"r7\"]}'; remark git 7; git push -q", "1,2 | 1,2,3"),
    ("followTags and push options", "git tag -am Old v0 @~2; there config receive.advertisePushOptions true; server pre-receive 'echo $GIT_PUSH_OPTION_0 >> options'; git -c push.followTags=true -c push.pushOption=once push -q --no-follow-tags; test -z \"$(there tag)\"; test $(grep -c once ../remote.git/options) = 1", "1,2 | 1,2,3"),
    ("a refspec onto the local notes", "git config --add remote.origin.fetch '+refs/notes/*:refs/notes/*'; git push -q; git vow-notes fetch", "1,2 | 1,2,3"),
    ("--mirror", "fails 'git push --all' git push -q --mirror; test $(there for-each-ref | wc -l) = 1", " | 1,2,3"),
    ("the way round", "git push -q --all; git push -q --tags", "1,2,3 | 1,2,3"),
    ("the local notes by name", "fails refused git push -q origin 'refs/notes/*'; fails refused git push -q origin $(git rev-parse notes/vow):refs/heads/x", " | 1,2,3"),
    ("snapshots", "git update-ref refs/vow/x @:; fails refused git push -q origin refs/vow/x", " | 1,2,3"),
    ("--mirror from a plain clone", "git push -q; mate pull -q; fails 'delete the notes' mate push -q --mirror", "1,2 | 1,2,3"),
    ("fetch with nothing there", "mate vow-notes fetch; mate fetch -q --prune; git vow-notes fetch; git fetch -q --prune", " | 1,2,3"),
    ("fetch", "git push -q; mate pull -q; sees @ 0; mate tag mine; cp ../mate/.git/FETCH_HEAD ..; mate -c fetch.pruneTags=true vow-notes fetch; sees @ 1; mate notes --ref vow show mine; cmp ../FETCH_HEAD ../mate/.git/FETCH_HEAD", "1,2 | 1,2,3"),
    ("plain fetch", "mate vow-notes fetch; git push -q; mate pull -q; sees @ 1; mate commit -q --amend -m Mine; sees @ 1", "1,2 | 1,2,3"),
    ("both add to one note", "git push -q; mate pull -q; remark mate 7; remark git 8; mate vow-notes push; git vow-notes push; git vow-notes fetch", "1,2,7,8 | 1,2,3,7,8"),
    ("the remote removes a note", "git push -q; mate pull -q; mate vow-notes fetch; there notes --ref vow remove main; git vow-notes fetch; mate vow-notes fetch; sees @ 1", "1,2 | 1,2,3"),
    ("the remote edits a record", "git push -q; there notes --ref vow show main | sed 's/\"step\":2/\"step\":9/' > ../edit; there notes --ref vow add -fF ../edit main; git vow-notes fetch", "1,2,9 | 1,2,3"),
    ("the remote loses its notes", "git vow-notes fetch; git push -q origin @~:main; there update-ref -d refs/notes/vow; git push -q; git fetch -q --prune", "2 | 1,2,3"),
    ("the remote hides a record", "git push -q; mate pull -q; mate vow-notes forget @ --remote origin; git vow-notes fetch; git vow-notes prune; git notes --ref vow show | grep -q '\"step\":2'", "1 | 1,3"),
    ("a shallow clone", "git push -q; rm -rf ../mate; git clone -q --depth 1 file://$PWD/../remote.git ../mate; mate vow-notes fetch; sees @ 1; remark mate 7; mate vow-notes prune; mate vow-notes push; mate fetch -q --unshallow; sees @~ 1", "1,2,7 | 1,2,3"),
    ("a clone without trees", "git push -q; there config uploadpack.allowFilter true; rm -rf ../mate; git clone -q --filter=tree:0 file://$PWD/../remote.git ../mate; mate vow-notes fetch; git push -q origin private; mate fetch -q; sees origin/private 1", "1,2,3 | 1,2,3"),
    ("forget here", "git push -q; git vow-notes forget @ | grep -q 'still on'; git vow-notes fetch; git vow-notes repair; test -z \"$(git log -p notes/vow | grep '\"step\":2')\"", "1,2 | 1,3"),
    ("forget here, then there", "git push -q; id=$(git vow-notes show | grep '\"session\"' | cut -d'\"' -f6); git vow-notes forget $id; git vow-notes forget $id --remote origin", "1 | 1,3"),
    ("forgotten, and pushed by another", "git push -q; mate pull -q; mate vow-notes fetch; mate commit -q --amend -m Mine; git vow-notes forget @ --remote origin; mate push -q origin @:refs/heads/mine; mate vow-notes push; sees @ 0; git vow-notes fetch", "1 | 1,3"),
];

pub fn check(git: Option<&Path>) {
    let world = table::world_with(git);
    world.ok("git init -q; git commit -q --allow-empty -m Base; git init -q --bare ../remote.git
        git remote add origin ../remote.git; git push -qu origin main
        git clone -q ../remote.git ../mate; git -C ../mate remote set-url origin ../remote.git");
    let private = "git switch -qc private; echo secret > p";
    table::agent_commits(&world, &[("A", "echo a > a"), ("B", "echo b > b"), ("P", private)]);
    world.ok("git switch -q main");
    table::check(&world, HELPERS, ROWS, |enter| {
        let mut there = table::steps(&world.ok(&format!("{enter}; {}", super::PUBLISHED)));
        there.dedup();
        let here = world.ok(&format!(
            "{enter}; for rev in main~ main private; do git vow-notes show $rev; done"
        ));
        format!("{} | {}", there.join(","), table::steps(&here).join(","))
    });
}
