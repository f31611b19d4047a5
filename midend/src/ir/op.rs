//! The operations. Each takes its types from its arguments and results.

use super::{AliasId, DataId, FuncId, SlotId, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Sign-extended from the result's type.
    Int(i64),
    /// The bits of an `f64`, which the result's type holds exactly.
    Float(u64),
    /// The bytes of a vector, as two little-endian words.
    Vector([u64; 2]),
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// The product of two floats plus a third, rounded once.
    MulAdd,
    Lanes(LaneOp),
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
        match ty {
            _ if ty.is_vector() => Op::Vector([0; 2]),
            _ if ty.is_float() => Op::Float(0),
            _ => Op::Int(0),
        }
    }

    /// The vector of type `ty` whose lanes are rounded from `lane(0)`, `lane(1)` and so on.
    pub fn vector(ty: Type, lane: impl Fn(usize) -> f64) -> Op {
        let single = |index| u64::from((lane(index) as f32).to_bits());
        Op::Vector([0, 1].map(|word| match ty {
            Type::F32x4 => single(2 * word) | single(2 * word + 1) << 32,
            _ => lane(word).to_bits(),
        }))
    }

    /// The number in one lane of a constant vector of type `ty`.
    pub fn lane(self, ty: Type, index: usize) -> Option<f64> {
        let Op::Vector(words) = self else { return None };
        Some(match ty {
            Type::F32x4 => f32::from_bits((words[index / 2] >> (index % 2 * 32)) as u32).into(),
            _ => f64::from_bits(words[index]),
        })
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
                | Op::Vector(_)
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
    /// The first operand if it is less than the second, and otherwise the second.
    FloatMin,
    /// The first operand if it is greater than the second, and otherwise the second.
    FloatMax,
}

/// What only vectors need. The operations on floats also work on vectors, lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneOp {
    /// Copies a float to every lane.
    Splat,
    Extract(u8),
    /// Takes a vector, and the float that replaces this lane of it.
    Insert(u8),
    /// Picks each lane from two vectors, whose lanes are numbered on end. Spare entries are 0.
    Shuffle([u8; 4]),
    /// Whether each lane of one vector is less than that of another.
    AllLess,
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
    /// Between two types of one width.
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
        matches!(self, FloatAdd | FloatSub | FloatMul | FloatDiv | CopySign | FloatMin | FloatMax)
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
