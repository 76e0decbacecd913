//! Tells the evidence that was made here from all other, by an HMAC under a key of the user's.

use std::io::ErrorKind;
use std::path::Path;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::{Record, Seal};
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::{files, state, text};

const KEY_BYTES: usize = 32;

pub(super) struct Key(Hmac<Sha256>);

impl Key {
    /// `None` until something has been sealed.
    pub fn read(env: &Env) -> Result<Option<Self>> {
        let path = state::SEAL_KEY.path(env);
        let Some(hex) = files::read_text(&path)? else { return Ok(None) };
        Self::parse(&hex, &path).map(Some)
    }

    pub fn read_or_make(env: &Env) -> Result<Self> {
        if let Some(key) = Self::read(env)? {
            return Ok(key);
        }
        let path = state::SEAL_KEY.path(env);
        make_key(&path).map_err(|why| {
            Error::new("could not make the key that seals evidence")
                .because(why)
                .hint(format!("make {} a folder that you can write to", env.data_dir.display()))
        })?;
        Self::parse(&std::fs::read_to_string(&path).reading(&path)?, &path)
    }

    /// `None` where there is neither a key nor room for one, as inside an agent's sandbox.
    pub fn if_possible(env: &Env) -> Result<Option<Self>> {
        match Self::read(env)? {
            Some(key) => Ok(Some(key)),
            None => Ok(Self::read_or_make(env).ok()),
        }
    }

    fn parse(hex: &str, path: &Path) -> Result<Self> {
        let bytes = hex::decode(hex.trim()).ok().filter(|bytes| bytes.len() == KEY_BYTES);
        bytes.and_then(|bytes| Hmac::new_from_slice(&bytes).ok()).map(Self).ok_or_else(|| {
            let file = text::shell_word(&path.to_string_lossy());
            Error::new("the key that seals evidence is damaged")
                .because(format!("{} does not hold {KEY_BYTES} bytes in hex", path.display()))
                .hint(format!("restore it, or give up the evidence so far with: rm {file}"))
        })
    }

    pub fn seal(&self, record: Record) -> Record {
        let hmac = self.mac(&record).map(|mac| hex::encode(mac.finalize().into_bytes()));
        Record { hmac, seal: Seal::Sealed, read_from: None, ..record }
    }

    pub fn has_sealed(&self, record: &Record) -> bool {
        let Some(Ok(claimed)) = record.hmac.as_ref().map(hex::decode) else { return false };
        self.mac(record).is_some_and(|mac| mac.verify_slice(&claimed).is_ok())
    }

    fn mac(&self, record: &Record) -> Option<Hmac<Sha256>> {
        Some(self.0.clone().chain_update(record.canonical()?))
    }
}

/// The seal of the evidence that has just been made here.
pub fn own_seal(env: &Env) -> Seal {
    if state::SEAL_KEY.path(env).exists() { Seal::Sealed } else { Seal::Unverified }
}

/// The file appears whole or not at all, and of several processes that race, the first wins.
fn make_key(path: &Path) -> Result<()> {
    let mut bytes = [0; KEY_BYTES];
    getrandom::fill(&mut bytes).trying_to("get random bytes")?;
    let draft = files::draft(path, (hex::encode(bytes) + "\n").as_bytes())?;
    draft.as_file().sync_all().writing(path)?;
    match draft.persist_noclobber(path) {
        Err(lost) if lost.error.kind() == ErrorKind::AlreadyExists => Ok(()),
        placed => placed.map(drop).writing(path),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;
    use std::sync::Barrier;

    use serde_json::{Value, json};

    use super::*;
    use crate::record::store::add_evidence;
    use crate::record::{Body, EVIDENCE_NOTES, Note};
    use crate::testing::Project;

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Evidence {
        facts: Value,
    }

    impl Body for Evidence {
        const KIND: &'static str = "evidence";
    }

    fn add(project: &Project, facts: Value) -> Record {
        let repo = project.repo();
        let tree = repo.resolve("HEAD").unwrap().tree;
        add_evidence(&repo, vec![Record::new(tree, &Evidence { facts }).unwrap()])
            .unwrap()
            .remove(0)
    }

    fn verified(project: &Project) -> Vec<Value> {
        let repo = project.repo();
        let note = Note::of_tree(&repo, repo.resolve("HEAD").unwrap().tree).unwrap();
        note.verified::<Evidence>().map(|it| it.facts).collect()
    }

    #[test]
    fn racers_agree_on_one_private_key() {
        let project = Project::new("");
        let start = Barrier::new(8);
        let race = || {
            start.wait();
            Key::read_or_make(&project.env).unwrap().0.finalize().into_bytes()
        };
        let tags: Vec<_> = std::thread::scope(|scope| {
            let racers: Vec<_> = (0..8).map(|_| scope.spawn(race)).collect();
            racers.into_iter().map(|racer| racer.join().unwrap()).collect()
        });
        assert!(tags.iter().all(|tag| *tag == tags[0]));
        let key = state::SEAL_KEY.path(&project.env);
        assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(files::children(&project.env.data_dir), [key]);
    }

    #[test]
    fn a_seal_covers_every_field_and_no_layout() {
        let project = Project::new("");
        let facts = json!({"z": [0.1 + 0.2, 1.0e-23, u64::MAX], "a": "é\u{1}\u{2028}"});
        let record = serde_json::to_value(add(&project, facts.clone())).unwrap();
        assert_eq!(verified(&project), [facts]);

        let key = Key::read_or_make(&project.env).unwrap();
        let holds = |it: &Value| key.has_sealed(&serde_json::from_str(&format!("{it:#}")).unwrap());
        let mut reordered = record.clone();
        reordered.sort_all_objects();
        assert!(holds(&reordered));
        let other = "1".repeat(40);
        let edits = json!({
            "v": 2, "id": "x", "kind": "run", "at": null, "commit": other, "tree": other,
            "patch_id": other, "supersedes": ["x"], "facts": 1, "added": 1, "hmac": "",
            "abridged": true,
        });
        for (field, value) in edits.as_object().unwrap() {
            let mut edited = record.clone();
            edited[field] = value.clone();
            assert!(!holds(&edited), "{field}");
        }
    }

    #[test]
    fn a_forged_line_can_neither_replace_nor_hide_a_sealed_one() {
        let project = Project::new("");
        let real = add(&project, json!("failed"));
        let mut twin = real.clone();
        twin.fields["facts"] = json!("passed");
        let hider = Record { id: "x".into(), supersedes: vec![real.id.clone()], ..twin.clone() };
        for forged in [twin, hider] {
            let (repo, tree) = (project.repo(), real.tree.unwrap());
            repo.notes(EVIDENCE_NOTES).edit("Forge", |it| it.add(tree, [forged.line()])).unwrap();
        }
        assert_eq!(verified(&project), ["failed"]);
    }

    #[test]
    fn a_damaged_key_is_neither_used_nor_replaced() {
        let project = Project::new("");
        files::replace(&state::SEAL_KEY.path(&project.env), b"").unwrap();
        let error = Key::read_or_make(&project.env).err().unwrap();
        assert!(error.hint.unwrap().ends_with("seal.key"));
    }
}
