//! Landlock, a socket filter and no capabilities, for the calling thread and what it starts.

use std::collections::BTreeMap;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, LandlockStatus, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::supervisor_config::SupervisorConfig;
use super::syscalls::X32_CALL;
use crate::base::error::{Context, Error, Result};

/// The newest level that we know. An older kernel enforces the part that it has.
const WANTED: ABI = ABI::V10;
/// The bits of a socket's type that are not flags.
const SOCKET_KIND: libc::c_int = 0xf;

#[derive(Clone, Copy, PartialEq)]
enum Network {
    Open,
    /// TCP sockets can be made, and only the guard can give them an address.
    Guarded,
    Closed,
}

pub(super) fn this_thread(config: &SupervisorConfig) -> Result<()> {
    // It starts first, so that nothing below binds it.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    let guard = super::guard::Guard::start(config);
    let status = landlock(config).trying_to("apply Landlock")?;
    if !config.alone {
        return Ok(());
    }
    let LandlockStatus::Available { effective_abi, .. } = status else {
        return Err(Error::new("this kernel has no Landlock"));
    };
    let mut network = if config.deny_network { Network::Closed } else { Network::Open };
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        // TCP sockets are safe only where Landlock refuses all that the guard does not do for them.
        let stops_tcp = AccessNet::from_all(effective_abi).contains(AccessNet::ConnectTcp);
        let with_loopback = config.deny_network && stops_tcp;
        if guard.watch_this_thread(with_loopback) && with_loopback {
            network = Network::Guarded;
        }
    }
    // Root's capabilities would otherwise reach past Landlock. It has set no-new-privileges, so
    // they do not come back.
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    set_capabilities(None, sets).trying_to("drop capabilities")?;
    let filter = socket_filter(network, effective_abi).trying_to("build a socket filter")?;
    seccompiler::apply_filter(&filter).trying_to("apply a socket filter")
}

fn landlock(config: &SupervisorConfig) -> Result<LandlockStatus, RulesetError> {
    let mut ruleset = Ruleset::default();
    if !config.alone {
        // The first level, up to Linux 5.18, forbids moving any file to another folder, which
        // compilers do. As a second layer it is better left out.
        ruleset = ruleset
            .set_compatibility(CompatLevel::SoftRequirement)
            .handle_access(AccessFs::Refer)?
            .set_compatibility(CompatLevel::BestEffort);
    }
    ruleset = ruleset.handle_access(AccessFs::from_all(WANTED))?;
    if config.deny_network {
        ruleset = ruleset.handle_access(AccessNet::from_all(WANTED))?;
    }
    // Sockets made inside stay reachable without this right; those made outside never are.
    let write = AccessFs::from_all(WANTED) & !AccessFs::ResolveUnix;
    let ruleset = (ruleset.scope(Scope::from_all(WANTED))?.create()?)
        .add_rules(path_beneath_rules(&config.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&config.readable, AccessFs::from_read(WANTED)))?
        .add_rules(path_beneath_rules(&config.writable, write))?;
    Ok(ruleset.restrict_self()?.landlock)
}

/// Landlock knows only TCP and UDP, and those only on recent kernels, so other sockets are never
/// made at all. Nor is an io_uring, which could make them unseen.
fn socket_filter(network: Network, enforced: ABI) -> Result<BpfProgram, BackendError> {
    // An empty list of rules matches every call.
    let mut calls = BTreeMap::from([(libc::SYS_io_uring_setup, Vec::new())]);
    for (call, conditions) in denied_calls(network, enforced) {
        let conditions = conditions.into_iter().map(|(index, comparison, value)| {
            let value = value.cast_unsigned().into();
            SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)
        });
        let rule = SeccompRule::new(conditions.collect::<Result<_, _>>()?)?;
        calls.entry(call).or_default().push(rule);
    }
    if cfg!(target_arch = "x86_64") {
        calls.extend(calls.clone().into_iter().map(|(call, rules)| (call | X32_CALL, rules)));
    }
    let refuse = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    SeccompFilter::new(calls, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?
        .try_into()
}

/// An argument's index, and what it is held against.
type Condition = (u8, SeccompCmpOp, libc::c_int);

/// Each call is denied if all of its conditions hold.
fn denied_calls(network: Network, enforced: ABI) -> Vec<(i64, Vec<Condition>)> {
    let masked = |mask: libc::c_int| SeccompCmpOp::MaskedEq(mask.cast_unsigned().into());
    let is_not = |index, value| (index, SeccompCmpOp::Ne, value);
    let of_kind = |kind| (1, masked(SOCKET_KIND), kind);
    let not_unix = || is_not(0, libc::AF_UNIX);

    let mut denied = Vec::new();
    if network == Network::Closed {
        denied.push((libc::SYS_socket, vec![not_unix()]));
    }
    if network == Network::Guarded {
        let other_family = vec![not_unix(), is_not(0, libc::AF_INET), is_not(0, libc::AF_INET6)];
        let other_protocol = vec![not_unix(), is_not(2, 0), is_not(2, libc::IPPROTO_TCP)];
        denied.extend([(libc::SYS_socket, other_family), (libc::SYS_socket, other_protocol)]);
        for kind in (0..=SOCKET_KIND).filter(|kind| *kind != libc::SOCK_STREAM) {
            denied.push((libc::SYS_socket, vec![not_unix(), of_kind(kind)]));
        }
        // With this flag a send connects, and Landlock does not see it.
        for (call, flags) in
            [(libc::SYS_sendto, 3), (libc::SYS_sendmsg, 2), (libc::SYS_sendmmsg, 3)]
        {
            denied.push((call, vec![(flags, masked(libc::MSG_FASTOPEN), libc::MSG_FASTOPEN)]));
        }
    }
    if !AccessFs::from_all(enforced).contains(AccessFs::ResolveUnix) {
        denied.push((libc::SYS_socket, vec![(0, SeccompCmpOp::Eq, libc::AF_UNIX)]));
        // One of a pair of datagram sockets can still send to any address.
        for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
            denied.push((libc::SYS_socketpair, vec![of_kind(kind)]));
        }
    }
    denied
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, UdpSocket};
    use std::os::unix::net::{UnixDatagram, UnixStream};

    use super::*;

    /// Whether a thread under the filter can make a TCP socket, a UDP socket, a Unix socket, a pair
    /// of datagram sockets, and a pair of streams.
    fn possible(network: Network, enforced: ABI) -> [bool; 5] {
        let attempts = move || {
            seccompiler::apply_filter(&socket_filter(network, enforced).unwrap()).unwrap();
            [
                TcpListener::bind("127.0.0.1:0").is_ok(),
                UdpSocket::bind("0.0.0.0:0").is_ok(),
                UnixDatagram::unbound().is_ok(),
                UnixDatagram::pair().is_ok(),
                UnixStream::pair().is_ok(),
            ]
        };
        std::thread::spawn(attempts).join().unwrap()
    }

    #[test]
    fn the_filter_stops_the_sockets_that_a_level_of_landlock_cannot() {
        assert_eq!(possible(Network::Closed, ABI::V1), [false, false, false, false, true]);
        assert_eq!(possible(Network::Open, ABI::V6), [true, true, false, false, true]);
        assert_eq!(possible(Network::Guarded, ABI::V4), [true, false, false, false, true]);
        assert_eq!(possible(Network::Closed, WANTED), [false, false, true, true, true]);
    }
}
