//! What a project needs from outside its checkout, found without running anything.

use std::path::{Path, PathBuf};

use super::{Subject, borrowed, mentions, path_dependencies};
use crate::base::error::Result;
use crate::base::{files, paths};
use crate::git::Repo;
use crate::languages::checks::Check;
use crate::languages::{self, Installation};
use crate::replay::sandbox::Needs;

/// Version managers look for it in every folder above the one that they work in.
const TOOL_VERSIONS: &str = ".tool-versions";

pub(super) fn of(subject: Subject) -> Result<Needs> {
    let Subject { repo, checkout: snapshot, .. } = subject;
    let checkout = repo.work_tree()?;
    let mut needs = Needs { checkout: Some(checkout.to_owned()), ..Needs::default() };
    for folder in checkout.ancestors().skip(1) {
        let names = languages::listed(|it| it.project.looked_up).chain([TOOL_VERSIONS]);
        let looked_up = names.map(|name| folder.join(name));
        needs.paths.extend(looked_up.filter(|path| path.exists()));
    }
    // Linked worktrees often share one installation in this way.
    let ignored_paths = snapshot.ignored_paths.iter().map(|path| checkout.join(path));
    needs.paths.extend(ignored_paths.filter(|path| path.is_symlink() && is_installed(path)));
    needs.packages = path_dependencies::of(subject, &needs.paths)?;
    needs.paths.extend(borrowed_objects(repo));
    needs.paths.extend(borrowed::package_folders(subject)?.into_iter().map(|it| it.source));

    for language in languages::all() {
        for installation in
            (language.toolchain.installations)(checkout, &snapshot.ignored_paths, repo.env())
        {
            add(&mut needs, installation);
        }
    }
    Ok(needs)
}

/// With the toolchains that a check's command names by their path. `None` if it names none.
pub(super) fn with_programs_of(check: &Check, needs: &Needs, home: &Path) -> Option<Needs> {
    let checkout = needs.checkout.as_ref()?;
    let folder = checkout.join(&check.folder);
    let words = mentions::words(&check.command).filter(|word| word.contains("bin/"));
    let mut programs: Vec<_> = words.map(|it| mentions::resolve(it, &folder, home)).collect();
    programs.retain(|program| {
        let folder = program.parent().and_then(|it| it.canonicalize().ok());
        program.is_file()
            && folder.is_some_and(|it| it.ends_with("bin") && !it.starts_with(checkout))
    });
    if programs.is_empty() {
        return None;
    }
    let mut needs = needs.clone();
    for program in programs {
        if let Some(installation) =
            languages::all().find_map(|it| (it.toolchain.installation_of)(&program))
        {
            add(&mut needs, installation);
        }
        needs.programs.push(program);
    }
    Some(needs)
}

fn add(needs: &mut Needs, installation: Installation) {
    // A linked worktree must not find the main checkout's code through a borrowed environment.
    let main = needs.checkout.as_deref().and_then(paths::main_checkout);
    for folder in installation.packages {
        let is_own = needs.checkout.iter().chain(&main).any(|it| folder.starts_with(it));
        if !is_own && !needs.packages.contains(&folder) {
            needs.packages.push(folder);
        }
    }
    needs.programs.extend(installation.programs);
    needs.paths.extend(installation.folder);
}

fn is_installed(link: &Path) -> bool {
    let Ok(folder) = link.canonicalize() else { return false };
    folder.join("CACHEDIR.TAG").exists()
        || languages::listed(|it| it.generated.markers).any(|marker| folder.join(marker).is_file())
        || languages::is_listed(files::name(&folder), |it| it.generated.folders)
}

/// The other repositories' objects that a clone made with `--shared` or `--reference` uses.
fn borrowed_objects(repo: &Repo) -> Vec<PathBuf> {
    let objects = repo.common_dir().join("objects");
    let listed = files::read_text(&objects.join("info/alternates")).ok().flatten();
    let folders = listed.iter().flat_map(|it| it.lines()).map(|line| objects.join(line));
    folders.filter(|folder| folder.ends_with("objects")).collect()
}
