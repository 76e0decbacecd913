//! Tells a folder of the product from one of tests or docs, where it only has such a name.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::files;
use crate::base::words::Words;
use crate::code::{self, Role};
use crate::languages::Files;
use crate::languages::checks::is_incidental;
use crate::languages::paths::is_within;
use crate::replay::Tree;

/// Code in these may well use the tests or the docs, to run or to build them.
const TOOLING: Words = Words("script scripts tool tools");

/// The outermost folder that gives a file its role, if only that name does. So `src/spec` for
/// `src/spec/v1/parser.py`.
pub(super) fn doubtful_folder(path: &Path) -> Option<&Path> {
    let (role, name) = (code::role(path), path.file_name()?);
    if !matches!(role, Role::Test | Role::Docs) || !code::is_role_in_doubt(path) {
        return None;
    }
    let folders = path.ancestors().skip(1);
    folders.take_while(|folder| code::role(&folder.join(name)) == role).last()
}

/// Whether the product's own code imports from this folder.
pub(super) fn is_imported(folder: &Path, tree: &Tree) -> bool {
    let name = files::name(folder);
    if name.is_empty() {
        return false;
    }
    let mentions = tree.repo.find_word(tree.id, name).unwrap_or_default();
    let holders: BTreeSet<_> = mentions.into_iter().map(|(holder, _)| holder).collect();
    holders.iter().any(|holder| {
        let is_product = code::role(holder) == Role::Source
            && !is_within(holder, TOOLING)
            && !is_incidental(holder)
            && !files::name(holder).contains("config");
        is_product
            && code::imported_by(tree, holder).iter().any(|it| it.starts_with(folder))
            && tree.read(holder).is_some_and(|text| {
                code::with_test_parts(holder, &text, "").unwrap_or(text).contains(name)
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::Changed;

    #[test]
    fn a_folder_is_the_products_if_its_code_imports_from_it() {
        let changed = Changed::by(
            "mkdir -p src/spec docs spec e2e scripts
            touch src/spec/__init__.py src/spec/parser.py src/spec/schema.json
            touch docs/views.py spec/helper.py e2e/data.py
            echo 'from .spec import parser' > src/app.py; echo 'from docs import views' > urls.py
            echo 'from e2e import data' > scripts/seed.py",
            "touch other",
        );
        let diff = changed.diff();
        for (path, expected) in [
            ("src/spec/parser.py", true),
            ("src/spec/schema.json", true),
            ("docs/views.py", true),
            ("docs/guide.md", false),
            ("src/spec/test_parser.py", false),
            ("spec/helper.py", false),
            ("e2e/data.py", false),
        ] {
            assert_eq!(diff.is_shipped(Path::new(path)), expected, "{path}");
        }
    }
}
