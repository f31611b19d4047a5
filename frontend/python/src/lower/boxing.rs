//! Converting operands to and from boxed words.

use std::rc::Rc;

use davit_midend::ir::{BinaryOp, BlockId, Conversion, IntCondition, Type, UnaryOp, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::Str;
use davit_python_abi::routines::Routine;
use davit_python_abi::value::{self, BIAS};
use rustc_hash::FxHashMap;

use super::emitter::Emitter;
use super::layout::{self, Field};
use super::operand::{Operand, Recipe};
use crate::hir::{Constant, Name};
use crate::infer::Rep;

pub fn machine_type(rep: Rep) -> Type {
    match rep {
        Rep::Float => Type::F64,
        Rep::Bool => Type::I8,
        _ => Type::I64,
    }
}

impl Emitter<'_, '_> {
    pub fn boxed(&mut self, operand: &Operand) -> Value {
        match *operand {
            Operand::Word(word) | Operand::Method { word, .. } => word,
            Operand::Signed(_) | Operand::Unsigned(_) => self.box_integer(operand, |_| {}),
            Operand::Float(number) => {
                let bits = self.convert(Conversion::FloatBits, Type::I64, number);
                self.add_imm(bits, BIAS as i64)
            }
            Operand::Bool(truth) => {
                let (yes, no) = (self.word(value::TRUE), self.word(value::FALSE));
                self.select(truth, yes, no)
            }
            Operand::Character(point) => {
                let is_cached = self.compare_imm(IntCondition::Below, point, 256);
                let cached = |this: &mut Self| {
                    let (table, offset) = (
                        this.out.characters,
                        this.binary_imm(BinaryOp::Mul, point, size_of::<Str>() as i64),
                    );
                    let table = this.data_address(table);
                    this.add(table, offset)
                };
                self.either(is_cached, true, cached, |this| {
                    this.routine(Routine::Character, &[point])
                })
            }
            Operand::Immediate(word) => self.word(word),
            Operand::Integer(number) => {
                let value = self.out.static_value(&Constant::Int(number.into()));
                self.static_word(value)
            }
            Operand::Constant(id) => self.constant(id),
            Operand::BuiltinClass(class) => {
                let class = self.word(class as u64);
                self.routine(Routine::BuiltinClass, &[class])
            }
            Operand::Item { ref recipe, .. }
            | Operand::Wrapped { ref recipe, .. }
            | Operand::Tuple(ref recipe) => self.cook(recipe, &mut FxHashMap::default()),
        }
    }

    pub fn all_boxed(&mut self, operands: &[Operand]) -> Vec<Value> {
        operands.iter().map(|operand| self.boxed(operand)).collect()
    }

    fn cook(&mut self, recipe: &Rc<Recipe>, done: &mut FxHashMap<*const Recipe, Value>) -> Value {
        if let Some(&word) = done.get(&Rc::as_ptr(recipe)) {
            return word;
        }
        let words: Vec<_> = (recipe.operands.iter())
            .map(|operand| match operand {
                Operand::Wrapped { recipe, .. } => self.cook(recipe, done),
                _ => self.boxed(operand),
            })
            .collect();
        let word = self.perform(recipe.operation, &words);
        done.insert(Rc::as_ptr(recipe), word);
        word
    }

    /// `allocated` runs where the result may be a new object.
    fn box_integer(&mut self, operand: &Operand, allocated: impl FnOnce(&mut Self)) -> Value {
        let (number, offset, routine) = match *operand {
            Operand::Signed(number) => (number, BIAS, Routine::IntFromSigned),
            Operand::Unsigned(number) => (number, 0, Routine::IntFromUnsigned),
            _ => unreachable!("it is a machine integer"),
        };
        let is_cold = self.is_cold(self.current_block());
        let allocate = |this: &mut Self| {
            // An unsigned word is expected to be large.
            let word = if offset == 0 && !is_cold {
                this.new_limb(number)
            } else {
                this.routine(routine, &[number])
            };
            allocated(this);
            word
        };
        if is_cold {
            return allocate(self);
        }
        let shifted = self.add_imm(number, offset as i64);
        let fits = self.compare_imm(IntCondition::Below, shifted, (BIAS + offset) as i64);
        self.either(fits, offset != 0, |this| this.add_imm(number, -(BIAS as i64)), allocate)
    }

    /// The positive big integer of one limb.
    fn new_limb(&mut self, limb: Value) -> Value {
        let (object, one) =
            (self.new_object(BuiltinClass::Int, layout::FIRST_LIMB.at(1).offset), self.word(1));
        self.set(object, layout::AUX, one);
        self.set(object, layout::FIRST_LIMB, limb);
        object
    }

    /// Stores in an object that may be old.
    pub fn assign(&mut self, object: Value, field: Field, name: Option<Name>, operand: &Operand) {
        self.has_effect = true;
        let word = match operand {
            Operand::Signed(_) | Operand::Unsigned(_) => {
                self.box_integer(operand, |this| this.barrier(object, field))
            }
            _ => self.boxed(operand),
        };
        self.set_named(object, field, name, word);
        if matches!(operand, Operand::Word(_) | Operand::Character(_) | Operand::Wrapped { .. }) {
            self.barrier(object, field);
        }
    }

    /// The operand as `rep` holds it. Goes to `miss` if it is of another type, or does not fit.
    pub fn held(&mut self, operand: &Operand, rep: Rep, miss: BlockId) -> Value {
        let is_signed = matches!(rep, Rep::Small | Rep::Signed);
        match (operand, rep) {
            (_, Rep::Word) => self.boxed(operand),
            (&Operand::Signed(held), Rep::Small | Rep::Signed)
            | (&Operand::Unsigned(held), Rep::Unsigned)
            | (&Operand::Float(held), Rep::Float)
            | (&Operand::Bool(held), Rep::Bool) => held,
            (&Operand::Signed(number), Rep::Unsigned)
            | (&Operand::Unsigned(number), Rep::Small | Rep::Signed) => {
                self.require(IntCondition::GreaterEqual, number, 0, miss);
                number
            }
            (&Operand::Integer(number), _)
                if is_signed && i64::try_from(number).is_ok()
                    || rep == Rep::Unsigned && u64::try_from(number).is_ok() =>
            {
                self.i64(number as i64)
            }
            (&Operand::Immediate(word), Rep::Float) if value::is_float(word) => {
                self.f64(value::to_float(word))
            }
            (&Operand::Immediate(word @ (value::TRUE | value::FALSE)), Rep::Bool) => {
                self.bool(word == value::TRUE)
            }
            _ => {
                let word = self.boxed(operand);
                self.unbox(word, rep, miss)
            }
        }
    }

    fn unbox(&mut self, word: Value, rep: Rep, miss: BlockId) -> Value {
        match rep {
            Rep::Word => word,
            Rep::Float => {
                let is_float = self.is_float(word);
                self.guard(is_float, miss);
                self.float_in(word)
            }
            Rep::Bool => {
                let is_bool = self.is_bool(word);
                self.guard(is_bool, miss);
                self.equals(word, value::TRUE)
            }
            Rep::Small => {
                let is_small = self.is_small_int(word);
                self.guard(is_small, miss);
                self.small_int_in(word)
            }
            Rep::Signed | Rep::Unsigned => {
                let small = |this: &mut Self| {
                    let number = Operand::Signed(this.small_int_in(word));
                    this.held(&number, rep, miss)
                };
                let is_small = self.is_small_int(word);
                self.either(is_small, false, small, |this| this.unbox_limb(word, rep, miss))
            }
        }
    }

    fn unbox_limb(&mut self, word: Value, rep: Rep, miss: BlockId) -> Value {
        self.require_class(word, BuiltinClass::Int, miss);
        let (count, limb) = (self.limb_count(word), self.get(word, layout::FIRST_LIMB));
        if rep == Rep::Unsigned {
            self.require(IntCondition::Equal, count, 1, miss);
            return limb;
        }
        // Counts of 1 and -1 are those that give 0 and 2.
        let shifted = self.add_imm(count, 1);
        self.require(IntCondition::BelowEqual, shifted, 2, miss);
        self.require(IntCondition::GreaterEqual, limb, 0, miss);
        self.mul(limb, count)
    }

    fn limb_count(&mut self, big: Value) -> Value {
        let count = self.get(big, layout::AUX);
        let count = self.narrow(Type::I32, count);
        self.convert(Conversion::SignExtend, Type::I64, count)
    }

    /// The low 64 bits, in two's complement, of an `int` of any size.
    pub fn low_bits(&mut self, operand: &Operand, miss: BlockId) -> Value {
        match *operand {
            Operand::Signed(low) | Operand::Unsigned(low) | Operand::Wrapped { low, .. } => low,
            Operand::Integer(number) => self.i64(number as i64),
            Operand::Bool(truth) => self.widen(truth),
            _ => {
                let word = self.boxed(operand);
                let big = |this: &mut Self| {
                    this.require_class(word, BuiltinClass::Int, miss);
                    let (count, limb) = (this.limb_count(word), this.get(word, layout::FIRST_LIMB));
                    let is_negative = this.compare_imm(IntCondition::Less, count, 0);
                    let negated = this.unary(UnaryOp::Neg, limb);
                    this.select(is_negative, negated, limb)
                };
                let is_small = self.is_small_int(word);
                self.either(is_small, false, |this| this.small_int_in(word), big)
            }
        }
    }

    pub fn small_int_in(&mut self, word: Value) -> Value {
        self.add_imm(word, BIAS as i64)
    }

    pub fn float_in(&mut self, word: Value) -> Value {
        let bits = self.binary_imm(BinaryOp::Add, word, -(BIAS as i64));
        self.convert(Conversion::Bitcast, Type::F64, bits)
    }

    /// For an operand that is `True` or `False`.
    pub fn condition(&mut self, operand: &Operand) -> Value {
        match *operand {
            Operand::Bool(truth) => truth,
            _ => {
                let word = self.boxed(operand);
                self.equals(word, value::TRUE)
            }
        }
    }
}
