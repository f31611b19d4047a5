//! Reading and writing attributes, and calling methods.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::natives::Kind;
use davit_python_abi::program::AssumptionKind;

use super::calls::Call;
use super::classes::Found;
use super::solver::{Place, Solver};
use super::{Action, Assumption, Atom, Source, Test, Type, Width};
use crate::hir::{ClassId, Name, Native};

impl Solver<'_> {
    pub fn get_attribute(&mut self, object: &Type, name: Name) -> Type {
        let object = self.with_holders(object, name);
        object.atoms().map(|atom| self.attribute_of(atom, name)).collect()
    }

    fn attribute_of(&mut self, object: Atom, name: Name) -> Type {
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
    fn builtin_attribute(&mut self, object: Atom, class: Option<BuiltinClass>, name: Name) -> Type {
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

    /// Whether `receiver.name(...)` is expected to pass no receiver.
    pub fn is_plain_attribute(&mut self, receiver: &Type, name: Name) -> bool {
        let mut atoms = receiver.atoms().filter(|&atom| atom != Atom::NONE).peekable();
        atoms.peek().is_some()
            && atoms.all(|atom| match atom {
                Atom::Module(_) => true,
                Atom::Class(class)
                    if self.classes[class].record.is_some()
                        && self.program.text(name) == "_make" =>
                {
                    false
                }
                Atom::Instance(class) => !self.read(Place::Field(class, name)).is_empty(),
                Atom::Class(class) => match self.find(class, name, None) {
                    Found::Function(method) => is_unbound_on_class(&method),
                    _ => true,
                },
                _ => false,
            })
    }

    /// The receiver is operand 1.
    pub fn call_method(&mut self, receiver: &Type, name: Name, call: &Call) -> Type {
        let text = self.program.text(name);
        (self.with_holders(receiver, name).atoms())
            .map(|atom| match atom {
                Atom::Instance(class) | Atom::Class(class)
                    if let Some(record) = self.call_record_method(class, name, call) =>
                {
                    record
                }
                Atom::Instance(class) if self.read(Place::Field(class, name)).is_empty() => {
                    match self.find(class, name, None) {
                        Found::Function(method) if method.kind != AssumptionKind::Getter => {
                            self.plan_method(method, Source::Operand(1), call)
                        }
                        Found::Nothing => self.call_inherited(class, None, name, call),
                        _ => self.call_attribute(atom, name, call),
                    }
                }
                Atom::Class(class) => match self.find(class, name, None) {
                    Found::Function(method) if method.kind == AssumptionKind::ClassMethod => {
                        let (result, invocation) =
                            self.invoke_method(method, Source::Operand(1), call);
                        self.plan_invocation(Test::Class(class), invocation);
                        result
                    }
                    _ => self.call_attribute(atom, name, call),
                },
                Atom::BuiltinType(_) if text == "__new__" => self.new_instance(call),
                Atom::BuiltinType(BuiltinClass::Int) if text == "from_bytes" => {
                    self.plan.open = true;
                    Type::int(Width::Big)
                }
                Atom::Property(getter, _) if text == "setter" => {
                    self.plan.open = true;
                    match call.positional(0).only() {
                        Some(Atom::Function(setter)) => Atom::Property(getter, Some(setter)).into(),
                        _ => Type::default(),
                    }
                }
                _ => {
                    match atom.builtin_class().map(|class| (class, Native::of_class(class, &text)))
                    {
                        Some((class, Some(native))) if native.member.kind == Kind::Method => {
                            self.plan.add(Test::Builtin(class), Action::Native(native));
                            self.native_method(
                                native,
                                &receiver.filter(|other| other == atom),
                                call,
                            )
                        }
                        Some((_, None))
                            if atom.is_data() && atom != Atom::BOOL && !text.ends_with("__") =>
                        {
                            self.plan.open |= atom != Atom::NONE;
                            Type::default()
                        }
                        _ => self.call_attribute(atom, name, call),
                    }
                }
            })
            .collect()
    }

    /// `object.__new__(cls)`, or the same of another builtin.
    fn new_instance(&mut self, call: &Call) -> Type {
        self.plan.open = true;
        (call.positional(0).atoms())
            .map(|atom| match atom {
                Atom::Class(class) if self.classes[class].base != BuiltinClass::Type => {
                    if let Some(record) = self.classes[class].record {
                        self.fill_record(record, &call.positional(1));
                    } else if let Some(payload) = self.payload(class) {
                        let elements = self.elements(&call.positional(1));
                        self.add_elements(&payload.into(), &elements);
                    }
                    self.instantiate(class)
                }
                _ => Atom::Unknown.into(),
            })
            .collect()
    }

    /// Calls a method that the class leaves to its builtin base, if that has it.
    fn call_inherited(
        &mut self,
        class: ClassId,
        after: Option<ClassId>,
        name: Name,
        call: &Call,
    ) -> Type {
        let (text, payload) = (self.program.text(name), self.payload(class));
        let native = Native::of_class(self.classes[class].base, &text);
        match (payload, native.filter(|native| native.member.kind == Kind::Method)) {
            (Some(payload), Some(native)) => {
                let inherited = vec![Assumption { after, ..Assumption::inherited(class, &text) }];
                self.plan.add_assuming(Test::Instance(class), Action::Native(native), inherited);
                self.native_method(native, &payload.into(), call)
            }
            (Some(payload), None) if text.starts_with("__") => {
                self.plan.open = true;
                self.builtin_special(payload, &text, call)
            }
            _ if after.is_some() => self.call_unknown(call),
            _ => self.call_attribute(Atom::Instance(class), name, call),
        }
    }

    /// Follows a method call that is left to the runtime.
    fn call_attribute(&mut self, receiver: Atom, name: Name, call: &Call) -> Type {
        self.indirectly(|solver| {
            let callee = solver.attribute_of(receiver, name);
            solver.call(&callee, call)
        })
    }

    pub fn call_super_method(
        &mut self,
        class: &Type,
        object: &Type,
        name: Name,
        call: &Call,
    ) -> Type {
        let Some(Atom::Class(after)) = class.only() else {
            return if class.is_empty() { Type::default() } else { self.call_unknown(call) };
        };
        self.plan.after = Some(after).filter(|&after| self.is_plain(after));
        let is_bare_init = call.is_empty() && self.program.text(name) == "__init__";
        (object.atoms())
            .map(|atom| {
                let Atom::Instance(class) = atom else {
                    let is_new = self.program.text(name) == "__new__";
                    return if is_new { self.new_instance(call) } else { self.call_unknown(call) };
                };
                if !self.classes[class].order.contains(&after) {
                    return self.call_unknown(call);
                }
                match self.find(class, name, Some(after)) {
                    Found::Function(method) if method.kind != AssumptionKind::Getter => {
                        self.plan_method(method, Source::Operand(1), call)
                    }
                    Found::Nothing if is_bare_init && self.payload(class).is_none() => {
                        let lacks = Assumption::inherited(class, "__init__");
                        let lacks = vec![Assumption { after: Some(after), ..lacks }];
                        self.plan.add_assuming(Test::Instance(class), Action::Builtin, lacks);
                        Atom::NONE.into()
                    }
                    Found::Nothing => self.call_inherited(class, Some(after), name, call),
                    _ => self.call_unknown(call),
                }
            })
            .collect()
    }

    /// Calls a special method of operand 0 with the operands after it.
    pub fn call_special(&mut self, class: ClassId, name: &str, arguments: &[&Type]) -> Type {
        let sources = (1..).map(Source::Operand);
        let call = Call::of(sources.zip(arguments.iter().map(|&ty| ty.clone())));
        match self.find_special(class, name) {
            Found::Function(method) => self.plan_method(method, Source::Operand(0), &call),
            Found::Nothing if self.payload(class).is_none() => Type::default(),
            _ => self.call_unknown(&call),
        }
    }

    /// The same for each instance that has the method. Also gives the rest of `subject`.
    pub fn call_specials(&mut self, subject: &Type, name: &str, rest: &[&Type]) -> (Type, Type) {
        let (mut result, mut others) = (Type::default(), Type::default());
        for atom in subject.atoms() {
            match atom {
                Atom::Instance(class)
                    if matches!(self.find_special(class, name), Found::Function(_)) =>
                {
                    result.join(&self.call_special(class, name, rest))
                }
                _ => others.join(&subject.filter(|other| other == atom)),
            };
        }
        (result, others)
    }

    /// Follows the runtime's call of a special method, on those of the instances that have it.
    pub fn call_special_indirectly(&mut self, object: &Type, name: &str, rest: &[&Type]) -> Type {
        (object.atoms())
            .map(|atom| match atom {
                Atom::Instance(class) if self.defines(class, name) => {
                    self.indirectly(|solver| solver.call_special(class, name, rest))
                }
                _ => Type::default(),
            })
            .collect()
    }

    pub fn plan_method(&mut self, method: Assumption, receiver: Source, call: &Call) -> Type {
        if method.kind == AssumptionKind::ClassMethod {
            // Only the runtime can bind it to the class of an instance.
            return self.indirectly(|solver| {
                let (result, invocation) = solver.invoke_method(method, receiver, call);
                solver.plan.indirect.extend(invocation.map(|invocation| invocation.context));
                result
            });
        }
        let test = Test::Instance(method.class);
        let (result, invocation) = self.invoke_method(method, receiver, call);
        self.plan_invocation(test, invocation);
        result
    }

    fn with_holders(&mut self, object: &Type, name: Name) -> Type {
        let guess = object.is_unknown().then(|| self.read(Place::Holders(name)));
        guess.unwrap_or_default().or(object)
    }
}

fn is_unbound_on_class(method: &Assumption) -> bool {
    matches!(method.kind, AssumptionKind::Method | AssumptionKind::StaticMethod)
}
