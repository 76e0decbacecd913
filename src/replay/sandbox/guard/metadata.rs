//! Landlock has no say over a file's mode, owner, times and attributes. So each call that changes
//! them is let through only in the run's own folders.
//!
//! A process could swap the path after it has been judged. This stops accidents, not such a one.

use std::ffi::OsStr;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{Mode, OFlags};

use super::caller::{Answer, Caller};

/// How a call names its file.
#[derive(Clone, Copy)]
enum Form {
    Descriptor,
    Path,
    /// A path whose last symlink is not followed.
    Link,
    /// A folder's descriptor and a path from it. The argument at this index may hold flags.
    At(Option<usize>),
}

/// Calls from 424 on have one number on every architecture, and `libc` lags behind.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
const FILE_SETATTR: i64 = 469;

const CALLS: &[(i64, Form)] = &[
    (libc::SYS_fchmod, Form::Descriptor),
    (libc::SYS_fchmodat, Form::At(None)),
    (FCHMODAT2, Form::At(Some(3))),
    (libc::SYS_fchown, Form::Descriptor),
    (libc::SYS_fchownat, Form::At(Some(4))),
    (libc::SYS_utimensat, Form::At(Some(3))),
    (libc::SYS_setxattr, Form::Path),
    (libc::SYS_lsetxattr, Form::Link),
    (libc::SYS_fsetxattr, Form::Descriptor),
    (SETXATTRAT, Form::At(Some(2))),
    (libc::SYS_removexattr, Form::Path),
    (libc::SYS_lremovexattr, Form::Link),
    (libc::SYS_fremovexattr, Form::Descriptor),
    (REMOVEXATTRAT, Form::At(Some(2))),
    (FILE_SETATTR, Form::At(Some(4))),
    // Landlock stops this one only from Linux 6.2.
    (libc::SYS_truncate, Form::Path),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, Form::Path),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chown, Form::Path),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lchown, Form::Link),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_utime, Form::Path),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_utimes, Form::Path),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_futimesat, Form::At(None)),
];

pub(super) fn calls() -> impl Iterator<Item = i64> {
    CALLS.iter().map(|&(call, _)| call)
}

pub(super) fn judge(caller: &Caller, own: &[PathBuf]) -> io::Result<Answer> {
    if is_own(&file_of(caller)?, own) {
        Ok(Answer::GoOn)
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    }
}

/// A pipe, a socket and a file in memory have no place on any disk.
fn is_own(file: &Path, own: &[PathBuf]) -> bool {
    file.is_relative()
        || file.as_os_str().as_bytes().starts_with(b"/memfd:")
        || own.iter().any(|folder| file.starts_with(folder))
}

/// The file that a call would change, behind any symlink that it would follow.
fn file_of(caller: &Caller) -> io::Result<PathBuf> {
    let known = CALLS.iter().find(|(number, _)| *number == caller.call());
    let &(_, form) = known.ok_or(io::ErrorKind::PermissionDenied)?;
    let path = |index| path_at(caller, caller.argument(index));
    match form {
        Form::Descriptor => find(caller, caller.descriptor(), Path::new(""), true),
        Form::Path => find(caller, libc::AT_FDCWD, &path(0)?, true),
        Form::Link => find(caller, libc::AT_FDCWD, &path(0)?, false),
        Form::At(flags) => {
            let flags = flags.map_or(0, |index| caller.argument(index) as i32);
            let follow = flags & libc::AT_SYMLINK_NOFOLLOW == 0;
            find(caller, caller.descriptor(), &path(1)?, follow)
        }
    }
}

/// Empty for a null pointer, by which some calls mean the descriptor itself.
fn path_at(caller: &Caller, address: u64) -> io::Result<PathBuf> {
    if address == 0 {
        return Ok(PathBuf::new());
    }
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = caller.read(address, &mut bytes)?;
    let end = memchr::memchr(0, &bytes[..length]);
    let end = end.ok_or_else(|| io::Error::from_raw_os_error(libc::ENAMETOOLONG))?;
    Ok(OsStr::from_bytes(&bytes[..end]).into())
}

fn find(caller: &Caller, descriptor: i32, path: &Path, follow: bool) -> io::Result<PathBuf> {
    let folder = &caller.folder;
    let start = match descriptor {
        libc::AT_FDCWD => folder.join("cwd"),
        _ => folder.join(format!("fd/{descriptor}")),
    };
    if path.as_os_str().is_empty() {
        return fs::read_link(start).map_err(|_| io::Error::from_raw_os_error(libc::EBADF));
    }
    // These would lead to our own descriptors, where the caller means its own.
    let aliases = [("/proc/self", ""), ("/proc/thread-self", ""), ("/dev/fd", "fd")];
    let aliased = aliases
        .iter()
        .find_map(|(alias, own)| Some(folder.join(own).join(path.strip_prefix(alias).ok()?)));
    let mut flags = OFlags::PATH | OFlags::CLOEXEC;
    flags.set(OFlags::NOFOLLOW, !follow);
    let file = rustix::fs::open(aliased.unwrap_or(start.join(path)), flags, Mode::empty())?;
    fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()))
}
