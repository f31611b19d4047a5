//! Calling methods: by name, through `super`, and as special methods.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::natives::Kind;
use davit_python_abi::program::AssumptionKind;

use super::attributes::is_unbound_on_class;
use super::calls::Call;
use super::classes::Found;
use super::solver::{Place, Solver};
use super::{Action, Assumption, Atom, Source, Test, Type, Width};
use crate::hir::{ClassId, Name, Native};

impl Solver<'_> {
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
}
