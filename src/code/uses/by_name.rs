//! Uses in languages where a name needs no import, so that only the name itself can tell.

use super::index::{Indexed, Use, is_distinctive, language_of};
use super::sought::Sought;
use crate::base::words::Words;
use crate::languages::syntax::{Mention, Node};

/// `sources` are files of such languages. One of them can call another, so all are searched.
pub(super) fn uses(sought: &Sought, sources: &[&Indexed]) -> Vec<Use> {
    let has_rival = sources.iter().any(|source| defines_another(sought, source));
    let mut uses = Vec::new();
    for source in sources {
        let definitions = source.definitions_of(sought.name);
        let is_home = sought.lives_in(source.file);
        let is_own = |node: Node| {
            let mut own = definitions.iter().filter(|it| source.outline.owner(it) == sought.owner);
            is_home && own.any(|it| it.encloses(node))
        };
        let is_related =
            sought.home.is_none_or(|home| language_of(home) == language_of(&source.file.path));
        let knows_owner = sought.owner.is_none_or(|it| source.file.text.contains(it));
        let is_the_only_one = !has_rival && knows_owner && (is_home || definitions.is_empty());
        for &node in source.identifiers(sought.name) {
            if is_own(node) || !refers_to_a_definition(source, node) {
                continue;
            }
            let is_sure = match receiver(node) {
                Some(receiver) if Some(receiver) == sought.owner => true,
                Some(receiver) if !Words("this self static").contains(receiver) => {
                    is_the_only_one && is_distinctive(sought.name)
                }
                _ if is_home => !defines_another(sought, source),
                _ => is_the_only_one && (sought.owner.is_none() || is_distinctive(sought.name)),
            };
            uses.push(Use { is_sure: is_sure && is_related, ..source.use_at(node) });
        }
        let quoted = source.quotations(sought.name).iter().filter(|&&node| !is_own(node));
        uses.extend(quoted.map(|&node| Use { is_sure: false, ..source.use_at(node) }));
    }
    uses
}

/// A constructor that has the name of its class is no rival to that class.
fn defines_another(sought: &Sought, source: &Indexed) -> bool {
    let mut owners = source.definitions_of(sought.name).iter().map(|it| source.outline.owner(it));
    owners.any(|owner| owner != sought.owner && owner != Some(sought.name))
}

fn receiver(name: Node<'_>) -> Option<&str> {
    name.parent_by("property").map(|member| member.text_of("object"))
}

/// And not to a parameter or a variable of a function around it.
fn refers_to_a_definition(source: &Indexed, name: Node) -> bool {
    let dialect = source.file.dialect;
    if dialect.mention(name) != Mention::Refers {
        return false;
    }
    if receiver(name).is_some() || name.position().1 == "function" {
        return true;
    }
    let shadows = |local: &Node| {
        let is_its_holder =
            |it: &Node| dialect.is_function(*it) && it.field("name") != Some(*local);
        dialect.mention(*local) == Mention::Declares
            && local.ancestors().find(is_its_holder).is_some_and(|it| it.contains(name))
    };
    name.kind() != "variable_identifier" && !source.identifiers(name.text()).iter().any(shadows)
}
