//! A loopback for a command that has no network of its own: it may serve there, and reach its own
//! servers and the ports that were granted.
//!
//! Landlock goes on refusing every TCP address. We make each socket ourselves and put it in place of
//! the command's, so an address that is swapped after we have read it gains nothing.

use std::collections::HashSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::os::fd::{AsFd, AsRawFd};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use rustix::fs::{OFlags, fcntl_setfl, getxattr};

use super::caller::{Answer, Caller};

pub(super) const CALLS: [i64; 3] = [libc::SYS_bind, libc::SYS_listen, libc::SYS_connect];

const LOCAL_V4: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const LOCAL_V6: IpAddr = IpAddr::V6(Ipv6Addr::LOCALHOST);
/// How an IPv6 socket names IPv4's loopback.
const LOCAL_MAPPED: IpAddr = IpAddr::V6(Ipv4Addr::LOCALHOST.to_ipv6_mapped());
/// Only a server whose queue is full makes us wait, and every other call waits with us.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Loopback {
    granted: Vec<u16>,
    /// Where the command has served.
    servers: HashSet<(IpAddr, u16)>,
    /// Those sockets, as `/proc` names them.
    sockets: HashSet<PathBuf>,
}

impl Loopback {
    pub fn reaching(granted: Vec<u16>) -> Self {
        Self { granted, servers: HashSet::new(), sockets: HashSet::new() }
    }

    /// A server for every address gets only the loopback, so that no other machine reaches it.
    pub fn bind(&mut self, caller: &Caller) -> io::Result<Answer> {
        let Some(wanted) = address_of(caller) else { return Ok(Answer::GoOn) };
        let places = match wanted.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => vec![LOCAL_V4],
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => vec![LOCAL_MAPPED, LOCAL_V6],
            ip if ip.to_canonical().is_unspecified() => vec![LOCAL_MAPPED],
            ip if ip.to_canonical().is_loopback() => vec![ip],
            _ => return Err(io::Error::from_raw_os_error(libc::EADDRNOTAVAIL)),
        };
        let places = places.into_iter().map(|ip| SocketAddr::new(ip, wanted.port()));
        let server = TcpListener::bind(&Vec::from_iter(places)[..])?;
        let address = server.local_addr()?;
        self.servers.insert((address.ip().to_canonical(), address.port()));
        self.sockets.insert(fs::read_link(format!("/proc/self/fd/{}", server.as_raw_fd()))?);
        replace_socket(caller, &server)
    }

    /// A TCP socket that was never bound would listen on every address, unseen by Landlock.
    pub fn listen(&self, caller: &Caller) -> io::Result<Answer> {
        let socket = caller.folder.join(format!("fd/{}", caller.descriptor()));
        let mut protocol = [0_u8; 32];
        getxattr(&socket, "system.sockprotoname", &mut protocol[..])?;
        if protocol.starts_with(b"UNIX") || self.sockets.contains(&fs::read_link(&socket)?) {
            return Ok(Answer::GoOn);
        }
        Err(io::ErrorKind::PermissionDenied.into())
    }

    pub fn connect(&self, caller: &Caller) -> io::Result<Answer> {
        let Some(wanted) = address_of(caller) else { return Ok(Answer::GoOn) };
        let address = self.route(wanted).map_err(io::Error::from_raw_os_error)?;
        let client = TcpStream::connect_timeout(&address, PATIENCE)?;
        // The options of the command's own socket are lost, and this is the one that matters.
        client.set_nodelay(true)?;
        replace_socket(caller, &client)
    }

    /// The errors are those of a network that has nothing else on it.
    fn route(&self, wanted: SocketAddr) -> Result<SocketAddr, i32> {
        let port = wanted.port();
        let ip = match wanted.ip().to_canonical() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => LOCAL_V4,
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => LOCAL_V6,
            ip => ip,
        };
        if !ip.is_loopback() {
            Err(libc::ENETUNREACH)
        } else if self.granted.contains(&port) || self.servers.contains(&(ip, port)) {
            Ok(wanted)
        } else if ip == LOCAL_V6 && self.servers.contains(&(LOCAL_V4, port)) {
            Ok(SocketAddr::new(LOCAL_MAPPED, port))
        } else {
            Err(libc::ECONNREFUSED)
        }
    }
}

/// The call's `sockaddr`, if it is one of the internet.
fn address_of(caller: &Caller) -> Option<SocketAddr> {
    let mut bytes = [0; size_of::<libc::sockaddr_in6>()];
    caller.read(caller.argument(1), &mut bytes).ok()?;
    let ip = match u16::from_ne_bytes([bytes[0], bytes[1]]).into() {
        libc::AF_INET => IpAddr::from(*bytes[4..].first_chunk::<4>()?),
        libc::AF_INET6 => IpAddr::from(*bytes[8..].first_chunk::<16>()?),
        _ => return None,
    };
    Some(SocketAddr::new(ip, u16::from_be_bytes([bytes[2], bytes[3]])))
}

fn replace_socket(caller: &Caller, ours: &impl AsFd) -> io::Result<Answer> {
    let theirs = caller.descriptor();
    let flags =
        i32::from_str_radix(&caller.detail(theirs, "flags")?, 8).map_err(io::Error::other)?;
    if flags & libc::O_NONBLOCK != 0 {
        fcntl_setfl(ours, OFlags::NONBLOCK)?;
    }
    caller.give(&ours.as_fd(), Some(theirs), flags)?;
    Ok(Answer::Done(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_own_server_or_a_granted_port_of_the_loopback_has_a_route() {
        let mut loopback = Loopback::reaching(vec![5432]);
        loopback.servers.extend([(LOCAL_V4, 3000), ("127.0.0.2".parse().unwrap(), 6379)]);
        for (wanted, expected) in [
            ("127.0.0.1:5432", Ok("127.0.0.1:5432")),
            ("0.0.0.0:3000", Ok("0.0.0.0:3000")),
            ("[::1]:3000", Ok("[::ffff:127.0.0.1]:3000")),
            ("127.0.0.1:6379", Err(libc::ECONNREFUSED)),
            ("127.0.0.1:5433", Err(libc::ECONNREFUSED)),
            ("192.0.2.1:5432", Err(libc::ENETUNREACH)),
            ("[::ffff:192.0.2.1]:3000", Err(libc::ENETUNREACH)),
        ] {
            let expected = expected.map(|it| it.parse::<SocketAddr>().unwrap());
            assert_eq!(loopback.route(wanted.parse().unwrap()), expected, "{wanted}");
        }
    }
}
