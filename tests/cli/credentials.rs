//! Which untracked files are kept out of the object store for what they hold.

use crate::support::{Agent, World};

#[test]
fn a_settings_file_with_a_secret_is_not_stored_and_its_lookalikes_are() {
    let token = r#"{"access_token": "q8Zr2LmX0vTb7Kd1"}"#;
    let secret = [
        ("token.json", token),
        ("token.json~", r#"{"refresh_token": "p3Xw9RtY5nBc2Hs7"}"#),
        ("kaggle.json", r#"{"username":"ann","key":"9f86d081884c7d659a2feaa0c55ad015"}"#),
        ("api/local.settings.json", r#"{"Values": {"Db": "Server=db;Password=Tr0ub4dor3;"}}"#),
        ("auth.json", r#"{"http-basic": {"repo": {"username": "ann", "password": "x7Gh29sLq"}}}"#),
        (".deployrc", "API_KEY=b4Nc8Vx1Zq6Wm3Lk"),
        ("#.env#", "hush"),
    ];
    let ordinary = [
        ("web/de/auth.json", r#"{"password": "Passwort", "token": "Zugangscode", "h": "oauth2"}"#),
        ("tests/token.json", r#"{"access_token": "a1Sd4Fg7Hj0Kl3Zx"}"#),
        ("client.py", r#"password = "m5Nb8Vc2Xz9Lk6Jh""#),
        ("compose.yaml", "POSTGRES_PASSWORD: secret123"),
        ("settings.json", r#"{"password": "${DB_PASSWORD}", "target": "es2022"}"#),
    ];
    let world = World::small().installed();
    for (name, content) in secret.iter().chain(&ordinary) {
        world.write(name, content);
    }
    let agent = Agent::start(&world, "one", "Look around");
    agent.ok("touch notes");
    world.verify("All tests pass.", "");
    let is_stored = |name: &str| {
        let ask = format!("git cat-file -e $(git hash-object './{name}') && echo yes || true");
        world.ok(&ask) == "yes"
    };
    for (name, _) in secret {
        assert!(!is_stored(name), "{name}");
    }
    for (name, _) in ordinary {
        assert!(is_stored(name), "{name}");
    }
}
