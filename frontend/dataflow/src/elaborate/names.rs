//! What the names of types, constants, constructors, fields and nodes refer to.

use davit_frontend::Diagnostic;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::clocked::Dialect;
use crate::fault::{Reports, suggest};
use crate::modules::{Module, ModuleId};
use crate::tree::{Item, Name, Path, TypeDefinition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId {
    pub module: ModuleId,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Type,
    /// Constants and constructors.
    Value,
    Field,
    Node,
}

/// The item of one module that defines each name.
pub struct Namespace<'t>(FxHashMap<(Space, &'t str), (usize, &'t Name)>);

impl<'t> Namespace<'t> {
    pub fn of(module: &'t Module, reports: &mut Reports) -> Self {
        let mut names = FxHashMap::default();
        for (index, item) in module.tree.items.iter().enumerate() {
            let mut add =
                |space, name: &'t Name| match names.insert((space, &*name.text), (index, name)) {
                    // Two records may have a field of one name.
                    Some((other, _)) if space == Space::Field && other != index => {}
                    Some((_, earlier)) => reports.add(declared_twice(name, earlier)),
                    None => {}
                };
            match item {
                Item::Constant(name, ..) => add(Space::Value, name),
                Item::Node(node) => add(Space::Node, &node.name),
                Item::Type(name, definition) => {
                    add(Space::Type, name);
                    match definition {
                        TypeDefinition::Enumeration(constructors) => {
                            constructors.iter().for_each(|name| add(Space::Value, name));
                        }
                        TypeDefinition::Record(fields) => {
                            fields.iter().for_each(|(name, _)| add(Space::Field, name));
                        }
                        TypeDefinition::Abstract | TypeDefinition::Alias(_) => {}
                    }
                }
            }
        }
        Namespace(names)
    }
}

pub fn declared_twice(name: &Name, earlier: &Name) -> Diagnostic {
    Diagnostic::error(name.span, format!("`{name}` is declared twice"))
        .label(earlier.span, "first declared here")
}

impl<'t> Builder<'_, 't> {
    /// The modules to look in for `path`, in order.
    fn searched(&self, module: Option<&Name>) -> impl Iterator<Item = ModuleId> + use<'t> {
        let own = &self.globals.modules[self.item.module];
        let (first, opened) = match module {
            Some(module) => (own.named[&*module.text], &[][..]),
            None => (self.item.module, &own.opened[..]),
        };
        std::iter::once(first).chain(opened.iter().rev().copied())
    }

    fn definitions(
        &self,
        space: Space,
        module: Option<&'t Name>,
        name: &'t str,
    ) -> impl Iterator<Item = (ItemId, &Name)> {
        self.searched(module).filter_map(move |module| {
            let &(index, name) = self.globals.namespaces[module].0.get(&(space, name))?;
            Some((ItemId { module, index }, name))
        })
    }

    pub(super) fn lookup(&self, space: Space, path: &'t Path) -> Option<ItemId> {
        self.visible(space, path.module.as_deref(), &path.name.text)
    }

    /// In Heptagon, an item sees only those before it.
    pub(super) fn visible(
        &self,
        space: Space,
        module: Option<&'t Name>,
        name: &'t str,
    ) -> Option<ItemId> {
        let is_visible = |id: &ItemId| {
            self.dialect() == Dialect::Lustre
                || id.module != self.item.module
                || id.index < self.item.index
        };
        self.definitions(space, module, name).map(|(id, _)| id).find(is_visible)
    }

    /// The name of `path`, if it may be one that the language itself defines.
    pub(super) fn predefined<'p>(&self, path: &'p Path) -> Option<&'p str> {
        let is_pervasive = path.module.as_ref().is_none_or(|module| module.text == "Pervasives");
        is_pervasive.then_some(&*path.name.text)
    }

    pub(super) fn unknown(&self, space: Space, path: &'t Path) -> Box<Diagnostic> {
        let module = path.module.as_deref();
        if let Some((id, name)) = self.definitions(space, module, &path.name.text).next() {
            let error = |text| Diagnostic::error(path.span(), format!("`{path}` is used {text}"));
            return Box::new(match id == self.item {
                true => error("in its own definition"),
                false => error("before its definition").label(name.span, "defined here"),
            });
        }
        let noun = match space {
            Space::Type => "type",
            Space::Value => "name",
            Space::Field => "field",
            Space::Node
                if path.name.text.starts_with(|c: char| c != '_' && c.is_ascii_punctuation()) =>
            {
                "operator"
            }
            Space::Node => "node",
        };
        let items =
            self.searched(module).flat_map(|module| self.globals.namespaces[module].0.keys());
        let candidates = (items.filter(|(other, _)| *other == space).map(|&(_, name)| name))
            .chain(self.names_in_scope().filter(|_| space == Space::Value));
        let error = Diagnostic::error(path.span(), format!("unknown {noun} `{path}`"));
        suggest(error, &path.name.text, candidates)
    }
}
