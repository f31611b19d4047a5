//! Calls of builtin functions, methods and classes. The commonest are written out in place.

use davit_midend::ir::{BinaryOp, FloatCondition, IntCondition, UnaryOp};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::Part;
use davit_python_abi::operators::Comparison;
use davit_python_abi::routines::Routine;
use davit_python_abi::value::ABSENT;
use indexmap::IndexSet;

use super::floats::float_condition;
use super::integers::condition;
use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::hir::{Native, Owner};
use crate::infer::{Atom, Rep, Test, Type};

/// The functions of `math` that are the C library's wherever their result is finite.
const LIBM: &[&str] = &[
    "acos", "asin", "atan", "cos", "cosh", "exp", "expm1", "log", "log10", "log2", "sin", "sinh",
    "tan", "tanh",
];

fn is_generator(atom: Atom) -> bool {
    matches!(atom, Atom::Generator(BuiltinClass::Generator, _))
}

impl Walker<'_, '_> {
    /// `test` is what the call's subject has passed.
    pub fn native(&mut self, site: &Site, native: Native, test: Test) {
        if self.image_call(site, native) {
            return;
        }
        let mut exact = site.clone();
        match (native.owner, test) {
            (Owner::Class(class), Test::Native(_)) => {
                let miss = self.miss();
                let derived = |atom| match atom {
                    Atom::Instance(it) if self.out.layout(it)?.base == class => {
                        Some(Test::Instance(it))
                    }
                    _ => None,
                };
                let mut tests: Vec<_> = site.types[1].atoms().filter_map(derived).collect();
                tests.push(Test::Builtin(class));
                self.require_any(&site.operands[1], &tests, miss);
                if tests.len() > 1 {
                    return self.call_directly(site, native);
                }
            }
            (_, Test::Instance(_)) => {
                let instance = self.boxed(&site.operands[1]);
                exact.operands[1] = Operand::Word(self.get(instance, layout::PAYLOAD));
            }
            _ => {}
        }
        if site.keywords().is_some() || !self.intrinsic(&exact, native) {
            self.call_directly(site, native);
        }
    }

    fn call_directly(&mut self, site: &Site, native: Native) {
        let words = self.all_boxed(site.arguments());
        let outcome = self.call_native(native, &words, site.keywords());
        self.give_outcome(outcome);
    }

    /// Says whether it wrote the call.
    fn intrinsic(&mut self, site: &Site, native: Native) -> bool {
        let (arguments, types) = (site.arguments(), site.argument_types());
        let rep =
            types.first().map(|ty| ty.rep()).filter(|&rep| types.iter().all(|ty| ty.rep() == rep));
        let result = match (native.path(), arguments, rep) {
            (("str", name), [text], _) if name.starts_with("is") => {
                let other = self.block();
                let Some(truth) = self.classify(text, name, other) else { return false };
                self.give(Operand::Bool(truth));
                self.switch_to(other);
                let word = self.boxed(text);
                let outcome = self.call_native(native, &[word], None);
                self.give_answer(outcome);
                return true;
            }
            (("builtins", "next"), [generator] | [generator, _], _)
                if types[0].atoms().any(is_generator) =>
            {
                let other = self.block();
                self.require_any(generator, &[Test::Builtin(BuiltinClass::Generator)], other);
                self.give_next(generator, types[0], None, arguments.get(1), other);
                self.switch_to(other);
                return false;
            }
            (("generator" | "coroutine", "send"), [generator, sent], _) => {
                let other = self.block();
                self.give_next(generator, types[0], Some(sent), None, other);
                self.switch_to(other);
                return false;
            }
            (("bytearray", "append"), [bytes, byte], _) if types[1].rep() == Rep::Small => {
                let other = self.block();
                self.append_byte(bytes, byte, other);
                self.give(Operand::NONE);
                self.switch_to(other);
                self.set_current_cold();
                return false;
            }
            (("builtins", "abs"), [number], Some(Rep::Float)) => {
                let number = self.held_or_miss(number, Rep::Float);
                Operand::Float(self.unary(UnaryOp::FloatAbs, number))
            }
            (("builtins", "abs"), [number], _) if types[0].only() == Some(Atom::COMPLEX) => {
                self.complex_size(number)
            }
            (("builtins", "abs"), [number], Some(Rep::Small | Rep::Signed)) => {
                let (number, miss) = (self.held_or_miss(number, Rep::Signed), self.miss());
                self.require(IntCondition::NotEqual, number, i64::MIN, miss);
                Operand::Signed(self.magnitude(number))
            }
            (("builtins", name @ ("min" | "max")), [_, _, ..], Some(rep))
                if rep != Rep::Word && rep != Rep::Bool =>
            {
                self.extreme(
                    arguments,
                    rep,
                    if name == "min" { Comparison::Less } else { Comparison::Greater },
                )
            }
            (("builtins", "round"), [number], Some(Rep::Float)) => {
                let (number, miss) = (self.held_or_miss(number, Rep::Float), self.miss());
                let whole = self.nearest_whole(number, miss);
                self.float_to_integer(whole, miss)
            }
            (("builtins", "hash"), [object], _) => {
                let word = self.boxed(object);
                let hash = self.routine(Routine::Hash, &[word]);
                let error = self.error();
                self.require(IntCondition::NotEqual, hash, -1, error);
                Operand::Signed(hash)
            }
            (("builtins", "divmod"), [left, right], Some(Rep::Small | Rep::Signed)) => {
                let [dividend, divisor] =
                    [left, right].map(|it| self.held_or_miss(it, Rep::Signed));
                let miss = self.miss();
                let parts = [false, true].map(|is_remainder| {
                    Operand::Signed(self.floored(
                        is_remainder,
                        dividend,
                        divisor,
                        right.constant(),
                        miss,
                    ))
                });
                let words = self.all_boxed(&parts);
                Operand::Word(self.new_tuple(&words))
            }
            (("builtins", "ord"), [text], _) if types[0].only() == Some(Atom::STR) => {
                let miss = self.miss();
                Operand::Signed(self.single_point(text, miss))
            }
            (("builtins", "chr"), [point], Some(Rep::Small)) => {
                let (point, miss) = (self.held_or_miss(point, Rep::Small), self.miss());
                self.require(IntCondition::BelowEqual, point, u32::from(char::MAX).into(), miss);
                Operand::Character(point)
            }
            (("math", name), _, _) if types.iter().all(|ty| ty.is_real()) => {
                let Some(result) = self.math(name, arguments, types) else { return false };
                result
            }
            (("list", "append"), [list, item], _) => {
                let list = self.boxed(list);
                self.append(list, item);
                Operand::NONE
            }
            (("dict", "get"), [_, _] | [_, _, _], _) => {
                let words = self.all_boxed(&arguments[..2]);
                let found = self.routine(Routine::DictFind, &words);
                self.check(found);
                let default = self.boxed(arguments.get(2).unwrap_or(&Operand::NONE));
                let is_missing = self.equals(found, ABSENT);
                Operand::Word(self.select(is_missing, default, found))
            }
            (("dict", "keys"), [dict], _) => Operand::Word(self.new_view(dict, Part::Key)),
            (("dict", "values"), [dict], _) => Operand::Word(self.new_view(dict, Part::Value)),
            (("dict", "items"), [dict], _) => Operand::Word(self.new_view(dict, Part::Item)),
            (("set", "add"), [_, _], _) => {
                let words = self.all_boxed(arguments);
                let outcome = self.routine(Routine::SetAdd, &words);
                self.check(outcome);
                Operand::NONE
            }
            (("list", "pop"), [list], _) => self.pop(list),
            (("int", name @ ("bit_length" | "bit_count")), [number], Some(rep))
                if rep != Rep::Word =>
            {
                let number = self.held_or_miss(number, rep);
                let bits = if rep == Rep::Unsigned { number } else { self.magnitude(number) };
                Operand::Signed(if name == "bit_count" {
                    self.unary(UnaryOp::CountOnes, bits)
                } else {
                    let (zeros, width) = (self.unary(UnaryOp::LeadingZeros, bits), self.i64(64));
                    self.sub(width, zeros)
                })
            }
            _ => return false,
        };
        self.give(result);
        true
    }

    pub fn call_builtin_type(&mut self, site: &Site, class: BuiltinClass) {
        if let (BuiltinClass::Complex, parts @ [_, _], None) =
            (class, site.arguments(), site.keywords())
            && site.argument_types().iter().all(|ty| ty.is_real())
        {
            let miss = self.miss();
            let parts =
                [0, 1].map(|at| self.as_float(&parts[at], site.argument_types()[at], false, miss));
            let number = self.new_complex(parts);
            return self.give(Operand::Word(number));
        }
        let ([argument], [ty], None) = (site.arguments(), site.argument_types(), site.keywords())
        else {
            return self.instantiate(site, class);
        };
        let result = match (class, ty.rep()) {
            (BuiltinClass::Type, _) => {
                self.give_known_classes(argument, ty);
                return self.instantiate(site, class);
            }
            (BuiltinClass::Bool, Rep::Bool | Rep::Small | Rep::Signed) => {
                let miss = self.miss();
                let number = self.signed(argument, ty, miss);
                Operand::Bool(self.compare_imm(IntCondition::NotEqual, number, 0))
            }
            (BuiltinClass::Int, Rep::Word) => {
                let word = self.boxed(argument);
                let outcome = self.routine(Routine::ToInt, &[word]);
                return self.give_outcome(outcome);
            }
            (BuiltinClass::Float, _) if ty.is_real() => {
                let miss = self.miss();
                Operand::Float(self.as_float(argument, ty, false, miss))
            }
            (BuiltinClass::Int, Rep::Float) => {
                let (number, miss) = (self.held_or_miss(argument, Rep::Float), self.miss());
                self.float_to_integer(number, miss)
            }
            (BuiltinClass::Int, Rep::Small | Rep::Signed | Rep::Unsigned | Rep::Bool) => {
                let miss = self.miss();
                self.integer(argument, ty, miss)
            }
            _ => return self.instantiate(site, class),
        };
        self.give(result);
    }

    fn instantiate(&mut self, site: &Site, class: BuiltinClass) {
        let (words, class) = (self.all_boxed(site.arguments()), self.word(class as u64));
        let [items, count, names] = self.call_arguments(&words, site.keywords());
        let outcome = self.routine(Routine::CallBuiltinClass, &[class, items, count, names]);
        self.give_outcome(outcome);
    }

    /// `type(value)` for the expected classes. Carries on for any other.
    fn give_known_classes(&mut self, value: &Operand, ty: &Type) {
        let test = |atom| match atom {
            Atom::Instance(class) => self.out.layout(class).map(|_| Test::Instance(class)),
            _ => atom.builtin_class().map(Test::Builtin),
        };
        let is_expected = ty.atoms().any(|atom| test(atom).is_none());
        let tests: IndexSet<_> = ty.atoms().filter_map(test).collect();
        let tests = Vec::from_iter(tests);
        let other = if is_expected { self.block() } else { self.cold_block() };
        for (block, test) in self.dispatch(value, &tests, other).into_iter().zip(tests) {
            self.switch_to(block);
            let class = match test {
                Test::Builtin(class) => Operand::BuiltinClass(class),
                Test::Instance(class) => {
                    Operand::Word(self.emitter.root(self.emitter.out.tables.class_root(class)))
                }
                _ => unreachable!("only these were tested"),
            };
            self.give(class);
        }
        self.switch_to(other);
    }

    fn held_or_miss(&mut self, operand: &Operand, rep: Rep) -> davit_midend::ir::Value {
        let miss = if operand.is_held_as(rep) { self.current_block() } else { self.miss() };
        self.held(operand, rep, miss)
    }

    fn magnitude(&mut self, number: davit_midend::ir::Value) -> davit_midend::ir::Value {
        let sign = self.binary_imm(BinaryOp::SignedShiftRight, number, 63);
        let flipped = self.xor(number, sign);
        self.sub(flipped, sign)
    }

    /// The first of the arguments that no later one beats.
    fn extreme(&mut self, arguments: &[Operand], rep: Rep, beats: Comparison) -> Operand {
        let mut best = self.held_or_miss(&arguments[0], rep);
        for argument in &arguments[1..] {
            let next = self.held_or_miss(argument, rep);
            let is_better = match rep {
                Rep::Float => self.float_compare(float_condition(beats), next, best),
                _ => self.compare(condition(beats, rep == Rep::Unsigned), next, best),
            };
            best = self.select(is_better, next, best);
        }
        Operand::held_as(rep, best)
    }

    fn pop(&mut self, list: &Operand) -> Operand {
        let (list, miss) = (self.boxed(list), self.miss());
        let length = self.get(list, layout::LIST_LENGTH);
        self.require(IntCondition::NotEqual, length, 0, miss);
        let last = self.add_imm(length, -1);
        self.set(list, layout::LIST_LENGTH, last);
        self.has_effect = true;
        let item = self.item(list, BuiltinClass::List, last);
        // The collector would otherwise keep the item for as long as the list.
        self.assign_item(list, last, &Operand::NOTHING);
        item
    }

    fn math(&mut self, name: &str, arguments: &[Operand], types: &[&Type]) -> Option<Operand> {
        let is_rounding = matches!(name, "floor" | "ceil" | "trunc");
        let is_known = match types {
            [ty] if is_rounding => ty.rep() == Rep::Float,
            [_] => matches!(name, "sqrt" | "fabs") || LIBM.contains(&name),
            [_, _] => matches!(name, "pow" | "atan2"),
            _ => false,
        };
        if !is_known {
            return None;
        }
        let miss = self.miss();
        let numbers: Vec<_> = arguments
            .iter()
            .zip(types)
            .map(|(number, ty)| self.as_float(number, ty, false, miss))
            .collect();
        Some(Operand::Float(match name {
            _ if is_rounding => {
                let op = match name {
                    "floor" => UnaryOp::Floor,
                    "ceil" => UnaryOp::Ceil,
                    _ => UnaryOp::Trunc,
                };
                let whole = self.unary(op, numbers[0]);
                return Some(self.float_to_integer(whole, miss));
            }
            "sqrt" => {
                self.require_float(FloatCondition::GreaterEqual, numbers[0], 0.0, miss);
                self.unary(UnaryOp::Sqrt, numbers[0])
            }
            "fabs" => self.unary(UnaryOp::FloatAbs, numbers[0]),
            _ => self.finite_libm(name, &numbers, miss),
        }))
    }
}
