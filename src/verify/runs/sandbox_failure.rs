//! Names what the sandbox or the machine kept from a test, and the cure.
//!
//! Words only choose the advice here. Whether the code is to blame is for `blame` to show.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::hidden_files::HiddenFiles;
use super::services::served_ports;
use crate::config::{self, Grants};
use crate::languages::checks::failure_text;
use crate::languages::checks::test_names::identifiers;
use crate::replay::Symptom;
use crate::replay::sandbox::{Backend, Sandbox, Scratch};
use crate::verify::Cause;

static LOCAL_PORT: LazyLock<Regex> = LazyLock::new(|| {
    let address =
        r"(?:localhost|127\.0\.0\.1|::1)\W{1,4}(?:port\W{1,2})?(\d{2,5})(?:[^.\d]|\.\s|\.?$)";
    Regex::new(address).expect("tested")
});

/// Why a failure is not held against the code.
pub(super) struct Excuse {
    pub cause: Cause,
    pub words: String,
}

/// What the sandbox kept from one run.
pub(super) struct SandboxLimits<'a> {
    backend: Backend,
    way_to_bubblewrap: String,
    grants: Grants,
    hidden_variables: Vec<String>,
    hidden_files: HiddenFiles<'a>,
    served_ports: OnceCell<Vec<u16>>,
    /// The file in which a person can grant more.
    policy: PathBuf,
}

impl<'a> SandboxLimits<'a> {
    pub fn of(sandbox: &Sandbox, hidden_files: HiddenFiles<'a>) -> Self {
        Self {
            served_ports: OnceCell::new(),
            backend: sandbox.backend,
            way_to_bubblewrap: sandbox.way_to_bubblewrap(),
            grants: sandbox.grants.clone(),
            hidden_variables: sandbox.variables().1,
            hidden_files,
            policy: config::user_policy_file(sandbox.env),
        }
    }

    /// What the output complains of and the machine bears out, which excuses any test.
    pub fn proven(&self, output: &str) -> Option<Excuse> {
        if let Some(path) = self.hidden_files.complained_of(output) {
            return Some(self.grant_to_read(&path));
        }
        let folder = Symptom::FullDisk.shows_in(output).then(Scratch::crowded_folder)??;
        Some(withheld(format!(
            "the replay ran out of room in {}; free some, or point TMPDIR at a larger disk",
            folder.display()
        )))
    }

    /// What the output only points to. With `may_assert`, a test's own words about it do not count.
    pub fn likely(&self, output: &str, may_assert: bool) -> Option<Excuse> {
        let is_telling = |line: &&str| !may_assert || !line.to_lowercase().contains("assert");
        let telling = Vec::from_iter(output.lines().filter(is_telling)).join("\n");

        if let Some(name) = self.hidden_variable_in(output) {
            Some(self.grant_variable(name))
        } else if let Some(excuse) = self.connection(&telling) {
            Some(excuse)
        } else if let Some(path) = self.hidden_files.hinted_at(output) {
            Some(self.grant_to_read(&path))
        } else if self.backend != Backend::Bubblewrap && Symptom::Denied.shows_in(&telling) {
            let cure = match self.backend {
                Backend::Landlock => format!(
                    "bubblewrap allows more than Landlock alone: {}",
                    self.way_to_bubblewrap
                ),
                _ => "verify.sandbox can grant it more".into(),
            };
            let denial = failure_text::cause(output);
            Some(withheld(format!("the sandbox denied it something ({denial}); {cure}")))
        } else if Symptom::ReadOnly.shows_in(&telling) {
            let denial = failure_text::cause(output);
            Some(withheld(format!("it writes where the sandbox never allows that ({denial})")))
        } else {
            None
        }
    }

    /// For a connection that did not come about.
    fn connection(&self, output: &str) -> Option<Excuse> {
        let is_denied = self.backend == Backend::Seatbelt && Symptom::Denied.shows_in(output);
        let port = local_port(output);
        if self.grants.network
            || !(Symptom::Network.shows_in(output) || (is_denied && port.is_some()))
        {
            return None;
        }
        Some(match port {
            Some(port) if self.grants.ports.contains(&port) => Excuse {
                cause: Cause::SetUp,
                words: format!(
                    "nothing answers on port {port} of this machine; start that service"
                ),
            },
            Some(port) => self.grant_port(port),
            None => self.grant("the network", r#""network": true"#),
        })
    }

    /// A variable or a server that this machine has, and that the code behind a failure names.
    pub fn named_by_code(&self, output: &str) -> Option<Excuse> {
        let code = self.hidden_files.code_behind(output);
        let variable = self.hidden_variable_in(&code).map(|name| self.grant_variable(name));
        variable.or_else(|| self.server_named_in(&code))
    }

    pub fn server_named_in(&self, text: &str) -> Option<Excuse> {
        let served = self.served_ports.get_or_init(served_ports);
        let mut numbers = identifiers(text).filter_map(|word| word.parse().ok());
        let port =
            numbers.find(|port| served.contains(port) && !self.grants.ports.contains(port))?;
        (!self.grants.network).then(|| self.grant_port(port))
    }

    pub fn seen_passing(&self) -> Excuse {
        withheld(format!(
            "the session saw it pass on this tree, so it may need a path under \
            verify.sandbox.read, or more under verify.sandbox, in {}",
            self.policy.display()
        ))
    }

    /// For a failure that points to nothing.
    pub fn unexplained(&self, output: &str, has_started: bool) -> Excuse {
        let (cause, what) = if has_started {
            (Cause::Unknown, "nothing shows that the code is to blame")
        } else {
            (Cause::SetUp, "it ran no test")
        };
        let words = format!(
            "{what} ({}); if it passes outside the sandbox, grant what it needs under \
            verify.sandbox in {}",
            failure_text::cause(output),
            self.policy.display()
        );
        Excuse { cause, words }
    }

    fn hidden_variable_in<'o>(&self, output: &'o str) -> Option<&'o str> {
        identifiers(output).find(|word| self.hidden_variables.iter().any(|name| name == word))
    }

    fn grant_variable(&self, name: &str) -> Excuse {
        self.grant(&format!("the variable {name}"), &format!(r#""env": ["{name}"]"#))
    }

    fn grant_port(&self, port: u16) -> Excuse {
        let ports = [&self.grants.ports[..], &[port]].concat();
        self.grant(&format!("port {port} of this machine"), &format!(r#""ports": {ports:?}"#))
    }

    fn grant_to_read(&self, path: &Path) -> Excuse {
        let path = path.to_string_lossy();
        let setting = format!(r#""read": [{}]"#, serde_json::json!(path));
        self.grant(&format!("{path} (see verify.sandbox.read)"), &setting)
    }

    fn grant(&self, what: &str, setting: &str) -> Excuse {
        let json = format!(r#"{{"verify": {{"sandbox": {{{setting}}}}}}}"#);
        withheld(format!(
            "it needs {what}, which the sandbox withholds; to allow that, put {json} in {}",
            self.policy.display()
        ))
    }
}

fn withheld(words: String) -> Excuse {
    Excuse { cause: Cause::Withheld, words }
}

pub(super) fn not_installed(output: &str) -> Option<Excuse> {
    let complaint = output.lines().rfind(|line| Symptom::NotInstalled.shows_in(line))?;
    let words = format!(
        "something that it needs is not installed ({}); install it, add --setup auto, or if it \
        lies outside the repository, name it under verify.sandbox.read",
        failure_text::shortened(complaint)
    );
    Some(Excuse { cause: Cause::SetUp, words })
}

/// The port that was refused, or else one that the code around the failure names.
fn local_port(output: &str) -> Option<u16> {
    let refusals = output.lines().filter(|line| Symptom::Network.shows_in(line));
    refusals.chain(output.lines()).find_map(|line| LOCAL_PORT.captures(line)?[1].parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::checks::Check;
    use crate::replay::sandbox::View;
    use crate::verify::testing::{Changed, env};

    fn advice(output: &str, backend: Backend) -> String {
        let changed = Changed::by("echo 1 > a.py", "echo 2 > a.py");
        let diff = changed.diff();
        let limits = SandboxLimits {
            served_ports: OnceCell::new(),
            backend,
            way_to_bubblewrap: String::new(),
            grants: Grants { ports: vec![5432], ..Grants::default() },
            hidden_variables: vec!["API_TOKEN".into()],
            hidden_files: HiddenFiles {
                repo: diff.repo,
                checkout: diff.repo.work_tree().unwrap(),
                tree: diff.head.id,
                check: &Check::given("pytest", &env()),
                view: View::default(),
            },
            policy: "policy.json".into(),
        };
        limits.likely(output, false).map_or("none".into(), |it| it.words)
    }

    #[test]
    fn the_advice_names_the_narrowest_grant() {
        for (output, backend, expected) in [
            (
                "KeyError: 'API_TOKEN'",
                Backend::Bubblewrap,
                r#"{"sandbox": {"env": ["API_TOKEN"]}}"#,
            ),
            ("connect ECONNREFUSED ::1:6379", Backend::Landlock, r#""ports": [5432, 6379]"#),
            ("connect EPERM 127.0.0.1:6379", Backend::Seatbelt, r#""ports": [5432, 6379]"#),
            ("connect ECONNREFUSED 127.0.0.1:5432", Backend::Landlock, "start that service"),
            ("getaddrinfo EAI_AGAIN example.org", Backend::Bubblewrap, r#""network": true"#),
            ("OSError: Operation not permitted", Backend::Seatbelt, "the sandbox denied it"),
            ("assert 1 == 2", Backend::Landlock, "none"),
        ] {
            let advice = advice(output, backend);
            assert!(advice.contains(expected), "{output}: {advice}");
        }
    }

    #[test]
    fn a_port_is_read_as_clients_write_it() {
        for output in [
            "Error 111 connecting to localhost:6379. Connection refused.",
            "connection to server at \"localhost\" (127.0.0.1), port 6379 failed",
            "Connection refused: localhost/127.0.0.1:6379",
            "dial tcp [::1]:6379: connect: connection refused",
            "HTTPConnectionPool(host='localhost', port=6379): Max retries exceeded",
            "connect(('127.0.0.1', 6379))\nConnectionRefusedError",
        ] {
            assert_eq!(local_port(output), Some(6379), "{output}");
        }
        assert_eq!(local_port("example.org:443: Connection refused"), None);
    }
}
