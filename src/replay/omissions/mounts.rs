//! Omissions from a folder that a run sees through a mount.
//!
//! A mount can empty a package and cannot remove it, and an empty one still imports. So the folder
//! around it gives way to one of links, which lead to where that folder is shown instead.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use walkdir::WalkDir;

use crate::base::files;
use crate::languages;
use crate::replay::sandbox::{Access, View};

/// Long ago, so that nothing that was compiled from the real file passes for the stand-in's.
const STAND_INS_TIME: Duration = Duration::from_secs(1_000_000_000);

struct Moved {
    folder: PathBuf,
    /// Where a run finds its entries.
    shown_at: PathBuf,
    /// What a run finds in its place.
    links: PathBuf,
}

/// `files` are real paths, each with the content that it is to have, if any.
pub fn omit(
    mut files: Vec<(&Path, Option<&[u8]>)>,
    view: &mut View,
    scratch: &Path,
) -> io::Result<()> {
    files.sort_by_key(|(file, content)| (content.is_some(), file.iter().count()));
    let mut moved = Vec::<Moved>::new();
    for (index, (file, content)) in files.into_iter().enumerate() {
        let own = scratch.join(format!("omitted-{index}"));
        let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { continue };
        if let Some(content) = content {
            fs::write(&own, content)?;
            fs::File::open(&own)?.set_modified(SystemTime::UNIX_EPOCH + STAND_INS_TIME)?;
            fs::set_permissions(&own, file.metadata()?.permissions())?;
            view.cover(&as_shown(file, &moved), Access::Borrowed(own));
            continue;
        }
        if moved.iter().all(|it| it.folder != folder) {
            // It keeps its name, by which a package finds the others.
            let shown_at = own.join(folder.file_name().unwrap_or_default());
            let links = own.with_extension("links");
            link_entries(folder, &links, &shown_at)?;
            view.cover(&as_shown(folder, &moved), Access::Replaced(links.clone()));
            view.set(&shown_at, Access::Borrowed(folder.to_owned()));
            moved.push(Moved { folder: folder.to_owned(), shown_at, links });
        }
        for Moved { links, .. } in moved.iter().filter(|it| it.folder == folder) {
            super::remove(&links.join(name))?;
        }
    }
    Ok(())
}

fn as_shown(path: &Path, moved: &[Moved]) -> PathBuf {
    let inside = |it: &Moved| Some(it.shown_at.join(path.strip_prefix(&it.folder).ok()?));
    moved.iter().rev().find_map(inside).unwrap_or_else(|| path.to_owned())
}

fn link_entries(folder: &Path, links: &Path, shown_at: &Path) -> io::Result<()> {
    if let Some(packages) = languages::package_folder(folder) {
        (packages.link)(folder, links)?;
    } else {
        fs::create_dir(links)?;
        for entry in files::children(folder) {
            let link = links.join(entry.file_name().unwrap_or_default());
            symlink(fs::read_link(&entry).unwrap_or(entry), link)?;
        }
    }
    let all: Vec<_> = WalkDir::new(links).into_iter().flatten().collect();
    for link in all.iter().filter(|it| it.path_is_symlink()).map(|it| it.path()) {
        if let Ok(inside) = fs::read_link(link)?.strip_prefix(folder) {
            fs::remove_file(link)?;
            symlink(shown_at.join(inside), link)?;
        }
    }
    Ok(())
}
