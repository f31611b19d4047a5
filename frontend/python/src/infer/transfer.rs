//! The type of each operation's result, given those of its operands.

use davit_midend::ir::{Inst, Value};
use davit_python_abi::operators::Binary;
use davit_python_abi::routines::Routine;
use rustc_hash::FxHashMap;

use super::solver::{Place, Solver};
use super::types::Site;
use super::{Atom, Type, Width};
use crate::hir::{CType, ConstId, Constant, Name, Operation};

/// What a `LoadMethod` or `LoadSuperMethod` leaves for its call.
pub enum Method {
    Attribute,
    Named(Name),
    Super(Name, Type),
}

fn from_c(kind: CType) -> Type {
    match kind {
        CType::Void => Atom::NONE.into(),
        CType::Bool => Atom::BOOL.into(),
        CType::Int32 | CType::Int64 => Type::int(Width::Small),
        CType::Float32 | CType::Float64 => Atom::FLOAT.into(),
        CType::Str => Atom::STR.into(),
        CType::Bytes => Atom::BYTES.into(),
    }
}

impl Solver<'_> {
    /// Also fills in `self.plan`.
    pub fn transfer(
        &mut self,
        inst: &Inst,
        operands: &[&Type],
        methods: &mut FxHashMap<Value, Method>,
    ) -> Type {
        use Operation::*;
        let Some(operation) = self.program.operation(inst) else { return Atom::Unbound.into() };
        let bound = |index: usize| operands[index].filter(|atom| atom != Atom::Unbound);
        match operation {
            Constant(id) => return self.constant(id),
            BuiltinClass(class) => return Atom::BuiltinType(class).into(),
            Singleton(class) => return Atom::Builtin(class).into(),
            NativeValue(native) => return self.native_value(native),
            CheckBound(..) | Present => return bound(0),
            LoadGlobal(global) => {
                return self.read(Place::Global(global)).or(&Atom::Unbound.into());
            }
            StoreGlobal(global) => self.write(Place::Global(global), &bound(0)),
            NewCell => return self.container(Atom::Cell, &bound(0)),
            LoadCell => return self.elements(operands[0]).or(&Atom::Unbound.into()),
            StoreCell => self.add_elements(operands[0], &bound(1)),
            ClosureCell(index) => {
                return self.read(Place::Closure(self.contexts[self.current.0].code, index));
            }
            MakeFunction(code) => {
                self.write(Place::Defaults(code), &bound(0));
                self.write(Place::KeywordDefaults(code), &bound(1));
                for (index, cell) in (0..).zip(&operands[2..]) {
                    self.write(Place::Closure(code, index), cell);
                }
                return Atom::Function(code).into();
            }

            BuildClass(class) => return self.build_class(class, operands[2], operands[3]),
            StoreClassName(class, name) => {
                self.write(Place::ClassAttribute(class, name), operands[1]);
            }
            FindClassName(class, name) => return self.read(Place::ClassAttribute(class, name)),
            ImportModule(module) => {
                let body = self.context(self.program.modules[module].body, None);
                self.settle(body);
                return Atom::Module(module).into();
            }
            GetAttribute(name) | ImportFrom(name) => return self.get_attribute(operands[0], name),
            SetAttribute(name) => self.set_attribute(operands[0], name, operands[1], true),
            SetOwnAttribute(name) => self.set_attribute(operands[0], name, operands[1], false),

            Call(keywords) => {
                return self.call(operands[0], &self.arguments(operands, 1, keywords));
            }
            LoadMethod(name) if self.is_plain_attribute(operands[0], name) => {
                methods.insert(inst.results[0], Method::Attribute);
                self.plan.is_attribute = true;
                return self.get_attribute(operands[0], name);
            }
            LoadMethod(name) => drop(methods.insert(inst.results[0], Method::Named(name))),
            LoadSuperMethod(name) => {
                methods.insert(inst.results[0], Method::Super(name, operands[0].clone()));
            }
            CallMethod(keywords) if matches!(methods[&inst.args[0]], Method::Attribute) => {
                self.plan.is_attribute = true;
                let operands = [&operands[..1], &operands[2..]].concat();
                return self.call(operands[0], &self.arguments(&operands, 1, keywords));
            }
            CallMethod(keywords) => {
                let call = self.arguments(operands, 2, keywords);
                let result = match &methods[&inst.args[0]] {
                    Method::Super(name, class) => {
                        self.call_super_method(class, operands[1], *name, &call)
                    }
                    Method::Named(name) => self.call_method(operands[1], *name, &call),
                    Method::Attribute => unreachable!("it is called as a function"),
                };
                // The load makes the tests, and the call acts on them.
                self.contexts[self.current.0].plans.insert(inst.args[0], self.plan.clone());
                return result;
            }

            Binary(operator) => return self.binary(operator, false, operands[0], operands[1]),
            InPlace(operator) => return self.binary(operator, true, operands[0], operands[1]),
            Unary(operator) => return self.unary(operator, operands[0]),
            Compare(operator) => return self.compare(operator, operands[0], operands[1]),
            Truth => {
                self.truth(operands[0]);
                return Atom::BOOL.into();
            }
            Narrow(answer) => return self.narrow(operands[0], inst.args[1], answer),
            Is | Not | IsAbsent | Raised => return Atom::BOOL.into(),
            FormatValue(_) => return Atom::STR.into(),

            LoopNext => return self.next_item(operands[0]),
            Unpack { count, star } => return self.unpack(operands[0], count, star),
            TupleItem(index) => return self.item_at(operands[0], Some(index.into())),
            Yield => return self.yield_item(operands[0]),
            Delegate => return self.delegate(operands[0]),
            Imaginary(_) => return Atom::COMPLEX.into(),
            Routine(routine) => return self.routine(routine, operands),
            Foreign(id) => return from_c(self.program.foreign(id).result),
            Export(id) => {
                let parameters = &self.program.exports[id].parameters;
                self.call_back(operands[0], parameters.iter().map(|&(_, kind)| from_c(kind)));
                return operands[0].clone();
            }
        }
        Atom::NONE.into()
    }

    fn routine(&mut self, routine: Routine, operands: &[&Type]) -> Type {
        match routine {
            Routine::Index => {
                self.expect_builtins(operands[0]);
                let is_exact = operands[0].only() == Some(Atom::INT);
                if is_exact { operands[0].clone() } else { Type::int(Width::Small) }
            }
            Routine::SumStep => {
                let total = self.indirectly(|solver| {
                    solver.binary(Binary::Add, false, operands[0], operands[2])
                });
                let is_real = total.atoms().all(Atom::is_number) && total.width < Width::Unsigned;
                let error = if is_real { Atom::FLOAT } else { Atom::Unknown };
                self.plan.open = !is_real || operands[2].is_sometimes_bool();
                self.tuple(&[total, error.into()])
            }
            Routine::LoopSource => self.loop_source(operands[0]),
            Routine::Iterate => self.iterate(operands[0]),
            Routine::Awaitable => self.awaitable(operands[0]),
            Routine::SumEnd => operands[0].without_constant(),
            Routine::JoinStrings => Atom::STR.into(),
            Routine::Truth
            | Routine::Identical
            | Routine::IsInstance
            | Routine::ExceptionMatches => Atom::BOOL.into(),
            Routine::MatchSequence => {
                self.expect_builtins(operands[0]);
                Atom::BOOL.into()
            }
            Routine::MatchClass => self.match_class(operands),
            Routine::MatchKeys => {
                let values = self.item_at(
                    &operands[0].filter(|atom| !atom.is_data() || matches!(atom, Atom::Dict(_))),
                    None,
                );
                self.container(Atom::Sequence, &values).or(&Atom::NONE.into())
            }
            Routine::ImportStar => {
                self.import_star(operands[0], operands[1]);
                Atom::NONE.into()
            }
            Routine::CallUnpacked => self.call_unpacked(operands[0], operands[1], operands[2]),
            Routine::ContextMethod => self.context_method(operands[0], operands[1]),
            Routine::ExitContext => {
                self.call_back(operands[0], [(); 3].map(|()| Atom::Unknown.into()))
            }
            Routine::NewRecord => self.new_record(operands[0], operands[1]),
            _ => self.container_routine(routine, operands).unwrap_or(Atom::Unknown.into()),
        }
    }

    fn import_star(&mut self, from: &Type, into: &Type) {
        let (Some(Atom::Module(from)), Some(Atom::Module(into))) = (from.only(), into.only())
        else {
            return;
        };
        for (source, global) in self.program.globals.iter_enumerated() {
            if let (true, Some(&target)) =
                (global.module == from, self.globals.get(&(into, global.name)))
            {
                let ty = self.read(Place::Global(source));
                self.write(Place::Global(target), &ty);
            }
        }
    }

    fn constant(&mut self, id: ConstId) -> Type {
        match self.program.constant(id) {
            Constant::None => Atom::NONE.into(),
            Constant::Bool(_) => Atom::BOOL.into(),
            Constant::Int(value) => {
                i128::try_from(value).map_or(Type::int(Width::Big), Type::int_constant)
            }
            Constant::Float(_) => Atom::FLOAT.into(),
            Constant::Str(_) => Type::str_literal(id),
            Constant::Bytes(_) => Atom::BYTES.into(),
            Constant::Native(_) => Atom::Native(id).into(),
            Constant::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|&item| self.constant(item)).collect();
                self.tuple_at(Site::Constant(id), &items)
            }
        }
    }
}
