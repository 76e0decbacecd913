//! What Landlock cannot judge, a thread of the supervisor does. A seccomp filter makes each such
//! call wait for its answer.

mod caller;
mod loopback;
mod metadata;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};
use seccompy::{FilterWithListenerFlags, ReceiveNotificationError};

use super::supervisor_config::SupervisorConfig;
use super::syscalls::X32_CALL;
use caller::{Answer, Caller};
use loopback::Loopback;

/// `TIOCGPTPEER`, the request by which `openpty` gets the other end of a new terminal.
const OPEN_PEER: u64 = 0x5441;

pub(super) struct Guard(mpsc::Sender<OwnedFd>);

impl Guard {
    pub fn start(config: &SupervisorConfig) -> Self {
        let own = config.writable.iter().map(PathBuf::from).filter(|it| it.is_dir());
        let own: Vec<_> = own.collect();
        let mut loopback = Loopback::reaching(config.ports.clone());
        let (sender, listeners) = mpsc::channel();
        thread::spawn(move || {
            for listener in listeners {
                serve(&listener, &own, &mut loopback);
            }
        });
        Self(sender)
    }

    /// Says whether it could. It cannot where another sandbox listens already. The probe then finds
    /// that modes can be changed, and the evidence says so.
    pub fn watch_this_thread(self, with_loopback: bool) -> bool {
        let Ok(program) = filter(with_loopback) else { return false };
        let listen = |ignore_non_fatal_signals| {
            let flags = FilterWithListenerFlags { ignore_non_fatal_signals, ..Default::default() };
            seccompy::set_filter_with_listener(flags, &program)
        };
        // Before Linux 5.19, a signal may interrupt a call that is being judged.
        listen(true).or_else(|_| listen(false)).is_ok_and(|listener| self.0.send(listener).is_ok())
    }
}

fn filter(with_loopback: bool) -> Result<Vec<libc::sock_filter>, BackendError> {
    let request = SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, OPEN_PEER)?;
    let mut calls = BTreeMap::from([(libc::SYS_ioctl, vec![SeccompRule::new(vec![request])?])]);
    // An empty list of rules matches every call.
    calls.extend(metadata::calls().flat_map(|it| [it, it | X32_CALL]).map(|it| (it, Vec::new())));
    if with_loopback {
        calls.extend(loopback::CALLS.map(|call| (call, Vec::new())));
    }
    // seccompy cannot look at arguments, and seccompiler cannot notify. So a trace stands in.
    let arch = std::env::consts::ARCH.try_into()?;
    let traced = SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Trace(0), arch)?;
    let notified = |seccompiler::sock_filter { code, jt, jf, k }| {
        let k = if k == libc::SECCOMP_RET_TRACE { libc::SECCOMP_RET_USER_NOTIF } else { k };
        libc::sock_filter { code, jt, jf, k }
    };
    Ok(BpfProgram::try_from(traced)?.into_iter().map(notified).collect())
}

fn serve(listener: &OwnedFd, own: &[PathBuf], loopback: &mut Loopback) {
    loop {
        let call = match seccompy::receive_notification(listener.as_raw_fd()) {
            Ok(call) => call,
            Err(ReceiveNotificationError::Unknown(code)) if code != libc::EINTR => return,
            Err(_) => continue,
        };
        let caller = Caller::of(call, listener);
        let answer = match caller.call() {
            libc::SYS_ioctl => open_peer(&caller),
            libc::SYS_bind => loopback.bind(&caller),
            libc::SYS_listen => loopback.listen(&caller),
            libc::SYS_connect => loopback.connect(&caller),
            _ => metadata::judge(&caller, own),
        };
        caller.answer(answer);
    }
}

/// Landlock could only allow all of `/dev/pts`, and with it the person's own terminals.
fn open_peer(caller: &Caller) -> io::Result<Answer> {
    let index = caller.detail(caller.descriptor(), "tty-index")?;
    let mut options = File::options();
    options.read(true).write(true).custom_flags(libc::O_NOCTTY);
    let peer = options.open(format!("/dev/pts/{index}"))?;
    let flags = caller.argument(2) as i32;
    caller.give(&peer, None, flags).map(Answer::Done)
}
