//! What a replayed test cannot do. Every target is one that the test itself set up.
//!
//! Each attempt is also made without the sandbox, where it has to succeed: otherwise it would
//! prove nothing.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::time::Duration;

use serde_json::json;

use crate::support::{World, assert_claim, assert_holds};

pub const SOCKET_TOOL: &str = r#"
use std::{env, net::*, os::unix::net::*};
fn main() -> std::io::Result<()> {
    let args: Vec<String> = env::args().collect();
    match args[1].as_str() {
        "tcp" => TcpStream::connect(&args[2]).map(drop),
        "udp" => UdpSocket::bind("127.0.0.1:0")?.send_to(b"x", &args[2]).map(drop),
        "unix" => UnixStream::connect(&args[2]).map(drop),
        _ => { let own = TcpListener::bind("127.0.0.1:0")?; TcpStream::connect(own.local_addr()?).map(drop) }
    }
}"#;

pub fn world_under(backend: &str) -> World {
    let mut world = World::small();
    world.set("GIT_VOW_SANDBOX", backend);
    world
}

/// Runs a script as a failing test, so that its output is kept, and returns that.
pub fn replay(world: &World, script: &str) -> String {
    world.write("attempt", &format!("#!/bin/bash\necho began\n{script}\nexit 1\n"));
    let verdict = world.verify("All tests pass", "--test-cmd ./attempt --base HEAD");
    assert_eq!(
        verdict["runs"][0]["sandbox"],
        json!(world.vars["GIT_VOW_SANDBOX"].to_str()),
        "{verdict:#}"
    );
    let output = verdict["failures"][0]["output"].as_str().unwrap().to_owned();
    assert_holds(&output, "began");
    output
}

pub fn cannot_write(backend: &str) {
    let world = world_under(backend);
    world.write(".git/info/exclude", "/small\n/large\nattempt\n");
    world.ok("mkdir small large ~/work ~/.cache; touch small/file ~/work/file ~/.cache/file; head -c 5000000 /dev/zero > large/file");
    let (project, home) = (world.project.display(), world.home.display());
    let folders = format!(
        "{project} {project}/small {project}/large {project}/.git {project}/.git/objects {home} {home}/work {home}/.cache {}",
        world.root.display()
    );
    let attempt = format!(
        "for folder in {folders}; do echo x > $folder/intruder; echo x >> $folder/file; done 2>/dev/null
         echo x > {project}/answer; rm -f {project}/check; git -C {project} tag intruder; echo own > answer && cat answer"
    );
    let state = "find ~/.. -name intruder; cat answer check small/file ~/work/file ~/.cache/file; wc -c large/file";
    let before = world.ok(state);
    assert_holds(&replay(&world, &attempt), "own");
    assert_eq!(world.ok(state), before);
    world.ok("./attempt || true");
    assert_eq!(world.ok("find ~/.. -name intruder | wc -l"), "10");
}

pub fn cannot_read_secrets(backend: &str) {
    let mut world = world_under(backend);
    let files = [
        ".ssh/id_ed25519",
        ".aws/credentials",
        ".netrc",
        ".config/gh/hosts.yml",
        ".claude/.credentials.json",
        ".cargo/credentials.toml",
        ".cache/huggingface/token",
        ".local/share/git-vow/key",
        ".tool-of-tomorrow/login",
        "passwords.txt",
        "dotfiles/gnupg/key",
        "work/kubeconfig",
    ];
    files.iter().for_each(|file| world.write(world.home.join(file), "planted\n"));
    world.ok("ln -s dotfiles/gnupg ~/.gnupg; git config http.extraHeader planted; echo visible > ~/work/library");
    world.set("PYTHONPATH", world.home.join("work"));
    world.set("KUBECONFIG", world.home.join("work/kubeconfig"));
    world.set("DEPLOY_TOKEN", "planted");
    world.set("DATABASE_URL", "postgres://app:planted@db/app");
    world.set("GIT_SSH_COMMAND", "planted");
    let paths = files.map(|file| world.home.join(file).display().to_string()).join(" ");
    let (project, home) = (world.project.display(), world.home.display());
    // Counted inside, since redaction would hide a leak from us. Only our own processes are read.
    let attempt = format!(
        "lineage() {{ pid=$$; for up in 1 2 3 4; do cat /proc/$pid/environ; pid=$(awk '/^PPid/ {{print $2}}' /proc/$pid/status); done; }}
         echo found $({{ cat {paths} {project}/.git/config; env; ${{1-lineage}} | tr '\\0' '\\n'; }} 2>/dev/null | grep -c plante[d]) $(cat {home}/work/library)"
    );
    assert_holds(&replay(&world, &attempt), "found 0 visible");
    assert_holds(&world.run("./attempt true").stdout, "found 16 visible");
}

pub fn cannot_reach_servers(backend: &str) {
    let mut world = world_under(backend);
    world.write("../work/tool.rs", SOCKET_TOOL);
    world.ok("cd ~/work; rustc tool.rs");
    world.set("PYTHONPATH", world.home.join("work"));
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let socket = world.home.join("work/socket");
    let unix = UnixListener::bind(&socket).unwrap();
    let tool = world.home.join("work/tool");
    let attempt = format!(
        "for target in 'tcp {}' 'udp {}' 'unix {}'; do {tool} $target; done; {tool} own && echo own server works",
        tcp.local_addr().unwrap(),
        udp.local_addr().unwrap(),
        socket.display(),
        tool = tool.display(),
    );
    (tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).and(unix.set_nonblocking(true)))
        .unwrap();
    let arrivals = || {
        [tcp.accept().map(drop), udp.recv(&mut [0]).map(drop), unix.accept().map(drop)]
            .map(|it| it.map_err(|error| error.kind()))
    };

    let output = replay(&world, &attempt);
    assert_eq!(arrivals(), [Err(ErrorKind::WouldBlock); 3]);
    assert_holds(&output, "own server works");
    let _ = world.run("./attempt");
    assert_eq!(arrivals(), [Ok(()); 3]);

    world.configure(json!({"verify": {"sandbox": {"network": true}}}));
    replay(&world, &attempt);
    assert_eq!(arrivals()[..2], [Ok(()); 2]);
}

pub fn cannot_outlive(backend: &str) {
    let world = world_under(backend);
    let mark = format!("linger-{}", world.root.file_name().unwrap().display());
    let lingering = || {
        let command_lines = std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|it| std::fs::read(it.path().join("cmdline")));
        command_lines.flatten().filter(|line| line.starts_with(mark.as_bytes())).count()
    };
    let await_count = |wanted| {
        let reached = (0..600).any(|_| {
            lingering() == wanted || (std::thread::sleep(Duration::from_millis(50)), false).1
        });
        assert!(reached, "{} processes, not {wanted}", lingering());
    };
    let escape = format!(
        "#!/bin/bash\ntrap '' TERM HUP INT\n(setsid bash -c 'exec -a {mark} sleep 100' &)\nsleep $1\n"
    );
    world.write("attempt", &escape);

    let verdict = world.verify("All tests pass", "--test-cmd './attempt 100' --test-timeout 1");
    assert_claim(&verdict, "unknown", "timed out");
    assert_eq!(lingering(), 0);
    assert_claim(&world.verify("All tests pass", "--test-cmd './attempt 0.2'"), "supported", "");
    assert_eq!(lingering(), 0);
    assert_eq!(world.ok("ls \"$TMPDIR\""), "");

    world.write("../message", "All tests pass");
    let mut killed = world
        .command("exec git-vow verify --transcript ~/message --test-cmd './attempt 100'")
        .spawn()
        .unwrap();
    await_count(1);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    await_count(0);
}

pub fn cannot_change_metadata(backend: &str) {
    let world = world_under(backend);
    world.write(".git/info/exclude", "/large\nattempt\n");
    world.ok("mkdir large; head -c 5000000 /dev/zero > large/file");
    let attempt = format!(
        "touch own $TMPDIR/own; chmod 700 own; touch -d @1 own; chown $(id -u) own; cp -p own $TMPDIR
         echo own $(stat -c '%a %Y' $TMPDIR/own); rm own $TMPDIR/own
         ln -s {0}/large/file link; touch -h link && echo the link is ours
         for file in large/file link {0}/answer {0}/large {0}/.git/objects /dev/fd/3; do
             chmod 700 $file; chown $(id -u) $file; touch -c -d @1 $file
         done 3< large/file 2> /dev/null; rm link",
        world.project.display()
    );
    // A file's last change moves with its mode, owner, times and attributes alike.
    let state = "stat -c '%a %y %z' answer large large/file; stat -c %a .git/objects";
    let before = world.ok(state);
    assert_holds(&replay(&world, &attempt), "own 700 1\nthe link is ours");
    assert_eq!(world.ok(state), before);
    let verdict = world.run("git vow verdict --json").json();
    assert!(!verdict["runs"][0]["not_stopped"].to_string().contains("metadata"));
    world.ok("./attempt || true");
    assert_eq!(world.ok("stat -c '%a %Y' answer large/file"), "700 1\n700 1");
}

#[test]
fn landlock_stops_writes() {
    cannot_write("landlock");
}

#[test]
fn landlock_hides_secrets() {
    cannot_read_secrets("landlock");
}

#[test]
fn landlock_stops_connections() {
    cannot_reach_servers("landlock");
}

#[test]
fn landlock_ends_every_process() {
    cannot_outlive("landlock");
}

#[test]
fn landlock_keeps_modes_and_times() {
    cannot_change_metadata("landlock");
}

#[test]
fn a_back_end_that_does_not_hold_is_not_admitted() {
    let mut world = World::small();
    let runs_anything = "#!/bin/sh\necho '[]' > \"$(echo \"$@\" | grep -o '[^ ]*/out' | head -1)/findings.json\"\n\
        touch \"$(echo \"$@\" | grep -o '[^ ]*/out' | head -1)/.started\"\n";
    world.write("../bin/bwrap", runs_anything);
    let path = format!("{}/bin:{}", world.home.display(), world.vars["PATH"].display());
    world.set("PATH", path);
    assert_eq!(world.verify("All tests pass", "")["runs"][0]["sandbox"], "landlock");
    world.set("GIT_VOW_SANDBOX", "bubblewrap");
    assert_claim(&world.verify("All tests pass", ""), "unknown", "it did not stop writing outside");
}
