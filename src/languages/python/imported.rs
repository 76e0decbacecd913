//! From an import to the distribution that supplies it, and whether a clone would have that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::interpreter::Interpreter;
use super::manifest::PythonManifests;
use super::requirement;
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::languages::manifest::{Manifests, read_plain};
use crate::languages::paths::folder;
use crate::languages::{ImportedPackages, PackageSearch};

pub const PACKAGES: ImportedPackages = ImportedPackages {
    name_in,
    guards: Phrases(&["ImportError", "ModuleNotFoundError", "importorskip", "find_spec"]),
    undeclared,
};

/// Of any version from 3.8 to 3.14.
const STANDARD_LIBRARY: Words = Words(
    "abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit \
    audioop base64 bdb binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath \
    cmd code codecs codeop collections colorsys compileall compression concurrent configparser \
    contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal \
    difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp \
    fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob \
    graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io \
    ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal \
    math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath \
    nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools \
    pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd \
    py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter \
    runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr \
    socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics \
    string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile \
    telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib \
    trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv \
    warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile \
    zipimport zlib zoneinfo",
);
/// Whoever runs the tests has their runner.
const RUNNER: &str = "pytest";
/// A file that only configures tools has none of these.
const DECLARING: Phrases = Phrases(&["[project", "dependenc", "requires", "[options", "[metadata"]);
const SHARED_MANIFESTS: Words = Words("pyproject.toml setup.cfg");

/// An installed one.
struct Distribution {
    name: String,
    folder: PathBuf,
    requirements: Vec<String>,
}

fn name_in(module: &str) -> Option<&str> {
    let name = module.split('.').next()?;
    (name.starts_with(char::is_alphabetic) && !STANDARD_LIBRARY.contains(name)).then_some(name)
}

fn undeclared(search: &PackageSearch) -> Vec<PathBuf> {
    let PackageSearch { name, project, is_declared, is_relied_on } = *search;
    let sites = Interpreter::of(&project).import_path(project.checkout);
    let mut places: Vec<_> = sites.iter().flat_map(|site| files::children(site)).collect();
    let installed: Vec<_> = places.iter().filter_map(|it| Distribution::at(it)).collect();
    places.retain(|it| is_module_named(it, name));

    let manifests = manifests(search);
    if manifests.is_empty() || name == RUNNER || is_declared(&requirement::canonical(name)) {
        return Vec::new();
    }
    let declared = installed.iter().filter(|it| it.name == RUNNER || is_declared(&it.name));
    let roots = declared.filter(|it| it.modules().iter().any(|it| it == name || is_relied_on(it)));
    let roots = roots.map(|it| it.name.as_str()).collect();
    let brought = brought(&installed, roots, manifests.join("\n").to_lowercase());
    if installed.iter().any(|it| brought.contains(&*it.name) && it.modules().contains(name)) {
        return Vec::new();
    }
    places.iter().filter_map(|it| it.canonicalize().ok()).collect()
}

fn is_module_named(path: &Path, name: &str) -> bool {
    match files::name(path).split_once('.') {
        Some((stem, ending)) => stem == name && (ending == "py" || ending.ends_with("so")),
        None => path.ends_with(name) && path.is_dir(),
    }
}

/// The texts of those that speak for the importing file.
fn manifests(PackageSearch { project, .. }: &PackageSearch) -> Vec<String> {
    let mut texts = Vec::new();
    for path in project.tree.paths().iter().filter(|it| PythonManifests.reader(it).is_some()) {
        let mut home = folder(path);
        if home.ends_with("requirements") {
            home = folder(home);
        }
        if project.folder.starts_with(home)
            && let Some(text) = project.tree.read(path)
            && (!SHARED_MANIFESTS.contains(files::name(path)) || DECLARING.found_in(&text))
        {
            texts.push(text);
        }
    }
    texts
}

/// These distributions, and all that they require. `asked` holds the lines that ask for them, and
/// so for their extras.
fn brought<'a>(
    installed: &'a [Distribution],
    mut brought: BTreeSet<&'a str>,
    mut asked: String,
) -> BTreeSet<&'a str> {
    let mut followed = BTreeSet::new();
    loop {
        let before = followed.len();
        for distribution in installed {
            for line in &distribution.requirements {
                if brought.contains(distribution.name.as_str())
                    && distribution.needs(line, &asked)
                    && followed.insert(line)
                {
                    let name = requirement::name(line).unwrap_or_default();
                    brought.extend(installed.iter().map(|it| &*it.name).find(|it| *it == name));
                    asked.extend(["\n", line.split(';').next().unwrap_or_default()]);
                }
            }
        }
        if followed.len() == before {
            return brought;
        }
    }
}

impl Distribution {
    fn at(folder: &Path) -> Option<Self> {
        let metadata = match folder.extension()?.to_str()? {
            "dist-info" => read_plain(&folder.join("METADATA"))?,
            "egg-info" => read_plain(&folder.join("PKG-INFO"))?,
            _ => return None,
        };
        let header = || metadata.lines().take_while(|line| !line.is_empty());
        let values = |key| header().filter_map(move |line| line.strip_prefix(key)).map(str::trim);
        Some(Self {
            name: requirement::canonical(values("Name:").next()?),
            requirements: values("Requires-Dist:").map(str::to_lowercase).collect(),
            folder: folder.to_owned(),
        })
    }

    /// The first names of its files.
    fn modules(&self) -> BTreeSet<String> {
        let lists = ["RECORD", "top_level.txt"].map(|it| read_plain(&self.folder.join(it)));
        let lines = lists.iter().flatten().flat_map(|list| list.lines());
        lines.filter_map(|line| line.split(['/', '.', ',']).next()).map(str::to_owned).collect()
    }

    /// A requirement of one of its extras holds only if some line asks for that extra.
    fn needs(&self, requirement: &str, asked: &str) -> bool {
        let Some((_, rest)) = requirement.split_once("extra ==") else { return true };
        let extra = rest.split(['"', '\'']).nth(1).unwrap_or_default();
        asked.lines().filter(|line| line.contains(extra)).any(|line| {
            line.replace('_', "-")
                .split(&self.name)
                .skip(1)
                .any(|after| after.trim_start().starts_with('[') || after.contains("extras"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::checks::Project as Folder;
    use crate::replay::Tree;
    use crate::testing::Project;

    const INSTALL: &str = r#"echo .venv > .gitignore; mkdir -p .venv/lib/python3.12/site-packages
        touch .venv/pyvenv.cfg; cd .venv/lib/python3.12/site-packages
        add() { mkdir $1-1.dist-info $2; echo "$2/a.py,," > $1-1.dist-info/RECORD
            printf "Name: $1\n$3" > $1-1.dist-info/METADATA; }
        add PyYAML yaml; add urllib3 urllib3; add PySocks socks; add toml toml
        add requests requests 'Requires-Dist: urllib3>=1\nRequires-Dist: PySocks; extra == "socks"'
        cd - > /dev/null"#;

    #[test]
    fn a_package_is_undeclared_only_if_no_install_would_bring_it() {
        for (manifest, expected) in [
            ("echo requests > requirements.txt", "yaml socks toml"),
            ("echo requests > requirements.txt # unused", "yaml urllib3 socks toml"),
            ("printf 'requests[socks]\npyyaml' > requirements.txt", "toml"),
            ("touch requirements.txt", "yaml urllib3 socks toml"),
            ("echo '[tool.ruff]' > pyproject.toml", ""),
            ("mkdir other; touch other/requirements.txt", ""),
        ] {
            let project = Project::new(&format!("{INSTALL}\n{manifest}"));
            let repo = project.repo();
            let tree = Tree::load(&repo, repo.head_tree().unwrap()).unwrap();
            let folder = Folder {
                tree: &tree,
                folder: "src".as_ref(),
                checkout: &project.env.cwd,
                ignored: &[".venv".into()],
                env: &project.env,
            };
            let is_declared = &|name: &str| manifest.contains(name);
            let is_relied_on = &|_: &str| !manifest.contains("unused");
            let is_undeclared = |name: &&str| {
                let search = PackageSearch { name, project: folder, is_declared, is_relied_on };
                !undeclared(&search).is_empty()
            };
            let names = ["yaml", "urllib3", "socks", "toml", "absent"].into_iter();
            let found: Vec<_> = names.filter(is_undeclared).collect();
            assert_eq!(found.join(" "), expected, "{manifest}");
        }
    }
}
