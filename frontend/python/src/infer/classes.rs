//! Classes: their resolution orders, what a lookup finds, and the slots of their instances.

use davit_midend::ir::Inst;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::program::AssumptionKind;
use davit_python_abi::routines::Routine;
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::solver::{Place, Solver};
use super::{Assumption, Atom, Type};
use crate::hir::{Class, ClassId, Constant, Name, Operation, Program};

pub struct ClassFacts {
    /// What its body binds.
    names: Vec<Name>,
    /// What its `__slots__` lists, if that is written out.
    members: Vec<Name>,
    /// The program's classes in its method resolution order; empty until its bases are seen.
    pub order: Vec<ClassId>,
    /// It has only such classes as bases, and nothing intercepts its instances' attributes.
    is_plain: bool,
    is_instantiated: bool,
    pub fields: FxHashSet<Name>,
}

/// What a lookup along a class's order finds.
pub enum Found {
    Nothing,
    /// One function, which the runtime can be asked to vouch for. For a property, its getter.
    Function(Assumption),
    Other(Type),
}

impl ClassFacts {
    pub fn new(program: &Program, class: &Class) -> Self {
        let names = (program.codes[class.body].body.insts())
            .filter_map(|inst| match program.operation(inst) {
                Some(Operation::StoreClassName(_, name)) => Some(name),
                _ => None,
            })
            .collect();
        let (order, fields) = (Vec::new(), FxHashSet::default());
        ClassFacts {
            names,
            members: declared_members(program, class),
            order,
            is_plain: false,
            is_instantiated: false,
            fields,
        }
    }
}

fn declared_members(program: &Program, class: &Class) -> Vec<Name> {
    let body = &program.codes[class.body].body;
    let is_declaration = |inst: &&Inst| match program.operation(inst) {
        Some(Operation::StoreClassName(_, name)) => program.text(name) == "__slots__",
        _ => false,
    };
    let (mut members, mut pending) = (Vec::new(), Vec::new());
    pending.extend(body.insts().filter(is_declaration).map(|inst| inst.args[1]));
    while let Some(value) = pending.pop() {
        let Some(inst) = body.insts().find(|inst| inst.results[0] == value) else { continue };
        match program.operation(inst) {
            Some(Operation::Constant(id)) => match program.constant(id) {
                Constant::Tuple(names) => members.extend(names),
                _ => members.push(id),
            },
            Some(Operation::Routine(Routine::NewList)) => pending.extend(&inst.args),
            _ => {}
        }
    }
    members.retain(|&name| matches!(program.constant(name), Constant::Str(_)));
    members.retain(|&name| !program.text(name).ends_with("__"));
    members
}

pub fn shows_attribute_order(program: &Program) -> bool {
    let is_vars = |constant: &Constant| matches!(constant, Constant::Native(native) if native.path() == ("builtins", "vars"));
    ["__dict__", "__getstate__"].iter().any(|name| program.find_str(name).is_some())
        || program.constants().any(|(_, constant)| is_vars(constant))
}

impl Solver<'_> {
    pub fn build_class(&mut self, class: ClassId, bases: &Type, keywords: &Type) -> Type {
        let body = self.context(self.program.classes[class].body, None);
        self.plan.indirect.push(body);
        let cell = self.read(Place::Returned(body));
        let bases: Vec<_> = match bases.only() {
            Some(Atom::Tuple(site, count)) => {
                (0..count).map(|index| self.read(Place::Item(site, index))).collect()
            }
            _ => vec![Atom::Unknown.into()],
        };
        if self.classes[class].order.is_empty() {
            // A lookup made before the body has been seen would find nothing, and give up.
            if self.waits_for(&[&bases[..], std::slice::from_ref(&cell)].concat()) {
                return Type::default();
            }
            self.order_class(class, &bases, keywords.only() == Some(Atom::Unbound));
        }
        self.add_elements(&cell, &Atom::Class(class).into());
        Atom::Class(class).into()
    }

    fn order_class(&mut self, class: ClassId, bases: &[Type], mut is_plain: bool) {
        let mut order = vec![class];
        for base in bases {
            match base.only() {
                Some(Atom::Class(base)) => {
                    // Keeping the last of each repeat agrees with C3 in all but contrived cases.
                    order.retain(|earlier| !self.classes[base].order.contains(earlier));
                    order.extend(&self.classes[base].order);
                    is_plain &= self.classes[base].is_plain;
                }
                Some(Atom::BuiltinType(BuiltinClass::Object)) => {}
                _ => is_plain = false,
            }
        }
        let hooks = ["__getattribute__", "__setattr__", "__class__"];
        let mut hooks = hooks.iter().filter_map(|name| self.program.find_str(name));
        let facts = &mut self.classes[class];
        facts.is_plain = is_plain && !hooks.any(|name| facts.names.contains(&name));
        facts.order = order;
    }

    pub fn is_plain(&self, class: ClassId) -> bool {
        self.classes[class].is_plain
    }

    /// Notes that the class has instances, whose special methods the runtime may call.
    pub fn instantiate(&mut self, class: ClassId) -> Type {
        let instance = Atom::Instance(class).into();
        if !std::mem::replace(&mut self.classes[class].is_instantiated, true) {
            for owner in self.classes[class].order.clone() {
                for name in self.classes[owner].names.clone() {
                    self.write(Place::Holders(name), &instance);
                }
            }
        }
        instance
    }

    /// The special methods of the classes that have instances.
    pub fn escape_special_methods(&mut self) {
        for class in self.classes.indices() {
            let facts = &self.classes[class];
            let owners = facts.order.iter().filter(|_| facts.is_instantiated);
            let names: Vec<_> =
                owners.flat_map(|&owner| self.classes[owner].names.clone()).collect();
            for name in names {
                if self.program.text(name).starts_with("__") {
                    for atom in self.class_attribute(class, name, None).0.atoms() {
                        if let Atom::Function(code) = atom {
                            self.escapes.insert((code, Some(class)));
                        }
                    }
                }
            }
        }
    }

    /// What the class or its bases may hold under `name`, and whether a class body surely binds it.
    pub fn class_attribute(
        &mut self,
        class: ClassId,
        name: Name,
        after: Option<ClassId>,
    ) -> (Type, bool) {
        let order = self.classes[class].order.clone();
        let start = order.iter().position(|&owner| Some(owner) == after).map_or(0, |at| at + 1);
        let mut ty = Type::default();
        for &owner in &order[start..] {
            ty.join(&self.read(Place::ClassAttribute(owner, name)));
            if self.classes[owner].names.contains(&name) {
                return (ty, true);
            }
        }
        (ty, false)
    }

    pub fn find(&mut self, class: ClassId, name: Name, after: Option<ClassId>) -> Found {
        let (ty, is_bound) = self.class_attribute(class, name, after);
        if !is_bound {
            return match (ty.is_empty(), self.is_plain(class)) {
                (true, true) => Found::Nothing,
                (_, true) => Found::Other(ty),
                (_, false) => Found::Other(ty.or(&Atom::Unknown.into())),
            };
        }
        // `@x.setter` binds the name again, to a property that sorts after the first.
        let is_property = ty.atoms().all(|atom| matches!(atom, Atom::Property(..)));
        let (kind, code) = match if is_property { ty.atoms().last() } else { ty.only() } {
            Some(Atom::Function(code)) => (AssumptionKind::Method, code),
            Some(Atom::StaticMethod(code)) => (AssumptionKind::StaticMethod, code),
            Some(Atom::ClassMethod(code)) => (AssumptionKind::ClassMethod, code),
            Some(Atom::Property(getter, _)) => (AssumptionKind::Getter, getter),
            _ => return Found::Other(ty),
        };
        let name = self.program.text(name);
        Found::Function(Assumption { class, name, after, kind, code: Some(code) })
    }

    /// Only a plain function counts as a special method that can be called directly.
    pub fn find_special(&mut self, class: ClassId, name: &str) -> Found {
        match self.program.find_str(name).map(|name| self.find(class, name, None)) {
            Some(Found::Function(method)) if method.kind != AssumptionKind::Method => {
                Found::Other(Atom::Unknown.into())
            }
            Some(found) => found,
            None if self.is_plain(class) => Found::Nothing,
            None => Found::Other(Atom::Unknown.into()),
        }
    }

    pub fn defines(&mut self, class: ClassId, name: &str) -> bool {
        !matches!(self.find_special(class, name), Found::Nothing)
    }

    /// Whether instances keep the attribute in a slot.
    pub fn has_slot(&mut self, class: ClassId, name: Name) -> bool {
        let is_data = |atom: Atom| atom.builtin_class().is_some();
        let is_unhidden = match self.find(class, name, None) {
            Found::Nothing => true,
            Found::Other(ty) => ty.atoms().all(is_data),
            Found::Function(_) => false,
        };
        let is_special = self.program.text(name).ends_with("__");
        let is_stored = !self.read(Place::Field(class, name)).is_empty();
        self.allows_slots && self.is_plain(class) && is_unhidden && is_stored && !is_special
    }

    /// Slots follow one order of names, so related classes tend to agree on their offsets.
    pub fn lay_out_classes(&mut self) -> IndexVec<ClassId, Option<Vec<Name>>> {
        (self.classes.indices())
            .map(|class| {
                let mut names: Vec<_> = self.classes[class].fields.iter().copied().collect();
                names.retain(|&name| self.has_slot(class, name));
                let order = &self.classes[class].order;
                names.extend(order.iter().flat_map(|&owner| &self.classes[owner].members));
                names.sort_unstable();
                names.dedup();
                self.is_plain(class).then_some(names)
            })
            .collect()
    }
}
