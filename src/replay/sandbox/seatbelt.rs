//! macOS. `sandbox-exec` can mount nothing either, so a job is laid out as for Landlock alone, and
//! the paths that Landlock would allow become a profile. It has not been run on a Mac.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use super::job::Job;
use super::landlock_alone;
use super::supervisor_config::SupervisorConfig;
use super::view::Access;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::config::Grants;

const BASE: &str = include_str!("seatbelt.sb");

/// Without the grant there is no loopback either: it is the machine's own, with its servers on it.
const NETWORK: &str = r#"(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
    (global-name "com.apple.SystemConfiguration.configd")
    (global-name "com.apple.SystemConfiguration.DNSConfiguration")
    (global-name "com.apple.trustd.agent"))
"#;

pub(super) fn prepare(
    mut job: Job,
    env: &Env,
    grants: &Grants,
) -> Result<(Command, SupervisorConfig)> {
    let program =
        env.which("sandbox-exec").ok_or_else(|| Error::new("sandbox-exec is not on PATH"))?;
    // The supervisor starts inside, so its marker proves that the profile was accepted.
    if let Ok(executable) = env.executable.canonicalize() {
        job.view.set(executable, Access::ReadOnly);
    }
    let (supervisor, config) = landlock_alone::prepare(job, env, grants)?;

    let Profile { text, parameters } = Profile::of(&config);
    let mut command = Command::new(program);
    command.arg("-p").arg(text).args(parameters);
    command.arg("--").arg(supervisor.get_program()).args(supervisor.get_args());
    Ok((command, SupervisorConfig { by_group: true, ..config }))
}

/// It only allows, so the order of its rules does not matter.
struct Profile {
    text: String,
    /// Paths travel as `-DNAME=path`, so that none is ever read as part of the profile.
    parameters: Vec<OsString>,
}

impl Profile {
    fn of(config: &SupervisorConfig) -> Self {
        let mut profile = Self { text: BASE.to_owned(), parameters: Vec::new() };
        for path in &config.readable {
            let beneath = profile.beneath(path);
            profile.text += &format!("(allow file-read* file-map-executable {beneath})\n");
        }
        for path in &config.listable {
            let beneath = profile.beneath(path);
            profile.text +=
                &format!("(allow file-read-data (require-all (vnode-type DIRECTORY) {beneath}))\n");
        }
        // `getcwd` lists every folder on the way down.
        for folder in Path::new(&config.cwd).ancestors().filter(|it| it.is_absolute()) {
            let folder = profile.parameter(folder.as_os_str());
            profile.text += &format!("(allow file-read-data (literal {folder}))\n");
        }
        for path in &config.writable {
            let beneath = profile.beneath(path);
            profile.text += &format!(
                "(allow file-read* file-map-executable file-write* {beneath})\n\
                 (allow network-bind network-inbound (local unix-socket {beneath}))\n\
                 (allow network-outbound (remote unix-socket {beneath}))\n"
            );
        }
        if !config.deny_network {
            profile.text += NETWORK;
        }
        for port in &config.ports {
            profile.text +=
                &format!("(allow network-outbound (remote tcp \"localhost:{port}\"))\n");
        }
        profile
    }

    fn beneath(&mut self, path: &OsStr) -> String {
        format!("(subpath {})", self.parameter(path))
    }

    fn parameter(&mut self, path: &OsStr) -> String {
        let name = format!("PATH_{}", self.parameters.len());
        let mut parameter = OsString::from(format!("-D{name}="));
        parameter.push(path);
        self.parameters.push(parameter);
        format!("(param \"{name}\")")
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::replay::sandbox::{Needs, Scratch, machine};
    use crate::testing::Project;

    /// The paths beneath which the command's profile allows an operation.
    fn allowed(command: &Command, operation: &str) -> Vec<PathBuf> {
        let args: Vec<_> = command.get_args().map(|it| it.to_str().unwrap()).collect();
        let rules = args[1].lines().filter(|rule| rule.contains(operation));
        let names = rules.filter_map(|rule| rule.split("(param \"").nth(1)?.split('"').next());
        let value = |name| args.iter().find_map(|it| it.strip_prefix(&format!("-D{name}=")));
        names.map(|name| value(name).unwrap().into()).collect()
    }

    #[test]
    fn the_profile_allows_what_the_view_does_and_no_more() {
        let mut project = Project::new(
            "mkdir -p ~/bin ~/.ssh ~/Library/Keychains ~/Library/Python; ln -s /bin/sh ~/bin/sandbox-exec",
        );
        let home = project.env.home.clone();
        project.env.vars.insert("PATH".into(), home.join("bin").into());
        let (grants, scratch) = (Grants::default(), Scratch::new().unwrap());
        let job = Job {
            argv: Vec::new(),
            cwd: "/".into(),
            vars: [("KEPT".into(), "1".into())].into(),
            view: machine::view(&project.env, &grants, &Needs::default()),
            scratch: &scratch,
        };
        let (command, config) = prepare(job, &project.env, &grants).unwrap();
        let may = |operation, path: &Path| {
            allowed(&command, operation).iter().any(|allowed| path.starts_with(allowed))
        };
        for shown in ["/usr/bin/env", "bin/tool", "Library/Python/3"].map(|it| home.join(it)) {
            assert!(may("file-read*", &shown) && !may("file-write*", &shown), "{shown:?}");
        }
        for hidden in [".ssh/id", "project/file", "Library/Keychains/login", "Library/New/notes"] {
            assert!(!may("DIRECTORY", home.join(hidden).parent().unwrap()), "{hidden}");
            assert!(!may("file-read*", &home.join(hidden)), "{hidden}");
        }
        assert!(
            may("file-write*", &scratch.output_folder())
                && may("file-write*", "/dev/null".as_ref())
        );
        assert_eq!(allowed(&command, "network-outbound"), allowed(&command, "file-write*"));
        assert!(config.by_group && config.vars.iter().any(|(name, _)| name == "KEPT"));
    }

    #[test]
    fn no_path_reaches_the_text_and_the_network_needs_a_grant() {
        let odd = "/a\")) (allow default) ;=\\\n";
        let config = SupervisorConfig {
            writable: vec![odd.into()],
            deny_network: true,
            ..SupervisorConfig::default()
        };
        let closed = Profile::of(&config);
        assert_eq!(closed.parameters, [format!("-DPATH_0={odd}").as_str()]);
        assert!(closed.text.starts_with("(version 1)\n(deny default)\n"));
        assert!(!closed.text.contains("allow default") && !closed.text.contains(" ip "));

        let with_port =
            SupervisorConfig { ports: vec![6379], deny_network: true, ..Default::default() };
        let with_port = Profile::of(&with_port).text;
        assert!(
            with_port.contains("(remote tcp \"localhost:6379\")") && !with_port.contains("*:*")
        );

        let open = Profile::of(&SupervisorConfig { deny_network: false, ..config }).text;
        assert!(open.contains("(remote ip \"*:*\")"));
        assert_eq!(open.matches('(').count(), open.matches(')').count());
    }
}
