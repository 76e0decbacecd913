//! Tests that need a service on the loopback. Each server here is one that the test starts.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::process::Child;

use serde_json::json;

use super::profiles::under_each_profile;
use super::runners::CLAIM;
use crate::support::{World, assert_claim};

struct Redis {
    port: u16,
    server: Child,
}

impl Redis {
    fn start(world: &World) -> Self {
        world.require("redis-server --version");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let start = format!("exec redis-server --bind 127.0.0.1 --port {port} --save '' > ~/log");
        let redis = Self { port, server: world.command(&start).spawn().unwrap() };
        world
            .ok("timeout 60 sh -c 'until grep -qs \"Ready to accept\" ~/log; do sleep 0.05; done'");
        redis
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
#[ignore = "needs Redis and both bubblewraps"]
fn a_granted_port_is_reached_and_no_other() {
    let mut world = World::small();
    let redis = Redis::start(&world);
    let neighbour = TcpListener::bind("127.0.0.1:0").unwrap();
    neighbour.set_nonblocking(true).unwrap();
    let (port, other) = (redis.port, neighbour.local_addr().unwrap().port());
    let check = format!(
        "#!/bin/bash -e\nredis-cli -p {port} incr runs\n! (echo > /dev/tcp/127.0.0.1/{other})\n"
    );
    // The repository's own word for it counts for nothing yet.
    let policy = json!({"verify": {"commands": {"test": "./check"}, "sandbox": {"ports": [port]}}});
    world.commit(&[("check", &check), (".gitvow/policy.json", &policy.to_string())]);

    let line = format!(r#"{{"verify": {{"sandbox": {{"ports": [{port}]}}}}}}"#);
    under_each_profile(&mut world, |world| {
        world.configure(json!({}));
        assert_claim(&world.verify(CLAIM, "--base HEAD"), "unknown", &line);
        world.configure(serde_json::from_str(&line).unwrap());
        assert_claim(&world.verify(CLAIM, "--base HEAD --fresh"), "supported", "");
    });
    assert_eq!(world.ok(&format!("redis-cli -p {port} get runs")), "3");
    assert_eq!(neighbour.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    world.configure(json!({}));
    world.ok("git vow trust -y");
    assert_claim(&world.verify(CLAIM, "--base HEAD --fresh"), "supported", "");
    drop(redis);
    assert_claim(&world.verify(CLAIM, "--base HEAD --fresh"), "unknown", "start that service");
}
