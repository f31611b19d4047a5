//! Reading and writing attributes.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::natives::Kind;
use davit_python_abi::program::AssumptionKind;

use super::calls::Call;
use super::classes::Found;
use super::solver::{Place, Solver};
use super::{Action, Assumption, Atom, Source, Test, Type};
use crate::hir::{ClassId, Name, Native};

impl Solver<'_> {
    pub fn get_attribute(&mut self, object: &Type, name: Name) -> Type {
        let object = self.with_holders(object, name);
        object.atoms().map(|atom| self.attribute_of(atom, name)).collect()
    }

    pub fn attribute_of(&mut self, object: Atom, name: Name) -> Type {
        match object {
            Atom::Module(module) => match self.globals.get(&(module, name)) {
                Some(&global) => {
                    self.plan.add(Test::Module(module), Action::Global(global));
                    self.read(Place::Global(global))
                }
                None => self.give_up(),
            },
            Atom::Instance(class) if let Some(field) = self.record_field(class, name) => field,
            Atom::Instance(class) | Atom::Class(class)
                if self.record_with(class, name).is_some() =>
            {
                self.give_up()
            }
            Atom::Instance(class) => self.instance_attribute(class, name),
            Atom::Class(class) => match self.find(class, name, None) {
                Found::Function(method) if is_unbound_on_class(&method) => {
                    let function = method.code.map(|code| Atom::Function(code).into());
                    if self.is_plain(class) {
                        self.plan.add(Test::Class(class), Action::Assumed(method));
                    } else {
                        self.plan.open = true;
                    }
                    function.unwrap_or_default()
                }
                Found::Other(ty) if self.is_plain(class) && self.is_plain_data(&ty) => {
                    self.plan.add(Test::Class(class), Action::Assumed(self.value_of(class, name)));
                    ty
                }
                // Its metaclass may have put anything there.
                Found::Other(_) if self.classes[class].metaclass.is_some() => self.give_up(),
                Found::Other(ty) => self.through_descriptors(&ty, None),
                Found::Nothing if self.waits_for(&[Type::default()]) => Type::default(),
                _ => self.give_up(),
            },
            Atom::NONE => Type::default(),
            Atom::COMPLEX if matches!(&self.program.text(name)[..], "real" | "imag") => {
                self.expect_builtin(object);
                Atom::FLOAT.into()
            }
            _ => self.builtin_attribute(object, object.builtin_class(), name),
        }
    }

    /// `class` is that of the object, or of its payload.
    pub fn builtin_attribute(
        &mut self,
        object: Atom,
        class: Option<BuiltinClass>,
        name: Name,
    ) -> Type {
        self.plan.open = true;
        let native = class.and_then(|class| Native::of_class(class, &self.program.text(name)));
        match class.zip(native) {
            Some((class, native)) if native.member.kind == Kind::Method => {
                let site = self.new_site();
                self.write(Place::Item(site, 0), &object.into());
                Atom::BoundNative(site, class, name).into()
            }
            Some((_, native)) if native.member.kind == Kind::Getter => {
                self.hinted(native.member.result, &object.into())
            }
            _ => self.give_up(),
        }
    }

    fn value_of(&self, class: ClassId, name: Name) -> Assumption {
        Assumption::new(class, &self.program.text(name), AssumptionKind::Value)
    }

    fn instance_attribute(&mut self, class: ClassId, name: Name) -> Type {
        let field = self.read(Place::Field(class, name));
        let found = self.find(class, name, None);
        let shared = match &found {
            Found::Other(ty) if self.is_plain(class) && self.is_plain_data(ty) => Some(ty.clone()),
            _ => None,
        };
        let default = shared.as_ref().map(|_| self.value_of(class, name));
        match default {
            _ if self.has_slot(class, name) => {
                self.plan.add(Test::Instance(class), Action::Slot(class, name, default))
            }
            Some(default) if field.is_empty() => {
                self.plan.add(Test::Instance(class), Action::Assumed(default))
            }
            _ => self.plan.open |= !field.is_empty(),
        }
        if let Some(shared) = shared {
            return field.or(&shared);
        }
        let inherited = match found {
            Found::Function(getter) if getter.kind == AssumptionKind::Getter => {
                return self.plan_method(getter, Source::Operand(0), &Call::default());
            }
            Found::Function(method)
                if method.kind == AssumptionKind::Method && field.is_empty() =>
            {
                return self.bind_method(method);
            }
            Found::Nothing if self.defines(class, "__getattr__") => self.give_up(),
            Found::Nothing if self.program.text(name).ends_with("__") => self.give_up(),
            Found::Nothing if field.is_empty() && self.classes[class].is_enumeration => {
                self.give_up()
            }
            Found::Nothing if field.is_empty() && self.payload(class).is_some() => {
                self.builtin_attribute(Atom::Instance(class), Some(self.classes[class].base), name)
            }
            // It may be set in a way that is not followed.
            Found::Nothing => {
                self.plan.open |= field.is_empty();
                return field;
            }
            _ => {
                let (ty, _) = self.class_attribute(class, name, None);
                let is_opaque = ty.is_empty() && field.is_empty() && !self.is_plain(class);
                if is_opaque { self.give_up() } else { self.through_descriptors(&ty, Some(class)) }
            }
        };
        field.or(&inherited)
    }

    fn bind_method(&mut self, method: Assumption) -> Type {
        let (class, code) = (method.class, method.code.expect("a method has code"));
        match self.is_plain(class) {
            true => self.plan.add(Test::Instance(class), Action::Bind(method)),
            false => self.plan.open = true,
        }
        Atom::BoundMethod(code, class).into()
    }

    /// The bound `__enter__`, `__exit__` or their kin.
    pub fn context_method(&mut self, manager: &Type, name: &Type) -> Type {
        let name = name.literal.map(|name| self.program.text(name)).unwrap_or_default();
        (manager.atoms())
            .map(|atom| match atom {
                Atom::Instance(class)
                    if let Found::Function(method) = self.find_special(class, &name) =>
                {
                    self.bind_method(method)
                }
                _ => self.give_up(),
            })
            .collect()
    }

    /// What reading a class's attribute gives, by way of the runtime.
    fn through_descriptors(&mut self, attribute: &Type, instance: Option<ClassId>) -> Type {
        self.plan.open = true;
        (attribute.atoms())
            .map(|atom| match (atom, instance) {
                (Atom::Function(code), Some(class)) => Atom::BoundMethod(code, class).into(),
                (Atom::StaticMethod(code), _) => Atom::Function(code).into(),
                (Atom::ClassMethod(_) | Atom::Property(..), _) => Atom::Unknown.into(),
                (Atom::Instance(class), _) if self.defines(class, "__get__") => {
                    Atom::Unknown.into()
                }
                _ => attribute.filter(|other| other == atom),
            })
            .collect()
    }

    pub fn set_attribute(&mut self, object: &Type, name: Name, value: &Type, is_hooked: bool) {
        for atom in self.with_holders(object, name).atoms() {
            match atom {
                Atom::Instance(class) if is_hooked && self.defines(class, "__setattr__") => {
                    // The hook most likely passes the value on.
                    self.indirectly(|solver| {
                        solver.set_instance_attribute(class, name, value);
                        Type::default()
                    });
                }
                Atom::Instance(class) => {
                    self.set_instance_attribute(class, name, value);
                    if is_hooked {
                        self.plan.assume_for(class, Assumption::inherited(class, "__setattr__"));
                    }
                }
                Atom::Class(class) => {
                    self.write(Place::ClassAttribute(class, name), value);
                    self.plan.open = true;
                }
                Atom::Module(module) => {
                    if let Some(&global) = self.globals.get(&(module, name)) {
                        self.write(Place::Global(global), value);
                    }
                    self.plan.open = true;
                }
                Atom::NONE => {}
                _ => {
                    self.escape(value);
                    self.plan.open = true;
                }
            }
        }
    }

    fn set_instance_attribute(&mut self, class: ClassId, name: Name, value: &Type) {
        let (attribute, _) = self.class_attribute(class, name, None);
        if let Some(Atom::Property(_, Some(setter))) = attribute.atoms().last() {
            let method = Assumption::new(class, &self.program.text(name), AssumptionKind::Setter);
            let call = Call::of([(Source::Operand(1), value.clone())]);
            self.plan_method(
                Assumption { code: Some(setter), ..method },
                Source::Operand(0),
                &call,
            );
            return;
        }
        self.classes[class].fields.insert(name);
        self.write(Place::Field(class, name), value);
        self.write(Place::Holders(name), &Atom::Instance(class).into());
        if self.has_slot(class, name) {
            self.plan.add(Test::Instance(class), Action::Slot(class, name, None));
        } else {
            self.plan.open = true;
        }
    }

    pub fn with_holders(&mut self, object: &Type, name: Name) -> Type {
        let guess = object.is_unknown().then(|| self.read(Place::Holders(name)));
        guess.unwrap_or_default().or(object)
    }
}

pub fn is_unbound_on_class(method: &Assumption) -> bool {
    matches!(method.kind, AssumptionKind::Method | AssumptionKind::StaticMethod)
}
