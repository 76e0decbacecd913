//! The servers that run on this machine, which a replay does not reach.

use std::path::Path;

use crate::base::files;

/// Below this, a number in some code is more often something else.
const FIRST_PORT: u16 = 1024;
/// As the kernel numbers that state.
const LISTENING: &str = "0A";

pub(super) fn served_ports() -> Vec<u16> {
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(Path::new);
    let tables = tables.into_iter().filter_map(files::text_if_readable);
    tables.flat_map(|table| Vec::from_iter(table.lines().filter_map(listened_on))).collect()
}

fn listened_on(row: &str) -> Option<u16> {
    let [_, local, _, LISTENING, ..] = Vec::from_iter(row.split_whitespace())[..] else {
        return None;
    };
    u16::from_str_radix(local.rsplit(':').next()?, 16).ok().filter(|&port| port >= FIRST_PORT)
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_server_is_seen() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        assert!(served_ports().contains(&server.local_addr().unwrap().port()));
    }
}
