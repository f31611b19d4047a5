//! The forms in which code being written holds a Python value.

use std::rc::Rc;

use davit_midend::ir::Value;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::value;

use crate::hir::{ConstId, Constant, Operation, Program};
use crate::infer::Rep;

/// Unlike a predicted type, the form of an operand is a fact.
#[derive(Clone)]
pub enum Operand {
    /// Boxed, or nothing.
    Word(Value),
    Signed(Value),
    Unsigned(Value),
    Float(Value),
    Bool(Value),
    /// A string of this one code point.
    Character(Value),

    Immediate(u64),
    Integer(i128),
    Constant(ConstId),
    BuiltinClass(BuiltinClass),

    /// What `find_method` would give, and which case of the plan it is, counting from 1.
    Method {
        word: Value,
        case: Value,
    },
    /// The next item of a loop over a sequence, not yet loaded.
    Item {
        class: BuiltinClass,
        index: Value,
        is_absent: Value,
        recipe: Rc<Recipe>,
    },
    /// A tuple that has not been made, since only its items are expected to be read.
    Tuple(Rc<Recipe>),
    /// An integer of which only the low 64 bits have been computed.
    Wrapped {
        low: Value,
        recipe: Rc<Recipe>,
    },
}

/// How to compute a value in full, should it be needed after all.
pub struct Recipe {
    pub operation: Operation,
    pub operands: Vec<Operand>,
}

impl Operand {
    pub const NOTHING: Operand = Operand::Immediate(0);
    pub const NONE: Operand = Operand::Immediate(value::NONE);

    pub fn boolean(truth: bool) -> Operand {
        Operand::Immediate(if truth { value::TRUE } else { value::FALSE })
    }

    /// The result of an operation that takes no code.
    pub fn fixed(program: &Program, operation: Option<Operation>) -> Option<Operand> {
        Some(match operation {
            None => Operand::NOTHING,
            // Code that follows an operation runs only if that did not raise.
            Some(Operation::Raised) => Operand::boolean(false),
            Some(Operation::BuiltinClass(class)) => Operand::BuiltinClass(class),
            Some(Operation::Constant(id)) => Operand::of_constant(program, id),
            _ => return None,
        })
    }

    pub fn of_constant(program: &Program, id: ConstId) -> Operand {
        match program.constant(id) {
            Constant::None => Operand::NONE,
            &Constant::Bool(truth) => Operand::boolean(truth),
            &Constant::Float(bits) => Operand::Immediate(value::from_float(f64::from_bits(bits))),
            Constant::Int(number) => {
                number.try_into().map_or(Operand::Constant(id), Operand::Integer)
            }
            _ => Operand::Constant(id),
        }
    }

    pub fn held_as(rep: Rep, value: Value) -> Operand {
        match rep {
            Rep::Word => Operand::Word(value),
            Rep::Small | Rep::Signed => Operand::Signed(value),
            Rep::Unsigned => Operand::Unsigned(value),
            Rep::Float => Operand::Float(value),
            Rep::Bool => Operand::Bool(value),
        }
    }

    /// Whether `rep` can take it with no test.
    pub fn is_held_as(&self, rep: Rep) -> bool {
        matches!(
            (self, rep),
            (Operand::Signed(_), Rep::Small | Rep::Signed)
                | (Operand::Unsigned(_), Rep::Unsigned)
                | (Operand::Float(_), Rep::Float)
                | (Operand::Bool(_) | Operand::Immediate(value::TRUE | value::FALSE), Rep::Bool)
                | (_, Rep::Word)
        )
    }

    /// Its exact class, where its form shows that.
    pub fn class(&self, program: &Program) -> Option<BuiltinClass> {
        use BuiltinClass::*;
        Some(match self {
            Operand::Signed(_) | Operand::Unsigned(_) => Int,
            Operand::Integer(_) | Operand::Wrapped { .. } => Int,
            Operand::Bool(_) | Operand::Immediate(value::TRUE | value::FALSE) => Bool,
            Operand::Immediate(value::NONE) => NoneType,
            &Operand::Immediate(word) if value::is_float(word) => Float,
            Operand::Float(_) => Float,
            Operand::Character(_) => Str,
            Operand::BuiltinClass(_) => Type,
            &Operand::Constant(id) => match program.constant(id) {
                Constant::Int(_) => Int,
                Constant::Str(_) => Str,
                Constant::Bytes(_) => Bytes,
                Constant::Tuple(_) => Tuple,
                Constant::Native(_) => Native,
                _ => return None,
            },
            _ => return None,
        })
    }
}
