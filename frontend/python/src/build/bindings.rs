//! Which globals each module may ever have. A builtin's name that is not among them is a constant.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};

use crate::hir::ModuleId;
use crate::imports::{MAIN, Modules, standard};
use crate::tree::{AttributeStores, Exports, Name, Place};

/// What a source module has before its first statement. Only a package has the last.
pub const IMPLICIT: [&str; 6] =
    ["__name__", "__doc__", "__package__", "__spec__", "__file__", "__path__"];

/// The module of the library that sets other modules' globals on the program's behalf.
const PATCHER: &str = "unittest.mock";

pub struct Bindings<'a> {
    modules: &'a Modules<'a>,
    /// What statements, star imports and the import of submodules bind.
    names: IndexVec<ModuleId, BTreeSet<Name>>,
    /// Whether there is no telling the module's globals, as when it uses them as a dictionary.
    is_open: IndexVec<ModuleId, bool>,
    /// The stores of all the user's modules.
    stores: AttributeStores,
    /// Whether the program can get hold of the script's module object.
    exposes_main: bool,
}

impl<'a> Bindings<'a> {
    pub fn new(modules: &'a Modules<'a>) -> Self {
        let is_patching = modules.get(PATCHER).is_some();
        let mut bindings = Bindings {
            modules,
            names: index_vec![BTreeSet::new(); modules.all.len()],
            is_open: index_vec![false; modules.all.len()],
            stores: AttributeStores { is_open: is_patching, ..AttributeStores::default() },
            exposes_main: modules.imported_by_user.contains(&MAIN)
                || modules.reach.user_lists_modules
                || is_patching,
        };
        for (id, module) in modules.all.iter_enumerated() {
            if let Some((parent, last)) = module.name.rsplit_once('.') {
                bindings.names[modules.get(parent).expect("a package is found first")]
                    .insert(last.into());
            }
            let names = &mut bindings.names[id];
            let Some(tree) = module.tree else {
                names.extend(standard::members(&module.name).map(|(name, _)| name.into()));
                continue;
            };
            names.extend(IMPLICIT.map(Name::from));
            for symbol in tree.scopes.symbols().iter().filter(|it| it.place == Place::Global) {
                names.extend(symbol.is_bound.then(|| symbol.name.clone()));
                let is_at_top = tree.scopes[symbol.scope].parent.is_none();
                bindings.is_open[id] |=
                    &*symbol.name == "globals" || (is_at_top && &*symbol.name == "locals");
            }
            if !module.is_standard {
                bindings.stores.names.extend(tree.stores.names.iter().cloned());
                bindings.stores.is_open |= tree.stores.is_open;
            }
        }
        bindings.follow_stars();
        bindings
    }

    fn follow_stars(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(source, importer) in self.modules.reach.stars.iter().rev() {
                for name in source.map(|source| self.exported(source)).unwrap_or_default() {
                    changed |= self.names[importer].insert(name);
                }
                if source.is_none_or(|source| self.is_open[source]) {
                    changed |= !std::mem::replace(&mut self.is_open[importer], true);
                }
            }
        }
    }

    /// The names that `import *` may take from a module, apart from those set dynamically.
    pub fn exported(&self, module: ModuleId) -> Vec<Name> {
        let names = self.names[module].iter().cloned();
        match self.modules.all[module].tree.map(|tree| &tree.exports) {
            Some(Exports::Listed(listed)) => listed.clone(),
            Some(Exports::Computed) => names.collect(),
            Some(Exports::Public) | None => names.filter(|name| !name.starts_with('_')).collect(),
        }
    }

    pub fn names(&self, module: ModuleId) -> &BTreeSet<Name> {
        &self.names[module]
    }

    pub fn is_open(&self, module: ModuleId) -> bool {
        self.is_open[module]
    }

    /// Whether the program sets an attribute of this name on what could be a module.
    pub fn is_stored(&self, name: &str) -> bool {
        self.stores.names.contains(name)
    }

    pub fn may_bind(&self, module: ModuleId, name: &str) -> bool {
        self.names[module].contains(name) || self.may_set(module, name)
    }

    /// Whether the name may be set through the module object or its dictionary. A computed name
    /// is taken to be one of the program's strings.
    pub fn may_set(&self, module: ModuleId, name: &str) -> bool {
        // These are refused, or exist only as calls, so there would be nothing to fall back on.
        if matches!(name, "globals" | "locals") || standard::PYTHON_BUILTINS.contains(&name) {
            return false;
        }
        let is_exposed = match &self.modules.all[module] {
            standard if standard.is_standard => {
                &*standard.name == "builtins"
                    && (self.modules.imported_by_user.contains(&module)
                        || self.modules.get(PATCHER).is_some())
            }
            _ => module != MAIN || self.exposes_main,
        };
        let is_open = self.is_open[module] || (is_exposed && self.stores.is_open);
        (is_exposed && self.is_stored(name)) || (is_open && self.modules.reach.mentions(name))
    }
}
