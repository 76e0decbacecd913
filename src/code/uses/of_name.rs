//! Which identifiers mean one definition, and not a namesake of it.

use std::collections::HashMap;
use std::path::Path;

use super::by_name;
use super::index::{Indexed, Use, is_distinctive, is_in, language_of, qualifier};
use super::sought::Sought;
use crate::base::files;
use crate::base::words::Words;
use crate::code::imports::route;
use crate::code::source_file::dialect_of;
use crate::languages::Files;
use crate::languages::syntax::{Binding, Dialect, EVERYTHING, Import, Mention, Node};

pub(super) fn uses(sought: &Sought, files: &dyn Files, sources: &[Indexed]) -> Vec<Use> {
    let (flat, mut related): (Vec<_>, Vec<_>) =
        sources.iter().partition(|it| it.file.dialect.has_one_namespace());
    let language = sought.home.and_then(language_of);
    related.retain(|it| is_in(&it.file.path, language));
    let defines_another = |source: &&Indexed| {
        source.definitions_of(sought.name).iter().any(|it| !sought.is(source, it))
    };
    let rivals: Vec<_> = related.iter().copied().filter(defines_another).collect();
    let holders = related.iter().filter(|it| !it.identifiers(sought.name).is_empty());
    let mut uses: Vec<_> =
        holders.flat_map(|source| Search::new(sought, files, source, &rivals).run()).collect();
    if sought.home.and_then(dialect_of).is_none_or(|it| it.has_one_namespace()) {
        uses.extend(by_name::uses(sought, &flat));
    }
    uses
}

/// Through one file.
struct Search<'a> {
    sought: &'a Sought<'a>,
    files: &'a dyn Files,
    source: &'a Indexed<'a>,
    /// The files that define something else by the same name.
    rivals: &'a [&'a Indexed<'a>],
    is_home: bool,
    knows_owner: bool,
    /// This file's definitions of the name: those that are sought, and the others.
    own: Vec<&'a Binding>,
    others: Vec<&'a Binding>,
    imports: Vec<(&'a Binding, &'a Import)>,
    /// Parameters and variables of the name, by the function that they belong to.
    locals: HashMap<Node<'a>, Vec<Node<'a>>>,
}

impl<'a> Search<'a> {
    fn new(
        sought: &'a Sought<'a>,
        files: &'a dyn Files,
        source: &'a Indexed<'a>,
        rivals: &'a [&'a Indexed<'a>],
    ) -> Self {
        let is_home = sought.lives_in(source.file);
        let knows_owner = is_home || sought.owner.is_some_and(|it| source.file.text.contains(it));
        let (own, others) =
            source.definitions_of(sought.name).iter().partition(|it| sought.is(source, it));
        let imports = source.plain_imports().collect();
        let locals = locals(source.file.dialect, source.identifiers(sought.name));
        Self { sought, files, source, rivals, is_home, knows_owner, own, others, imports, locals }
    }

    fn run(&self) -> Vec<Use> {
        let mentions = self.source.identifiers(self.sought.name).iter().copied();
        mentions.filter(|&node| self.is_meant(node)).map(|node| self.source.use_at(node)).collect()
    }

    fn is_meant(&self, node: Node<'a>) -> bool {
        if self.own.iter().any(|definition| definition.encloses(node)) {
            return false;
        }
        match self.sought.owner {
            Some(owner) => self.means_member(node, owner),
            None => self.means_item(node),
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        self.source.file.dialect
    }

    fn means_member(&self, node: Node, owner: &str) -> bool {
        let Some((separator, receiver)) = qualifier(node) else {
            let builds_owner = || node.ancestors().take(4).any(|it| it.text().starts_with(owner));
            return self.dialect().mention(node) == Mention::Labels && builds_owner();
        };
        if Words("self Self this cls").contains(receiver) {
            return self.knows_owner && !self.is_in_class_with_its_own(node);
        }
        if separator == "::" && receiver != ">" {
            return receiver == owner;
        }
        let is_distinctive = is_distinctive(self.sought.name);
        let is_other_type = receiver != owner && self.others.iter().any(|it| it.scope == receiver);
        !is_other_type && (self.knows_owner || (is_distinctive && self.rivals.is_empty()))
    }

    fn is_in_class_with_its_own(&self, node: Node) -> bool {
        if self.others.is_empty() {
            return false;
        }
        let method = self.source.outline.definitions().filter(|it| it.encloses(node)).last();
        method.is_some_and(|method| self.others.iter().any(|it| it.scope == method.scope))
    }

    fn means_item(&self, node: Node<'a>) -> bool {
        if self.dialect().mention(node) != Mention::Refers {
            return false;
        }
        if let Some((_, import)) = self.imports.iter().find(|(it, _)| it.encloses(node)) {
            return self.may_lead_home(import);
        }
        let Some((separator, module)) = qualifier(node) else { return self.means_bare_name(node) };
        if let Some(import) = self.import_of(module) {
            return self.may_lead_home(import);
        }
        if separator != "::" {
            return module == "exports" && self.is_home;
        }
        let is_type = module.starts_with(char::is_uppercase) || module == ">";
        let is_rival = (self.rivals.iter())
            .any(|it| files::name(&it.file.dialect.module_of(&it.file.path)) == module);
        let is_std = node.ancestors().take(3).any(|it| it.text().starts_with("std::"));
        !(is_type || is_rival || is_std)
    }

    fn means_bare_name(&self, node: Node<'a>) -> bool {
        if self.is_shadowed(node) {
            return false;
        }
        if self.is_home {
            return true;
        }
        if self.others.iter().any(|it| self.source.outline.owner(it).is_none()) {
            return false;
        }
        if let Some(import) = self.import_of(self.sought.name) {
            return self.may_lead_home(import);
        }
        let needs_no_import =
            self.dialect().needs_no_import(node, self.source.use_at(node).in_test);
        let mut globs = self.imports.iter().filter(|(it, _)| it.name == EVERYTHING);
        self.sought.home.is_none()
            || needs_no_import
            || globs.any(|(_, import)| self.may_lead_home(import))
    }

    /// Whether a function around `node` has a parameter or variable of the same name.
    fn is_shadowed(&self, node: Node<'a>) -> bool {
        // In `let name = name()`, the call comes before the variable does.
        let late_bindings = self.dialect().kinds().late_bindings;
        let is_initialised_here = |local: &Node| {
            local.ancestors().take(2).any(|it| it.is(late_bindings) && it.contains(node))
        };
        let mut in_scope = node.ancestors().filter_map(|it| self.locals.get(&it)).flatten();
        in_scope.any(|local| !is_initialised_here(local))
    }

    fn import_of(&self, name: &str) -> Option<&'a Import> {
        let binds = |binding: &Binding| binding.name.rsplit('.').next() == Some(name);
        self.imports.iter().find(|(binding, _)| binds(binding)).map(|&(_, import)| import)
    }

    fn may_lead_home(&self, import: &Import) -> bool {
        let file = self.source.file;
        let route = route(self.files, file, import);
        let passes = |path: &Path| route.contains(&file.dialect.module_of(path));
        let leads_to_rival = self.rivals.iter().any(|rival| {
            let namesakes = rival.definitions_of(self.sought.name);
            passes(&rival.file.path) && namesakes.iter().any(|it| it.scope.is_empty())
        });
        self.sought.home.is_some_and(passes)
            || !(leads_to_rival || file.dialect.is_external(self.files, &file.path, import))
    }
}

fn locals<'a>(dialect: &dyn Dialect, identifiers: &[Node<'a>]) -> HashMap<Node<'a>, Vec<Node<'a>>> {
    let mut locals = HashMap::<_, Vec<_>>::new();
    for &node in identifiers {
        if dialect.mention(node) != Mention::Declares {
            continue;
        }
        // A function's own name belongs to the one around it.
        let owns = |it: &Node| dialect.is_function(*it) && it.field("name") != Some(node);
        if let Some(function) = node.ancestors().find(owns) {
            locals.entry(function).or_default().push(node);
        }
    }
    locals
}
