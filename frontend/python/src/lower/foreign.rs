//! Calls from Python to C and to imported nodes.

use davit_frontend::interface::NODE_MEMORY;
use davit_midend::ir::{
    AliasKind, BlockId, Conversion, FloatCondition, FuncId, Function, Inlining, IntCondition,
    Linkage, Op, Signature, Type, UnaryOp, Value,
};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::foreign::FLOAT32_OVERFLOW;
use davit_python_abi::routines::{Effect, Routine};

use super::emitter::Emitter;
use super::layout;
use super::operand::Operand;
use super::output::Output;
use super::walker::Walker;
use crate::hir::{CType, Callee, CodeId, ForeignId, Operation};
use crate::infer::Rep;

/// Beside a step of more instructions than this, a call costs nothing.
const MAX_INLINED_STEP: usize = 2000;

/// How C passes a value of this type. The length of bytes is apart.
pub fn machine_type(kind: CType) -> Option<Type> {
    Some(match kind {
        CType::Void => return None,
        CType::Bool => Type::I8,
        CType::Int32 => Type::I32,
        CType::Float32 => Type::F32,
        CType::Float64 => Type::F64,
        CType::Int64 | CType::Str | CType::Bytes => Type::I64,
    })
}

impl Walker<'_, '_> {
    pub fn foreign_call(&mut self, id: ForeignId, mut operands: &[Operand]) -> Operand {
        let (foreign, mut args) = (self.out.program.foreign(id), Vec::new());
        if let Some(bytes) = foreign.memory {
            args.push(self.node_memory(operands.split_off_first().expect("it is given"), bytes));
        }
        for ((kind, subject), operand) in foreign.parameters.iter().zip(operands) {
            args.extend(self.c_argument(operand, *kind, subject));
        }
        if foreign.may_print {
            self.routine(Routine::FlushFiles, &[]);
        }
        // A length comes back through a last parameter, in a place that a call back cannot reuse.
        let length = (foreign.result == CType::Bytes).then(|| {
            let slot = self.slot(8, 8);
            let (place, zero) = (self.slot_address(slot), self.word(0));
            self.set(place, layout::ARGUMENT, zero);
            place
        });
        args.extend(length);
        self.has_effect |= !matches!(foreign.callee, Callee::Load(_));
        match self.perform_foreign(&foreign.callee, &args, foreign.result) {
            Some(result) => self.c_result(result, foreign.result, length),
            None => Operand::NONE,
        }
    }

    fn perform_foreign(&mut self, callee: &Callee, args: &[Value], result: CType) -> Option<Value> {
        let function = match callee {
            Callee::Linked(function) => *function,
            Callee::Symbol(symbol) => {
                let params = Vec::from_iter(args.iter().map(|&arg| self.type_of(arg)));
                self.out.stand_in(symbol, Signature::new(&params, machine_type(result).as_slice()))
            }
            &Callee::Load(ty) | &Callee::Store(ty) => {
                let address = self.add(args[0], args[1]);
                let memory = self.out.module.alias(NODE_MEMORY, AliasKind::Any);
                let Some(&value) = args.get(2) else {
                    return Some(self.load(ty, address, 0, memory));
                };
                let value = self.narrow(ty, value);
                self.store(address, 0, memory, value);
                return None;
            }
        };
        self.call_function(function, args).pop()
    }

    fn node_memory(&mut self, operand: &Operand, bytes: u32) -> Value {
        let (array, damaged) = (self.boxed(operand), self.cold_block());
        self.require_class(array, BuiltinClass::ByteArray, damaged);
        let length = self.get(array, layout::BYTE_ARRAY_LENGTH);
        self.require(IntCondition::Equal, length, bytes.into(), damaged);
        self.raise_in(damaged, |this| _ = this.routine(Routine::DamagedNode, &[]));
        self.get(array, layout::BYTE_ARRAY_DATA)
    }

    /// Writes a block that only raises, and carries on where it was.
    fn raise_in(&mut self, block: BlockId, raise: impl FnOnce(&mut Self)) {
        let (current, error, has_effect) = (self.current_block(), self.error(), self.has_effect);
        self.switch_to(block);
        raise(self);
        self.jump(error, &[]);
        self.switch_to(current);
        self.has_effect = has_effect;
    }

    fn c_argument(&mut self, operand: &Operand, kind: CType, subject: &str) -> Vec<Value> {
        let rep = match kind {
            CType::Bool => Rep::Bool,
            CType::Int32 | CType::Int64 => Rep::Signed,
            CType::Float32 | CType::Float64 => Rep::Float,
            CType::Void | CType::Str | CType::Bytes => {
                let words = self.convert_slowly(operand, kind, subject);
                return (0..kind.words())
                    .map(|at| self.get(words, layout::ARGUMENT.at(at)))
                    .collect();
            }
        };
        let (slow, join) = (self.cold_block(), self.block());
        let held = match (operand, rep) {
            (Operand::Signed(_) | Operand::Integer(_), Rep::Float) => {
                let number = self.held(operand, Rep::Signed, slow);
                self.convert(Conversion::SignedToFloat, Type::F64, number)
            }
            _ => self.held(operand, rep, slow),
        };
        self.jump(join, &[held]);
        self.switch_to(slow);
        let (words, ty) = (self.convert_slowly(operand, kind, subject), self.type_of(held));
        let word = self.get(words, layout::ARGUMENT);
        let converted = if rep == Rep::Float {
            self.convert(Conversion::Bitcast, ty, word)
        } else {
            self.narrow(ty, word)
        };
        self.jump(join, &[converted]);
        self.switch_to(join);
        let held = self.block_param(join, ty);

        if let Some(overflows) = self.overflows(held, kind) {
            let refused = self.cold_block();
            self.exit_if(overflows, refused);
            self.raise_in(refused, |this| {
                _ = this.convert_slowly(&Operand::held_as(rep, held), kind, subject)
            });
        }
        vec![self.as_c(held, kind)]
    }

    fn overflows(&mut self, held: Value, kind: CType) -> Option<Value> {
        match kind {
            CType::Int32 => {
                let raised = self.add_imm(held, 1 << 31);
                Some(self.compare_imm(IntCondition::AboveEqual, raised, 1 << 32))
            }
            CType::Float32 => {
                let size = self.unary(UnaryOp::FloatAbs, held);
                let (limit, infinity) = (self.f64(FLOAT32_OVERFLOW), self.f64(f64::INFINITY));
                let is_large = self.float_compare(FloatCondition::GreaterEqual, size, limit);
                let is_finite = self.float_compare(FloatCondition::Less, size, infinity);
                Some(self.and(is_large, is_finite))
            }
            _ => None,
        }
    }

    /// Gives the address of the words.
    fn convert_slowly(&mut self, operand: &Operand, kind: CType, subject: &str) -> Value {
        let (value, subject) = (self.boxed(operand), self.out.static_str(subject));
        let (kind, subject) = (self.word(kind as u64), self.static_word(subject));
        let words = self.array(&[kind; 2]);
        let outcome = self.routine(Routine::ToC, &[value, kind, subject, words]);
        self.check(outcome);
        words
    }

    fn c_result(&mut self, result: Value, kind: CType, length: Option<Value>) -> Operand {
        let result = self.as_wide(result, kind);
        match kind {
            CType::Bool => Operand::Bool(result),
            CType::Int32 | CType::Int64 => Operand::Signed(result),
            CType::Float32 | CType::Float64 => {
                // A NaN from elsewhere may have a payload that would pass for another value.
                let is_number = self.float_compare(FloatCondition::Equal, result, result);
                Operand::Float(self.either(is_number, true, |_| result, |this| this.f64(f64::NAN)))
            }
            CType::Void | CType::Str | CType::Bytes => {
                let length = length.map_or(result, |place| self.get(place, layout::ARGUMENT));
                let kind = self.word(kind as u64);
                let value = self.routine(Routine::FromC, &[kind, result, length]);
                self.check(value);
                Operand::Word(value)
            }
        }
    }
}

impl Emitter<'_, '_> {
    /// From an `I64`, an `F64` or a condition. C expects a `bool` to fill 32 bits.
    pub fn as_c(&mut self, wide: Value, kind: CType) -> Value {
        match kind {
            CType::Bool if self.type_of(wide) == Type::I8 => {
                self.convert(Conversion::ZeroExtend, Type::I32, wide)
            }
            CType::Bool | CType::Int32 => self.narrow(Type::I32, wide),
            CType::Float32 => self.convert(Conversion::FloatResize, Type::F32, wide),
            _ => wide,
        }
    }

    /// To an `I64`, an `F64` or a condition.
    pub fn as_wide(&mut self, value: Value, kind: CType) -> Value {
        match kind {
            CType::Bool => self.compare_imm(IntCondition::NotEqual, value, 0),
            CType::Int32 => self.convert(Conversion::SignExtend, Type::I64, value),
            CType::Float32 => self.convert(Conversion::FloatResize, Type::F64, value),
            _ => value,
        }
    }
}

impl Output<'_> {
    /// Other code may yet declare the symbol, and with another signature.
    fn stand_in(&mut self, symbol: &str, signature: Signature) -> FuncId {
        let function =
            self.declare(format!("extern.{symbol}"), &signature.params, &signature.results);
        self.module.functions[function].inlining = Inlining::Always;
        self.externs.push((function, symbol.to_owned()));
        function
    }

    pub fn define_externs(&mut self) {
        // C can touch Python's objects only by calling an export.
        let effect = if self.program.exports.is_empty() { Effect::Quiet } else { Effect::Any };
        for (function, symbol) in std::mem::take(&mut self.externs) {
            let signature = self.module.functions[function].signature.clone();
            let callee =
                self.module.functions.position(|it| it.name == symbol).unwrap_or_else(|| {
                    let (effects, import) = (
                        self.effects(effect),
                        Function::new(symbol, signature.clone(), Linkage::Import),
                    );
                    self.module.add_function(Function { effects, ..import })
                });
            let is_alike = self.module.functions[callee].signature == signature;
            let mut emitter = Emitter::new(self, &signature.params);
            let args =
                Vec::from_iter((0..signature.params.len()).map(|index| emitter.param(index)));
            let results = if is_alike {
                emitter.call(callee, &args, &signature.results)
            } else {
                let address = emitter.function_address(callee);
                emitter.call_indirect(address, &args, &signature.results)
            };
            emitter.ret(&results);
            let body = emitter.finish();
            self.define(function, body);
        }
    }

    /// Has a node's step, and a version of the method that calls it, inlined into their callers.
    pub fn inline_if_it_steps(&mut self, code: CodeId, version: FuncId) {
        let program = self.program;
        if program.linked.functions.is_empty() || program.text(program.codes[code].name) != "step" {
            return;
        }
        let step =
            program.codes[code].body.insts().find_map(|inst| match program.operation(inst)? {
                Operation::Foreign(id) if let Callee::Linked(step) = program.foreign(id).callee => {
                    Some(step)
                }
                _ => None,
            });
        let size = |function: FuncId| {
            self.module.functions[function].body.as_ref().map_or(0, |it| it.size())
        };
        let calls = step
            .iter()
            .flat_map(|&step| &self.module.functions[step].body)
            .flat_map(|it| it.insts());
        let inner: usize = calls
            .filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
            .map(size)
            .sum();
        if let Some(step) = step.filter(|_| inner + size(version) <= MAX_INLINED_STEP) {
            [step, version]
                .into_iter()
                .for_each(|it| self.module.functions[it].inlining = Inlining::Always);
        }
    }
}
