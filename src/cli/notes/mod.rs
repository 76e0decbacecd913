//! `git vow-notes`.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::env::Env;
use crate::error::{Context, Result};
use crate::git::{Oid, Repo};
use crate::record::{COMMIT_NOTES, EVIDENCE_NOTES, Note};
use crate::report::{Page, Tone};
use crate::text::counted;
use crate::ui;

/// Read the notes in which git-vow keeps its records
#[derive(clap::Parser)]
#[command(name = "git-vow-notes", bin_name = "git vow-notes", version)]
pub struct Cli {
    /// Read the evidence, which is kept on trees, in place of the commits' records
    #[arg(long, global = true)]
    evidence: bool,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List everything that has records, the most recent first
    List,
    /// Print a commit's records, one JSON object a line
    Show {
        /// A commit; with --evidence, also a tree
        #[arg(default_value = "HEAD")]
        rev: String,
    },
}

#[derive(Serialize)]
struct Listed {
    object: Oid,
    records: usize,
    kinds: BTreeSet<String>,
    subject: Option<String>,
}

impl Cli {
    pub fn run(self, env: &Env) -> Result<u8> {
        let repo = Repo::current(env)?;
        match &self.command {
            Command::List => self.list(&repo)?,
            Command::Show { rev } => self.show(&repo, rev)?,
        }
        Ok(0)
    }

    fn list(&self, repo: &Repo) -> Result<()> {
        let notes = repo.notes(if self.evidence { EVIDENCE_NOTES } else { COMMIT_NOTES }).all()?;
        let mut notes: Vec<_> =
            notes.into_iter().map(|(id, note)| (id, Note::parse(&note).records)).collect();
        notes.sort_by_key(|(_, records)| std::cmp::Reverse(records.last().map(|it| it.at)));
        let mut listed = Vec::new();
        for (object, records) in notes {
            let subject = repo.find_commit(object)?.map(|commit| commit.subject().to_owned());
            listed.push(Listed {
                object,
                records: records.len(),
                kinds: records.into_iter().map(|it| it.kind).collect(),
                subject,
            });
        }
        ui::report(&listed, self.json, |listed| {
            let mut page = Page::default();
            for Listed { object, records, kinds, subject } in listed {
                let about =
                    subject.clone().unwrap_or_else(|| Vec::from_iter(kinds.clone()).join(", "));
                page.line(
                    Tone::Plain,
                    format!("{}  {:10}  {about}", object.short(), counted(*records, "record")),
                );
            }
            page
        })
    }

    fn show(&self, repo: &Repo, rev: &str) -> Result<()> {
        let note = if self.evidence {
            Note::of_tree(repo, repo.resolve_tree(rev)?)?
        } else {
            Note::of_commit(repo, repo.resolve(rev)?.id)?
        };
        if self.json {
            return ui::json(&note.records);
        }
        if note.records.is_empty() {
            ui::progress(&format!("{rev} has no records"));
        }
        note.records
            .iter()
            .try_for_each(|it| ui::say(serde_json::to_string(it).trying_to("encode a record")?))
    }
}
