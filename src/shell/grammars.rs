//! Which options take a value, for the programs where a guess would not do: those that bundle
//! letters freely, and those whose operands can look like their subcommands.

use super::{Arguments, Invocation, Word};

impl Invocation {
    pub fn arguments(&self) -> Arguments {
        arguments(&self.program, &self.args)
    }

    /// The first argument, which for git is always the subcommand.
    pub fn subcommand(&self) -> &str {
        self.args.first().map_or("", Word::as_str)
    }
}

pub(super) fn arguments(program: &str, args: &[Word]) -> Arguments {
    let first = args.first().map_or("", Word::as_str);
    let names_toolchain = program == "cargo" && first.starts_with('+');
    match valued(program, first) {
        Some(valued) => Arguments::parse(valued, &args[usize::from(names_toolchain)..]),
        None => Arguments::guess_knowing(surely_valued(program), args),
    }
}

/// Some of the valued options of a program that has too many to list.
fn surely_valued(program: &str) -> &'static str {
    match program {
        "kubectl" | "k" | "oc" | "helm" => "-n -l -c -o",
        "mvn" | "mvnw" => "-pl --projects -rf -P -f -s",
        "gradle" | "gradlew" => "-x --exclude-task --task --group --tests -p",
        "pkill" | "killall" => "--signal -u -U --user --euid --uid -g -G -P --parent -s -t -F",
        "az" => "-n -g --resource-group",
        _ => "",
    }
}

fn valued(program: &str, subcommand: &str) -> Option<&'static str> {
    Some(match program {
        "git" => valued_for_git(subcommand),
        "cargo" => "-p --package -Z -C --config --color --manifest-path --registry --token",
        "npm" => {
            "-w --workspace -C --prefix --tag --registry --access --otp --loglevel --userconfig \
             --scope --cache --auth-type"
        }
        "pnpm" | "yarn" | "bun" => PACKAGE_MANAGER,
        "rm" | "grm" | "rmdir" | "unlink" | "tee" | "chmod" | "chown" | "chgrp" | "chattr"
        | "cat" => "",
        "cp" | "mv" | "ln" => "-t --target-directory -S --suffix",
        "install" => "-t --target-directory -m --mode -o --owner -g --group -S --suffix",
        "scp" => "-c -D -F -i -J -l -o -P -S -X",
        "mkdir" => "-m --mode",
        "touch" => "-d --date -r --reference -t",
        "truncate" => "-s --size -r --reference",
        "shred" => "-n --iterations -s --size --random-source",
        "sed" | "gsed" => "-e --expression -f --file -l -i=",
        "perl" | "ruby" => "-e -E -I -r -M= -i= -F= -C=",
        "sort" => "-o --output -k --key -t -S -T",
        "patch" => "-p -i --input -d --directory -o --output",
        "zip" => "-x -i -b -P",
        "mktemp" => "-p --suffix",
        "rsync" => "-e --rsh -f --filter --exclude --include --exclude-from --files-from --chmod",
        "curl" => {
            "-o --output -X --request -H --header -d --data --data-binary --data-raw -F --form -u \
             --user -A -e -b -c -m -T --upload-file -w -x -D -K --proto --retry --max-time --json \
             --connect-timeout --cacert --cert --key --resolve --write-out --cookie --data-urlencode"
        }
        "wget" => {
            "-O --output-document -o -P --directory-prefix -t -T -U --header --post-file --method"
        }
        _ => return None,
    })
}

pub(super) const PACKAGE_MANAGER: &str = "-C --prefix --dir --cwd -F --filter --workspace --tag \
    --registry --access --otp --loglevel --userconfig -p --package -c --call --reporter \
    --scope --publish-branch";

fn valued_for_git(subcommand: &str) -> &'static str {
    match subcommand {
        "push" | "send-pack" => "-o --push-option --repo --receive-pack --exec",
        "commit" => {
            "-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author \
             --date --fixup --squash --cleanup --trailer -u= -S="
        }
        "merge" | "pull" => "-m --message -F --file -s --strategy -X --strategy-option -S=",
        "rebase" => "-x --exec --onto -s --strategy -X --strategy-option -C -S=",
        "clean" => "-e --exclude",
        "checkout" => "-b -B --orphan --conflict",
        "switch" => "-c --create -C --force-create --orphan --conflict",
        "restore" => "-s --source --conflict",
        "stash" | "notes" | "tag" | "update-ref" => "-m --message -F --file",
        "branch" => "-u --set-upstream-to --format --sort",
        "config" => "-f --file --blob --type --default --comment",
        "subtree" => "-P --prefix -m --message -b --branch",
        "clone" => {
            "-b --branch -o --origin -c --config -j --jobs -u --upload-pack --depth --filter \
             --reference --template --separate-git-dir --shallow-since --shallow-exclude"
        }
        "init" => "-b --initial-branch --template --separate-git-dir --object-format --ref-format",
        "worktree" => "-b -B --reason",
        _ => "",
    }
}
