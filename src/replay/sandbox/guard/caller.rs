//! A thread that waits in a system call, as `/proc` shows it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use seccompy::{AddDescriptorOptions, SeccompNotif};

use crate::replay::sandbox::procfs;

pub(super) enum Answer {
    /// The kernel makes the call, under Landlock.
    GoOn,
    /// We have made it, with this result.
    Done(i32),
}

pub(super) struct Caller<'a> {
    call: SeccompNotif,
    listener: &'a OwnedFd,
    /// Its folder in `/proc`.
    pub folder: PathBuf,
}

impl<'a> Caller<'a> {
    pub fn of(call: SeccompNotif, listener: &'a OwnedFd) -> Self {
        Self { call, listener, folder: procfs::thread(call.pid) }
    }

    pub fn call(&self) -> i64 {
        self.call.data.nr.into()
    }

    pub fn argument(&self, index: usize) -> u64 {
        self.call.data.args[index]
    }

    /// The first argument. A descriptor is an `int`, in the lower half of its register.
    pub fn descriptor(&self) -> RawFd {
        self.argument(0) as RawFd
    }

    /// Says how much was read, which is less where the memory ends.
    pub fn read(&self, address: u64, into: &mut [u8]) -> io::Result<usize> {
        File::open(self.folder.join("mem"))?.read_at(into, address)
    }

    /// What the kernel lists under this name for one of its descriptors.
    pub fn detail(&self, descriptor: RawFd, name: &str) -> io::Result<String> {
        let details = fs::read_to_string(self.folder.join(format!("fdinfo/{descriptor}")))?;
        let value = details.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        Ok(value.ok_or(io::ErrorKind::PermissionDenied)?.trim().to_owned())
    }

    /// Hands over a file of ours, in place of a descriptor or as a new one, and returns its number.
    pub fn give(&self, file: &impl AsRawFd, place: Option<RawFd>, flags: i32) -> io::Result<RawFd> {
        let options = AddDescriptorOptions {
            target_descriptor_number: place,
            set_descriptor_close_on_exec: flags & libc::O_CLOEXEC != 0,
            add_and_respond: false,
        };
        let listener = self.listener.as_raw_fd();
        seccompy::add_descriptor_to_target(listener, &self.call, file.as_raw_fd(), options)
            .map_err(io::Error::other)
    }

    /// An error of ours is one that the call would have met too, as for a file that does not exist.
    pub fn answer(self, answer: io::Result<Answer>) {
        let response = match answer {
            Ok(Answer::GoOn) => seccompy::continue_syscall(self.call),
            Ok(Answer::Done(result)) => seccompy::return_syscall(self.call, result.into()),
            Err(error) => {
                let code = error.raw_os_error().unwrap_or(libc::EACCES);
                seccompy::fail_syscall(self.call, code.try_into().unwrap_or(u16::MAX))
            }
        };
        // It fails if the caller has been killed meanwhile.
        let _ = seccompy::send_response(self.listener.as_raw_fd(), response);
    }
}
