//! Landlock, a socket filter and no capabilities, for the calling thread and what it starts.

use std::collections::BTreeMap;

use landlock::{
    ABI, Access, AccessFs, AccessNet, LandlockStatus, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::supervisor::Orders;
use crate::error::{Context, Error, Result};

/// The newest level that we know. An older kernel enforces the part that it has.
const WANTED: ABI = ABI::V10;

pub(super) fn this_thread(orders: &Orders) -> Result<()> {
    let enforced = match landlock(orders).trying_to("apply Landlock")? {
        LandlockStatus::Available { effective_abi, .. } => effective_abi,
        _ if orders.alone => return Err(Error::new("this kernel has no Landlock")),
        _ => return Ok(()),
    };
    if orders.alone {
        // Root's capabilities would otherwise reach past Landlock. It has set no-new-privileges,
        // so they do not come back.
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        set_capabilities(None, sets).trying_to("drop capabilities")?;
        let filter =
            socket_filter(orders.deny_network, enforced).trying_to("build a socket filter")?;
        seccompiler::apply_filter(&filter).trying_to("apply a socket filter")?;
    }
    Ok(())
}

fn landlock(orders: &Orders) -> Result<LandlockStatus, RulesetError> {
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(WANTED))?;
    if orders.deny_network {
        ruleset = ruleset.handle_access(AccessNet::from_all(WANTED))?;
    }
    // Sockets made inside stay reachable without this right; those made outside never are.
    let write = AccessFs::from_all(WANTED) & !AccessFs::ResolveUnix;
    let ruleset = (ruleset.scope(Scope::from_all(WANTED))?.create()?)
        .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&orders.readable, AccessFs::from_read(WANTED)))?
        .add_rules(path_beneath_rules(&orders.writable, write))?;
    Ok(ruleset.restrict_self()?.landlock)
}

/// Landlock knows only TCP and UDP, and those only on recent kernels, so other sockets are never
/// made at all. Nor is an io_uring, which could make them unseen.
fn socket_filter(deny_network: bool, enforced: ABI) -> Result<BpfProgram, BackendError> {
    let family = |comparison| {
        let unix = libc::AF_UNIX as u64;
        SeccompRule::new(vec![SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, unix)?])
    };
    let guards_unix = AccessFs::from_all(enforced).contains(AccessFs::ResolveUnix);
    let denied = [(deny_network, SeccompCmpOp::Ne), (!guards_unix, SeccompCmpOp::Eq)];
    let denied = denied.into_iter().filter(|(deny, _)| *deny).map(|(_, it)| family(it));
    let sockets = denied.collect::<Result<Vec<_>, _>>()?;

    // An empty list of rules matches every call.
    let mut calls = BTreeMap::from([(libc::SYS_io_uring_setup, Vec::new())]);
    calls.extend((!sockets.is_empty()).then_some((libc::SYS_socket, sockets)));
    let refuse = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    SeccompFilter::new(calls, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?
        .try_into()
}
