//! Carries the granted ports into a network namespace. The supervisor listens on each inside, and
//! passes what comes through a Unix socket to us, who pass it to the machine's loopback.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::base::error::{Context, Result};
use crate::base::files;

/// The outer half, for one port. It ends when it is dropped.
pub(super) struct Relay {
    socket: PathBuf,
    is_over: Arc<AtomicBool>,
}

impl Relay {
    /// One for each port that is served, so that the others refuse inside as they do outside. Each
    /// socket in `folder` is named after its port.
    pub fn open_all(ports: &[u16], folder: &Path) -> Result<Vec<Self>> {
        let mut relays = Vec::new();
        for &port in ports {
            let socket = folder.join(port.to_string());
            if !socket.exists() && TcpStream::connect(&loopback(port)[..]).is_ok() {
                relays.push(Self::open(port, socket)?);
            }
        }
        Ok(relays)
    }

    fn open(port: u16, socket: PathBuf) -> Result<Self> {
        files::create_parent(&socket)?;
        let listener = UnixListener::bind(&socket).trying_to(format_args!("relay port {port}"))?;
        let is_over = Arc::new(AtomicBool::new(false));
        let relay = Self { socket, is_over: Arc::clone(&is_over) };
        thread::spawn(move || {
            let callers = listener.incoming().take_while(|_| !is_over.load(Ordering::Acquire));
            for inside in callers.flatten() {
                thread::spawn(move || join(&TcpStream::connect(&loopback(port)[..])?, &inside));
            }
        });
        Ok(relay)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Release);
        // Wakes its thread.
        let _ = UnixStream::connect(&self.socket);
    }
}

/// The inner half, which lasts as long as the supervisor.
pub(super) fn listen_inside(socket: &Path) -> Result<()> {
    let port: u16 = files::name(socket).parse().trying_to("read a relay's port")?;
    let [v4, v6] = loopback(port).map(TcpListener::bind);
    let v4 = v4.trying_to(format_args!("listen on port {port}"))?;
    // A machine may have no IPv6.
    for listener in [v4].into_iter().chain(v6) {
        let socket = socket.to_owned();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let outside = UnixStream::connect(&socket);
                thread::spawn(move || join(&client, &outside?));
            }
        });
    }
    Ok(())
}

fn loopback(port: u16) -> [SocketAddr; 2] {
    [(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()]
}

/// Until both directions have ended.
fn join(mut tcp: &TcpStream, mut unix: &UnixStream) -> io::Result<()> {
    tcp.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(move || {
            let _ = io::copy(&mut tcp, &mut unix);
            unix.shutdown(Shutdown::Write)
        });
        let _ = io::copy(&mut unix, &mut tcp);
        tcp.shutdown(Shutdown::Write)
    })
}
