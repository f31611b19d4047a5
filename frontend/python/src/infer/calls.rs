//! What calling each kind of value does, and the functions that escape to the runtime.

use davit_midend::ir::{Inst, Terminator};
use davit_python_abi::program::{AssumptionKind, CodeKind};

use super::classes::Found;
use super::solver::{Place, Solver};
use super::{Action, Assumption, Atom, ContextId, Invocation, Source, Test, Type};
use crate::hir::{ClassId, ConstId, Constant, Name, Native, Operation};

#[derive(Clone, Default)]
pub struct Call {
    pub positional: Vec<(Source, Type)>,
    pub keywords: Vec<(Name, Source, Type)>,
}

impl Call {
    pub fn of(positional: impl IntoIterator<Item = (Source, Type)>) -> Self {
        Call { positional: positional.into_iter().collect(), keywords: Vec::new() }
    }

    /// A call that only the runtime makes, so its arguments come from nowhere in particular.
    pub fn by_runtime(positional: impl IntoIterator<Item = Type>) -> Self {
        Call::of(positional.into_iter().map(|ty| (Source::Fresh, ty)))
    }

    pub fn is_empty(&self) -> bool {
        self.positional.is_empty() && self.keywords.is_empty()
    }

    pub fn positional(&self, index: usize) -> Type {
        self.positional.get(index).map(|(_, ty)| ty.clone()).unwrap_or_default()
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.positional.iter().map(|(_, ty)| ty).chain(self.keywords.iter().map(|(.., ty)| ty))
    }

    pub fn with_first(&self, source: Source, ty: Type) -> Call {
        let mut call = self.clone();
        call.positional.insert(0, (source, ty));
        call
    }
}

impl Solver<'_> {
    /// The arguments of a call instruction, which start at operand `first`.
    pub fn arguments(&self, operands: &[&Type], first: usize, keywords: Option<ConstId>) -> Call {
        let names = match keywords.map(|names| self.program.constant(names)) {
            Some(Constant::Tuple(names)) => &names[..],
            _ => &[],
        };
        let argument = |index| (Source::Operand(index), Type::clone(operands[index]));
        let split = operands.len() - names.len();
        let keywords = names.iter().zip((split..).map(argument));
        Call {
            positional: (first..split).map(argument).collect(),
            keywords: keywords.map(|(&name, (source, ty))| (name, source, ty)).collect(),
        }
    }

    pub fn call(&mut self, callee: &Type, call: &Call) -> Type {
        let is_bound = |atom| matches!(atom, Atom::BoundMethod(..) | Atom::BoundNative(..));
        if !callee.is_empty() && callee.atoms().all(is_bound) {
            return self.call_bound(callee, call);
        }
        (callee.atoms())
            .map(|atom| match atom {
                Atom::Function(code) => {
                    let (result, invocation) = self.invoke(code, call);
                    self.plan_invocation(Test::Function(code), invocation);
                    result
                }
                _ if is_bound(atom) => {
                    self.indirectly(|solver| solver.call_bound(&atom.into(), call))
                }
                Atom::Alias(class) => self.indirectly(|solver| solver.construct(class, call)),
                Atom::Class(class) => self.construct(class, call),
                Atom::Instance(class) => match self.find_special(class, "__call__") {
                    Found::Function(method) => self.plan_method(method, Source::Operand(0), call),
                    _ => self.call_unknown(call),
                },
                Atom::Native(native) => self.call_native(native, call),
                Atom::BuiltinType(class) => {
                    self.plan.add(Test::BuiltinType(class), Action::Builtin);
                    self.call_builtin_type(class, call)
                }
                Atom::Cached(code) => {
                    self.indirectly(|solver| solver.call(&Atom::Function(code).into(), call))
                }
                _ if atom.is_data() => Type::default(),
                _ => self.call_unknown(call),
            })
            .collect()
    }

    fn call_bound(&mut self, callee: &Type, call: &Call) -> Type {
        // The receiver becomes operand 1.
        let mut call = call.clone();
        let sources = call.positional.iter_mut().map(|(source, _)| source);
        for source in sources.chain(call.keywords.iter_mut().map(|(_, source, _)| source)) {
            if let Source::Operand(index) = source {
                *index += 1;
            }
        }
        let (mut result, mut receivers) = (Type::default(), Type::default());
        for atom in callee.atoms() {
            let (receiver, outcome);
            if let Atom::BoundNative(site, class, name) = atom {
                let native =
                    Native::of_class(class, &self.program.text(name)).expect("it was found before");
                self.plan.add(Test::Native(native), Action::Native(native));
                receiver = self.read(Place::Item(site, 0));
                let payloads = self.contents(&receiver);
                outcome = self.native_method(native, &payloads, &call);
            } else if let Atom::BoundMethod(code, _) = atom {
                receiver = (callee.atoms())
                    .filter_map(|other| match other {
                        Atom::BoundMethod(same, class) if same == code => {
                            Some(Atom::Instance(class).into())
                        }
                        _ => None,
                    })
                    .collect();
                outcome = self.call(
                    &Atom::Function(code).into(),
                    &call.with_first(Source::Operand(1), receiver.clone()),
                );
            } else {
                continue;
            }
            receivers.join(&receiver);
            result.join(&outcome);
        }
        self.plan.receiver = Some(receivers);
        result
    }

    /// `callee(*arguments, **keywords)`.
    pub fn call_unpacked(&mut self, callee: &Type, arguments: &Type, keywords: &Type) -> Type {
        let named = self.item_at(keywords, None).filter(|atom| atom != Atom::Unbound);
        if let Some(items) = self.items_of_tuples(arguments) {
            let mut call = Call::of((1..).map(Source::Operand).zip(items.clone()));
            if named.is_empty() {
                self.plan.spread = Some(items);
                return self.call(callee, &call);
            } else if let (Some(Atom::Function(code)), Some(Atom::Dict(site))) =
                (callee.only(), keywords.only())
                && self.read(Place::Entry(site, None)).is_empty()
            {
                for &name in self.program.codes[code].parameters.names.iter().skip(items.len()) {
                    let ty = self.read(Place::Entry(site, Some(name)));
                    call.keywords.extend((!ty.is_empty()).then_some((name, Source::Fresh, ty)));
                }
                return self.indirectly(|solver| solver.call(callee, &call));
            }
        }
        let any = self.elements(arguments).filter(|atom| atom != Atom::Unbound).or(&named);
        let is_fixed = |atom| matches!(atom, Atom::Tuple(..)) && named.is_empty();
        let mut result = Type::default();
        for atom in arguments.atoms().filter(|&atom| is_fixed(atom)) {
            let items = self.items_of_tuples(&atom.into()).unwrap_or_default();
            result.join(&self.call_back(callee, items));
        }
        if arguments.atoms().all(is_fixed) {
            return result;
        }
        for atom in callee.atoms() {
            let (code, supplied) = match atom {
                Atom::Function(code) | Atom::Cached(code) => (Some(code), 0),
                Atom::BoundMethod(code, _) => (Some(code), 1),
                Atom::Class(class) => match self.find_special(class, "__init__") {
                    // Most often it copies an instance, and would only blur the types of fields.
                    Found::Function(method) if any.is_unknown() => {
                        self.escapes.extend(method.code.map(|code| (code, Some(class))));
                        self.plan.open = true;
                        result.join(&self.instantiate(class));
                        continue;
                    }
                    Found::Function(method) => (method.code, 1),
                    _ => (None, 0),
                },
                Atom::BuiltinType(class) if matches!(class.name(), "zip" | "itertools.product") => {
                    let items = self.elements(&any);
                    let row = self.container(Atom::Sequence, &items);
                    result.join(&self.container(Atom::Iterable, &row));
                    continue;
                }
                _ => (None, 0),
            };
            let parameters = code.map(|code| &self.program.codes[code].parameters);
            let count =
                parameters.map_or(2, |it| it.positional as usize + usize::from(it.has_star));
            result.join(
                &self.call_back(&atom.into(), vec![any.clone(); count.saturating_sub(supplied)]),
            );
        }
        result
    }

    /// The type of each item, if these are all tuples of one length.
    fn items_of_tuples(&mut self, tuples: &Type) -> Option<Vec<Type>> {
        let Atom::Tuple(_, count) = tuples.atoms().next()? else { return None };
        let are_alike =
            tuples.atoms().all(|atom| matches!(atom, Atom::Tuple(_, it) if it == count));
        are_alike
            .then(|| (0..count).map(|index| self.item_at(tuples, Some(index.into()))).collect())
    }

    fn construct(&mut self, class: ClassId, call: &Call) -> Type {
        // With no members, the call makes another enumeration.
        if self.classes[class].is_enumeration && !self.make_members(class) {
            return self.call_unknown(call);
        }
        let instance = self.instantiate(class);
        if self.metaclass_defines(class, "__call__") {
            self.call_unknown(call);
            return instance;
        }
        if let Some(record) = self.construct_record(class, call) {
            return record;
        }
        let (new, payload) = (self.find_special(class, "__new__"), self.payload(class));
        let is_direct = self.is_plain(class) && matches!(new, Found::Nothing) && payload.is_none();
        if let Found::Function(Assumption { code: Some(code), .. }) = new {
            let call = call.with_first(Source::Fresh, Atom::Class(class).into());
            self.indirectly(|solver| solver.call(&Atom::Function(code).into(), &call));
        } else if let Some(payload) = payload.filter(|_| !self.defines(class, "__init__")) {
            self.builtin_special(payload, "__init__", call);
        }
        let mut assumptions = vec![
            Assumption::inherited(class, "__new__"),
            Assumption::new(class, "", AssumptionKind::PlainCall),
        ];
        let invocation = match self.find_special(class, "__init__") {
            Found::Function(method) if is_direct && self.returns_only_none(&method) => {
                let Some(invocation) = self.invoke_method(method, Source::Fresh, call).1 else {
                    return instance;
                };
                Some(invocation)
            }
            Found::Function(method) => {
                self.indirectly(|solver| solver.plan_method(method, Source::Fresh, call));
                return instance;
            }
            Found::Nothing if is_direct && call.is_empty() => {
                assumptions.push(Assumption::inherited(class, "__init__"));
                None
            }
            _ => {
                self.call_unknown(call);
                return instance;
            }
        };
        let action = Action::Construct(class, invocation);
        self.plan.add_assuming(Test::Class(class), action, assumptions);
        instance
    }

    /// This one must be a fact, as nothing tests what a direct call of `__init__` gives.
    fn returns_only_none(&self, method: &Assumption) -> bool {
        let code = &self.program.codes[method.code.expect("a method has code")];
        let is_none = |inst: &&Inst| match self.program.operation(inst) {
            Some(Operation::Constant(id)) => *self.program.constant(id) == Constant::None,
            _ => false,
        };
        let nones: Vec<_> = code.body.insts().filter(is_none).map(|inst| inst.results[0]).collect();
        code.kind == CodeKind::Plain
            && code.body.blocks.iter().all(|block| match &block.terminator {
                Terminator::Return(values) => nones.contains(&values[0]),
                _ => true,
            })
    }

    pub fn plan_invocation(&mut self, test: Test, invocation: Option<Invocation>) {
        if let Some(invocation) = invocation {
            self.plan.add(test, Action::Invoke(invocation));
        }
    }

    pub fn invoke_method(
        &mut self,
        method: Assumption,
        receiver: Source,
        call: &Call,
    ) -> (Type, Option<Invocation>) {
        let (class, code) = (method.class, method.code.expect("a method has code"));
        let call = match method.kind {
            AssumptionKind::StaticMethod => call.clone(),
            AssumptionKind::ClassMethod => call.with_first(receiver, Atom::Class(class).into()),
            _ => call.with_first(receiver, Atom::Instance(class).into()),
        };
        let (result, invocation) = self.invoke(code, &call);
        if !self.is_plain(class) {
            self.plan.open = true;
            self.plan.indirect.extend(invocation.map(|invocation| invocation.context));
            return (result, None);
        }
        (result, invocation.map(|invocation| Invocation { method: Some(method), ..invocation }))
    }

    /// Follows what `evaluate` would plan, but leaves it to the generic operation.
    pub fn indirectly(&mut self, evaluate: impl FnOnce(&mut Self) -> Type) -> Type {
        let outer = std::mem::take(&mut self.plan);
        let result = evaluate(self);
        let inner = std::mem::replace(&mut self.plan, outer);
        self.plan.open = true;
        self.plan.indirect.extend(inner.callees());
        result
    }

    pub fn give_up(&mut self) -> Type {
        self.plan.open = true;
        Atom::Unknown.into()
    }

    pub fn call_unknown(&mut self, call: &Call) -> Type {
        call.types().for_each(|ty| self.escape(ty));
        self.give_up()
    }

    /// Notes that a value went where it is not followed.
    pub fn escape(&mut self, ty: &Type) {
        self.escapes.extend(ty.atoms().filter_map(|atom| match atom {
            Atom::Function(code) | Atom::Cached(code) => Some((code, None)),
            Atom::BoundMethod(code, class) => Some((code, Some(class))),
            _ => None,
        }));
    }

    /// Gives a context with unknown arguments to each escaped function that has no other.
    pub fn call_escapes(&mut self) -> Vec<ContextId> {
        self.escape_special_methods();
        let mut contexts = Vec::new();
        for (code, receiver) in self.escapes.clone() {
            if self.by_shape[code].keys().any(Option::is_some) {
                continue;
            }
            let context = self.context(code, None);
            for index in 0..self.program.codes[code].parameters.names.len() {
                let atom = receiver.filter(|_| index == 0).map_or(Atom::Unknown, Atom::Instance);
                self.write(Place::Parameter(context, index), &atom.into());
            }
            contexts.push(context);
        }
        contexts
    }
}
