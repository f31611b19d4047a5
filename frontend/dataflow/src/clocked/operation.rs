//! What defines a stream. Each comment starts with the operands.

use super::{Constant, NodeId, StreamId};

/// A `reset` is a boolean stream on the operation's own clock or a faster one. It acts, before the
/// operation does, at each instant at which it is present and true, even if the operation is then
/// absent. To have it missed at those instants, sample it with a `Copy` on the operation's clock.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// The input port with this number.
    Input(u32),
    Constant(Constant),
    /// `x`. On a slower clock than `x`, this is `when`.
    Copy,
    /// `x`
    Unary(Unary),
    /// `x, y`
    Binary(Binary),
    /// As many as the function takes, all of the stream's type.
    Math(Math),
    /// `condition, then, otherwise`
    If,
    /// `selector`, then an arm for each constructor in order, with false before true.
    Merge,

    /// `x`, delayed. It starts as zero, and no reset but the C function's changes it.
    Pre,
    /// `first, later`: `first -> later`.
    Arrow {
        resets: Vec<StreamId>,
    },
    /// `first, x`: `first -> pre x`.
    Fby {
        resets: Vec<StreamId>,
    },

    /// The arguments. Its clock is the callee's base clock, and its type is `Unit`.
    Call(Box<Call>),
    /// `call`: its output with this number.
    Output(u32),
    /// `condition`, which the simulator checks.
    Assert,
    /// `format, values...`: C's `printf`. With `to_file`, a `FILE *` comes first.
    Print {
        to_file: bool,
    },

    /// The fields of a record in their declared order, or the elements of an array.
    Build,
    /// `aggregate`: the field or element with this number, which exists.
    Part(u32),
    /// `record, value`: a copy with one field changed.
    WithField(u32),
    /// `element`
    Repeat,
    /// `array, array`
    Concatenate,
    /// `array`: as many elements as the stream's type holds, from this index.
    Slice(u32),
    /// `array, index`, which traps when it is out of range.
    Index,
    /// `array, index`, which is brought into range.
    IndexClamped,
    /// `array, default, indices...`
    IndexOr,
    /// `array, value, indices...`: a copy, which is unchanged if an index is out of range.
    WithElement,
}

impl Operation {
    pub fn is_delay(&self) -> bool {
        matches!(self, Operation::Pre | Operation::Arrow { .. } | Operation::Fby { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: NodeId,
    pub resets: Vec<StreamId>,
    /// The source asks for inlining, so an output may feed an input that it does not depend on.
    pub inlined: bool,
    pub iteration: Option<Iteration>,
}

/// Calls `count` instances of the callee, from index 0. Its inputs are the shared operands, an
/// element of each array operand, the index, and the accumulator, which is the last operand and
/// the last output. Its other outputs are gathered into arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Iteration {
    pub count: u32,
    /// How many operands, at the start, go unchanged to every instance.
    pub shared: u32,
    pub indexed: bool,
    pub accumulates: bool,
}

impl Iteration {
    /// Whether the operand at `place`, of `operands` in all, has an element for each instance.
    pub fn is_array(self, place: usize, operands: usize) -> bool {
        (self.shared as usize..operands - usize::from(self.accumulates)).contains(&place)
    }
}

/// The operand's type chooses between integer and float. Arrays go element by element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    /// Of a boolean, or of each bit of an integer.
    Not,
    /// To the stream's numeric type. A float is truncated and saturates, and NaN gives 0.
    Convert,
}

/// Both operands have one type. `Equal` and `NotEqual` compare whole values of any type, and the
/// arithmetic operators take arrays element by element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Truncates integers, and traps on an integer zero.
    Divide,
    /// Of integers, with the dividend's sign.
    Remainder,
    /// Of booleans, or of the bits of integers, as are `Or` and `Xor`.
    And,
    Or,
    Xor,
    Implies,
    /// The count is taken modulo 32.
    ShiftLeft,
    /// Keeps the sign.
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// A function of C's mathematics library, by the name of its `double` form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Math(pub &'static str);
