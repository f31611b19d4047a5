//! Classes: their resolution orders, what a lookup finds, and the slots of their instances.

use std::collections::BTreeSet;

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::program::AssumptionKind;

use super::containers::MAX_TUPLE;
use super::records::Record;
use super::solver::{Place, Solver};
use super::types::Site;
use super::{Action, Assumption, Atom, Test, Type};
use crate::hir::{Class, ClassId, CodeId, Name, Operation, Program, RECORD_CONSTRUCTOR};

/// The special methods that the runtime calls by itself, and may call often.
const HOT_SPECIAL_METHODS: &[&str] = &[
    "__eq__",
    "__lt__",
    "__gt__",
    "__hash__",
    "__bool__",
    "__len__",
    "__next__",
    "__enter__",
    "__exit__",
    "__str__",
    "__call__",
    "__getattr__",
    "__get__",
    "__set__",
    "__add__",
    "__radd__",
];

pub struct ClassFacts {
    /// What its body binds.
    pub names: Vec<Name>,
    /// For a named tuple, or a class derived from one.
    pub record: Option<Record>,
    /// The program's classes in its method resolution order; empty until its bases are seen.
    pub order: Vec<ClassId>,
    /// Its bases and metaclass are understood, and nothing intercepts its instances' attributes.
    is_plain: bool,
    is_instantiated: bool,
    pub is_enumeration: bool,
    pub fields: BTreeSet<Name>,
    pub base: BuiltinClass,
    pub metaclass: Option<ClassId>,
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
        ClassFacts {
            names,
            record: None,
            order: Vec::new(),
            is_plain: false,
            is_instantiated: false,
            is_enumeration: false,
            fields: BTreeSet::new(),
            base: BuiltinClass::Object,
            metaclass: None,
        }
    }
}

impl Solver<'_> {
    pub fn build_class(&mut self, class: ClassId, bases: &Type, keywords: &Type) -> Type {
        let body = self.context(self.program.classes[class].body, None);
        self.plan.indirect.push(body);
        self.settle(body);
        let cell = self.read(Place::Returned(body));
        let bases: Vec<_> = match bases.only() {
            Some(Atom::Tuple(site, count)) => {
                (0..count).map(|index| self.read(Place::Item(site, index))).collect()
            }
            _ => vec![Atom::Unknown.into()],
        };
        if self.classes[class].order.is_empty() {
            // A lookup made before the body has been seen would find nothing, and give up.
            let options =
                self.item_at(keywords, None).or(&keywords.filter(|atom| atom == Atom::Unbound));
            if self.waits_for(&[&bases[..], &[cell.clone(), options.clone()]].concat()) {
                return Type::default();
            }
            match self.record_constructor(class) {
                Some(constructor) => {
                    let facts = &mut self.classes[class];
                    facts.record = Some(Record { owner: class, constructor });
                    let tuple = Atom::BuiltinType(BuiltinClass::Tuple).into();
                    self.order_class(class, &[tuple], &Type::default());
                }
                None => self.order_class(class, &bases, &options),
            }
        }
        if self.classes[class].is_enumeration {
            self.make_members(class);
        }
        self.add_elements(&cell, &Atom::Class(class).into());
        Atom::Class(class).into()
    }

    fn record_constructor(&mut self, class: ClassId) -> Option<CodeId> {
        let name = self.program.find_str(RECORD_CONSTRUCTOR)?;
        let Atom::Function(code) = self.read(Place::ClassAttribute(class, name)).only()? else {
            return None;
        };
        (self.program.codes[code].parameters.names.len() <= MAX_TUPLE).then_some(code)
    }

    /// `options` are the values of the statement's keywords, among which may be a metaclass.
    fn order_class(&mut self, class: ClassId, bases: &[Type], options: &Type) {
        let (mut order, mut builtin, mut is_plain) =
            (vec![class], BuiltinClass::Object, !options.is_unknown());
        let mut metaclass = options.atoms().find_map(|atom| match atom {
            Atom::Class(class) if self.classes[class].base == BuiltinClass::Type => Some(class),
            _ => None,
        });
        for base in bases {
            match base.only() {
                Some(Atom::Class(base) | Atom::Alias(base)) => {
                    let base = &self.classes[base];
                    // Keeping the last of each repeat agrees with C3 in all but contrived cases.
                    order.retain(|earlier| !base.order.contains(earlier));
                    order.extend(&base.order);
                    (builtin, metaclass) = (builtin.max(base.base), metaclass.or(base.metaclass));
                    is_plain &= base.is_plain;
                    self.classes[class].record = self.classes[class].record.or(base.record);
                }
                Some(Atom::BuiltinType(base)) => builtin = builtin.max(base),
                _ => is_plain = false,
            }
        }
        is_plain &=
            builtin != BuiltinClass::Type && !builtin.is_subclass_of(BuiltinClass::BaseException);
        (self.classes[class].base, self.classes[class].metaclass) = (builtin, metaclass);
        // `ABCMeta` is known to leave what the body binds alone.
        self.classes[class].is_enumeration = self.is_enumeration(&order, metaclass);
        is_plain &= self.has_abstract_metaclass(class)
            || self.classes[class].is_enumeration
            || !["__prepare__", "__new__", "__init__"]
                .iter()
                .any(|hook| self.metaclass_defines(class, hook));
        // Only the first class that a statement makes can take its number.
        let (body, statement) =
            (self.program.classes[class].body, self.contexts[self.current.0].code);
        let module = &self.program.modules[self.program.codes[body].module];
        is_plain &= !module.is_library || statement == module.body;
        let hooks = ["__getattribute__", "__class__"];
        let mut hooks = hooks.iter().filter_map(|name| self.program.find_str(name));
        let facts = &mut self.classes[class];
        facts.is_plain = is_plain && !hooks.any(|name| facts.names.contains(&name));
        facts.order = order;
    }

    pub fn has_abstract_metaclass(&self, class: ClassId) -> bool {
        self.classes[class].metaclass.is_some_and(|it| self.is_named(it, "abc.ABCMeta"))
    }

    pub fn is_named(&self, class: ClassId, path: &str) -> bool {
        self.is_in_library(class) && self.program.symbol(self.program.classes[class].body) == path
    }

    pub fn is_in_library(&self, class: ClassId) -> bool {
        self.program.modules[self.program.codes[self.program.classes[class].body].module].is_library
    }

    pub fn metaclass_defines(&mut self, class: ClassId, name: &str) -> bool {
        let hook = self.classes[class].metaclass.zip(self.program.find_str(name));
        hook.is_some_and(|(metaclass, name)| self.class_attribute(metaclass, name, None).1)
    }

    pub fn is_plain(&self, class: ClassId) -> bool {
        self.classes[class].is_plain
    }

    /// Notes that the class has instances, whose special methods the runtime may call.
    pub fn instantiate(&mut self, class: ClassId) -> Type {
        let instance = Atom::Instance(class).into();
        if !std::mem::replace(&mut self.classes[class].is_instantiated, true) {
            for owner in self.classes[class].order.clone() {
                self.write(Place::Instances(owner), &instance);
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
            // Any method of the user's may be found by a computed name.
            let is_reflected_on = self.program.is_reflective && !self.is_in_library(class);
            for name in names {
                let text = self.program.text(name);
                if HOT_SPECIAL_METHODS.contains(&&text[..])
                    || is_reflected_on && !text.starts_with("__")
                {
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
            if self.is_record_member(owner, name) {
                return (ty.or(&Atom::Unknown.into()), true);
            }
            let mut bound = self.read(Place::ClassAttribute(owner, name));
            if self.classes[owner].is_enumeration {
                let Some(held) = self.enumeration_attribute(owner, name, bound) else { continue };
                bound = held;
            }
            ty.join(&bound);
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

    /// Whether reading it from a class or an instance gives just the value.
    pub fn is_plain_data(&mut self, attribute: &Type) -> bool {
        attribute.atoms().all(|atom| match atom {
            Atom::Instance(class) => !self.is_plain(class) || !self.defines(class, "__get__"),
            Atom::Function(_)
            | Atom::StaticMethod(_)
            | Atom::ClassMethod(_)
            | Atom::Property(..) => false,
            _ => true,
        })
    }

    /// The builtin object that holds the contents of the class's instances.
    pub fn payload(&self, class: ClassId) -> Option<Atom> {
        let site = Site::Class(class);
        Some(match self.classes[class].base {
            BuiltinClass::Object => return None,
            BuiltinClass::List => Atom::List(site),
            BuiltinClass::Dict => Atom::Dict(site),
            BuiltinClass::Set => Atom::Set(site),
            BuiltinClass::Tuple => match self.classes[class].record {
                Some(record) => {
                    Atom::Tuple(Site::Class(record.owner), self.fields(record).len() as u8)
                }
                None => Atom::Sequence(site),
            },
            base => Atom::Builtin(base),
        })
    }

    /// Replaces each instance that has a payload by that.
    pub fn contents(&self, subject: &Type) -> Type {
        let payload =
            |atom| if let Atom::Instance(class) = atom { self.payload(class) } else { None };
        subject.atoms().map(|atom| payload(atom).unwrap_or(atom).into()).collect()
    }

    /// Replaces each instance that leaves these special methods to its builtin base by its payload.
    pub fn payloads(&mut self, subject: &Type, methods: &[&str]) -> Type {
        (subject.atoms())
            .map(|atom| match atom {
                Atom::Instance(class)
                    if let Some(payload) = self.payload(class)
                        && !methods.iter().any(|name| self.defines(class, name)) =>
                {
                    let inherited = methods.iter().map(|name| Assumption::inherited(class, name));
                    let action = Action::Payload(self.classes[class].base);
                    self.plan.add_assuming(Test::Instance(class), action, inherited.collect());
                    payload.into()
                }
                _ => subject.filter(|other| other == atom),
            })
            .collect()
    }
}
