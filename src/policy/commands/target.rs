//! What a command is aimed at, in gitvow's words.

use std::path::{Path, PathBuf};

use crate::env::Env;
use crate::files;
use crate::git::Repo;
use crate::shell::{Invocation, Word, checkout_of};

/// `remote=URL branch=B` for a push, `context=C namespace=N` for a cluster's tools, and
/// `workspace=W dir=D` for Terraform. `None` for any other command, or if it cannot be told.
pub fn target(command: &Invocation, env: &Env) -> Option<String> {
    let target = match command.program.as_str() {
        _ if command.remote => return None,
        "git" if command.subcommand() == "push" => of_push(command, env),
        "kubectl" | "oc" | "helm" => of_cluster(command, env),
        "terraform" | "tofu" | "terragrunt" => of_workspace(command, env),
        _ => None,
    };
    target.filter(|it| Word::from(it.as_str()).is_known())
}

/// Whether it names every ref. One that does not fits every rule, as an unknown target does.
pub fn is_exact(target: &str) -> bool {
    !target.contains('*')
}

fn of_push(command: &Invocation, env: &Env) -> Option<String> {
    let arguments = command.arguments();
    let repo = Repo::containing(command.cwd.as_deref()?, env).ok()?;
    let config = repo.all_settings().ok()?;
    let setting = |key: &str| {
        let given = command.setting(&key.to_lowercase()).map(|it| it.as_str().to_owned());
        given.or_else(|| config.values(key).last().map(str::to_owned))
    };
    let current = repo.checked_out_branch().ok()?;
    let of_branch = |key: &str| setting(&format!("branch.{}.{key}", current.as_ref()?));

    let named = arguments.operands.get(1).or(arguments.value("--repo"));
    let remote = named
        .map(|it| it.as_str().to_owned())
        .or_else(|| of_branch("pushRemote"))
        .or_else(|| setting("remote.pushDefault"))
        .or_else(|| of_branch("remote"))
        .unwrap_or_else(|| "origin".into());
    let url = setting(&format!("remote.{remote}.pushurl"))
        .or_else(|| setting(&format!("remote.{remote}.url")));

    let destination = |refspec: &Word| match refspec.as_str().rsplit([':', '+']).next()? {
        "HEAD" | "@" => current.clone(),
        name => Some(name.trim_start_matches("refs/heads/").to_owned()),
    };
    let has_tags = arguments.has(&["--tags", "--mirror"]);
    let branches = match arguments.operands.get(2..).unwrap_or_default() {
        _ if arguments.has(&["--all", "--branches", "--mirror"]) => vec!["*".to_owned()],
        [] if has_tags => Vec::new(),
        [] if setting("push.default").is_some_and(|it| it == "upstream") => {
            vec![destination(&of_branch("merge")?.as_str().into())?]
        }
        [] => vec![current.clone()?],
        refspecs => refspecs.iter().map(destination).collect::<Option<_>>()?,
    };
    let url = without_login(url.as_ref().unwrap_or(&remote));
    let branches: String = branches.iter().map(|it| format!(" branch={it}")).collect();
    Some(format!("remote={url}{branches}{}", if has_tags { " tag=*" } else { "" }))
}

/// A URL may hold a token, and the target goes into a commit's message.
fn without_login(url: &str) -> String {
    let parts =
        url.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1)));
    parts.map_or(url.to_owned(), |(scheme, rest)| format!("{scheme}://{rest}"))
}

fn of_cluster(command: &Invocation, env: &Env) -> Option<String> {
    let arguments = command.arguments();
    let configured = || {
        let given = arguments.value("--kubeconfig").map(Word::as_str);
        let list = given.or(variable("KUBECONFIG", command, env));
        let default = vec![env.home.join(".kube/config")];
        let paths = list.map_or(default, |it| it.split(':').map(PathBuf::from).collect());
        paths.iter().find_map(|path| current_context(&command.cwd.as_ref()?.join(path)))
    };
    let named = arguments.value("--context --kube-context").map(|it| it.as_str().to_owned());
    let namespace =
        arguments.value("-n --namespace").map(|it| format!(" namespace={}", it.as_str()));
    Some(format!("context={}{}", named.or_else(configured)?, namespace.unwrap_or_default()))
}

fn current_context(kubeconfig: &Path) -> Option<String> {
    let text = files::read_text(kubeconfig).ok()??;
    let name = text.lines().find_map(|line| line.strip_prefix("current-context:"))?;
    Some(name.trim().trim_matches(['"', '\'']).to_owned()).filter(|it| !it.is_empty())
}

fn of_workspace(command: &Invocation, env: &Env) -> Option<String> {
    let chdir = command.arguments().value("-chdir").cloned().unwrap_or_else(|| ".".into());
    let folder = chdir.path(command.cwd.as_deref())?;
    let selected = || files::read_text(&folder.join(".terraform/environment")).ok()?;
    let workspace = variable("TF_WORKSPACE", command, env).map(str::to_owned).or_else(selected);
    let shown =
        folder.strip_prefix(checkout_of(&folder).or(command.cwd.as_deref())?).unwrap_or(&folder);
    let shown = if shown.as_os_str().is_empty() { Path::new(".") } else { shown };
    Some(format!(
        "workspace={} dir={}",
        workspace.as_deref().map_or("default", str::trim),
        shown.display()
    ))
}

fn variable<'a>(name: &str, command: &'a Invocation, env: &'a Env) -> Option<&'a str> {
    command.setting(name).map(Word::as_str).or(env.var(name))
}
