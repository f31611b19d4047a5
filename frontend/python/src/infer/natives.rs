//! What the builtin functions, classes and methods give, where their tables' hints say too little.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::natives::Hint;
use davit_python_abi::objects::Part;
use davit_python_abi::operators::Binary;

use super::calls::Call;
use super::solver::Solver;
use super::{Action, Atom, Test, Type, Width, numbers};
use crate::hir::{ConstId, Constant, Native, Operation};
use davit_python_abi::routines::Routine;

impl Solver<'_> {
    pub fn native_value(&mut self, native: Native) -> Type {
        match native.path() {
            ("sys", "maxsize") => Type::int_constant(i64::MAX.into()),
            _ => self.hinted(native.member.result, &Type::default()),
        }
    }

    pub fn call_native(&mut self, id: ConstId, call: &Call) -> Type {
        let &Constant::Native(native) = self.program.constant(id) else { return self.give_up() };
        let (first, count) = (call.positional(0), call.positional.len());
        if native.path() == ("builtins", "isinstance") && count == 2 && call.keywords.is_empty() {
            self.plan_isinstance(Test::Native(native), &first, &call.positional(1));
        }
        if count == 1 && call.keywords.is_empty() {
            self.plan_on_argument(native, &first);
        }
        self.plan.add(Test::Native(native), Action::Native(native));
        if let Some(result) = self.library_function(native, call) {
            return result;
        }
        let numbers = first.filter(|atom| atom.is_number() || atom == Atom::Unknown);
        match native.path() {
            ("builtins", "abs") => {
                let own = self.call_special_indirectly(&first, "__abs__", &[]);
                let size =
                    if first.has(Atom::COMPLEX) { Atom::FLOAT.into() } else { Type::default() };
                arithmetic(&numbers).or(&own).or(&size)
            }
            ("builtins", "round") if count == 1 && call.keywords.is_empty() => {
                Type::int(first.width)
            }
            ("builtins", "round") => arithmetic(&numbers),
            ("builtins", "min" | "max") => {
                let candidates = match count {
                    1 => self.elements(&first),
                    _ => call.positional.iter().map(|(_, ty)| ty.without_constant()).collect(),
                };
                self.call_key(call, &candidates);
                candidates.or(&self.keyword(call, "default"))
            }
            ("builtins", "sum") => {
                // The `0` that it starts from is rarely what it gives.
                let terms = self.elements(&first);
                let start = call.positional(1).filter(|atom| atom != Atom::INT);
                arithmetic(&terms).or(&start)
            }
            ("builtins", "sorted") => {
                let elements = self.elements(&first);
                self.call_key(call, &elements);
                self.container(Atom::List, &elements)
            }
            ("builtins", "iter") if count == 1 => self.indirectly(|solver| solver.iterate(&first)),
            ("builtins", "next") => {
                let own = self.call_special_indirectly(&first, "__next__", &[]);
                let builtin = first.filter(|atom| !matches!(atom, Atom::Instance(_)));
                self.elements(&builtin).or(&own).or(&call.positional(1))
            }
            ("builtins", "divmod") => {
                let second = call.positional(1);
                let parts = [Binary::FloorDivide, Binary::Modulo].map(|operator| {
                    match [&first, &second].map(Type::only) {
                        [Some(Atom::INT), Some(Atom::INT)] => {
                            numbers::integer_result(operator, &first, &second)
                        }
                        _ => self
                            .indirectly(|solver| solver.binary(operator, false, &first, &second)),
                    }
                });
                self.tuple(&parts)
            }
            ("builtins", "pow") if count == 3 => Type::int(call.positional(2).width),
            ("builtins", "pow") => {
                let exponent = call.positional(1);
                self.indirectly(|solver| solver.binary(Binary::Power, false, &first, &exponent))
            }
            ("builtins", "hash" | "id") | ("_time", _) if native.member.result == Hint::Int => {
                Type::int(Width::Signed)
            }
            ("math", "factorial" | "comb" | "perm" | "lcm") => Type::int(Width::Big),
            ("math", "gcd" | "isqrt") => Type::int(first.width),
            _ => {
                call.types().for_each(|ty| self.escape(ty));
                self.hinted(native.member.result, &first)
            }
        }
    }

    /// The builtins that only ask their argument's class.
    fn plan_on_argument(&mut self, native: Native, argument: &Type) {
        let outer = std::mem::take(&mut self.plan);
        let is_instance = argument.atoms().all(|atom| matches!(atom, Atom::Instance(_)));
        let operation = match native.path() {
            ("builtins", "len") => {
                self.length(argument);
                Some(Operation::Routine(Routine::Length))
            }
            ("builtins", "abs") if is_instance => {
                self.plan.open |= !self.call_specials(argument, "__abs__", &[]).1.is_empty();
                Some(Operation::Call(None))
            }
            _ => None,
        };
        let inner = std::mem::replace(&mut self.plan, outer);
        if let Some(operation) = operation {
            self.plan.indirect.extend(inner.callees());
            self.plan.add(Test::Native(native), Action::OnArgument(operation, Box::new(inner)));
        }
    }

    pub fn call_builtin_type(&mut self, class: BuiltinClass, call: &Call) -> Type {
        use BuiltinClass::*;
        let first = call.positional(0);
        let function = match first.only() {
            Some(Atom::Function(code)) => Some(code),
            _ => None,
        };
        match (class, function) {
            (Int, _) => super::Type::int(first.width),
            (Float | Bool | Complex | Str | Bytes | ByteArray | Range | Slice, _) => {
                Atom::Builtin(class).into()
            }
            (List, _) => self.collect(Atom::List, &first),
            (Set, _) => self.collect(Atom::Set, &first),
            (Tuple, _) => self.collect(Atom::Sequence, &first),
            (FrozenSet, _) => self.collection(class, &first),
            (Reversed, _) => self.collect(Atom::Iterable, &first),
            (Dict, _) => {
                let entry = |(name, _, ty): &(_, _, super::Type)| {
                    (super::Type::str_literal(*name), ty.clone())
                };
                let dict = self.dict(&Vec::from_iter(call.keywords.iter().map(entry)));
                self.update_dict(&dict, &first);
                dict
            }
            (Enumerate, _) => {
                let items = [super::Type::int(Width::Small), self.elements(&first)];
                self.iterable_of_tuples(&items)
            }
            (Zip, _) => {
                let items = self.elements_of_each(call, 0);
                self.iterable_of_tuples(&items)
            }
            (Map | Filter, _) => {
                let items = self.elements_of_each(call, 1);
                let results = self.call_back(&first, items.clone());
                let kept = items.into_iter().collect();
                self.container(Atom::Iterable, if class == Map { &results } else { &kept })
            }
            (Property, Some(getter)) => match call.positional(1).only() {
                Some(Atom::Function(setter)) => Atom::Property(getter, Some(setter)).into(),
                _ => Atom::Property(getter, None).into(),
            },
            (StaticMethod, Some(code)) => Atom::StaticMethod(code).into(),
            (ClassMethod, Some(code)) => Atom::ClassMethod(code).into(),
            (Property | StaticMethod | ClassMethod, _) if first.is_empty() => first,
            (Type, _) if call.positional.len() == 1 => (first.atoms())
                .map(|atom| match atom {
                    Atom::Instance(class) => Atom::Class(class).into(),
                    _ => atom.builtin_class().map_or(Atom::Unknown, Atom::BuiltinType).into(),
                })
                .collect(),
            (Type | Super | Property | StaticMethod | ClassMethod, _) => self.call_unknown(call),
            _ => self.library_class(class, call),
        }
    }

    /// `receiver` is one atom.
    pub fn native_method(&mut self, native: Native, receiver: &Type, call: &Call) -> Type {
        if let Some(result) = self.library_method(native, call) {
            return result;
        }
        let (first, second) = (call.positional(0), call.positional(1));
        match native.path() {
            ("collections.deque", "append" | "appendleft")
            | ("list", "append")
            | ("set", "add") => self.add_elements(receiver, &first),
            ("list" | "collections.deque", "insert") => self.add_elements(receiver, &second),
            ("collections.deque", "extend" | "extendleft")
            | ("list", "extend")
            | ("set", "update" | "union" | "symmetric_difference") => {
                let elements = self.elements(&first);
                self.add_elements(receiver, &elements);
            }
            (_, "send") if let Some(Atom::Generator(_, context)) = receiver.only() => {
                return self.send(context, &first);
            }
            ("list", "sort") => {
                let elements = self.elements(receiver);
                self.call_key(call, &elements);
            }
            ("array.array", "tolist") => return self.collect(Atom::List, receiver),
            ("list" | "set" | "array.array", "pop") | ("collections.deque", "pop" | "popleft") => {
                return self.elements(receiver);
            }
            ("dict", "update") => self.update_dict(receiver, &first),
            ("dict", "get" | "setdefault" | "pop") => {
                let omitted = call.positional.len() < 2 && native.member.name != "pop";
                let default = if omitted { Atom::NONE.into() } else { second };
                if native.member.name == "setdefault" {
                    self.store_item(receiver, &first, &default);
                }
                return self.item_for(receiver, &first).or(&default.without_constant());
            }
            ("dict", "keys") => return self.collection(Part::Key.view(), receiver),
            ("dict", "values") => {
                let values = self.item_at(receiver, None);
                return self.collection_of(Part::Value.view(), &values);
            }
            ("dict", name @ ("items" | "popitem")) => {
                let items = [self.elements(receiver), self.item_at(receiver, None)];
                let pair = self.tuple(&items);
                return if name == "items" {
                    self.collection_of(Part::Item.view(), &pair)
                } else {
                    pair
                };
            }
            _ => {}
        }
        self.hinted(native.member.result, receiver)
    }

    /// A special method of a builtin base, called through `super` or left to act by default.
    pub fn builtin_special(&mut self, payload: Atom, name: &str, call: &Call) -> Type {
        let (payload, first, second) = (payload.into(), call.positional(0), call.positional(1));
        match name {
            "__init__" => {
                let elements = self.elements(&first);
                self.add_elements(&payload, &elements);
                self.update_dict(&payload, &first);
            }
            "__setitem__" => {
                self.add_elements(&payload, &second);
                self.store_item(&payload, &first, &second);
            }
            "__getitem__" => return self.item_at(&payload, None),
            _ => return self.call_unknown(call),
        }
        Atom::NONE.into()
    }

    pub fn hinted(&mut self, hint: Hint, first: &Type) -> Type {
        match hint {
            Hint::Any => Atom::Unknown.into(),
            Hint::None => Atom::NONE.into(),
            Hint::Bool => Atom::BOOL.into(),
            Hint::Int => Type::int(Width::Small),
            Hint::Float => Atom::FLOAT.into(),
            Hint::Str => Atom::STR.into(),
            Hint::Bytes => Atom::BYTES.into(),
            Hint::ListOfStr => self.container(Atom::List, &Atom::STR.into()),
            Hint::TupleOfStr => self.container(Atom::Sequence, &Atom::STR.into()),
            Hint::TupleOfInt => self.container(Atom::Sequence, &Type::int(Width::Small)),
            Hint::Image => Atom::Builtin(BuiltinClass::Image).into(),
            Hint::Same => first.without_constant(),
        }
    }

    pub fn iterable_of_tuples(&mut self, items: &[Type]) -> Type {
        let tuple = self.tuple(items);
        self.container(Atom::Iterable, &tuple)
    }

    pub fn elements_of_each(&mut self, call: &Call, first: usize) -> Vec<Type> {
        call.positional.iter().skip(first).map(|(_, ty)| self.elements(ty)).collect()
    }

    pub fn keyword(&self, call: &Call, name: &str) -> Type {
        let name = self.program.find_str(name);
        let found = call.keywords.iter().find(|(keyword, ..)| Some(*keyword) == name);
        found.map(|(.., ty)| ty.without_constant()).unwrap_or_default()
    }

    pub fn call_key(&mut self, call: &Call, elements: &Type) {
        let key = self.keyword(call, "key");
        let ranks = if key.is_empty() {
            elements.clone()
        } else {
            self.call_back(&key, [elements.clone()])
        };
        self.order(&ranks);
    }
}

/// What adding up values of this type gives.
fn arithmetic(ty: &Type) -> Type {
    let integers = ty.atoms().any(Atom::is_integer).then(|| {
        numbers::integer_result(Binary::Add, &ty.without_constant(), &Type::int(Width::Small))
    });
    ty.filter(|atom| !atom.is_integer()).or(&integers.unwrap_or_default())
}
