//! The IR as text, which reads back. `docs/ir.md` describes the form.

mod lex;
mod parse;
mod parse_body;
mod print;

use std::ops::Range;

pub use parse::{parse, parse_located};
pub use print::{print, print_function};

use crate::ir::{
    AliasKind, BinaryOp, Conversion, FloatCondition, ImageRole, Inlining, IntCondition, LaneOp,
    Linkage, Op, OverflowOp, Type, UnaryOp,
};

/// In one file. Every front end has the same limit.
pub const MAX_TOKENS: usize = 8_000_000;

pub fn too_many_tokens() -> String {
    format!("this file has more than {MAX_TOKENS} tokens")
}

/// A fault in the text, or in the program that it describes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Byte offsets in the text.
    pub span: Range<usize>,
    pub message: String,
}

type Words<T> = &'static [(&'static str, T)];

fn word_for<T: PartialEq>(words: Words<T>, meaning: &T) -> &'static str {
    words.iter().find(|(_, known)| known == meaning).expect("the table is complete").0
}

fn meaning_of<T: Copy>(words: Words<T>, word: &str) -> Option<T> {
    words.iter().find(|(known, _)| *known == word).map(|&(_, meaning)| meaning)
}

const TYPES: Words<Type> = &[
    ("i8", Type::I8),
    ("i16", Type::I16),
    ("i32", Type::I32),
    ("i64", Type::I64),
    ("f32", Type::F32),
    ("f64", Type::F64),
    ("f32x4", Type::F32x4),
    ("f64x2", Type::F64x2),
];

const LINKAGES: Words<Linkage> = &[("import", Linkage::Import), ("export", Linkage::Export)];

const INLININGS: Words<Inlining> = &[
    ("inline.always", Inlining::Always),
    ("inline.never", Inlining::Never),
    ("inline.late", Inlining::Late),
];

const IMAGE_ROLES: Words<ImageRole> = &[
    ("image.start", ImageRole::Start),
    ("image.operator", ImageRole::Operator),
    ("image.repeat", ImageRole::Repeat),
    ("image.check", ImageRole::Check),
    ("image.measure", ImageRole::Measure),
    ("image.equal", ImageRole::Equal),
    ("image.read", ImageRole::Read),
    ("image.converge", ImageRole::Converge),
    ("image.keep", ImageRole::Keep),
    ("image.discard", ImageRole::Discard),
    ("image.request", ImageRole::Request),
    ("image.release", ImageRole::Release),
];

const ALIAS_KINDS: Words<AliasKind> =
    &[("any", AliasKind::Any), ("record", AliasKind::Record), ("immutable", AliasKind::Immutable)];

/// The operations that are written as a word and a list of operands.
const OPERATIONS: Words<Op> = &[
    ("neg", Op::Unary(UnaryOp::Neg)),
    ("not", Op::Unary(UnaryOp::Not)),
    ("clz", Op::Unary(UnaryOp::LeadingZeros)),
    ("ctz", Op::Unary(UnaryOp::TrailingZeros)),
    ("popcount", Op::Unary(UnaryOp::CountOnes)),
    ("fneg", Op::Unary(UnaryOp::FloatNeg)),
    ("fabs", Op::Unary(UnaryOp::FloatAbs)),
    ("sqrt", Op::Unary(UnaryOp::Sqrt)),
    ("floor", Op::Unary(UnaryOp::Floor)),
    ("ceil", Op::Unary(UnaryOp::Ceil)),
    ("trunc", Op::Unary(UnaryOp::Trunc)),
    ("add", Op::Binary(BinaryOp::Add)),
    ("sub", Op::Binary(BinaryOp::Sub)),
    ("mul", Op::Binary(BinaryOp::Mul)),
    ("sdiv", Op::Binary(BinaryOp::SignedDiv)),
    ("udiv", Op::Binary(BinaryOp::UnsignedDiv)),
    ("srem", Op::Binary(BinaryOp::SignedRem)),
    ("urem", Op::Binary(BinaryOp::UnsignedRem)),
    ("and", Op::Binary(BinaryOp::And)),
    ("or", Op::Binary(BinaryOp::Or)),
    ("xor", Op::Binary(BinaryOp::Xor)),
    ("shl", Op::Binary(BinaryOp::ShiftLeft)),
    ("sshr", Op::Binary(BinaryOp::SignedShiftRight)),
    ("ushr", Op::Binary(BinaryOp::UnsignedShiftRight)),
    ("fadd", Op::Binary(BinaryOp::FloatAdd)),
    ("fsub", Op::Binary(BinaryOp::FloatSub)),
    ("fmul", Op::Binary(BinaryOp::FloatMul)),
    ("fdiv", Op::Binary(BinaryOp::FloatDiv)),
    ("copysign", Op::Binary(BinaryOp::CopySign)),
    ("fmin", Op::Binary(BinaryOp::FloatMin)),
    ("fmax", Op::Binary(BinaryOp::FloatMax)),
    ("fma", Op::MulAdd),
    ("splat", Op::Lanes(LaneOp::Splat)),
    ("all.flt", Op::Lanes(LaneOp::AllLess)),
    ("add.overflow", Op::Overflow(OverflowOp::Add)),
    ("sub.overflow", Op::Overflow(OverflowOp::Sub)),
    ("mul.overflow", Op::Overflow(OverflowOp::Mul)),
    ("eq", Op::IntCompare(IntCondition::Equal)),
    ("ne", Op::IntCompare(IntCondition::NotEqual)),
    ("slt", Op::IntCompare(IntCondition::Less)),
    ("sle", Op::IntCompare(IntCondition::LessEqual)),
    ("sgt", Op::IntCompare(IntCondition::Greater)),
    ("sge", Op::IntCompare(IntCondition::GreaterEqual)),
    ("ult", Op::IntCompare(IntCondition::Below)),
    ("ule", Op::IntCompare(IntCondition::BelowEqual)),
    ("ugt", Op::IntCompare(IntCondition::Above)),
    ("uge", Op::IntCompare(IntCondition::AboveEqual)),
    ("feq", Op::FloatCompare(FloatCondition::Equal)),
    ("fne", Op::FloatCompare(FloatCondition::NotEqual)),
    ("flt", Op::FloatCompare(FloatCondition::Less)),
    ("fle", Op::FloatCompare(FloatCondition::LessEqual)),
    ("fgt", Op::FloatCompare(FloatCondition::Greater)),
    ("fge", Op::FloatCompare(FloatCondition::GreaterEqual)),
    ("sext", Op::Convert(Conversion::SignExtend)),
    ("zext", Op::Convert(Conversion::ZeroExtend)),
    ("narrow", Op::Convert(Conversion::Narrow)),
    ("stof", Op::Convert(Conversion::SignedToFloat)),
    ("utof", Op::Convert(Conversion::UnsignedToFloat)),
    ("ftos", Op::Convert(Conversion::FloatToSigned)),
    ("fresize", Op::Convert(Conversion::FloatResize)),
    ("bitcast", Op::Convert(Conversion::Bitcast)),
    ("fbits", Op::Convert(Conversion::FloatBits)),
    ("select", Op::Select),
];

/// The operation that a word such as `extract.2` or `shuffle.0415` names, with a digit for each lane.
fn lane_operation(word: &str) -> Option<Op> {
    let (name, digits) = word.split_once('.')?;
    let digit = |digit: char| Some(digit.to_digit(10)? as u8);
    Some(Op::Lanes(match (name, &digits.chars().map(digit).collect::<Option<Vec<_>>>()?[..]) {
        ("extract", &[lane]) => LaneOp::Extract(lane),
        ("insert", &[lane]) => LaneOp::Insert(lane),
        ("shuffle", &[first, second]) => LaneOp::Shuffle([first, second, 0, 0]),
        ("shuffle", lanes) => LaneOp::Shuffle(lanes.try_into().ok()?),
        _ => return None,
    }))
}

impl std::fmt::Display for Type {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(word_for(TYPES, self))
    }
}
