//! Man pages and completions, put where `man` and the shells look.

use std::path::{Path, PathBuf};

use super::plan::{PLAIN, Plan};
use super::receipt::Receipt;
use super::site::text_of;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::files;
use crate::base::text::{digest, shell_word};

/// A package may later put the same pages in the same place, and this tells ours from its.
const MARK: &str = "Written by `git vow install`.";

/// A file of `man/` or `completions/`.
pub struct Manual {
    pub name: String,
    pub text: String,
}

pub fn place(manuals: &[Manual], env: &Env, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    discard_all(receipt, plan)?;
    receipt.manuals.clear();
    receipt.manual_digests.clear();
    let data = env.folder("XDG_DATA_HOME", ".local/share");
    let pages = match searched_man_folder(env) {
        Some(folder) => folder,
        None => {
            let line = format!("MANDATORY_MANPATH {}", text_of(&data.join("man"))?);
            receipt.append(plan, &env.home.join(".manpath"), &line, "lets man find our pages")?;
            data.join("man")
        }
    };
    let zsh = data.join("zsh/site-functions");
    for Manual { name, text } in manuals {
        let (path, purpose) = match name.rsplit_once('.') {
            Some((program, "bash")) => {
                (data.join("bash-completion/completions").join(program), "completions")
            }
            Some((_, "fish")) => (data.join("fish/vendor_completions.d").join(name), "completions"),
            Some((_, section)) => (pages.join(format!("man{section}")).join(name), "man pages"),
            None => (zsh.join(name), "completions"),
        };
        // A file that was there before us is the user's, or a package's.
        if plan.file(&path)?.is_none() {
            let comment = if path.starts_with(&pages) { r#".\""# } else { "#" };
            let text = format!("{}\n{comment} {MARK}\n", text.trim_end());
            plan.place(&path, &text, PLAIN, purpose)?;
            receipt.manual_digests.insert(digest(text));
            receipt.manuals.insert(path);
        }
    }
    if is_left_out_by_manpath(&pages, env) {
        let line = "export MANPATH=\"$MANPATH:\"";
        plan.remarks
            .push(format!("Your MANPATH hides our man pages. After setting it, add: {line}"));
    }
    if env.var_os("SHELL").is_some_and(|shell| files::name(Path::new(shell)) == "zsh") {
        let line = format!("fpath+=({})", shell_word(&text_of(&zsh)?));
        plan.remarks.push(format!("For completions, put this before compinit in ~/.zshrc: {line}"));
    }
    Ok(())
}

/// But for those that someone has since replaced or edited.
pub fn discard_all(receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    for path in &receipt.manuals {
        let written = &receipt.manual_digests;
        if written.is_empty() || written.contains(&digest(plan.content(path)?)) {
            plan.discard(path, "man pages and completions")?;
        }
    }
    Ok(())
}

/// With no empty entry in `MANPATH`, `man` looks nowhere else.
fn is_left_out_by_manpath(pages: &Path, env: &Env) -> bool {
    env.var_os("MANPATH").is_some_and(|list| {
        std::env::split_paths(list).all(|it| it != pages && !it.as_os_str().is_empty())
    })
}

/// `man` looks beside each folder of `PATH`, and two of those are the user's to keep programs in.
fn searched_man_folder(env: &Env) -> Option<PathBuf> {
    let prefixes = [env.home.join(".local"), env.folder("CARGO_HOME", ".cargo")];
    let is_searched = |prefix: &PathBuf| {
        prefix.starts_with(&env.home) && env.search_path().any(|it| it == prefix.join("bin"))
    };
    prefixes.into_iter().find(is_searched).map(|prefix| prefix.join("share/man"))
}
