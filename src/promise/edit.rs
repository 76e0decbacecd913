//! What `add`, `rm`, `mv` and `edit` do to the list of promises.

pub use super::model::Draft;
use super::{Promise, Promises, Verifier, VerifierScope};
use crate::base::error::{Error, Result};
use crate::base::text::{counted, shell_word};

/// Verifiers count from 1.
pub enum VerifierEdit {
    Add(Draft),
    /// Without a number: the only one, which is added if there is none.
    Change(Option<usize>, Draft),
    Remove(usize),
}

pub fn new_promise(
    promises: &Promises,
    title: &str,
    parent: Option<&str>,
    affects: Vec<String>,
    verifier: Draft,
) -> Result<Promise> {
    let mut promise = Promise {
        id: uuid::Uuid::new_v4().to_string(),
        title: title.to_owned(),
        parent: None,
        affects,
        verifiers: Vec::new(),
    };
    if let Some(parent) = parent {
        promise.parent = Some(promises.all[promises.find(parent)?].id.clone());
    }
    if verifier != Draft::default() {
        promise.verifiers.push(complete(verifier)?);
    }
    Ok(promise)
}

/// The promises that are left without this one.
pub fn without(promises: &Promises, index: usize, cascade: bool) -> Result<Vec<Promise>> {
    let Promise { id, title, .. } = &promises.all[index];
    let subtree = promises.subtree(Some(index));
    if subtree.len() > 1 && !cascade {
        let beneath = counted(subtree.len() - 1, "promise");
        return Err(Error::new(format!("\"{title}\" has {beneath} beneath it"))
            .hint(format!("remove them too with: git promise rm {} --cascade", shell_word(id))));
    }
    let kept =
        promises.all.iter().enumerate().filter(|(index, _)| subtree.binary_search(index).is_err());
    Ok(kept.map(|(_, promise)| promise.clone()).collect())
}

/// The id that a promise gets for its parent when it is moved there.
pub fn new_parent(promises: &Promises, index: usize, parent: &str) -> Result<Option<String>> {
    if matches!(parent, "root" | "none" | "null") {
        return Ok(None);
    }
    let parent = promises.find(parent)?;
    if promises.subtree(Some(index)).contains(&parent) {
        let moved = &promises.all[index].title;
        let target = &promises.all[parent].title;
        return Err(Error::new(format!(
            "moving \"{moved}\" under \"{target}\" would make a cycle"
        ))
        .hint("choose a parent that is not beneath it, or: --parent root"));
    }
    Ok(Some(promises.all[parent].id.clone()))
}

impl VerifierEdit {
    pub fn apply(self, verifiers: &mut Vec<Verifier>) -> Result<()> {
        let count = verifiers.len();
        let index_of = |number: Option<usize>| match number {
            None if count == 1 => Ok(0),
            Some(number) if (1..=count).contains(&number) => Ok(number - 1),
            _ => Err(Error::new(format!("this promise has {}", counted(count, "verifier")))
                .hint("choose one with --verifier N, counting from 1, or use --add-verifier")),
        };
        match self {
            Self::Add(draft) => verifiers.push(complete(draft)?),
            Self::Change(None, draft) if count == 0 => verifiers.push(complete(draft)?),
            Self::Change(number, draft) => {
                let verifier = &mut verifiers[index_of(number)?];
                *verifier = complete(draft.over(verifier))?;
            }
            Self::Remove(number) => _ = verifiers.remove(index_of(Some(number))?),
        }
        Ok(())
    }
}

/// The file always states the scope, so that its reader need not know the default.
fn complete(draft: Draft) -> Result<Verifier> {
    Draft { scope: draft.scope.or(Some(VerifierScope::Repo)), ..draft }.complete().map_err(|why| {
        Error::new(why)
            .hint("give it as: --verify COMMAND [--scope SCOPE] [--blocking|--no-blocking]")
    })
}
