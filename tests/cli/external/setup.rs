//! Clean environments, with packages from a loopback server or a folder of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use crate::support::{World, assert_claim, assert_holds};

const CLAIM: &str = "All tests pass";
const BACKENDS: [&str; 2] = ["bubblewrap", "landlock"];

/// A build back end that needs nothing installed, and also a script that makes wheels of `dep`.
const BACKEND: &str = r#"
import os, sys, zipfile
def wheel(folder, name, version, files, more=''):
    info, file = f'{name}-{version}.dist-info', f'{name}-{version}-py3-none-any.whl'
    files[f'{info}/METADATA'] = f'Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}'
    files[f'{info}/WHEEL'] = 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n'
    files[f'{info}/RECORD'] = ''
    with zipfile.ZipFile(os.path.join(folder, file), 'w') as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return file
def build_editable(folder, config_settings=None, metadata_directory=None):
    return wheel(folder, 'calc', 1, {'calc.pth': os.path.abspath('lib')}, 'Requires-Dist: dep\n')
build_wheel = build_editable
if __name__ == '__main__':
    for version in 1, 2:
        wheel(sys.argv[1], 'dep', version, {'dep.py': f'VERSION = {version}'})
"#;
const PYPROJECT: &str =
    "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n";
const TESTS: &str = "import socket, unittest, calc, dep
class Calc(unittest.TestCase):
    def test_answer(self):
        self.assertEqual(calc.ANSWER, dep.VERSION)
    def test_the_index_is_out_of_reach(self):
        self.assertRaises(OSError, socket.create_connection, ('127.0.0.1', PORT), 5)\n";

/// Serves a folder of wheels as the page of any package. Returns its port and each request's head.
fn serve(folder: PathBuf) -> (u16, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, (sender, requests)) = (listener.local_addr().unwrap().port(), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = lines.take_while(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
            let name = head.split(' ').nth(1).and_then(|it| it.rsplit('/').next()).unwrap();
            let body = std::fs::read(folder.join(name)).unwrap_or_else(|_| {
                let names = std::fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name());
                let links = names.map(|it| format!("<a href='{0}'>{0}</a>", it.display()));
                links.collect::<String>().into_bytes()
            });
            let _ = sender.send(head);
            let reply = format!(
                "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[reply.as_bytes(), &body].concat());
        }
    });
    (port, requests)
}

/// A project whose tests pass with version `answer` of its dependency.
fn python_project(answer: u8) -> (World, Receiver<String>) {
    let world = World::with(&[
        ("backend.py", BACKEND),
        ("pyproject.toml", PYPROJECT),
        (".gitignore", ".venv\n"),
    ]);
    world.require("mkdir ../../wheels && python3 backend.py ../../wheels");
    let (port, requests) = serve(world.root.join("wheels"));
    let config = format!("[global]\nindex-url = http://me:hunter2@127.0.0.1:{port}/\n");
    world.write("../.config/pip/pip.conf", &config);
    let tests = TESTS.replace("PORT", &port.to_string());
    world.commit(&[("lib/calc.py", &format!("ANSWER = {answer}")), ("tests.py", &tests)]);
    (world, requests)
}

#[test]
#[ignore = "needs pip and bubblewrap"]
fn one_set_up_has_the_network_and_serves_every_run_without_it() {
    let (mut world, requests) = python_project(2);
    world.write("lib/calc.py", "ANSWER = 3");
    for backend in BACKENDS {
        world.set("GIT_VOW_SANDBOX", backend);
        let verdict = world.verify(CLAIM, "--setup auto");
        assert_claim(&verdict, "contradicted", "tests.Calc.test_answer fails");
        assert_eq!(verdict["runs"][0]["passed"], 1, "{verdict:#}");
        assert_eq!(verdict["failures"][0]["on_base"], "passes", "{verdict:#}");
        let requests = requests.try_iter().collect::<String>().to_lowercase();
        assert_eq!(requests.matches(".whl http").count(), 1, "{requests}");
        assert!(!requests.contains("authorization"), "{requests}");
    }
}

#[test]
#[ignore = "needs pip"]
fn a_capsule_brings_back_the_versions_that_were_installed() {
    let (world, _requests) = python_project(1);
    world.require("python3 -m venv .venv && .venv/bin/pip install -q dep==1 -e .");
    world.ok("git vow capture; rm .venv/lib/*/site-packages/dep.py");
    world.commit(&[("later", "")]);
    let ran = world.feed("git vow verify --from-capsule --json", CLAIM);
    assert_claim(&ran.json(), "supported", "2 tests passed");
    assert_holds(&ran.stderr, "this tree has no capsule");

    world.ok("rm ../../wheels/dep-1-*");
    let verdict = world.verify(CLAIM, "--from-capsule --fresh");
    assert_claim(&verdict, "unknown", "could not get every captured version");
    assert_claim(&verdict, "unknown", "dep==1");
}

#[test]
#[ignore = "needs pip"]
fn agentvows_recipe_prepares_its_files_offline() {
    let (world, _requests) = python_project(1);
    world.write("prepare.py", "import tests; tests.Calc().test_the_index_is_out_of_reach(); open('lib/made.py', 'w').write('ANSWER = 1')");
    world
        .write("lib/calc.py", "try:\n    from made import ANSWER\nexcept ImportError:\n    pass\n");
    let recipe = r#"{"schema": "agentvow-recipe/1", "setup": ["pip install dep<2 -e ."],
        "prepare": ["python prepare.py"], "test": "python -m unittest"}"#;
    world.write("recipe.json", recipe);
    assert_claim(&world.verify(CLAIM, "--recipe recipe.json"), "supported", "2 tests passed");
}

#[test]
#[ignore = "needs npm and bubblewrap"]
fn node_modules_come_from_the_manifest_and_not_the_checkout() {
    let mut world = World::with(&[(".gitignore", "node_modules\n")]);
    world.write("../package/package.json", r#"{"name": "dep", "version": "1.0.0"}"#);
    world.write("../package/index.js", "");
    world.require("npm --version && tar -C .. -czf dep.tgz package");
    world
        .write("../.npmrc", &format!("registry=http://127.0.0.1:{}/", serve(world.home.clone()).0));
    world.commit(&[("package.json", r#"{"dependencies": {"dep": "file:dep.tgz"}}"#)]);
    world.write("node_modules/dep/index.js", "throw 'the old one'");
    for backend in BACKENDS {
        world.set("GIT_VOW_SANDBOX", backend);
        let verdict = world.verify(CLAIM, "--setup auto --test-cmd 'node -r dep -e 0'");
        assert_claim(&verdict, "supported", "");
    }
}

#[test]
#[ignore = "needs Go, Python and bubblewrap"]
fn go_modules_come_from_the_users_own_proxy() {
    let mut world = World::with(&[
        ("go.mod", "module m\ngo 1.20\nrequire a.example/dep v1.0.0\n"),
        ("m.go", "package m\nimport _ \"a.example/dep\"\n"),
    ]);
    let (module, proxy) = ("module a.example/dep\n", world.root.join("proxy"));
    world.write("../a.example/dep@v1.0.0/go.mod", module);
    world.write("../a.example/dep@v1.0.0/dep.go", "package dep\n");
    world.write(proxy.join("a.example/dep/@v/v1.0.0.mod"), module);
    world.write(proxy.join("a.example/dep/@v/v1.0.0.info"), r#"{"Version": "v1.0.0"}"#);
    let pack = "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1], 'w'); [*map(z.write, sys.argv[2:])]; z.close()";
    world.require(&format!(
        "cd; python3 -c \"{pack}\" ../proxy/a.example/dep/@v/v1.0.0.zip a.example/*/*"
    ));
    world.set("GOPROXY", format!("file://{}", proxy.display()));
    world.set("GOSUMDB", "off");
    world.require("go mod tidy && go clean -modcache");
    for backend in BACKENDS {
        world.set("GIT_VOW_SANDBOX", backend);
        let verdict = world.verify(CLAIM, "--setup auto --test-cmd 'go build'");
        assert_claim(&verdict, "supported", "");
    }
}
