//! The self-review: showing the vows, and an agent's consent to them for one tree.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::facts::{self, Fact};
use crate::error::{Context, Error, Result};
use crate::git::{Oid, Repo};
use crate::record::decision::Review;
use crate::session::Session;
use crate::{files, text};

const FILE: &str = "AGENT_VOW.md";
/// An agent's client cuts longer output, and the code at the card's end with it.
const MAX_BYTES: usize = 20_000;
const CODE_BYTES: usize = 4;

#[derive(Debug, Serialize)]
pub struct Vows {
    /// `None` for the built-in list.
    pub file: Option<&'static str>,
    pub text: String,
}

/// The vows as they are put to an agent.
#[derive(Debug, Serialize)]
pub struct Challenge {
    pub text: String,
    pub facts: Vec<Fact>,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Showing {
    review: Review,
    /// A digest, so that only the card tells the code.
    code: String,
    consented: bool,
}

impl Vows {
    /// An empty file means the built-in list: the shell empties it before `git vow rules` fills it.
    pub fn of(checkout: Option<&Path>) -> Result<Self> {
        let own = checkout.map(|root| files::read_text(&root.join(FILE))).transpose()?.flatten();
        match own.filter(|text| !text.trim().is_empty()) {
            Some(text) if text.len() > MAX_BYTES => {
                Err(Error::new(format!("{FILE} is longer than the limit of {MAX_BYTES} bytes"))
                    .hint("keep the vows there, and move the rest to another file"))
            }
            Some(text) => Ok(Self { file: Some(FILE), text: text.replace("\r\n", "\n") }),
            None => Ok(Self { file: None, text: include_str!("vows.md").into() }),
        }
    }

    fn digest(&self) -> String {
        text::digest(self.text.trim())
    }
}

/// The consent that holds for this tree and today's text.
pub fn consent_to(repo: &Repo, tree: Oid) -> Result<Option<Review>> {
    let review = Review { vows: Vows::of(repo.work_tree().ok())?.digest(), reviewed_tree: tree };
    let showings = Desk::of(Some(repo), repo.env()).read()?.showings;
    Ok(showings.iter().any(|it| it.consented && it.review == review).then_some(review))
}

/// Makes a code for the change from `base` to `tree`, and withdraws those for other trees.
pub fn show(repo: &Repo, base: Oid, tree: Oid, session: Option<&Session>) -> Result<Challenge> {
    let vows = Vows::of(repo.work_tree().ok())?;
    let mut random = [0; CODE_BYTES];
    getrandom::fill(&mut random).trying_to("make a code")?;
    let code = hex::encode(random);
    let review = Review { vows: vows.digest(), reviewed_tree: tree };
    Desk::of(Some(repo), repo.env()).change(|papers| {
        papers.showings.retain(|it| it.consented || it.review == review);
        papers.showings.push(Showing { review, code: text::digest(&code), consented: false });
    })?;
    Ok(Challenge { text: vows.text, facts: facts::about(repo, base, tree, session)?, code })
}

/// `None` if the code is not one that was shown with today's vows.
pub fn consent(repo: &Repo, code: &str) -> Result<Option<Review>> {
    let (vows, code) = (Vows::of(repo.work_tree().ok())?.digest(), text::digest(code.trim()));
    Desk::of(Some(repo), repo.env()).change(|papers| {
        let shown =
            papers.showings.iter_mut().find(|it| it.code == code && it.review.vows == vows)?;
        shown.consented = true;
        Some(shown.review.clone())
    })
}

/// What a review outside a commit is of: the index if anything is staged, else the work tree.
pub fn tree_to_review(repo: &Repo) -> Result<Oid> {
    match repo.tree_being_committed() {
        Ok(staged) if staged != repo.head_tree()? => Ok(staged),
        _ => Ok(repo.snapshot()?.tree),
    }
}
