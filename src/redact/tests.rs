use super::*;

/// Built here, so that no scanner takes this file for a leak.
fn random(length: usize) -> String {
    "Zq7Lm2Xw9Rt4".chars().cycle().take(length).collect()
}

fn assert_masked(template: &str, secret: &str) {
    let masked = Redactor::default().text(&template.replace("@@", secret));
    assert!(!masked.contains(secret) && masked.contains("[REDACTED:"), "{template}: {masked}");
    assert_eq!(Redactor::default().text(&masked), masked, "masking twice changes nothing");
}

#[test]
fn every_pattern_compiles() {
    for rule in RULES {
        assert!(Regex::new(rule.pattern).is_ok(), "{}", rule.pattern);
    }
}

#[test]
fn vendor_tokens_are_masked_anywhere() {
    let prefixes = "ghp_ github_pat_ glpat- AIza xoxb- sk_live_ pypi-Ag npm_ hf_ sk-ant-api03-";
    for prefix in prefixes.split(' ') {
        assert_masked(&format!("deploy with {prefix}@@, then stop"), &random(36));
    }
    assert_masked("AKIA@@", &random(16).to_uppercase());
    assert_masked("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.@@", &random(43));
    assert_masked(
        "-----BEGIN OPENSSH PRIVATE KEY-----\n@@\n-----END OPENSSH PRIVATE KEY-----",
        &random(70),
    );
    assert_masked("cut off: -----BEGIN PRIVATE KEY-----\n@@", &random(70));
}

#[test]
fn passwords_are_masked_by_their_setting() {
    for template in [
        "postgres://app:@@@db.internal/app",
        r#"{"client_secret": "@@"}"#,
        r#"{\"password\":\"@@\"}"#,
        "password: @@",
        "export DB_PASSWORD=@@",
        "AWS_SECRET_ACCESS_KEY='@@'",
        "api_key = \"@@\"",
        "https://host/path?access_token=@@&page=2",
        "curl -H 'Authorization: Bearer @@'",
        "X-Api-Key: @@",
        "curl -u admin:@@ https://host",
        "mysql -u root -p@@ app",
        "tool --password @@ --verbose",
        "the password is @@.",
        "log in with the API key @@",
    ] {
        assert_masked(template, &random(18));
    }
    assert_masked("PGPASSWORD=@@ psql", "letmein");
}

#[test]
fn ordinary_text_survives() {
    for text in [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "7df33b44-5f35-4730-bc47-8c24094a3505",
        "git@github.com:owner/name.git and ssh://git@host:22/name",
        "2026-01-02T03:04:05Z http://localhost:8080/a@b",
        "export API_TOKEN=$API_TOKEN PASSWORD=\"${PASSWORD}\"",
        "tests/test_token.py::test_password_reset_v2",
        "auth::token::parses_base64",
        "Fix the password reset and make the token expire",
        "token = lexer.next_token2()",
        "assert token == 'abc'",
        "task-management-system-overview sk-learn-compatible-estimators",
        "3 passed, max_tokens=100",
    ] {
        assert_eq!(Redactor::default().text(text), text);
    }
}

#[test]
fn a_users_rules_apply_in_both_shapes_and_a_broken_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.json");
    let rule = r#"[{"pattern": "ACME-\\d+", "replacement": "$ticket"}]"#;
    for json in [rule.to_owned(), format!("\u{feff}{{\"rules\":\r\n{rule}}}")] {
        std::fs::write(&path, json).unwrap();
        assert_eq!(Redactor::load([&path]).unwrap().text("see ACME-12"), "see $ticket");
    }
    std::fs::write(&path, r#"[{"pattern": "("}]"#).unwrap();
    assert!(Redactor::load([&path]).unwrap_err().what.contains("rules.json"));
}
