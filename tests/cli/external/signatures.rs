//! Evidence signed at a push, with the real `ssh-keygen`.

use crate::seals::{CLAIM, NOTES, edit_evidence, evidence};
use crate::support::{World, assert_claim, assert_holds};

const COUNTING_KEYGEN: &str = "#!/bin/sh\necho \"$2\" >> ~/calls\nexec ssh-keygen \"$@\"\n";

/// Has a signing key, a remote, and evidence about HEAD.
fn author() -> World {
    let world = World::small().installed();
    world.require("command -v ssh-keygen");
    world.write("../keygen", COUNTING_KEYGEN);
    world.ok(r#"ssh-keygen -q -t ed25519 -N '' -f ~/key; touch ~/calls
        echo "dev@example.com namespaces=\"git\" $(cat ~/key.pub)" > ~/allowed
        git config gpg.format ssh; git config user.signingKey '~/key'
        git config gpg.ssh.program ~/keygen
        git init -q --bare ~/remote.git; git remote add origin ~/remote.git"#);
    world.verify(CLAIM, "");
    world
}

fn signings(world: &World) -> usize {
    world.read("../calls").lines().filter(|call| *call == "sign").count()
}

fn teammate_of(author: &World) -> World {
    let mut world = World::new();
    world.set("AUTHOR", &author.home);
    world.ok("git clone -q $AUTHOR/project .; git vow-notes fetch $AUTHOR/remote.git");
    world
}

const ALLOW: &str = "git config gpg.ssh.allowedSignersFile $AUTHOR/allowed";

#[test]
#[ignore = "needs ssh-keygen"]
fn one_signature_covers_a_push_and_counts_only_from_an_allowed_signer() {
    let author = author();
    for name in ["second", "third", "unpushed"] {
        author.commit(&[(name, "")]);
        author.verify(CLAIM, "");
    }
    assert_eq!(signings(&author), 0);
    author.ok("git push -q origin main~:refs/heads/main");
    author.ok("git init -q --bare ~/other.git; git push -q ~/other.git main~:refs/heads/main");
    assert_eq!(signings(&author), 1);

    let teammate = teammate_of(&author);
    let seals = || {
        let shown = |rev| teammate.run(&format!("git vow show --json {rev}")).json();
        ["@~3", "@~2", "@~1"].map(|rev| shown(rev)["evidence"][0]["seal"].clone())
    };
    assert_eq!(seals(), ["unverified"; 3]);
    teammate.ok(r#"ssh-keygen -q -t ed25519 -N '' -f ~/key
        echo "dev@example.com $(cat ~/key.pub)" > ~/allowed
        git config gpg.ssh.allowedSignersFile '~/allowed'"#);
    assert_eq!(seals(), ["unverified"; 3]);
    teammate.ok(ALLOW);
    assert_eq!(seals(), ["signed"; 3]);
    assert_eq!(teammate.ok("git vow-notes show --evidence"), "");
    assert_holds(&teammate.ok("git vow show @~"), "signed by dev@example.com");
    teammate.ok("git config gpg.ssh.revocationFile $AUTHOR/key.pub");
    assert_eq!(seals(), ["unverified"; 3]);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signed_record_cannot_be_edited_or_moved() {
    let author = author();
    author.ok("git push -q origin main");
    let teammate = teammate_of(&author);
    teammate.ok(ALLOW);
    assert_eq!(evidence(&teammate)["signer"], "dev@example.com");

    teammate.commit(&[("answer", "41\n")]);
    teammate.ok(&format!("{NOTES} copy HEAD~: HEAD:"));
    assert_eq!(evidence(&teammate)["seal"], "unverified");
    teammate.ok("git reset -q --hard HEAD~");
    teammate.ok("git vow-notes prune");
    edit_evidence(&teammate, r#"s/"milliseconds":/&1/g"#);
    assert_eq!(evidence(&teammate)["seal"], "unverified");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn only_what_we_sealed_is_signed() {
    let author = author();
    edit_evidence(&author, r#"s/"milliseconds":/&1/g"#);
    author.ok("git push -q origin main");
    assert_eq!(signings(&author), 0);
}

#[test]
#[ignore = "needs ssh-keygen and ssh-agent"]
fn a_literal_key_signs_through_the_agent_and_signed_evidence_is_reused() {
    let author = author();
    author.ok(r#"git config user.signingKey "key::$(cat ~/key.pub)"
        ssh-agent -a ~/agent sh -ec 'ssh-add -q ~/key; git push -q origin main'
        git config gpg.ssh.allowedSignersFile ~/allowed; rm ~/.local/share/git-vow/seal.key"#);
    assert_eq!(evidence(&author)["seal"], "signed");
    assert_claim(&author.verify(CLAIM, "--no-run"), "supported", "");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_key_that_cannot_sign_warns_and_the_push_goes_ahead() {
    let author = author();
    let pushed = author.run("rm ~/key ~/key.pub; git push -q origin main").exits(0);
    assert_holds(&pushed.stderr, "the evidence is not signed");
    assert_eq!(author.ok("git -C ~/remote.git rev-parse main"), author.ok("git rev-parse main"));
}
