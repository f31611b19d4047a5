//! The bodies of modules, and importing them.

use std::path::Path;

use davit_midend::ir::Value;
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;
use rustc_hash::FxHashMap;

use super::bindings::IMPLICIT;
use super::{Frame, World};
use crate::hir::{self, CodeId, ConstId, Constant, ModuleId, Operation};
use crate::imports::{MAIN, package_of, prefixes, standard};
use crate::tree::{self, Exports, Scopes};

impl<'a> World<'a, '_> {
    /// Native modules come last, when it is known which of their members the program mentions.
    pub(super) fn build_modules(&mut self) {
        let modules = self.modules;
        let build = |(id, tree): (_, &'a tree::Module)| {
            (id, (tree.file, self.code(id, &tree.scopes, &tree.code).0))
        };
        let built: FxHashMap<_, _> = modules.trees().map(build).collect();
        let has_hidden = self.program.globals.iter().any(|it| it.module == self.hidden_module());
        let names = modules.all.iter().map(|module| &*module.name);
        for name in names.chain(has_hidden.then_some("<constants>")) {
            let id = self.program.modules.next_idx();
            let (file, body) = match built.get(&id) {
                Some(&(file, body)) => {
                    (self.context.sources[file].path().display().to_string(), body)
                }
                None => ("<native>".to_owned(), self.native_body(id, name)),
            };
            if let Some((package, last)) = name.rsplit_once('.') {
                self.global(modules.get(package).expect("a package is found first"), last);
            }
            let [name, file] = [name, &file].map(|text| self.program.intern_str(text));
            let is_library = modules.all.get(id).is_none_or(|module| module.is_standard);
            self.program.modules.push(hir::Module { name, file, is_library, body });
        }
    }

    /// Holds the values that are made once. It is never imported.
    pub(super) fn hidden_module(&self) -> ModuleId {
        self.modules.all.next_idx()
    }

    fn native_body(&mut self, module: ModuleId, name: &str) -> CodeId {
        let scopes = &self.modules.trees().next().expect("the script has a tree").1.scopes;
        let reach = &self.modules.reach;
        let mut frame = Frame::new(self, module, scopes, Scopes::MODULE, 0);
        let value = frame.string(name);
        frame.store_global("__name__", value);
        for (name, member) in standard::members(name) {
            if reach.wants(module, name) || frame.world.program.find_str(name).is_some() {
                let operation = member.load(frame.world.program);
                let value = frame.emit(operation, &[]);
                frame.store_global(name, value);
            }
        }
        let none = frame.constant(Constant::None);
        frame.flow.ret(none);
        let body = frame.flow.ir.finish();

        let (name, doc) =
            (self.program.intern_str("<module>"), self.program.intern(Constant::None));
        let (kind, parameters) = (CodeKind::Plain, Default::default());
        let code = hir::Code {
            inlined: Default::default(),
            module,
            name,
            qualified_name: name,
            doc,
            line: 0,
            kind,
            parameters,
            cells: 0,
            body,
        };
        self.program.codes.push(code)
    }
}

impl Frame<'_, '_, '_> {
    /// Stores `__name__` and its kin.
    pub(super) fn describe_module(&mut self, doc: ConstId) {
        let module = &self.world.modules.all[self.module];
        let package = match self.module {
            MAIN => Constant::None,
            _ => Constant::str(package_of(&module.name, &module.folders)),
        };
        let file = self.world.context.sources[self.flow.ir.position().file].clone();
        // As in CPython, so that a program finds its data from any folder. One that does not ask
        // is the same wherever it is compiled.
        let reach = &self.world.modules.reach;
        let is_asked = ["__file__", "__path__"]
            .iter()
            .any(|it| reach.mentions(it) || reach.wants(self.module, it));
        let spell = |path: &Path| {
            let absolute =
                (is_asked && !module.is_standard).then(|| std::path::absolute(path).ok());
            absolute.flatten().as_deref().unwrap_or(path).to_string_lossy().into_owned()
        };
        let mut values = vec![
            self.string(&module.name),
            self.emit(Operation::Constant(doc), &[]),
            self.constant(package),
            self.constant(Constant::None),
            self.string(&spell(file.path())),
        ];
        if !module.folders.is_empty() {
            let folders: Vec<_> = module.folders.iter().map(|it| self.string(&spell(it))).collect();
            values.push(self.routine(Routine::NewList, &folders));
        }
        IMPLICIT.iter().zip(values).for_each(|(name, value)| self.store_global(name, value));
    }

    pub(super) fn import(&mut self, name: &str) -> Value {
        let imported = prefixes(name).map(|prefix| match self.world.modules.get(prefix) {
            Some(module) => self.emit(Operation::ImportModule(module), &[]),
            None => {
                let name = self.string(prefix);
                self.routine(Routine::MissingModule, &[name])
            }
        });
        imported.reduce(|_package, module| module).expect("a name has at least one part")
    }

    /// A submodule is imported unless the package already has something of that name.
    pub(super) fn import_from(&mut self, name: &str, member: &str) -> Value {
        let (object, modules) = (self.import(name), self.world.modules);
        let attribute = |this: &mut Self| {
            let member = this.world.program.intern_str(member);
            this.emit(Operation::ImportFrom(member), &[object])
        };
        let (Some(package), Some(submodule)) = (modules.get(name), modules.submodule(name, member))
        else {
            return attribute(self);
        };
        let value = self.peek_global(package, member);
        let is_unbound = self.is_nothing(value);
        self.choose(
            is_unbound,
            |this| this.emit(Operation::ImportModule(submodule), &[]),
            attribute,
        )
    }

    /// Copies name by name where the names are known, so that inference can follow them.
    pub(super) fn import_all(&mut self, name: &str) {
        let (object, modules) = (self.import(name), self.world.modules);
        let Some(source) = modules.get(name) else { return self.import_star(object) };
        let (mut names, is_standard) =
            (self.world.bindings.exported(source), modules.all[source].is_standard);
        names.retain(|name| !is_standard || modules.reach.wants(source, name));
        match modules.all[source].tree.map(|tree| &tree.exports) {
            Some(Exports::Listed(_)) if !is_standard => {
                for member in names {
                    let value = self.import_from(name, &member);
                    self.store_global(&member, value);
                }
            }
            Some(Exports::Computed) if !is_standard => self.import_star(object),
            _ if !is_standard && self.world.bindings.is_open(source) => self.import_star(object),
            _ => {
                for member in names {
                    let value = self.peek_global(source, &member);
                    self.if_bound(value, |this| {
                        let value = this.check_bound(hir::Binding::Global, &member, value);
                        this.store_global(&member, value);
                    });
                }
            }
        }
    }

    fn import_star(&mut self, source: Value) {
        let importer = self.emit(Operation::ImportModule(self.module), &[]);
        self.routine(Routine::ImportStar, &[source, importer]);
    }
}
