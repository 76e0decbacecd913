use super::*;
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Test,
    Lint,
    Build,
    Types,
}
pub fn detect_for(_: Purpose, _: &crate::git::Repo, _: Oid, _: &Snapshot) -> Result<Vec<Check>> {
    Ok(vec![])
}
pub fn coverage_from_text(_: &str, _: &std::path::Path) -> Option<Coverage> {
    None
}
impl Check {
    pub fn covering(&self) -> Check {
        self.clone()
    }
    pub fn is_named_by(&self, _: &str) -> bool {
        false
    }
}
