//! Emptying a function, and what a run never shows.

use super::Rust;
use crate::base::words::Words;
use crate::languages::syntax::{Node, Probing, opening_with};

const WITH_A_DEFAULT: Words =
    Words("String Vec VecDeque Option HashMap HashSet BTreeMap BTreeSet PathBuf Duration");
const DECLARATIONS: Words = Words(
    "use_declaration extern_crate_declaration attribute_item inner_attribute_item \
    visibility_modifier type_item struct_item enum_item function_signature_item type_parameters \
    where_clause ->",
);

impl Probing for Rust {
    /// Where no value can be made up it panics, which any test notices that calls it.
    fn empty_body(&self, function: Node) -> Option<String> {
        let is_constant = function.child("function_modifiers").is_some_and(|it| it.has("const"));
        if function.kind() != "function_item" || is_constant {
            return None;
        }
        let value = function.field("return_type").map_or(Some("()".into()), plain_value);
        let exit = value.map_or("panic!()".into(), |value| format!("return {value}"));
        // Without the condition, the rest would be refused where warnings are errors.
        opening_with(&format!("if true {{ {exit}; }}"), function.field("body")?)
    }

    fn is_inert(&self, node: Node) -> bool {
        DECLARATIONS.contains(node.kind())
            || matches!(node.position(), ("parameter", "type") | (_, "return_type"))
            || (node.kind() == "mod_item" && node.field("body").is_none())
    }
}

fn plain_value(of_type: Node) -> Option<String> {
    let path = of_type.text().split('<').next().unwrap_or_default();
    let name = path.rsplit("::").next().unwrap_or_default();
    if name == "Result" {
        let inner = of_type.children_of("type_arguments").next();
        return Some(format!("Ok({})", inner.map_or(Some("()".into()), plain_value)?));
    }
    let has_default = of_type.is(&["primitive_type", "unit_type"])
        || WITH_A_DEFAULT.contains(name)
        || (of_type.kind() == "reference_type" && of_type.text_of("type") == "str");
    has_default.then(|| "Default::default()".into())
}
