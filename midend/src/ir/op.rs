//! The operations. Each takes its types from its arguments and results.

use super::{AliasId, DataId, FuncId, SlotId, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Sign-extended from the result's type.
    Int(i64),
    /// The bits of an `f64`, which the result's type holds exactly.
    Float(u64),
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Gives the wrapped result, and whether the signed operation overflowed.
    Overflow(OverflowOp),
    IntCompare(IntCondition),
    FloatCompare(FloatCondition),
    Convert(Conversion),
    /// Takes a condition, the value if it holds, and the value if it does not.
    Select,
    /// Takes the address. It may fault, so it cannot move above the test that guards it.
    Load(Access),
    /// Takes the address and the value.
    Store(Access),
    SlotAddress(SlotId),
    DataAddress(DataId),
    FunctionAddress(FuncId),
    Call(FuncId),
    /// Takes the callee's address, then its arguments. It may have any effect.
    CallIndirect,
}

impl Op {
    pub fn zero(ty: Type) -> Op {
        if ty.is_float() { Op::Float(0) } else { Op::Int(0) }
    }

    /// The number of type `ty` that is stored as the low bytes of `bits`.
    pub fn from_bits(ty: Type, bits: u64) -> Op {
        match ty {
            Type::F32 => Op::Float(f64::from(f32::from_bits(bits as u32)).to_bits()),
            Type::F64 => Op::Float(bits),
            _ => Op::Int(ty.wrap(bits as i64)),
        }
    }

    /// How a number of type `ty` is stored.
    pub fn constant_bits(self, ty: Type) -> Option<u64> {
        match self {
            Op::Int(value) => Some(ty.unsigned(value)),
            Op::Float(bits) if ty == Type::F32 => {
                Some((f64::from_bits(bits) as f32).to_bits().into())
            }
            Op::Float(bits) => Some(bits),
            _ => None,
        }
    }

    /// A number or an address, which depends on nothing.
    pub fn is_constant(self) -> bool {
        matches!(
            self,
            Op::Int(_)
                | Op::Float(_)
                | Op::SlotAddress(_)
                | Op::DataAddress(_)
                | Op::FunctionAddress(_)
        )
    }

    /// Whether the results depend on the operands alone, and nothing else changes.
    pub fn is_pure(self) -> bool {
        !matches!(self, Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::CallIndirect)
    }

    /// Whether it may run where the program would not have run it.
    pub fn can_speculate(self) -> bool {
        use BinaryOp::*;
        self.is_pure()
            && !matches!(self, Op::Binary(SignedDiv | UnsignedDiv | SignedRem | UnsignedRem))
    }

    /// The operation that gives the same results with its two operands exchanged.
    pub fn swapped(self) -> Option<Op> {
        use BinaryOp::*;
        match self {
            Op::Binary(Add | Mul | And | Or | Xor) => Some(self),
            Op::Overflow(OverflowOp::Add | OverflowOp::Mul) => Some(self),
            Op::IntCompare(condition) => Some(Op::IntCompare(condition.swapped())),
            _ => None,
        }
    }

    /// The symbol that is called, or whose address is taken.
    pub fn symbol(self) -> Option<Symbol> {
        match self {
            Op::Call(function) | Op::FunctionAddress(function) => Some(Symbol::Function(function)),
            Op::DataAddress(data) => Some(Symbol::Data(data)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i32,
    pub alias: AliasId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    FloatNeg,
    FloatAbs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
}

/// Integer operations wrap. Both operands have the result's type, and shift counts are taken
/// modulo its width. Dividing by zero, or the least integer by -1, is undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    SignedDiv,
    UnsignedDiv,
    SignedRem,
    UnsignedRem,
    And,
    Or,
    Xor,
    ShiftLeft,
    SignedShiftRight,
    UnsignedShiftRight,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    CopySign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverflowOp {
    Add,
    Sub,
    Mul,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntCondition {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Below,
    BelowEqual,
    Above,
    AboveEqual,
}

/// With a NaN operand only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatCondition {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    SignExtend,
    ZeroExtend,
    Narrow,
    SignedToFloat,
    UnsignedToFloat,
    /// Rounds toward zero and saturates; NaN gives 0.
    FloatToSigned,
    /// Between `F32` and `F64`.
    FloatResize,
    /// Between an integer and a float of one width.
    Bitcast,
    /// A `Bitcast` from an `F64` that is not a NaN with either of its payload's top two bits set.
    /// Arithmetic never sets them, which leaves those patterns free for tags.
    FloatBits,
}

impl UnaryOp {
    pub fn is_float(self) -> bool {
        use UnaryOp::*;
        matches!(self, FloatNeg | FloatAbs | Sqrt | Floor | Ceil | Trunc)
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        use BinaryOp::*;
        matches!(self, FloatAdd | FloatSub | FloatMul | FloatDiv | CopySign)
    }
}

impl OverflowOp {
    /// The operation that gives the same number, and no flag.
    pub fn wrapping(self) -> BinaryOp {
        match self {
            OverflowOp::Add => BinaryOp::Add,
            OverflowOp::Sub => BinaryOp::Sub,
            OverflowOp::Mul => BinaryOp::Mul,
        }
    }
}

impl IntCondition {
    /// Holds exactly when this does not.
    pub fn negated(self) -> Self {
        use IntCondition::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterEqual,
            LessEqual => Greater,
            Greater => LessEqual,
            GreaterEqual => Less,
            Below => AboveEqual,
            BelowEqual => Above,
            Above => BelowEqual,
            AboveEqual => Below,
        }
    }

    /// Says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        use IntCondition::*;
        match self {
            Equal | NotEqual => self,
            Less => Greater,
            LessEqual => GreaterEqual,
            Greater => Less,
            GreaterEqual => LessEqual,
            Below => Above,
            BelowEqual => AboveEqual,
            Above => Below,
            AboveEqual => BelowEqual,
        }
    }

    pub fn is_unsigned(self) -> bool {
        use IntCondition::*;
        matches!(self, Below | BelowEqual | Above | AboveEqual)
    }
}
