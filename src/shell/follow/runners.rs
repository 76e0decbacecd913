//! Tools that run a command: in a project's environment, in a container or on another machine.

use super::Machine;
use crate::shell::walk::Walker;
use crate::shell::{Arguments, Word};
use crate::text::lists;

/// Each list is set apart by spaces.
struct Runner {
    programs: &'static str,
    /// The subcommands that lead to the command, each with its alternatives after `|`.
    verbs: &'static str,
    valued: &'static str,
    /// Operands of its own before the command, such as a host.
    own_operands: usize,
    takes: Takes,
    place: Place,
}

#[derive(Clone, Copy)]
enum Takes {
    /// The remaining words.
    Words,
    /// The words after one of these.
    WordsAfter(&'static str),
    /// The remaining words, joined and given to a shell.
    Line,
    /// Each remaining word is a line for a shell.
    Lines,
    /// One of these options holds a line for a shell.
    LineIn(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Here,
    Remote,
    NewContainer,
}

const fn here(programs: &'static str, verbs: &'static str, valued: &'static str) -> Runner {
    Runner { programs, verbs, valued, own_operands: 0, takes: Takes::Words, place: Place::Here }
}

const fn remote(programs: &'static str, verbs: &'static str, valued: &'static str) -> Runner {
    Runner { own_operands: 1, place: Place::Remote, ..here(programs, verbs, valued) }
}

impl Runner {
    const fn after(self, own_operands: usize) -> Self {
        Self { own_operands, ..self }
    }

    const fn taking(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    /// Its options, and the operands that are left for the command.
    fn parse(&self, args: &[Word]) -> Option<Arguments> {
        let mut parsed = Arguments::leading(self.valued, args);
        for verb in self.verbs.split_whitespace() {
            parsed.shift(self.valued).filter(|given| verb.split('|').any(|it| it == given.0))?;
        }
        for _ in 0..self.own_operands {
            parsed.shift(self.valued);
        }
        Some(parsed)
    }
}

const UV: &str = "--with -w --from -p --python --project --directory --package --extra --group \
    --env-file --index --with-requirements";
const DOCKER: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish \
    --name --network --net --entrypoint --platform -l --label -m --memory --cpus -h --hostname -H \
    --host --context -f --file --project-name --profile --project-directory --add-host --gpus \
    --cap-add --device --pull --restart --volumes-from --link --shm-size --security-opt --index";
const KUBECTL: &str = "-n --namespace --context --kubeconfig -c --container --as --cluster";
const SSH: &str = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";

const RUNNERS: &[Runner] = &[
    here("uv", "run", UV),
    here("uv", "tool run", UV),
    here("uvx", "", UV),
    here("poetry pdm pipenv hatch rye pixi pipx", "run", "-C --directory -e --spec -p"),
    here("conda mamba micromamba", "run", "-n --name -p --prefix --cwd"),
    here("bundle rbenv pyenv asdf nodenv composer opam cabal stack", "exec", ""),
    here("microk8s k3s k0s minikube", "", "-p"),
    here("rustup", "run", "").after(1),
    here("npx pnpx bunx", "", "-p --package -c --call"),
    here("npx", "", "").taking(Takes::LineIn("-c --call")),
    here("corepack cross-env shx chronic unbuffer catchsegv proxychains torsocks", "", ""),
    here("xvfb-run", "", "-n -s -e -f"),
    here("ssh-agent fakeroot pkexec gosu dbus-run-session arch", "", "-a -t -s -n"),
    here("strace ltrace valgrind unshare systemd-run nsenter", "", "-o -e -p -s -t -u"),
    here("taskset chrt setarch su-exec", "", "").after(1),
    here("gtimeout", "", "-k -s").after(1),
    here("sshpass", "", "-p -f -d"),
    here("dotenv env-cmd", "", "-e -f -c -v"),
    here(
        "dotenv dotenvx doppler op infisical railway devbox volta",
        "run",
        "-f -p -c -e -s --env --config --project --environment --node",
    ),
    here("direnv", "exec", "").after(1),
    here("mise rtx aws-vault chamber fnm lerna", "exec|x", "").taking(Takes::WordsAfter("--")),
    here("nix", "develop|shell", "").taking(Takes::WordsAfter("-c --command")),
    here("nix-shell", "", "").taking(Takes::LineIn("--run --command")),
    here("su runuser script sg", "", "").taking(Takes::LineIn("-c --command -qc -ec -qec -lc")),
    here("watch entr watchexec", "", "-n --interval -e -w").taking(Takes::Line),
    here("concurrently hyperfine", "", "-n -c -w -r --warmup --runs").taking(Takes::Lines),
    here("tmux", "new|new-session|new-window|split-window|send-keys", "-s -t -n -c")
        .taking(Takes::Lines),
    here("screen", "", "-S"),
    remote("ssh autossh mosh", "", SSH).taking(Takes::Line),
    remote("chroot", "", ""),
    remote("docker podman nerdctl", "exec", DOCKER),
    remote("docker podman nerdctl", "container exec", DOCKER),
    remote("docker podman nerdctl", "compose exec|run", DOCKER),
    remote("docker-compose podman-compose", "exec|run", DOCKER),
    Runner { place: Place::NewContainer, ..remote("docker podman nerdctl", "run", DOCKER) },
    remote("kubectl oc", "exec|rsh", KUBECTL),
    remote("kubectl oc", "run|debug", KUBECTL).taking(Takes::WordsAfter("--")),
    remote("lxc incus multipass", "exec", ""),
    remote("heroku", "run", "-a --app -r --remote").after(0).taking(Takes::Line),
    remote("fly flyctl vagrant", "ssh", "-a --app").taking(Takes::LineIn("-C -c --command")),
    remote("gcloud aws az", "", "").taking(Takes::LineIn("--command --scripts")),
    remote("gcloud", "compute ssh", "").taking(Takes::WordsAfter("--")),
    remote("ansible", "", "").taking(Takes::LineIn("-a --args")),
    remote("pssh pdsh parallel-ssh", "", "-h -H -l -w").after(0).taking(Takes::Line),
];

impl Walker<'_> {
    pub(super) fn runner(&mut self, program: &str, args: &[Word], stdin: &Option<Word>) {
        for runner in RUNNERS.iter().filter(|it| lists(it.programs, program)) {
            let Some(parsed) = runner.parse(args) else { continue };
            self.subshell(|walker| {
                walker.move_to(runner.place, &parsed);
                walker.start(runner.takes, args, &parsed.operands, stdin.clone());
            });
        }
    }

    fn move_to(&mut self, place: Place, parsed: &Arguments) {
        if place == Place::Here {
            return parsed.value("--directory --cwd").into_iter().for_each(|it| self.enter(it));
        }
        let mount = |volume: &Word| {
            let mut parts = volume.0.split(':').map(Word::from);
            let (outside, inside) = (parts.next()?, parts.next()?.path(None)?);
            let is_folder = outside.0.starts_with(['/', '.']) && self.scope.machine.is_this_one();
            Some((inside, outside.path(self.scope.cwd.as_deref()).filter(|_| is_folder)))
        };
        let mounts = parsed.values(&["-v", "--volume"]).filter_map(mount).collect();
        self.scope.machine =
            if place == Place::Remote { Machine::Remote } else { Machine::Disposable(mounts) };
        self.scope.cwd = parsed.value("-w --workdir").and_then(|it| it.path(None));
        // The other machine has variables of its own.
        self.scope.sourced = true;
    }

    fn start(&mut self, takes: Takes, args: &[Word], rest: &[Word], stdin: Option<Word>) {
        match takes {
            Takes::Words => {
                let variables = self.hand_down(rest);
                self.launch(&rest[variables..], stdin);
            }
            Takes::WordsAfter(marks) => {
                self.launch(after(marks, args).unwrap_or_default(), stdin);
            }
            Takes::Line if rest.is_empty() => self.fed_shell(stdin, &[]),
            Takes::Line => self.line(&Word::joined(rest, " "), stdin),
            Takes::Lines => rest.iter().for_each(|line| self.line(line, None)),
            Takes::LineIn(options) => {
                if let Some(line) = Arguments::guess(args).value(options) {
                    self.line(line, stdin);
                }
            }
        }
    }

    /// Its options are unknown, so the command may start at any word that could follow them.
    pub(super) fn declared_wrapper(&mut self, program: &str, args: &[Word], stdin: &Option<Word>) {
        for wrapper in self.guide.map_or(&[][..], |it| it.wrappers) {
            let mut leading = wrapper.split_whitespace();
            let mut words = args.iter();
            let is_called = leading.next().is_some_and(|it| Word::from(it).file_name() == program)
                && leading.all(|verb| words.any(|it| it.0 == verb));
            if !is_called {
                continue;
            }
            let rest = words.as_slice();
            let is_option = |at: usize| rest[at].0.starts_with('-') || rest[at].0.contains('=');
            let last =
                (0..rest.len()).find(|&at| !is_option(at) && (at == 0 || !is_option(at - 1)));
            let starts = (0..last.map_or(rest.len(), |at| at + 1)).filter(|&at| !is_option(at));
            for command in starts.map(|at| &rest[at..]).chain(after("--", rest)) {
                self.launch(command, stdin.clone());
            }
        }
    }

    /// GNU parallel is `xargs` with a shell line, and with its items after `:::`.
    pub(super) fn parallel(&mut self, args: &[Word], stdin: Option<Word>) {
        let parsed = Arguments::leading("-j --jobs -n -N -a -S", args);
        let mut parts = parsed.operands.splitn(2, |it| it.0 == ":::");
        let line = Word::joined(parts.next().unwrap_or_default(), " ").0;
        let line = if line.contains("{}") { line } else { line + " {}" };
        let items = parts.next().map(|it| Word::joined(it, "\n")).or(stdin);
        if !parsed.has(&["--dry-run"]) {
            self.xargs(&["-I", "{}", "sh", "-c", &line].map(Word::from), items);
        }
    }
}

fn after<'a>(marks: &str, args: &'a [Word]) -> Option<&'a [Word]> {
    args.splitn(2, |it| lists(marks, &it.0)).nth(1)
}
