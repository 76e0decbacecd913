//! A tree of promises, each backed by verifiers or by the promises beneath it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Context, Error, Result};
use crate::files;

const USUAL_FILES: [&str; 2] = ["promises.yaml", ".gitvow/promises.yaml"];

#[derive(Debug, Default, Deserialize)]
pub struct Promises {
    nodes: Option<Vec<Node>>,
}

#[derive(Debug, Deserialize)]
struct Node {
    id: String,
    title: String,
    parent: Option<String>,
    verifiers: Option<Vec<serde::de::IgnoredAny>>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub id: String,
    pub kind: &'static str,
    pub message: String,
}

impl Promises {
    pub fn usual_file(root: &Path) -> Result<PathBuf> {
        USUAL_FILES.iter().map(|name| root.join(name)).find(|path| path.exists()).ok_or_else(|| {
            Error::new(format!("{} has no {}", root.display(), USUAL_FILES.join(" or ")))
                .hint("name another file with: git promise --file PATH check")
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?.ok_or("there is no such file").reading(path)?;
        let promises =
            serde_saphyr::from_str::<Option<Self>>(&text).reading(path)?.unwrap_or_default();
        let mut ids = HashSet::new();
        match promises.nodes().iter().find(|node| !ids.insert(&node.id)) {
            Some(twin) => Err(format!("two promises have the id {}", twin.id)).reading(path),
            None => Ok(promises),
        }
    }

    pub fn count(&self) -> usize {
        self.nodes().len()
    }

    fn nodes(&self) -> &[Node] {
        self.nodes.as_deref().unwrap_or_default()
    }

    /// In file order.
    pub fn problems(&self) -> Vec<Problem> {
        let by_id: HashMap<_, _> = self.nodes().iter().map(|node| (&node.id, node)).collect();
        let parents: HashSet<_> =
            self.nodes().iter().filter_map(|node| node.parent.as_ref()).collect();
        let parent_of = |node: &&Node| by_id.get(node.parent.as_ref()?).copied();
        let mut problems = Vec::new();
        for node in self.nodes() {
            let mut report = |kind, what: &str| {
                problems.push(Problem {
                    id: node.id.clone(),
                    kind,
                    message: format!("\"{}\" {what}", node.title),
                });
            };
            if let Some(missing) = node.parent.as_ref().filter(|id| !by_id.contains_key(id)) {
                report(
                    "dangling_parent",
                    &format!("has the parent {missing}, which does not exist"),
                );
            }
            let mut ancestors =
                std::iter::successors(parent_of(&node), parent_of).take(by_id.len());
            if ancestors.any(|ancestor| ancestor.id == node.id) {
                report("cycle", "is its own ancestor");
            }
            if node.verifiers.as_ref().is_none_or(Vec::is_empty) && !parents.contains(&node.id) {
                report("no_backing", "has no verifier and no promise beneath it");
            }
        }
        problems
    }
}
